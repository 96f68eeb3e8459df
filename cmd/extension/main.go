//go:build duckdb_use_static_lib

// Extension is Lamella as a loadable DuckDB extension.
//
// The build tag links no DuckDB: the driver's calls go to the host, through host.c. The stable C API
// registers the raw functions. It cannot make a macro without writing to the user's database, so
// macros/macros.c, a second extension that this one loads, does that through the unstable API.
package main

/*
#cgo CFLAGS: -I${SRCDIR}/../../.build/duckdb -I${SRCDIR}/../../.build/extension
#cgo linux LDFLAGS: -ldl
#include "host.h"
*/
import "C"

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unsafe"

	"github.com/lamella-sql/lamella/engine"
	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/models"
	"github.com/lamella-sql/lamella/sql"
	"github.com/lamella-sql/lamella/udf"
)

// engines has an Engine for each distinct configuration, so that the databases of a process share their models and workers.
var engines infer.LoadCache[*engine.Engine]

// lamellaLoad registers everything in the database that is loading the extension from path.
// It returns NULL, or a message for the caller to free.
//
//export lamellaLoad
func lamellaLoad(path *C.char) *C.char {
	if err := load(C.GoString(path)); err != nil {
		return C.CString("lamella: " + err.Error())
	}
	return nil
}

func load(path string) (err error) {
	defer infer.Recover(&err)
	config, err := engine.ReadConfig(getHostVariable)
	if err != nil {
		return err
	}
	config.Home = cmp.Or(config.Home, models.FindHome(path))
	e, err := engines.Get(fmt.Sprintf("%#v", config), func() (*engine.Engine, error) {
		config.Warn = func(message string) { fmt.Fprintln(os.Stderr, "lamella:", message) }
		return engine.New(config)
	})
	if err != nil {
		return err
	}
	home, err := e.Catalog.Home()
	if err != nil {
		return err
	}
	isRedactionDisabled.Store(config.UnredactedErrors)
	host := udf.Host{
		HasExternalAccess: func(context.Context) (bool, error) { return bool(C.lamella_has_external_access()), nil },
		WatchInterrupt:    watchHost,
	}
	return udf.RegisterInHost(context.Background(), e, host, "LOAD "+sql.Quote(filepath.Join(home, "lamella_macros.duckdb_extension")))
}

// getHostVariable reads the host's current environment. os.Getenv has only the one that the process started with.
func getHostVariable(name string) string {
	var count C.int
	entries := C.lamella_environment(&count)
	for _, entry := range unsafe.Slice(entries, count) {
		if value, ok := strings.CutPrefix(C.GoString(entry), name+"="); ok {
			return value
		}
	}
	return ""
}

func main() {}

//go:build duckdb_use_static_lib

package main

import "C"

import (
	"sync/atomic"

	"github.com/lamella-sql/lamella/udf"
)

// The functions in this file are for the Python package, which calls them through ctypes once the
// extension is loaded. The caller frees each returned string.

// isRedactionDisabled is the setting of the latest LOAD.
var isRedactionDisabled atomic.Bool

//export lamellaRedact
func lamellaRedact(message *C.char) *C.char {
	return C.CString(udf.Redactor{Disabled: isRedactionDisabled.Load()}.RedactHostMessage(C.GoString(message)))
}

// spillDirectories keeps each directory's lock from being finalized.
var spillDirectories []*udf.SpillDirectory

// lamellaCreateSpillDirectory returns the path of a directory that stays locked until the process ends,
// or NULL with a message in failure. It is not safe for concurrent use.
//
//export lamellaCreateSpillDirectory
func lamellaCreateSpillDirectory(failure **C.char) *C.char {
	spill, err := udf.CreateSpillDirectory()
	if err != nil {
		*failure = C.CString(err.Error())
		return nil
	}
	spillDirectories = append(spillDirectories, spill)
	return C.CString(spill.Path)
}

// lamellaRemoveSpillDirectories is called as the process ends. The next run removes what it cannot.
//
//export lamellaRemoveSpillDirectories
func lamellaRemoveSpillDirectories() {
	for _, spill := range spillDirectories {
		_ = spill.Remove()
	}
}

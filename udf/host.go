package udf

import (
	"context"
	"database/sql"
	"errors"
	"sync/atomic"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/lamella-sql/lamella/corpus"
	"github.com/lamella-sql/lamella/engine"
)

// A Host is the DuckDB that calls the functions. Its hooks are called on the thread that DuckDB called.
type Host struct {
	// HasExternalAccess returns enable_external_access for the calling query. Lamella opens files
	// itself, so DuckDB cannot enforce the setting for it.
	HasExternalAccess func(context.Context) (bool, error)
	// WatchInterrupt, if set, returns a context that is cancelled when the calling query is interrupted.
	WatchInterrupt func(context.Context) (watched context.Context, stop func())
}

// A binding is the state that the functions of one database share.
type binding struct {
	engine     *engine.Engine
	host       Host
	pipes      *corpus.PipeCache
	provenance provenance
	digestSink atomic.Pointer[func([]DocumentDigest)]
}

// RegisterInHost runs a statement in the database that is loading the extension, and then adds the raw functions.
// It keeps no connection, which would hold the user's file open.
func RegisterInHost(ctx context.Context, e *engine.Engine, host Host, statement string) (err error) {
	connector, err := duckdb.NewConnector("", nil)
	if err != nil {
		return err
	}
	db := sql.OpenDB(connector)
	defer func() { err = errors.Join(err, db.Close()) }()
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, conn.Close()) }()
	if _, err := conn.ExecContext(ctx, statement); err != nil {
		return err
	}
	return (&binding{engine: e, host: host}).register(conn)
}

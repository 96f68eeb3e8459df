package udf

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"sync"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/lamella-sql/lamella/corpus"
	"github.com/lamella-sql/lamella/engine"
	macros "github.com/lamella-sql/lamella/sql"
)

// Database is a DuckDB database whose connections all have Lamella's functions.
type Database struct {
	*sql.DB
	binding
	spill *SpillDirectory
	// driverDB is DB without Options.TranslateError, or DB itself.
	driverDB *sql.DB
	// settings is the connection that registered the functions. It has no macros, and only reads settings.
	settings      *sql.Conn
	settingsMutex sync.Mutex
	// macros is what each new connection runs.
	macros string
}

// Options configures Open. The zero value is a database in memory.
type Options struct {
	Path     string
	ReadOnly bool
	// SkipScoring omits the scoring macros, which take most of a new connection's time.
	SkipScoring bool
	// TranslateError, if set, replaces the error of each query. It receives nil too.
	TranslateError func(error) error
	// Pipes, if set, has the pipes that the caller has inspected, for the readers to continue.
	Pipes *corpus.PipeCache
}

// Open opens a database whose functions run on e. DuckDB spills to
// a SpillDirectory, which Close removes, and installs no extension by itself.
func Open(ctx context.Context, e *engine.Engine, options Options) (*Database, error) {
	path := options.Path
	if strings.ContainsAny(path, "?#") {
		return nil, errors.New("the path of a database cannot hold ? or #; rename the file, or ATTACH it in SQL")
	}
	spill, err := CreateSpillDirectory()
	if err != nil {
		return nil, err
	}
	settings := url.Values{
		"autoinstall_known_extensions": {"false"},
		// A model is far slower than a scan, which would otherwise fill memory with what it has read ahead.
		"read_ahead_depth": {"1"},
		"temp_directory":   {spill.Path},
		"threads":          {strconv.Itoa(e.Runtime.Threads)},
	}
	if options.ReadOnly {
		settings.Set("access_mode", "read_only")
	}
	db := &Database{spill: spill}
	db.engine, db.pipes, db.host = e, options.Pipes, Host{HasExternalAccess: db.hasExternalAccess}
	connector, err := duckdb.NewConnector(path+"?"+settings.Encode(), func(conn driver.ExecerContext) error {
		if db.macros == "" {
			return nil
		}
		_, err := conn.ExecContext(context.Background(), db.macros, nil)
		return err
	})
	if err != nil {
		return nil, errors.Join(err, spill.Remove())
	}
	db.driverDB = sql.OpenDB(connector)
	if db.DB = db.driverDB; options.TranslateError != nil {
		db.DB = sql.OpenDB(translatingConnector{connector, options.TranslateError})
	}
	if db.settings, err = db.driverDB.Conn(ctx); err == nil {
		err = db.register(db.settings)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	if db.macros = Macros(); options.SkipScoring {
		db.macros = strings.TrimSuffix(db.macros, macros.Scoring())
	}
	return db, nil
}

// hasExternalAccess reads the setting, which is global, since the driver does not expose the calling query's.
func (db *Database) hasExternalAccess(ctx context.Context) (enabled bool, err error) {
	db.settingsMutex.Lock()
	defer db.settingsMutex.Unlock()
	err = db.settings.QueryRowContext(ctx, "SELECT system.main.current_setting('enable_external_access')").Scan(&enabled)
	return enabled, err
}

// Close closes the database and removes what it spilled.
func (db *Database) Close() (err error) {
	if db.settings != nil {
		if err = db.settings.Close(); errors.Is(err, sql.ErrConnDone) {
			err = nil
		}
	}
	return errors.Join(err, db.DB.Close(), db.driverDB.Close(), db.spill.Remove())
}

// EachRow calls use for each row of a query, until that fails.
func EachRow(ctx context.Context, conn *sql.Conn, query string, use func(scan func(...any) error) error) (err error) {
	rows, err := conn.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for rows.Next() {
		if err := use(rows.Scan); err != nil {
			return err
		}
	}
	return rows.Err()
}

// register adds the raw functions to conn's database. Each connection then needs Macros.
func (b *binding) register(conn *sql.Conn) error {
	for _, f := range funcs {
		if err := duckdb.RegisterScalarUDF(conn, "_"+f.Name, newScalar(f, b)); err != nil {
			return fmt.Errorf("register %s: %w", f.Name, err)
		}
	}
	for _, f := range tableFuncs {
		if err := duckdb.RegisterTableUDF(conn, f.Name, f.driverFunction(b)); err != nil {
			return fmt.Errorf("register %s: %w", f.Name, err)
		}
	}
	return nil
}

// Macros returns the statements that create the public forms of the functions, and all of sql/.
func Macros() string {
	var script strings.Builder
	for _, f := range funcs {
		script.WriteString(f.macros())
	}
	return script.String() + macros.Script()
}

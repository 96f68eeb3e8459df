// Package lamella opens a DuckDB database that has Lamella's functions for biomedical information extraction:
// ner, relations, disc_spans, hpo_normalize, phenotypes and the rest of docs/reference.md.
package lamella

import (
	"context"
	"database/sql"

	"github.com/lamella-sql/lamella/engine"
	"github.com/lamella-sql/lamella/models"
	"github.com/lamella-sql/lamella/udf"
)

// Version is Lamella's version.
const Version = engine.Version

// Query errors match these with errors.Is.
var (
	ErrTooLong         = engine.ErrTooLong
	ErrUnknownLabel    = engine.ErrUnknownLabel
	ErrUnknownModel    = models.ErrUnknownModel
	ErrUnknownOntology = engine.ErrUnknownOntology
	ErrCorruptModel    = models.ErrCorrupt
)

// EngineConfig holds the settings of the models. Its fields are promoted to Config.
type EngineConfig = engine.Config

// Config configures Open. The zero value is a database in memory with the default settings. No LAMELLA_* variable is read.
type Config struct {
	EngineConfig
	// Path is a DuckDB file to open or create.
	Path     string
	ReadOnly bool
}

// DB is a database with its own models, caches and workers. It is safe for concurrent use.
// Its query errors hold no document text, unless Config.UnredactedErrors is set.
type DB struct {
	*sql.DB
	database *udf.Database
	engine   *engine.Engine
}

// Open opens a database. Each model loads on its first use.
func Open(ctx context.Context, config Config) (*DB, error) {
	e, err := engine.New(config.EngineConfig)
	if err != nil {
		return nil, err
	}
	if _, err := e.Runtime.Device(); err != nil {
		return nil, err
	}
	sentinels := []error{ErrTooLong, ErrUnknownLabel, ErrUnknownModel, ErrUnknownOntology, ErrCorruptModel, context.Canceled, context.DeadlineExceeded}
	database, err := udf.Open(ctx, e, udf.Options{
		Path: config.Path, ReadOnly: config.ReadOnly,
		TranslateError: func(err error) error {
			return udf.Redactor{Disabled: config.UnredactedErrors}.Translate(err, sentinels)
		},
	})
	if err != nil {
		return nil, err
	}
	return &DB{database.DB, database, e}, nil
}

// Close closes the database, deletes its spill files and releases its models.
func (db *DB) Close() error {
	defer db.engine.Close()
	return db.database.Close()
}

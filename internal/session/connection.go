package session

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/lamella-sql/lamella/udf"
)

// DatabaseOptions select a database. The zero value is an in-memory database.
type DatabaseOptions = udf.Options

// A Connection is the only connection to its database.
type Connection struct {
	*sql.Conn
	database *udf.Database
}

// Connect opens a database with Lamella's functions, independent of s.Connection. The caller must close the result.
func (s *Session) Connect(ctx context.Context, options DatabaseOptions) (*Connection, error) {
	if _, err := s.Engine.Runtime.Device(); err != nil {
		return nil, err
	}
	options.Pipes = &s.Pipes
	database, err := udf.Open(ctx, s.Engine, options)
	if err != nil {
		return nil, err
	}
	conn, err := database.Conn(ctx)
	if err != nil {
		return nil, errors.Join(err, database.Close())
	}
	return &Connection{conn, database}, nil
}

// Close closes the connection and its database.
func (c *Connection) Close() error { return errors.Join(c.Conn.Close(), c.database.Close()) }

// SetDigestRecorder sets the callback of the SQL function _record_digest.
func (c *Connection) SetDigestRecorder(record func([]udf.DocumentDigest)) {
	c.database.SetDigestSink(record)
}

// Provenance describes the functions, options, models and ontologies that the connection's queries have used.
func (c *Connection) Provenance() map[string]string { return c.database.Provenance() }

// Exec runs statements in order, and stops at the first error.
func (c *Connection) Exec(ctx context.Context, statements ...string) error {
	for _, statement := range statements {
		if _, err := c.ExecContext(ctx, statement); err != nil {
			return udf.AttachSQL(err, statement)
		}
	}
	return nil
}

// QueryStrings returns a statement's column names and rows, with every value as a string.
func (c *Connection) QueryStrings(ctx context.Context, statement string) (names []string, table [][]sql.NullString, err error) {
	defer func() { err = udf.AttachSQL(err, statement) }()
	rows, err := c.QueryContext(ctx, statement)
	if err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	if names, err = rows.Columns(); err != nil {
		return nil, nil, err
	}
	for rows.Next() {
		row := make([]sql.NullString, len(names))
		targets := make([]any, len(row))
		for i := range row {
			targets[i] = &row[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return nil, nil, err
		}
		table = append(table, row)
	}
	return names, table, rows.Err()
}

// StreamCopy runs the COPY statement that buildStatement returns for the path of a pipe, while consume reads that pipe.
func (c *Connection) StreamCopy(ctx context.Context, buildStatement func(path string) string, consume func(io.Reader) error) error {
	reader, writer, err := os.Pipe()
	if err != nil {
		return err
	}
	copied := make(chan error, 1)
	go func() { copied <- errors.Join(consume(reader), reader.Close()) }()
	err = errors.Join(c.Exec(ctx, buildStatement(fmt.Sprintf("/dev/fd/%d", writer.Fd()))), writer.Close())
	if copyErr := <-copied; copyErr != nil {
		return copyErr
	}
	return err
}

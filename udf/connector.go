package udf

import (
	"context"
	"database/sql/driver"

	"github.com/duckdb/duckdb-go/v2"
)

// translatingConnector passes the error of every query through translate.
type translatingConnector struct {
	driver.Connector
	translate func(error) error
}

func (c translatingConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return translatingConn{conn.(*duckdb.Conn), c.translate}, nil
}

type translatingConn struct {
	*duckdb.Conn
	translate func(error) error
}

// Unwrap returns the driver's own connection, which its appender requires.
func (c translatingConn) Unwrap() driver.Conn { return c.Conn }

func (c translatingConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	result, err := c.Conn.ExecContext(ctx, query, args)
	return result, c.translate(AttachSQL(err, query))
}

func (c translatingConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	rows, err := c.Conn.QueryContext(ctx, query, args)
	return rows, c.translate(AttachSQL(err, query))
}

func (c translatingConn) PrepareContext(ctx context.Context, query string) (driver.Stmt, error) {
	statement, err := c.Conn.PrepareContext(ctx, query)
	if err != nil {
		return nil, c.translate(AttachSQL(err, query))
	}
	return translatingStatement{statement.(*duckdb.Stmt), c.translate}, nil
}

// The driver materializes a result before it returns its rows, so those need no wrapper.
type translatingStatement struct {
	*duckdb.Stmt
	translate func(error) error
}

func (s translatingStatement) ExecContext(ctx context.Context, args []driver.NamedValue) (driver.Result, error) {
	result, err := s.Stmt.ExecContext(ctx, args)
	return result, s.translate(err)
}

func (s translatingStatement) QueryContext(ctx context.Context, args []driver.NamedValue) (driver.Rows, error) {
	rows, err := s.Stmt.QueryContext(ctx, args)
	return rows, s.translate(err)
}

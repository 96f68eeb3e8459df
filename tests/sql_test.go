package tests

import (
	"database/sql"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/lamella-sql/lamella/udf"
)

// TestSQL runs each file in sql/ on a connection of its own. Empty lines separate records:
//
//	statement ok        statement error        query
//	SQL                 SQL                    SQL
//	                    ----                   ----
//	                    part of the message    rows, with tabs between cells
//
// Cells are cast to VARCHAR; NULL reads NULL, empty text (empty), a line end \n and a tab \t.
// Lines that start with # are comments. Paths are relative to this folder, and __TEMP__ is an empty one.
func TestSQL(t *testing.T) {
	files, _ := filepath.Glob("sql/*.test")
	if len(files) == 0 {
		t.Fatal("no SQL test files")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			conn := connect(t)
			script := strings.ReplaceAll(load(t, file), "__TEMP__", t.TempDir())
			script = regexp.MustCompile(`(?m)^#.*\n`).ReplaceAllString(script, "")
			for _, record := range regexp.MustCompile(`\n{2,}`).Split(strings.Trim(script, "\n"), -1) {
				runRecord(t, conn, record)
			}
		})
	}
}

func runRecord(t *testing.T, conn *sql.Conn, record string) {
	kind, body, _ := strings.Cut(record, "\n")
	statement, expected, _ := strings.Cut(body, "\n----")
	expected = strings.TrimPrefix(expected, "\n")
	switch {
	case kind == "statement ok":
		if _, err := conn.ExecContext(t.Context(), statement); err != nil {
			t.Fatalf("%s\n%v", statement, err)
		}
	case kind == "statement error" && expected != "":
		_, err := conn.ExecContext(t.Context(), statement)
		if err == nil || !strings.Contains(udf.Redactor{}.Redact(err).Error(), expected) {
			t.Errorf("%s\ngot error %v\nexpected %s", statement, udf.Redactor{}.Redact(err), expected)
		}
	case strings.HasPrefix(kind, "query"):
		if got, err := tabulate(t, conn, statement); err != nil || got != expected {
			t.Errorf("%s\ngot (error %v)\n%s\nexpected\n%s", statement, err, got, expected)
		}
	default:
		t.Fatalf("not a record:\n%s", record)
	}
}

// open returns a new database in memory. A test that has set LAMELLA_CACHE gets an engine of its own.
func open(t testing.TB) *udf.Database {
	t.Helper()
	testEngine := sharedEngine
	if os.Getenv("LAMELLA_CACHE") != sharedCacheDirectory {
		testEngine = newEngine()
	}
	db, err := udf.Open(t.Context(), testEngine, udf.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// connect returns a connection to a new database in memory.
func connect(t *testing.T) *sql.Conn {
	t.Helper()
	conn, err := open(t).Conn(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// answer returns a query's rows as the SQL files spell them.
func answer(t *testing.T, conn *sql.Conn, query string, args ...any) string {
	t.Helper()
	got, err := tabulate(t, conn, query, args...)
	if err != nil {
		t.Fatalf("%s\n%v", query, err)
	}
	return got
}

func tabulate(t *testing.T, conn *sql.Conn, query string, args ...any) (string, error) {
	rows, err := conn.QueryContext(t.Context(), "SELECT [*COLUMNS(*)] FROM (SELECT COLUMNS(*)::VARCHAR FROM ("+strings.TrimRight(query, "; \n")+"\n))", args...)
	if err != nil {
		return "", err
	}
	defer func() { _ = rows.Close() }()
	escape := strings.NewReplacer("\n", `\n`, "\t", `\t`)
	var lines []string
	for rows.Next() {
		var values []any
		if err := rows.Scan(&values); err != nil {
			return "", err
		}
		cells := make([]string, len(values))
		for i, value := range values {
			switch value {
			case nil:
				cells[i] = "NULL"
			case "":
				cells[i] = "(empty)"
			default:
				cells[i] = escape.Replace(value.(string))
			}
		}
		lines = append(lines, strings.Join(cells, "\t"))
	}
	return strings.Join(lines, "\n"), rows.Err()
}

package tests

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lamella-sql/lamella/udf"
)

// buildCatalogCalls returns, for each signature in DuckDB's catalog, calls that have argument in place of one or all
// of the parameters that accept text. functionTypes are values of duckdb_functions().function_type.
func buildCatalogCalls(t *testing.T, conn *sql.Conn, argument string, functionTypes ...string) []string {
	t.Helper()
	// These functions run generators or change the database's state.
	signatures := answer(t, conn, `SELECT DISTINCT function_name, array_to_string([coalesce(p, 'ANY') FOR p IN parameter_types], ';')
		FROM duckdb_functions() WHERE database_name = 'system' AND list_contains($1::VARCHAR[], function_type) AND len(parameter_types) > 0
		AND NOT regexp_matches(function_name, '^(_|tpc|dbgen|dsdgen|enable_|disable_|sleep)')`, functionTypes)
	var calls []string
	for signature := range strings.SplitSeq(signatures, "\n") {
		name, typeList, _ := strings.Cut(signature, "\t")
		types := strings.Split(typeList, ";")
		if slices.Contains(functionTypes, "table") {
			// The other parameters of a table function are named.
			types = types[:1]
		}
		for target := -1; target < len(types); target++ {
			arguments := make([]string, len(types))
			for i, parameterType := range types {
				acceptsText := slices.Contains([]string{"VARCHAR", "ANY", "T", "JSON"}, parameterType)
				switch {
				case acceptsText && (target == i || target < 0):
					arguments[i] = argument
				case strings.HasSuffix(parameterType, "[]"):
					arguments[i] = "[" + argument + "]"
				case strings.HasPrefix(parameterType, "TIMESTAMP") || parameterType == "DATE":
					arguments[i] = "'2020-01-01'::" + parameterType
				case acceptsText:
					arguments[i] = "'%Y'"
				default:
					arguments[i] = "1"
				}
			}
			if call := fmt.Sprintf(`"%s"(%s)`, name, strings.Join(arguments, ", ")); strings.Contains(call, argument) {
				calls = append(calls, call)
			}
		}
	}
	slices.Sort(calls)
	return slices.Compact(calls)
}

func TestNoErrorOfTheFunctionCatalogShowsAValue(t *testing.T) {
	const marker = "Zyxwvut"
	t.Chdir(t.TempDir())
	conn := connect(t)
	var queries []string
	for _, call := range buildCatalogCalls(t, conn, "note", "scalar", "aggregate", "macro") {
		queries = append(queries, "SELECT "+call+" FROM notes")
	}
	for _, call := range buildCatalogCalls(t, conn, "'"+marker+"'", "scalar", "aggregate") {
		queries = append(queries, "SELECT "+call)
	}
	for _, call := range buildCatalogCalls(t, conn, "'"+marker+"'", "table", "table_macro") {
		queries = append(queries, "FROM "+call)
	}
	for typeName := range strings.SplitSeq(answer(t, conn, "SELECT DISTINCT type_name FROM duckdb_types() WHERE internal"), "\n") {
		queries = append(queries, "SELECT note::"+typeName+" FROM notes", "SELECT [note]::"+typeName+"[] FROM notes", "SELECT p::"+typeName+" FROM pivoted p")
	}
	queries = append(queries, "SELECT error(note) FROM notes", "SELECT nope FROM pivoted", "SELECT abs(p) FROM pivoted p", "SELECT p.nope FROM pivoted p",
		"SELECT *, count(*) FROM pivoted", "SELECT * EXCLUDE (nope) FROM pivoted", "SELECT COLUMNS('nope') FROM pivoted",
		"SELECT COLUMNS(*)::DATE FROM pivoted", "INSERT INTO unique_notes FROM notes UNION ALL FROM notes", "SELECT 'the patients' own "+marker+" has'")
	setup := fmt.Sprintf(`CREATE TABLE notes AS SELECT * FROM (VALUES (e'%[1]s\'s "x": 1\n%[1]s: lamella: %[1]s'), ('%[1]s')) AS v(note);
		CREATE TABLE pivoted AS PIVOT notes ON note USING first(note); CREATE TABLE unique_notes(note VARCHAR PRIMARY KEY)`, marker)

	// The CLI's own commands get plain messages, and the shell and Python get JSON.
	for _, statement := range []string{setup, udf.EnableErrorPositions} {
		if _, err := conn.ExecContext(t.Context(), statement); err != nil {
			t.Fatal(err)
		}
		leakCount := 0
		for _, query := range queries {
			_, err := conn.ExecContext(t.Context(), query)
			if err == nil || !strings.Contains(strings.ToLower(err.Error()), "yxwvut") {
				continue
			}
			leakCount++
			for _, message := range []string{udf.Redactor{}.Redact(udf.AttachSQL(err, query)).Error(), udf.Redactor{}.Redact(err).Error(), udf.Redactor{}.RedactHostMessage(err.Error())} {
				if strings.Contains(strings.ToLower(message), "yxwvut") {
					t.Errorf("%s: %s", query, message)
				}
			}
		}
		if t.Logf("DuckDB quoted the marker for %d of %d queries", leakCount, len(queries)); leakCount < 200 {
			t.Errorf("expected at least 200 such queries")
		}
	}
}

func TestRedactedErrorsKeepTheCauseAndTheFix(t *testing.T) {
	directory := t.TempDir()
	save(t, directory, "headerless.csv", "Zyxwvut has fever,Zyxwvut\nNo ptosis,none\n")
	save(t, directory, "notes.csv", "id,note\n1,Zyxwvut has fever\n")
	for query, expected := range map[string][]string{
		"SELECT strptime(note, '%Y') FROM 'notes.csv'":                    {"Invalid Input Error: Could not parse string", "try_strptime"},
		"SELECT fever FROM 'headerless.csv'":                              {`Binder Error: Referenced column "fever" not found`, "line 1, column 8", "DESCRIBE"},
		"CREATE TABLE t AS FROM 'notes.csv'; SELECT note::INTEGER FROM t": {"Conversion Error", "to INT32 when casting from source column note", "TRY_CAST"},
		"SELECT mentoin FROM ner('Zyxwvut')":                              {`Candidate bindings: "mention"`},
		`FROM ner("Zyxwvut has fever")`:                                   {"single quotes"},
		"SELECT lenght('Zyxwvut')":                                        {"lenght does not exist", "Did you mean"},
		"SELECT abs(note) FROM 'notes.csv'":                               {"abs(VARCHAR)", "abs(x DOUBLE)"},
		"SELECT note, count(*) FROM 'notes.csv'":                          {`column "note" must appear in the GROUP BY`},
		"FROM 'missing file.csv'":                                         {"No files found", "missing file.csv"},
		"SELECT error(note) FROM 'notes.csv'":                             {"Invalid Input Error", "LAMELLA_UNREDACTED_ERRORS=1"},
		"SELECT ner(42)":                                                  {"ner(text VARCHAR"},
		"FROM ner(42)":                                                    {"ner(text VARCHAR"},
		"SELECT ner('Zyxwvut', labels := 4)":                              {"expected ner(text VARCHAR", "labels VARCHAR[]"},
		"SELECT ner('Zyxwvut', threshold := 7)":                           {"lamella: ner: threshold"},
		"FROM relations(doc := 'Zyxwvut', text := 'Ab')":                  {"give only one"},
	} {
		message := refusal(t, directory, []string{"query", query}, expected...)
		if slices.ContainsFunc([]string{"Zyxwvut", "_ner", "driver", "exception_type"}, func(part string) bool { return strings.Contains(message, part) }) {
			t.Errorf("%s: %s", query, message)
		}
	}
	t.Setenv("LAMELLA_UNREDACTED_ERRORS", "1")
	refusal(t, directory, []string{"query", "SELECT error(note) FROM 'notes.csv'"}, "Invalid Input Error: Zyxwvut has fever")
}

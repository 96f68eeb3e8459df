package tests

import (
	"regexp"
	"strings"
	"testing"
)

// runShell pipes script into the shell in directory, with CSV output.
func runShell(t *testing.T, directory, script string) outcome {
	t.Helper()
	cmd := command(t, directory, "--format", "csv")
	cmd.Stdin = strings.NewReader(script)
	return finish(t, cmd)
}

func TestShellRunsNothingInAComment(t *testing.T) {
	directory := t.TempDir()
	for _, comment := range []string{
		"/*\nDROP TABLE t;\n*/", "/* outer /* inner */\nDROP TABLE t;\n*/", "SET threads = 1; /*\r\nDROP TABLE t;\r\n*/",
		"/*\n.quit\nexit\n*/", "-- DROP TABLE t;", "/* it's\nDROP TABLE t; -- */",
	} {
		script := "CREATE TABLE t AS SELECT 7 AS a;\n" + comment + "\nFROM t;\n"
		save(t, directory, "script.sql", script)
		for _, got := range []outcome{
			runShell(t, directory, script), runShell(t, directory, ".read script.sql"), finish(t, command(t, directory, "query", "--format", "csv", "-f", "script.sql")),
		} {
			if got != (outcome{stdout: "a\n7\n"}) {
				t.Errorf("%q: got %+v", comment, got)
			}
		}
	}
	if got := runShell(t, directory, "/*\nSELECT 1;\n"); got.status != 1 || got.stdout != "" || !strings.Contains(got.stderr, "unterminated /* comment") {
		t.Errorf("an unterminated comment: got %+v", got)
	}
}

func TestShellCommands(t *testing.T) {
	directory := t.TempDir()
	save(t, directory, "my script.sql", "\ufeffCREATE TABLE notes AS SELECT 'a\tb' AS note;\r\n.mode jsonl\r\nCREATE VIEW recent AS FROM notes")
	got := runShell(t, directory, ".read 'my script.sql'\nFROM notes;\n.mode CSV\n.tables\n.tables rec%\n.timer on\nSELECT 1 AS a;\n.timer off\nSELECT 2 AS b;\n.quit\nSELECT 3;")
	if expected := `{"note":"a\tb"}` + "\nname\nnotes\nrecent\nname\nrecent\na\n1\nb\n2\n"; got.stdout != expected || got.status != 0 ||
		!regexp.MustCompile(`^Run time: \d+\.\d{3} s\n$`).MatchString(got.stderr) {
		t.Errorf("got %+v", got)
	}

	save(t, directory, "loop.sql", ".read loop.sql")
	for line, expected := range map[string]string{
		".nope": "unknown command", ".mode html": "table, csv, tsv or jsonl", ".timer": "on or off", ".read none.sql": "none.sql", ".read loop.sql": "reads itself",
	} {
		if got := runShell(t, directory, line+"\nSELECT 1;"); got.status != 1 || got.stdout != "" || !strings.Contains(got.stderr, expected) {
			t.Errorf("%s: got %+v", line, got)
		}
	}
}

func TestErrorsGiveAPositionInTheSQL(t *testing.T) {
	directory := t.TempDir()
	save(t, directory, "bad.sql", "SET threads = 1;\n/* two\nlines */ SELECT 'é',\n  'é', nope;\n")
	for script, expected := range map[string]string{
		"selec 1": `syntax error at or near "selec" (line 1, column 1)`,
		"SELECT 1;\n\nSELECT 2; SELECT 1 FROM nope;": "Table with name nope does not exist! (line 3, column 25)",
		".read bad.sql":                  "(line 4, column 8 of bad.sql)",
		"SELECT 1;\nSELECT error('no');": "(in the statement at line 2)",
	} {
		if got := runShell(t, directory, script); !strings.Contains(got.stderr, expected) {
			t.Errorf("%q: got %q, expected %q", script, got.stderr, expected)
		}
	}
	refusal(t, directory, []string{"query", "selec 1"}, "(line 1, column 1)")
	refusal(t, directory, []string{"query", "-f", "bad.sql", "-o", "out.parquet"}, "(line 4, column 8 of bad.sql)")
}

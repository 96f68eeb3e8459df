package tests

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

// endlessQuery would run for days.
const endlessQuery = "SELECT count(*) FROM range(100000000) WHERE len(relations(range || ' mice had colitis.')) > 9"

// startAndWaitForProgress starts cmd and returns its first progress line, and the rest of stderr.
func startAndWaitForProgress(t *testing.T, cmd *exec.Cmd) (string, io.Reader) {
	t.Helper()
	pipe, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	stderr := bufio.NewReader(pipe)
	line, _ := stderr.ReadString('\n')
	if !strings.Contains(line, "documents done") {
		t.Fatalf("stderr starts %q", line)
	}
	return line, stderr
}

func TestLongQueryReportsProgressOpensNoSocketAndStopsCleanly(t *testing.T) {
	directory, temp := t.TempDir(), t.TempDir()
	cmd := command(t, directory, "query", endlessQuery, "-o", "out.parquet")
	cmd.Env = append(os.Environ(), "TMPDIR="+temp, "HOME="+temp, "XDG_CACHE_HOME="+temp)
	_, stderr := startAndWaitForProgress(t, cmd)
	if runtime.GOOS == "linux" {
		files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", cmd.Process.Pid))
		if len(files) < 3 {
			t.Errorf("only %d open files were seen", len(files))
		}
		for _, file := range files {
			if target, _ := os.Readlink(file); strings.HasPrefix(target, "socket:") {
				t.Errorf("it has opened %s", target)
			}
		}
	}
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	rest, _ := io.ReadAll(stderr)
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 130 || !strings.Contains(string(rest), "interrupted") {
		t.Errorf("status %d: %s", cmd.ProcessState.ExitCode(), rest)
	}
	for _, directory := range []string{directory, temp} {
		if remaining, _ := os.ReadDir(directory); len(remaining) > 0 {
			t.Errorf("it left %v", remaining)
		}
	}
}

func TestErrorsNeverQuoteTheText(t *testing.T) {
	const note = "Zyxwvut has colitis"
	directory := t.TempDir()
	save(t, directory, "notes.csv", "id,note\n1,"+note+"\n")
	for _, call := range []string{
		"ner(note, model := note)", "ner(note, labels := [note])", "ner(note, ontology := note)", "ner(note, threshold := note)",
		"ner(repeat(note, 600000))", "relations(note, entities := note)", "relations(note, entities := [{start: 0, stop: 7, label: note}])",
		"relations(note, entities := [{start: 0, stop: 99, label: 'DDF', mention: note}])", "disc_spans(note, model := note)",
		"phenotypes(note, model := note)", "hpo_normalize(note, model := note)", "note::INTEGER", "note::JSON", "ner(note)[1].mention::DATE",
	} {
		if message := refusal(t, directory, []string{"query", "SELECT " + call + " FROM 'notes.csv'"}); strings.Contains(message, "Zyxwvut") || strings.Contains(message, "colitis") {
			t.Errorf("%s: %s", call, message)
		}
	}
}

func TestDevices(t *testing.T) {
	directory, query := t.TempDir(), "SELECT value FROM lamella_info() WHERE name = 'device'"
	refusal(t, directory, []string{"--device", "tpu", "query", "FROM ner('Mice.')"}, "choose auto, cpu or cuda")
	if got := lamella(t, directory, "--device", "cpu", "query", "--format", "csv", query); got != "value\ncpu\n" {
		t.Errorf("got %q", got)
	}
	if !strings.Contains(lamella(t, directory, "query", query), "cuda") {
		refusal(t, directory, []string{"--device", "cuda", "query", "FROM ner('Mice.')"}, "no working CUDA GPU", "--device cpu")
	}
}

func TestCorruptBundleErrorNamesTheFile(t *testing.T) {
	directory := t.TempDir()
	if err := os.CopyFS(filepath.Join(directory, "copy"), os.DirFS(filepath.Join(repository, "models", "builtin", "gutbrain"))); err != nil {
		t.Fatal(err)
	}
	sharedFiles, _ := filepath.Glob(filepath.Join(repository, "models", "builtin", "shared", "*"))
	for _, path := range sharedFiles {
		if hash, name, _ := strings.Cut(filepath.Base(path), "-"); strings.Contains(load(t, directory, "copy", "manifest.json"), hash) {
			save(t, directory, filepath.Join("copy", name), load(t, path))
		}
	}
	query := []string{"query", "FROM relations('Depression is common in patients.', model := 'copy')"}
	if got := lamella(t, directory, query...); !strings.Contains(got, "Depression") {
		t.Fatalf("the intact copy gives %s", got)
	}
	files, _ := os.ReadDir(filepath.Join(directory, "copy"))
	for _, file := range files {
		if name := filepath.Join("copy", file.Name()); file.Name() != "README.md" && file.Name() != "training.json" {
			original := load(t, directory, name)
			save(t, directory, name, original[:len(original)/2])
			refusal(t, directory, query, "corrupt", name)
			save(t, directory, name, original)
		}
	}
	save(t, directory, "copy/manifest.json", regexp.MustCompile(`"format": \d`).ReplaceAllString(load(t, directory, "copy/manifest.json"), `"format": 99`))
	refusal(t, directory, query, "format 99", "upgrade")
}

func TestOutputFormats(t *testing.T) {
	directory := t.TempDir()
	const query = `SELECT '=1+1' AS formula, -2 AS number, 'a,"b"' AS quoted, [{x: 1}] AS nested, NULL AS nothing`
	for format, expected := range map[string]string{
		"csv":   "formula,number,quoted,nested,nothing\n'=1+1,-2,\"a,\"\"b\"\"\",",
		"jsonl": `{"formula":"=1+1","number":-2,"quoted":"a,\"b\"","nested":[{"x":1}],"nothing":null}` + "\n",
		"table": "│ =1+1 ",
	} {
		if got := lamella(t, directory, "query", "--format", format, "SELECT 'first'; "+query); !strings.Contains(got, expected) || strings.Contains(got, "first") {
			t.Errorf("%s: got\n%s", format, got)
		}
	}
	lamella(t, directory, "query", query, "-o", "rows.parquet")
	assertRows(t, directory, "SELECT formula = '=1+1' AS same, nested[1].x FROM 'rows.parquet'", "true,1")
}

func TestScriptOnStdinRunsUntilItsFirstError(t *testing.T) {
	cmd := command(t, t.TempDir())
	cmd.Stdin = strings.NewReader("CREATE TABLE d AS SELECT 'Mice had\ncolitis;' AS t;\nSELECT label\nFROM d, ner(t);\nSELEC 1;\nSELECT 'after';\n")
	if got := finish(t, cmd); !strings.Contains(got.stdout, "DDF") || !strings.Contains(got.stderr, "syntax error") || strings.Contains(got.stdout, "after") || got.status != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestDatabaseFileKeepsOnlyTheUsersTables(t *testing.T) {
	directory := t.TempDir()
	lamella(t, directory, "query", "--db", "my.duckdb", "CREATE TABLE found AS FROM ner('Mice had colitis.')")
	got := lamella(t, directory, "query", "--db", "my.duckdb", "--format", "csv",
		"SELECT count(*) AS rows, (SELECT count(*) FROM duckdb_functions() WHERE database_name = 'my') AS functions FROM found")
	if got != "rows,functions\n2,0\n" {
		t.Errorf("got %q", got)
	}
}

package lamella

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openTestDB(t *testing.T, config Config) *DB {
	t.Helper()
	config.Home, config.CacheDirectory = "lib/lamella", t.TempDir()
	db, err := Open(t.Context(), config)
	requireNoError(t, err)
	t.Cleanup(func() { requireNoError(t, db.Close()) })
	return db
}

// make test also runs this under the race detector.
func TestTwoEnginesShareNoState(t *testing.T) {
	first, second := openTestDB(t, Config{Threads: 1}), openTestDB(t, Config{Threads: 3, UnredactedErrors: true})
	bundle, err := first.engine.Catalog.Find("gutbrain", "")
	requireNoError(t, err)
	contents, err := bundle.Contents()
	requireNoError(t, err)
	requireNoError(t, first.engine.Catalog.Install("private", contents, func(string) error { return nil }))

	const query = `SELECT concat_ws(' ', (SELECT value FROM lamella_info() WHERE name = 'threads'),
		(SELECT count(*) FROM lamella_models() WHERE name = 'private'), sum(len(ner(i || '. Lactobacillus reduced anxiety.'))) > 0) FROM range(?) t(i)`
	var group sync.WaitGroup
	for db, c := range map[*DB]struct {
		rowCount int64
		expected string
	}{first: {4, "1 1 true"}, second: {6, "3 0 true"}} {
		group.Go(func() {
			var actual string
			if err := db.QueryRowContext(t.Context(), query, c.rowCount).Scan(&actual); err != nil || actual != c.expected {
				t.Errorf("got %q, %v; expected %q", actual, err, c.expected)
			}
			if count := db.engine.DocumentsDone(); count != c.rowCount {
				t.Errorf("DocumentsDone is %d, expected %d", count, c.rowCount)
			}
			_, err := db.ExecContext(t.Context(), "SELECT 'marker'::INTEGER")
			if err == nil || strings.Contains(err.Error(), "marker") != (db == second) {
				t.Errorf("UnredactedErrors=%t: got %v", db == second, err)
			}
		})
	}
	group.Wait()

	requireNoError(t, first.Close())
	_, err = second.ExecContext(t.Context(), "FROM ner('Mice.')")
	requireNoError(t, err)
}

func TestQueryErrorsMatchTheirSentinels(t *testing.T) {
	db, corrupt := openTestDB(t, Config{}), t.TempDir()
	queries := map[error]string{
		ErrTooLong:         "FROM ner(repeat('marker ', 2000000))",
		ErrUnknownLabel:    "FROM ner('x', labels := ['marker'])",
		ErrUnknownModel:    "FROM ner('x', model := 'marker')",
		ErrUnknownOntology: "FROM hpo_terms(ontology := 'marker')",
		ErrCorruptModel:    "FROM ner('x', model := '" + corrupt + "')",
	}
	for expected, query := range queries {
		statement, prepareErr := db.PrepareContext(t.Context(), query)
		if prepareErr == nil {
			_, prepareErr = statement.ExecContext(t.Context())
		}
		for _, err := range []error{prepareErr, db.QueryRowContext(t.Context(), query).Scan()} {
			for sentinel := range queries {
				if errors.Is(err, sentinel) != errors.Is(expected, sentinel) || strings.Contains(fmt.Sprint(err), "marker") {
					t.Errorf("%s: got %v, checked against %q", query, err, sentinel)
				}
			}
		}
	}
}

// The program and the commands are those of docs/go.md.
func TestAnotherModuleLinks(t *testing.T) {
	page, err := os.ReadFile("docs/go.md")
	requireNoError(t, err)
	extractBlock := func(language string) string {
		_, block, _ := strings.Cut(string(page), "```"+language+"\n")
		block, _, _ = strings.Cut(block, "```")
		return block
	}
	repository, err := os.Getwd()
	requireNoError(t, err)
	command := exec.CommandContext(t.Context(), "bash", "-ec", extractBlock("shell"))
	command.Dir, command.Env = t.TempDir(), append(os.Environ(), "LAMELLA="+repository)
	requireNoError(t, os.WriteFile(filepath.Join(command.Dir, "main.go"), []byte(extractBlock("go")), 0o600))
	if output, err := command.CombinedOutput(); err != nil || !strings.HasSuffix(string(output), "Ptosis absent\n") {
		t.Errorf("%v: %s", err, output)
	}
}

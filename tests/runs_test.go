package tests

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func buildExtractToArgs(outputPath string, args ...string) []string {
	return append(buildExtractArgs("-o", outputPath), args...)
}

// runForStderr runs a command that must succeed, and returns its stderr.
func runForStderr(t *testing.T, directory string, args ...string) string {
	t.Helper()
	got := finish(t, command(t, directory, args...))
	if got.status != 0 {
		t.Fatalf("%v: status %d: %s", args, got.status, got.stderr)
	}
	return got.stderr
}

func assertStderrContains(t *testing.T, stderr string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(stderr, part) {
			t.Errorf("stderr lacks %q: %s", part, stderr)
		}
	}
}

// assertSameRows requires the same rows, in any order and under the same names and types.
func assertSameRows(t *testing.T, directory, a, b string) {
	t.Helper()
	assertRows(t, directory, fmt.Sprintf(`SELECT (SELECT count(*) > 0 FROM '%s') AS any_rows,
		(SELECT count(*) FROM ((FROM '%[1]s' EXCEPT ALL FROM '%s') UNION ALL (FROM '%[2]s' EXCEPT ALL FROM '%[1]s'))) AS differing,
		(SELECT typeof(a) FROM '%[1]s' a LIMIT 1) = (SELECT typeof(b) FROM '%[2]s' b LIMIT 1) AS same_columns`, a, b), "true,0,true")
}

// writeNotes writes notes, some under one id. Every revisedEvery-th differs from what 0 gives, and the one after it is left out.
func writeNotes(t *testing.T, directory string, count, revisedEvery int) {
	t.Helper()
	lamella(t, directory, "query", "-o", "notes.parquet", fmt.Sprintf(`
		SELECT 'n' || (i - i %% 97 // 96) AS note_id, DATE '2020-01-01' + i::INTEGER AS day, [i / 7, NULL] AS doses,
			['Ptosis', 'No ataxia', 'Well', 'Short toes'][1 + i %% 4] || ' at visit ' || i || if(i %% nullif(%d, 0) = 0, '. Now seizures.', '.') AS note
		FROM range(%d) t(i) WHERE i %% nullif(%[1]d, 0) IS DISTINCT FROM 1`, revisedEvery, count))
}

func TestKilledRunEndsWithTheRowsOfAPlainQuery(t *testing.T) {
	directory, random := t.TempDir(), rand.New(rand.NewPCG(7, 0))
	run := buildExtractToArgs("run/", "notes.parquet", "--keep", "day,doses")
	// The later rounds rewrite parts, and the last reverts the revisions of an unfinished round.
	for round, revisedEvery := range []int{0, 50, 31, 50} {
		writeNotes(t, directory, 12_000, revisedEvery)
		lamella(t, directory, buildExtractToArgs("plain.parquet", "notes.parquet", "--keep", "day,doses")...)
		for range 6 {
			killAfterChanges(t, command(t, directory, run...), filepath.Join(directory, "run"), 1+random.IntN(6))
		}
		if round != 2 {
			runForStderr(t, directory, run...)
			assertSameRows(t, directory, "run/*.parquet", "plain.parquet")
		}
	}
}

// killAfterChanges starts cmd, and kills it after observing the given number of changes to the listing of directory.
func killAfterChanges(t *testing.T, cmd *exec.Cmd, directory string, changes int) {
	t.Helper()
	listing := func() string {
		top, _ := filepath.Glob(filepath.Join(directory, "*"))
		inner, _ := filepath.Glob(filepath.Join(directory, "*", "*"))
		return fmt.Sprint(top, inner)
	}
	cmd.Env = append(os.Environ(), "TMPDIR="+t.TempDir())
	seen, exited := listing(), make(chan error, 1)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() { exited <- cmd.Wait() }()
	for changes > 0 && len(exited) == 0 {
		if now := listing(); now != seen {
			seen = now
			changes--
		}
		time.Sleep(200 * time.Microsecond)
	}
	_ = cmd.Process.Kill()
	if err := <-exited; cmd.ProcessState.ExitCode() > 0 {
		t.Fatalf("a resumed run failed: %v", err)
	}
}

func TestRunResumesAfterAFullDisk(t *testing.T) {
	directory := t.TempDir()
	writeNotes(t, directory, 3000, 0)
	lamella(t, directory, buildExtractToArgs("plain.parquet", "notes.parquet", "--keep", "note,doses")...)
	run := buildExtractToArgs("run/", "notes.parquet", "--keep", "note,doses")
	// A limit on a file's size fails writes as a full disk does.
	for _, kilobytes := range []int{0, 1, 16, 32} {
		cmd := command(t, directory, run...)
		cmd.Path, cmd.Args = "/bin/bash", append([]string{"bash", "-c", fmt.Sprintf(`trap "" XFSZ; ulimit -f %d; exec "$@"`, kilobytes), "-"}, cmd.Args...)
		if got := finish(t, cmd); got.status != 1 || !strings.Contains(strings.ToLower(got.stderr), "too large") {
			t.Errorf("%d kB: %+v", kilobytes, got)
		}
	}
	runForStderr(t, directory, run...)
	assertSameRows(t, directory, "run/*.parquet", "plain.parquet")
}

func buildPubMedXML(records ...string) string {
	file := "<PubmedArticleSet>"
	for _, record := range records {
		if pmid, title, found := strings.Cut(record, " "); found {
			file += "<PubmedArticle><MedlineCitation><PMID>" + pmid + "</PMID><Article><ArticleTitle>" + title + "</ArticleTitle></Article></MedlineCitation></PubmedArticle>"
		} else {
			file += "<DeleteCitation><PMID>" + pmid + "</PMID></DeleteCitation>"
		}
	}
	return file + "</PubmedArticleSet>"
}

func TestPubMedUpdateFilesUpdateARun(t *testing.T) {
	for name, second := range map[string][]string{"with the baseline": {"base.xml", "update.xml"}, "alone": {"update.xml"}} {
		t.Run(name, func(t *testing.T) {
			directory := t.TempDir()
			save(t, directory, "base.xml", buildPubMedXML("1 Ataxia.", "2 Ptosis.", "3 Tremor."))
			save(t, directory, "update.xml", buildPubMedXML("2 Scoliosis.", "4 Deafness.", "3"))
			runForStderr(t, directory, buildExtractToArgs("run[1]/", "base.xml")...)
			assertStderrContains(t, runForStderr(t, directory, buildExtractToArgs("run[1]", second...)...), "2 documents done (1 of them revised)", "1 deleted")
			assertRows(t, directory, "SELECT string_agg(doc_id || mention, ' ' ORDER BY doc_id) FROM 'run*/*.parquet'", "1Ataxia 2Scoliosis 4Deafness")
			assertStderrContains(t, runForStderr(t, directory, buildExtractToArgs("run[1]/", "base.xml", "update.xml")...), "0 documents done", "3 unchanged")
		})
	}
}

func TestDocumentsFollowTheirFileAndOthersKeepTheirRows(t *testing.T) {
	directory, rows := t.TempDir(), "SELECT string_agg(doc_id || ' ' || mention, '; ' ORDER BY doc_id, mention) FROM 'run/*.parquet'"
	save(t, directory, "a.csv", "id,note\n1,Scoliosis\n2,Ptosis\n2,Tremor\n")
	save(t, directory, "b.csv", "id,note\n1,Scoliosis\n")
	save(t, directory, "c.csv", "note\nDeafness\n")
	assertStderrContains(t, runForStderr(t, directory, buildExtractToArgs("run/", "a.csv", "b.csv")...), "1 ids are in more than one file")
	assertStderrContains(t, runForStderr(t, directory, buildExtractToArgs("run/", "c.csv")...), "2 documents from files that were not given")
	assertRows(t, directory, rows, "1 Scoliosis; 2 Ptosis; 2 Tremor; c.csv:1 Deafness")
	// A document follows its file to a new name, and is deleted when that file no longer has it.
	renamePath(t, directory, "b.csv", "moved.csv")
	assertStderrContains(t, runForStderr(t, directory, buildExtractToArgs("run/", "moved.csv")...), "0 documents done")
	save(t, directory, "moved.csv", "id,note\n")
	assertStderrContains(t, runForStderr(t, directory, buildExtractToArgs("run/", "moved.csv")...), "1 deleted")
	assertRows(t, directory, rows, "2 Ptosis; 2 Tremor; c.csv:1 Deafness")
}

func TestFailedDocumentIsWrittenToErrorsFile(t *testing.T) {
	directory := t.TempDir()
	save(t, directory, "notes.csv", "id,note\n1,Ataxia\n007,"+strings.Repeat("Zyxwvut ", 1_400_000)+"\n3,Tremor\n")
	for range 2 {
		refusal(t, directory, buildExtractToArgs("run/", "notes.csv"), "1 documents could not be processed", "run/_errors.jsonl")
		assertRows(t, directory, "SELECT count(*) FROM 'run/*.parquet'", "2")
		assertRows(t, directory, "SELECT doc_id, error LIKE '%limit is 10 MB%', error LIKE '%Zyx%' FROM 'run/_errors.jsonl'", "007,true,false")
	}
	save(t, directory, "notes.csv", "id,note\n1,Ataxia\n007,Ptosis\n3,Tremor\n")
	assertStderrContains(t, runForStderr(t, directory, buildExtractToArgs("run/", "notes.csv")...), "1 documents done", "2 unchanged")
	if errors := load(t, directory, "run", "_errors.jsonl"); errors != "" {
		t.Errorf("the errors are still %s", errors)
	}
	if page := lamella(t, directory, "view", "run/", "--documents", "notes.csv"); !strings.Contains(page, "HP:0000508") {
		t.Error("view does not show the directory's rows")
	}
}

func TestRunRejectsChangedSettingsAndMissingParts(t *testing.T) {
	directory := t.TempDir()
	save(t, directory, "notes.csv", "id,note,ward\n1,Ataxia,A\n")
	refusal(t, directory, buildExtractToArgs("run/", "notes.csv", "--threshold", "7"), "threshold must be")
	runForStderr(t, directory, buildExtractToArgs("run/", "notes.csv")...)
	manifest := load(t, directory, "run", "_manifest.json")
	for expected, args := range map[string][]string{
		"model was":       {"extract", "phenotypes", "notes.csv", "-o", "run/"},
		"function was":    {"extract", "disc_spans", "notes.csv", "-o", "run/"},
		"--threshold was": buildExtractToArgs("run/", "notes.csv", "--threshold", "0.9"),
		"--keep was":      buildExtractToArgs("run/", "notes.csv", "--keep", "ward"),
		"holds other":     buildExtractToArgs(filepath.Dir(directory)+"/", "notes.csv"),
		"read and":        buildExtractToArgs("./", "notes.csv"),
		"only lamella":    {"query", "SELECT 1", "-o", "run/"},
	} {
		refusal(t, directory, args, expected)
	}
	if load(t, directory, "run", "_manifest.json") != manifest {
		t.Error("a rejected command changed the manifest")
	}
	save(t, directory, "run/_manifest.json", strings.Replace(manifest, `"format": 2`, `"format": 99`, 1))
	refusal(t, directory, buildExtractToArgs("run/", "notes.csv"), "format 99", "upgrade")
	save(t, directory, "run/_manifest.json", manifest)
	part := filepath.Join(directory, "run", "part-000001.parquet")
	if err := os.Rename(part, filepath.Join(directory, "outside")); err != nil {
		t.Fatal(err)
	}
	refusal(t, directory, buildExtractToArgs("run/", "notes.csv"), "part-000001.parquet is missing")
	if err := os.Symlink("../outside", part); err != nil {
		t.Fatal(err)
	}
	refusal(t, directory, buildExtractToArgs("run/", "notes.csv"), "not a regular file")
}

func TestRunShowsRemainingTimeAndRejectsASecondWriter(t *testing.T) {
	directory := t.TempDir()
	lamella(t, directory, "query", "-o", "notes.parquet", "SELECT range AS id, repeat('Mice had colitis. ', 50) || range AS text FROM range(50000)")
	run := []string{"extract", "ner", "notes.parquet", "-o", "run/"}
	first := command(t, directory, run...)
	if line, _ := startAndWaitForProgress(t, first); !strings.Contains(line, "of 50000 documents") || !strings.Contains(line, "left") {
		t.Errorf("it shows %q", line)
	}
	refusal(t, directory, run, "another lamella is writing")
	if _ = first.Process.Signal(os.Interrupt); first.Wait() == nil || !strings.Contains(load(t, directory, "run", "_manifest.json"), `"complete": false`) {
		t.Error("an interrupted run is marked complete")
	}
}

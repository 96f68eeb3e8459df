package tests

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const selectRunRows = "SELECT string_agg(doc_id || ' ' || mention, '; ' ORDER BY doc_id, mention) FROM 'run/*.parquet'"

// saveFiles writes each path's content under directory, and creates the directories in the paths.
func saveFiles(t *testing.T, directory string, contentByPath map[string]string) {
	t.Helper()
	for path, content := range contentByPath {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(directory, path)), 0o777); err != nil {
			t.Fatal(err)
		}
		save(t, directory, path, content)
	}
}

func renamePath(t *testing.T, directory, oldPath, newPath string) {
	t.Helper()
	if err := os.Rename(filepath.Join(directory, oldPath), filepath.Join(directory, newPath)); err != nil {
		t.Fatal(err)
	}
}

func TestRunRejectsOneIDForDifferentDocuments(t *testing.T) {
	for _, c := range []struct{ first, second, expected string }{
		{"north.csv", "south.csv", "1 Seizures"},
		{"p1/note.txt", "p2/note.txt", "note Scoliosis"},
		{"north.csv", "pubmed.xml", "1 Seizures"},
	} {
		directory := t.TempDir()
		saveFiles(t, directory, map[string]string{
			"north.csv": "id,text\n1,Seizures.\n", "south.csv": "id,text\n1,Ataxia.\n",
			"p1/note.txt": "Scoliosis.", "p2/note.txt": "Ptosis.", "pubmed.xml": buildPubMedXML("1 Tremor."),
		})
		runForStderr(t, directory, buildExtractToArgs("run/", c.first)...)
		manifest := load(t, directory, "run", "_manifest.json")
		refusal(t, directory, buildExtractToArgs("run/", c.second), c.first, c.second, "same doc_id")
		if c.first == "north.csv" {
			refusal(t, directory, buildExtractToArgs("other/", c.first, c.second), c.first, c.second, "same doc_id")
		}
		// Deleting the first file does not turn the second into its revision.
		renamePath(t, directory, c.first, "archived")
		refusal(t, directory, buildExtractToArgs("run/", c.second), c.first, c.second)
		assertRows(t, directory, selectRunRows, c.expected)
		if load(t, directory, "run", "_manifest.json") != manifest {
			t.Error("the rejected command changed the manifest")
		}
	}
}

func TestPubMedDeletionKeepsATablesDocument(t *testing.T) {
	directory := t.TempDir()
	saveFiles(t, directory, map[string]string{"notes.csv": "id,text\n2,Seizures.\n", "base.xml": buildPubMedXML("1 Tremor."), "update.xml": buildPubMedXML("3 Ptosis.", "2")})
	runForStderr(t, directory, buildExtractToArgs("run/", "notes.csv", "base.xml")...)
	runForStderr(t, directory, buildExtractToArgs("run/", "update.xml")...)
	assertRows(t, directory, selectRunRows, "1 Tremor; 2 Seizures; 3 Ptosis")
}

func TestOlderPubMedFileDoesNotUndoAnUpdate(t *testing.T) {
	directory := t.TempDir()
	saveFiles(t, directory, map[string]string{
		"base.xml": buildPubMedXML("1 Seizures.", "2 Ataxia.", "3 Tremor."), "update1.xml": buildPubMedXML("1 Scoliosis.", "2"),
		"update2.xml": buildPubMedXML("2 Ptosis.", "3 Cataract."),
	})
	runForStderr(t, directory, buildExtractToArgs("run/", "base.xml")...)
	runForStderr(t, directory, buildExtractToArgs("run/", "update1.xml")...)
	assertStderrContains(t, runForStderr(t, directory, buildExtractToArgs("run/", "base.xml")...), "0 documents done", "skipped 2 PubMed records")
	assertRows(t, directory, selectRunRows, "1 Scoliosis; 3 Tremor")
	renamePath(t, directory, "base.xml", "renamed.xml")
	for _, files := range []string{"update2.xml renamed.xml", "update1.xml", "update2.xml update1.xml renamed.xml"} {
		runForStderr(t, directory, buildExtractToArgs("run/", strings.Fields(files)...)...)
		assertRows(t, directory, selectRunRows, "1 Scoliosis; 2 Ptosis; 3 Cataract")
	}
}

func TestMovedInputDoesNotDuplicateRows(t *testing.T) {
	directory := t.TempDir()
	saveFiles(t, directory, map[string]string{
		"in/a.csv": "note\nAtaxia\nTremor\n", "in/b.txt": "Ptosis.", "in/c.csv": "id,note\n1,Deafness\n2,Cataract\n3,Scoliosis\n",
	})
	runForStderr(t, directory, buildExtractToArgs("run/", "in")...)
	renamePath(t, directory, "in", "moved")
	renamePath(t, directory, "moved/a.csv", "moved/x.csv")
	renamePath(t, directory, "moved/b.txt", "moved/y.txt")
	save(t, directory, "moved/c.csv", "id,note\n1,Deafness\n2,Cataract\n3,Seizures\n")
	runForStderr(t, directory, buildExtractToArgs("run/", "moved")...)
	assertRows(t, directory, selectRunRows, "1 Deafness; 2 Cataract; 3 Seizures; moved/x.csv:1 Ataxia; moved/x.csv:2 Tremor; y Ptosis")
}

func TestEqualTextUnderAnotherIDIsNoMove(t *testing.T) {
	directory := t.TempDir()
	saveFiles(t, directory, map[string]string{"monday.csv": "id,note\n1,Ataxia\n", "tuesday.csv": "id,note\n2,Ataxia\n"})
	runForStderr(t, directory, buildExtractToArgs("run/", "monday.csv")...)
	renamePath(t, directory, "monday.csv", "archived")
	runForStderr(t, directory, buildExtractToArgs("run/", "tuesday.csv")...)
	assertRows(t, directory, selectRunRows, "1 Ataxia; 2 Ataxia")
}

func TestRunDoesNotReadItsOwnOutput(t *testing.T) {
	for _, input := range []string{".", "**/*"} {
		directory := t.TempDir()
		saveFiles(t, directory, map[string]string{"a[1],{b}.txt": "Ataxia.", "ward [2]/c.txt": "Ptosis.", "README.txt": "Tremor."})
		assertStderrContains(t, runForStderr(t, directory, buildExtractToArgs("run/", input)...), "2 documents done")
		assertStderrContains(t, runForStderr(t, directory, buildExtractToArgs("run/", input)...), "0 documents done", "2 unchanged")
	}
}

func TestResumeRejectsAnotherRelease(t *testing.T) {
	directory := copyStoredRun(t)
	refusal(t, directory, buildExtractToArgs("run/", "notes.csv"), "release was [0.4.0 or earlier]")
	runForStderr(t, directory, buildExtractToArgs("new/", "notes.csv")...)
	manifest := load(t, directory, "new", "_manifest.json")
	for _, setting := range []string{"release", "result schema", "ontology release"} {
		save(t, directory, "new/_manifest.json", regexp.MustCompile(`"`+setting+`": "[^"]`).ReplaceAllString(manifest, `"`+setting+`": "other`))
		refusal(t, directory, buildExtractToArgs("new/", "notes.csv"), setting+" was [other")
	}
}

package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// storedBundle is a token classifier whose graph is a lookup table, as release 0.4.0's models add wrote it.
var storedBundle = filepath.Join(repository, "tests", "testdata", "stored", "0.4.0", "bundle")

// assertLookupRows checks that model gives the rows that release 0.4.0 gave for storedBundle.
func assertLookupRows(t *testing.T, model string) {
	t.Helper()
	const expected = "start,stop,mention,label,score\n0,7,Aspirin,drug,0.9692\n15,20,fever,symptom,0.8098\n26,36,folic acid,drug,0.9353\n"
	query := "SELECT start, stop, mention, label, score FROM ner('Aspirin treats fever, and folic acid does not.', model := '" + model + "')"
	if got := lamella(t, t.TempDir(), "query", "--format", "csv", query); got != expected {
		t.Errorf("model %s gives\n%s", model, got)
	}
}

func copyBundle(t *testing.T, source, destination string) {
	t.Helper()
	if err := os.CopyFS(destination, os.DirFS(source)); err != nil {
		t.Fatal(err)
	}
}

func TestStoredBundleGivesTheSameRows(t *testing.T) { assertLookupRows(t, storedBundle) }

func TestMisspelledSettingsAreRejected(t *testing.T) {
	for _, c := range []struct{ bundle, function, original, replacement, expected string }{
		{"phenotypes", "phenotypes", `"normal_label"`, `"normal_lable"`, `unknown field "normal_lable"`},
		{"phenotypes", "phenotypes", `"NORMF"`, `"NROMF"`, `normal_label="NROMF"`},
		{"phenotypes", "phenotypes", `"backed"`, `"baked"`, `unknown field "baked"`},
		{"fast", "phenotypes", `"files"`, `"settings": {"window": 9}, "files"`, `unknown field "window"`},
		{"gutbrain", "relations", `"max_mentions_apart"`, `"max_mention_apart"`, `unknown field "max_mention_apart"`},
		{"hpo-linker", "hpo_normalize", `"exact"`, `"first_token": true, "exact"`, `unknown field "first_token"`},
	} {
		directory := filepath.Join(t.TempDir(), "copy")
		copyBundle(t, filepath.Join(repository, "models", "builtin", c.bundle), directory)
		save(t, directory, "manifest.json", strings.Replace(load(t, directory, "manifest.json"), c.original, c.replacement, 1))
		refusal(t, directory, []string{"query", "FROM " + c.function + "('Ptosis.', model := '" + directory + "')"}, "manifest.json", c.expected)
	}
}

func TestCorruptInstalledBundleFailsOnlyQueriesThatUseIt(t *testing.T) {
	directory := t.TempDir()
	t.Setenv("LAMELLA_CACHE", filepath.Join(directory, "cache"))
	installed := filepath.Join(directory, "cache", "models")
	for _, name := range []string{"intact", "truncated", "newer", "missing"} {
		copyBundle(t, storedBundle, filepath.Join(installed, name))
	}
	save(t, installed, "truncated/manifest.json", "{")
	save(t, installed, "newer/manifest.json", `{"format": 99}`)
	if err := os.Remove(filepath.Join(installed, "missing", "manifest.json")); err != nil {
		t.Fatal(err)
	}
	assertLookupRows(t, "intact")
	lamella(t, directory, "query", "FROM ner('Aspirin.', model := 'intact')", "-o", "out.parquet")
	listing := lamella(t, directory, "models", "list", "--format", "csv")
	for name, cause := range map[string]string{"truncated": "is corrupt", "newer": "has bundle format 99", "missing": "is corrupt"} {
		message := "model " + name + " " + cause
		if !strings.Contains(listing, message) {
			t.Errorf("the listing lacks %q:\n%s", message, listing)
		}
		refusal(t, directory, []string{"query", "FROM ner('Aspirin.', model := '" + name + "')"}, message)
		lamella(t, directory, "models", "remove", name)
	}
	if entries, _ := os.ReadDir(installed); len(entries) != 1 {
		t.Errorf("got %v, expected only the intact bundle", entries)
	}
}

package tests

import (
	"path/filepath"
	"strings"
	"testing"
)

var smallRelease = filepath.Join(repository, "tests", "testdata", "small.obo")

// addOntology adds an ontology, and returns the command's messages.
func addOntology(t *testing.T, name string, args ...string) string {
	t.Helper()
	got := finish(t, command(t, ".", append([]string{"ontology", "add", name}, args...)...))
	if got.status != 0 {
		t.Fatal(got.stderr)
	}
	return got.stderr
}

func TestAddedOntology(t *testing.T) {
	t.Setenv("LAMELLA_CACHE", t.TempDir())
	directory := t.TempDir()
	synonyms := save(t, directory, "synonyms.csv", "\ufeffphrase;id\r\nfunny turns;hp_0001250\r\n\r\nASD;HP:9000002\r\n")
	messages := addOntology(t, "clinic", smallRelease, "--synonyms", synonyms, "--block", save(t, directory, "block.txt", "shakes\nHP:0001251\n"))
	for _, expected := range []string{"HP:9000001 has no name", "HP:0001250 lists itself as an alt_id", "Added 5 terms (release 2030-01-01)"} {
		if !strings.Contains(messages, expected) {
			t.Errorf("the messages lack %q: %s", expected, messages)
		}
	}
	forEachModel(t, func(t *testing.T, runQuery func(string, ...any) string) {
		got := runQuery(`SELECT mention, concept_id, status
			FROM phenotypes('He has funny turns, ataxia and shakes. No skin shimmer. ASD. Tremor.', model := $model, ontology := 'clinic')`)
		expected := "funny turns\tHP:0001250\tpresent\nskin shimmer\tHP:9000002\tabsent\nASD\tHP:9000002\tpresent\nTremor\tHP:0001337\tpresent"
		if got != expected {
			t.Errorf("got\n%s\nexpected\n%s", got, expected)
		}
	})
	// The children of the skipped stanza attach to its parent.
	got := answer(t, connect(t), "SELECT hpo_ancestors('HP:9000003', ontology := 'clinic'), hpo_name('HP:9000002')")
	if expected := "['HP:0000118']\tNULL"; got != expected {
		t.Errorf("got %s, expected %s", got, expected)
	}

	refusal(t, directory, []string{"ontology", "add", "clinic", smallRelease}, "--replace")
	if listed := lamella(t, directory, "ontology", "list", "--format", "csv"); !strings.Contains(listed, "clinic,2030-01-01,5") {
		t.Errorf("the list lacks the ontology: %s", listed)
	}
	lamella(t, directory, "ontology", "remove", "clinic")
	refusal(t, directory, []string{"query", "FROM hpo_terms(ontology := 'clinic')"}, "unknown ontology")
}

func TestRejectedOntologyIsNotStored(t *testing.T) {
	t.Setenv("LAMELLA_CACHE", t.TempDir())
	directory := t.TempDir()
	for expected, args := range map[string][]string{
		"no terms found":      {"mine", save(t, directory, "notes.txt", "not an ontology")},
		"not OBO Graphs JSON": {"mine", save(t, directory, "cut.json", `{"graphs": [{"nodes": [`)},
		"line 2: HP:7777777":  {"mine", smallRelease, "--synonyms", save(t, directory, "w.csv", "HP:0001250,turns\nHP:7777777,other\n")},
		"letters, digits":     {"../mine", smallRelease},
		"built-in":            {"hpo", smallRelease},
	} {
		refusal(t, directory, append([]string{"ontology", "add"}, args...), expected)
	}
	if got := answer(t, connect(t), "SELECT count(*) FROM lamella_ontologies() WHERE NOT built_in"); got != "0" {
		t.Errorf("got the ontologies %s", got)
	}
}

package tests

import (
	"os"
	"path/filepath"
	"testing"
)

// Release 0.4.0 wrote the fixture with `lamella ontology add --synonyms --block`. It sets every stored field.
func TestOntologyStoredByRelease040(t *testing.T) {
	cacheDir := t.TempDir()
	t.Setenv("LAMELLA_CACHE", cacheDir)
	fixtureDir, ontologyDir := filepath.Join("testdata", "stored", "0.4.0", "ontology"), filepath.Join(cacheDir, "ontologies", "clinic")
	if err := os.CopyFS(ontologyDir, os.DirFS(fixtureDir)); err != nil {
		t.Fatal(err)
	}
	conn := connect(t)
	for query, expected := range map[string]string{
		`SELECT release FROM lamella_ontologies() WHERE name = 'clinic'`: "2030-01-01",
		`SELECT concat_ws('|', UNPACK(COLUMNS(*)::VARCHAR)) FROM (
			SELECT id, name, definition, synonyms, synonym_scopes, synonym_types, parents, alt_ids, xrefs, obsolete, replaced_by, consider
			FROM hpo_terms(ontology := 'clinic')) ORDER BY id`: `HP:0000118|Phenotypic abnormality|[]|[]|[]|[]|[]|[]|false|[]|[]
HP:0001250|Seizure|A paroxysmal event of abnormal brain activity.|[Fits, funny turns]|[BROAD, EXACT]|[layperson, local]|['HP:0000118']|['HP:9000001']|['UMLS:C0036572']|false|[]|[]
HP:0001251|Ataxia|[]|[]|[]|['HP:0000118']|[]|[]|false|[]|[]
HP:0001337|Tremor|[Shakes]|[EXACT]|['']|['HP:0000118']|[]|[]|false|[]|[]
HP:9000002|obsolete Convulsion|[]|[]|[]|[]|[]|[]|true|['HP:0001250']|[]
HP:9000003|obsolete Movement problem|[]|[]|[]|[]|[]|[]|true|[]|['HP:0001251', 'HP:0001337']`,
		// The term Ataxia and the phrase "shakes" are blocked.
		`SELECT mention, concept_id FROM phenotypes('Funny turns, ataxia, shakes and tremor.', ontology := 'clinic')`: "Funny turns\tHP:0001250\ntremor\tHP:0001337",
		`SELECT hpo_normalize('mild tremors', ontology := 'clinic').concept_id`:                                       "HP:0001337",
	} {
		if actual := answer(t, conn, query); actual != expected {
			t.Errorf("%s\ngot\n%s\nexpected\n%s", query, actual, expected)
		}
	}
	for _, file := range []string{"ontology.json", "terms.gob", "vectors-ea66c41f4c6f9449.hnsw"} {
		if load(t, ontologyDir, file) != load(t, fixtureDir, file) {
			t.Errorf("%s was rewritten", file)
		}
	}
}

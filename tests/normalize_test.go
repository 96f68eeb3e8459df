package tests

import (
	"os"
	"path/filepath"
	"testing"
)

func TestNormalizeUsesLocalSynonymsAndBlocks(t *testing.T) {
	directory := t.TempDir()
	t.Setenv("LAMELLA_CACHE", directory)
	synonyms := save(t, directory, "synonyms.csv", "HP:0001250,purple spells\nHP:0001631,ASD\n")
	blocks := save(t, directory, "blocks.txt", "squint\nHP:0002315\n")
	lamella(t, directory, "ontology", "add", "clinic", "--synonyms", synonyms, "--block", blocks)
	got := answer(t, connect(t), `SELECT hpo_normalize(s, ontology := 'clinic').concept_id FROM unnest(
		['Purple spells', 'spells, purple', 'HEAD: purple spells', 'ASD', 'squint', 'squints', 'strabismus', 'headache', 'head hurts']) t(s)`)
	if expected := "HP:0001250\nHP:0001250\nHP:0001250\nHP:0001631\nNULL\nNULL\nHP:0000486\nNULL\nNULL"; got != expected {
		t.Errorf("got\n%s\nexpected\n%s", got, expected)
	}
}

func TestNormalizeRebuildsCorruptVectors(t *testing.T) {
	directory := t.TempDir()
	t.Setenv("LAMELLA_CACHE", directory)
	release := save(t, directory, "small.obo", "[Term]\nid: X:1\nname: Renal cyst\n\n[Term]\nid: X:2\nname: Crooked tail\n\n[Term]\nid: X:3\nname: Fever\n")
	lamella(t, directory, "ontology", "add", "small", release)
	lamella(t, directory, "query", "FROM hpo_normalize('cyst', ontology := 'small')")
	stored, _ := filepath.Glob(filepath.Join(directory, "ontologies", "small", "vectors-*"))
	if len(stored) != 1 {
		t.Fatalf("%d files of vectors, expected 1", len(stored))
	}
	original := load(t, stored[0])
	if err := os.Truncate(stored[0], 200); err != nil {
		t.Fatal(err)
	}
	got := lamella(t, directory, "query", "--format", "csv",
		"SELECT hpo_normalize(s, ontology := 'small').concept_id AS id FROM unnest(['kidney cysts', 'tail is crooked', 'seizure']) t(s)")
	if expected := "id\nX:1\nX:2\n\n"; got != expected && got != "id\nX:1\nX:2\n\"\"\n" {
		t.Errorf("got %q, expected %q", got, expected)
	}
	if load(t, stored[0]) != original {
		t.Error("the rebuilt vectors differ from the first ones")
	}
}

func TestNormalizeIsTheSameInEveryProcess(t *testing.T) {
	const query = `SELECT s, n.* FROM unnest(['small jaw', 'toes overlap', 'EYES: slightly deep', 'odd gait']) t(s),
		hpo_normalize(s, k := 10, threshold := 0) n ORDER BY ALL`
	directory := t.TempDir()
	if one, four := lamella(t, directory, "query", "--threads", "1", query), lamella(t, directory, "query", "--threads", "4", query); one != four {
		t.Errorf("with one thread\n%s\nwith four\n%s", one, four)
	}
}

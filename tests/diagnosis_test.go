package tests

import (
	"path/filepath"
	"strings"
	"testing"
)

const (
	smallGenes = "ncbi_gene_id\tgene_symbol\tassociation_type\tdisease_id\tsource\n" +
		"NCBIGene:1\tAAA\tMENDELIAN\tOMIM:900001\tx\nNCBIGene:2\t-\tMENDELIAN\tOMIM:900002\tx\n"
	annotationsQuery = `SELECT disease_id, disease_name, concept_name, frequency, affected, examined, citations, genes, release
		FROM hpo_annotations(ontology := 'small')`
	expectedAnnotations = `OMIM:900001	Alpha, type 1	Seizure	0.75	3	4	['PMID:1', 'PMID:2', 'PMID:3']	[AAA]	2030-02-02
OMIM:900001	Alpha, type 1	Ataxia	0.95	NULL	NULL	['PMID:1']	[AAA]	2030-02-02
OMIM:900001	Alpha, type 1	Tremor	0.0	0	5	['PMID:1']	[AAA]	2030-02-02
OMIM:900002	Beta	Seizure	NULL	NULL	NULL	['OMIM:900002']	[]	2030-02-02
OMIM:900002	Beta	Tremor	0.17	NULL	NULL	['OMIM:900002']	[]	2030-02-02
ORPHA:9	Gamma	Seizure	0.025	NULL	NULL	['ORPHA:9']	[]	2030-02-02
ORPHA:9	Gamma	Ataxia	0.0	NULL	NULL	['ORPHA:9']	[]	2030-02-02`
)

func TestAddedAnnotations(t *testing.T) {
	t.Setenv("LAMELLA_CACHE", t.TempDir())
	conn := connect(t)
	directory, hpoa := t.TempDir(), load(t, "testdata", "small.hpoa")
	genes := save(t, directory, "genes.txt", smallGenes)
	if messages := addOntology(t, "small", smallRelease, "testdata/small.hpoa", "--genes", genes); !strings.Contains(messages, "3 diseases (release 2030-02-02)") {
		t.Errorf("the messages lack the disease count: %s", messages)
	}
	check := func(query, expected string) {
		t.Helper()
		if actual := answer(t, conn, query); actual != expected {
			t.Errorf("%s\ngot\n%s\nexpected\n%s", query, actual, expected)
		}
	}
	check(annotationsQuery, expectedAnnotations)
	for arguments, expected := range map[string]string{
		// Frequency orders the diseases, and an absent term lowers one that nearly always has it.
		`['HP:0001250']`:                 "[Alpha, Beta, Gamma]",
		`['HP:0001250'], ['HP:0001251']`: "[Beta, Alpha, Gamma]",
		// NOT and 0/n give no support.
		`['HP:0001251']`: "[Alpha]",
		`['HP:0001337']`: "[Beta]",
		// A row is omitted if it cites any of the references.
		`['HP:0001251'], omit_references := ['PMID:1']`:           "[]",
		`['HP:0001250'], omit_references := ['pmid:1', 'PMID:3']`: "[Beta, Gamma]",
	} {
		check(`SELECT [split_part(d.disease_name, ',', 1) FOR d IN rank_diseases(`+arguments+`, ontology := 'small')]`, expected)
	}
	check(`SELECT disease_id, matches[2].relation, sign(matches[2].score), matches[3].relation, sign(matches[3].score)
		FROM rank_diseases(['HP:0001250', 'HP:0001251', 'HP:0001337'], ontology := 'small') ORDER BY disease_id`,
		"OMIM:900001\texact\t1\texcluded\t-1\nOMIM:900002\tNULL\t0\texact\t1\nORPHA:9\texcluded\t-1\tNULL\t0")
	check(`SELECT gene, gene_id FROM rank_genes(['HP:0001250'], ontology := 'small')`, "AAA\tNCBIGene:1\nNULL\tNCBIGene:2")

	// A rejected file lists its invalid lines, and leaves the stored annotations unchanged.
	invalid := strings.NewReplacer("2/3", "4/3", "HP:0001337\tPMID:1", "HP:7777777\tPMID:1", "NOT", "MAYBE").Replace(hpoa) + "OMIM:900003\tDelta\n"
	refusal(t, ".", []string{"ontology", "add", "small", smallRelease, save(t, directory, "invalid.hpoa", invalid), "--replace"},
		"4 of 10 rows", "line 4: frequency", "line 7: HP:7777777", "line 12: qualifier", "line 13: 2 fields")
	refusal(t, ".", []string{"ontology", "add", "small", smallRelease, "--annotations", genes, "--replace"}, "no header row")
	refusal(t, ".", []string{"ontology", "add", "small", smallRelease, "--genes", genes, "--replace"}, "with its own phenotype.hpoa")
	check(annotationsQuery, expectedAnnotations)

	// An open database sees a replacement, here saved by a spreadsheet.
	csv := strings.NewReplacer("\t", ",", "\n", "\r\n", "Alpha, type 1", `"Alpha, type 1"`, "Beta", "Beta 2", "hpo_id", "HPO_ID").Replace(hpoa)
	addOntology(t, "small", smallRelease, "--annotations", save(t, directory, "saved.csv", "\ufeff"+csv+",,,\r\n"), "--genes", genes, "--replace")
	check(annotationsQuery, strings.ReplaceAll(expectedAnnotations, "Beta", "Beta 2"))
}

// The fixture is small.hpoa and smallGenes in format 1.
func TestAnnotationsStoredInFormat1(t *testing.T) {
	cacheDirectory := t.TempDir()
	t.Setenv("LAMELLA_CACHE", cacheDirectory)
	conn := connect(t)
	addOntology(t, "small", smallRelease)
	directory, stored := filepath.Join(cacheDirectory, "ontologies", "small"), load(t, "testdata", "stored", "annotations-1", "annotations.bin")
	for content, expected := range map[string]string{
		stored[:len(stored)-1]:                   "checksum",
		strings.Replace(stored, " 1 ", " 2 ", 1): "has format 2",
	} {
		save(t, directory, "annotations.bin", content)
		refusal(t, ".", []string{"query", annotationsQuery}, expected, "ontology add --replace")
	}
	save(t, directory, "annotations.bin", stored)
	if actual := answer(t, conn, annotationsQuery); actual != expectedAnnotations {
		t.Errorf("got\n%s\nexpected\n%s", actual, expectedAnnotations)
	}
}

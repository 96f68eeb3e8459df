package ontology

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestBothFormatsGiveTheSameTerm(t *testing.T) {
	const obo = "[Term]\r\nid: HP:1\r\nname: Root\r\n\r\n[Term]\r\nid: HP:2\r\nname: Short toe ! a comment\r\nalt_id: HP:3\r\n" +
		"def: \"A \\\"short\\\" toe.\" [PMID:1]\r\nsynonym: \"Stubby toe\" BROAD layperson []\r\nis_a: HP:1 ! Root\r\n\r\n[Typedef]\r\nid: part_of\r\n"
	const graph = `{"graphs": [{"nodes": [
		{"id": "http://purl.obolibrary.org/obo/HP_1", "lbl": "Root", "type": "CLASS"},
		{"id": "http://purl.obolibrary.org/obo/HP_2", "lbl": "Short toe", "type": "CLASS", "meta": {
			"definition": {"val": "A \"short\" toe."},
			"synonyms": [{"pred": "hasBroadSynonym", "val": "Stubby toe", "synonymType": "http://purl.obolibrary.org/obo/hp#layperson"}],
			"basicPropertyValues": [{"pred": "http://www.geneontology.org/formats/oboInOwl#hasAlternativeId", "val": "HP:3"}]}}],
		"edges": [{"sub": "http://purl.obolibrary.org/obo/HP_2", "pred": "is_a", "obj": "http://purl.obolibrary.org/obo/HP_1"}]}]}`
	expected := []any{2, "Short toe", `A "short" toe.`, []Synonym{{"Stubby toe", "BROAD", "layperson"}}, []string{"HP:1"}}
	for format, source := range map[string]string{"OBO": obo, "JSON": graph} {
		o, err := Parse([]byte(source))
		if err != nil {
			t.Fatal(format, err)
		}
		term := o.Resolve("HP:3")
		if got := []any{len(o.Terms), term.Name, term.Definition, term.Synonyms, term.Parents}; !reflect.DeepEqual(got, expected) {
			t.Errorf("%s: got %v, expected %v", format, got, expected)
		}
	}
}

func mustParse(t *testing.T, source string) *Ontology {
	t.Helper()
	o, err := Parse([]byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func TestOBONameEndsOnlyAtQualifiersOrComment(t *testing.T) {
	for value, expected := range map[string]string{
		`4-{[amino]methyl}phenol`:                     "4-{[amino]methyl}phenol",
		`{2-[bis(methyl)amino]ethyl} acetate ! ester`: "{2-[bis(methyl)amino]ethyl} acetate",
		`sodium {4-oxo}benzoate {source="a ! b"} ! c`: "sodium {4-oxo}benzoate",
		`Cyst{source="a"}`:                            "Cyst",
		`Cyst {source=a}`:                             "Cyst",
		`Ju!hoan ancestry`:                            "Ju!hoan ancestry",
		`Set \{a=1\} \! b`:                            "Set {a=1} ! b",
	} {
		if actual := mustParse(t, "[Term]\nid: X:1\nname: "+value).Terms[0].Name; actual != expected {
			t.Errorf("%s: got %q, expected %q", value, actual, expected)
		}
	}
}

func TestRepeatedDefinitionsMerge(t *testing.T) {
	const obo = `[Term]
id: X:2
synonym: "Sac" EXACT {source="a"}
[Term]
id: X:1
name: Root
[Term]
id: X:2
name: Cyst
is_a: X:1
[Term]
id: X:2
name: Pouch
synonym: "Sac" EXACT []
synonym: "Bleb" BROAD []
alt_id: X:3`
	const graphs = `{"graphs": [
		{"nodes": [{"id": "X:1", "lbl": "Root", "type": "CLASS"}, {"id": "X:2", "lbl": "Cyst", "type": "CLASS", "meta": {"synonyms": [{"pred": "hasExactSynonym", "val": "Sac"}]}}]},
		{"nodes": [{"id": "X:2", "lbl": "Pouch", "type": "CLASS", "meta": {
			"synonyms": [{"pred": "hasBroadSynonym", "val": "Bleb"}], "basicPropertyValues": [{"pred": "hasAlternativeId", "val": "X:3"}]}}]},
		{"edges": [{"sub": "X:2", "pred": "is_a", "obj": "X:1"}]}]}`
	expected := []any{
		2, []string{"X:2 has two names; the second becomes a synonym"},
		"Cyst", []Synonym{{"Sac", "EXACT", ""}, {"Pouch", "EXACT", ""}, {"Bleb", "BROAD", ""}}, []string{"X:1"}, []string{"X:3"},
	}
	for format, source := range map[string]string{"OBO": obo, "JSON": graphs} {
		o := mustParse(t, source)
		term := o.Term("X:2")
		if actual := []any{len(o.Terms), o.Problems, term.Name, term.Synonyms, term.Parents, term.AltIDs}; !reflect.DeepEqual(actual, expected) {
			t.Errorf("%s: got %v, expected %v", format, actual, expected)
		}
	}
}

func TestDistinctIRIsGiveDistinctIDs(t *testing.T) {
	idByIRI := map[string]string{
		"http://identifiers.org/hgnc/1100":          "hgnc:1100",
		"http://identifiers.org/ncbigene/1100":      "ncbigene:1100",
		"https://identifiers.org/mesh:D001":         "mesh:D001",
		"http://identifiers.org/refseq/NM_1":        "refseq:NM_1",
		"http://www.orpha.net/ORDO/Orphanet_1100":   "Orphanet:1100",
		"https://example.org/entry/1100":            "https://example.org/entry/1100",
		"https://example.org/phenotypicSeries/1100": "https://example.org/phenotypicSeries/1100",
	}
	var nodes []string
	for iri := range idByIRI {
		nodes = append(nodes, fmt.Sprintf(`{"id": %[1]q, "lbl": %[1]q, "type": "CLASS"}`, iri))
	}
	o := mustParse(t, `{"graphs": [{"nodes": [`+strings.Join(nodes, ",")+`]}]}`)
	for iri, id := range idByIRI {
		if term := o.Term(id); term == nil || term.ID != id || term.Name != iri {
			t.Errorf("%s: got %v, expected the id %s", iri, term, id)
		}
	}
	if o.Term("HGNC:1100") != o.Term("hgnc:1100") {
		t.Error("the prefix's letter case changes the lookup")
	}
}

func TestTraversalTerminatesOnCycles(t *testing.T) {
	o, err := Parse([]byte("[Term]\nid: X:1\nname: a\nis_a: X:2\n[Term]\nid: X:2\nname: b\nis_a: X:1\n" +
		"[Term]\nid: X:3\nis_obsolete: true\nreplaced_by: X:4\n[Term]\nid: X:4\nis_obsolete: true\nreplaced_by: X:3\n"))
	if err != nil {
		t.Fatal(err)
	}
	if got := o.Term("X:1").Ancestors(); len(got) != 1 || o.Resolve("X:3") != nil {
		t.Errorf("got %d ancestors, and %v for a retired id", len(got), o.Resolve("X:3"))
	}
}

func TestPublishedReleasesLoad(t *testing.T) {
	directory := filepath.Join("..", "..", "..", "shared", "data", "hpo")
	if _, err := os.Stat(directory); err != nil {
		t.Skip("the public data sets are not in ../shared/data")
	}
	for file, release := range map[string]string{"hp.v2016-04-01.obo.gz": "2016-04-01", "hp.v2025-03-03.json.gz": "2025-03-03"} {
		o, err := ReadFile(filepath.Join(directory, file))
		if err != nil {
			t.Fatal(err)
		}
		if findings := len(o.Findings()); o.Release != release || findings < 10_000 || !o.Term("HP:0008936").IsA(o.Term("HP:0001252")) {
			t.Errorf("%s: release %s, with %d findings", file, o.Release, findings)
		}
	}
}

package corpus

import (
	"slices"
	"strings"
	"testing"
)

func TestNormalizeConceptIDs(t *testing.T) {
	for _, c := range []struct{ id, label, expected string }{
		{"D003924", "", "MESH:D003924"},
		{"mesh:D003924", "", "MESH:D003924"},
		{"http://id.nlm.nih.gov/mesh/D003924", "", "MESH:D003924"},
		{"D003924|C000657245, MESH:D003924;-1", "", "MESH:C000657245 MESH:D003924"},
		{"3175,672", "GeneOrGeneProduct", "NCBIGene:3175 NCBIGene:672"},
		{"9606", "OrganismTaxon", "NCBITaxon:9606"},
		{"9606", "Chemical", "9606"},
		{"http://purl.obolibrary.org/obo/NCBITaxon_9606", "human", "NCBITaxon:9606"},
		{"C0001792", "", "C0001792"},
		{" CVCL_0030", "CellLine", "CVCL_0030"},
		{"c|SUB|G|12+1|A", "SequenceVariant", "c|SUB|G|12+1|A"},
		{"-", "", ""},
	} {
		if actual := NormalizeConceptIDs(c.id, c.label); !slices.Equal(actual, strings.Fields(c.expected)) {
			t.Errorf("%q: got %q, expected %q", c.id, actual, c.expected)
		}
	}
}

func TestGutbrainieURIsRoundTrip(t *testing.T) {
	for _, uri := range []string{
		"http://purl.obolibrary.org/obo/NCBITaxon_816", "http://purl.obolibrary.org/obo/PR_Q9WV31", "https://uts.nlm.nih.gov/uts/umls/concept/C0001792",
		"http://id.nlm.nih.gov/mesh/D066329", "http://snomed.info/id/95516005", "http://www.ebi.ac.uk/efo/EFO_0000606",
		"http://w3id.org/hereditary/ontology/gutbrain/resource/H000001", "http://www.ncbi.nlm.nih.gov/gene/20528", "http://edamontology.org/data_1497",
	} {
		for _, id := range []string{parseConceptID(uri), NormalizeConceptIDs(uri, "")[0]} {
			if actual, err := formatGutbrainieURI(Mention{ConceptID: id}); actual != uri || err != nil {
				t.Errorf("%s: got %q and %v, expected %q", id, actual, err, uri)
			}
		}
	}
	if _, err := formatGutbrainieURI(Mention{ConceptID: "D1,D2"}); err == nil {
		t.Error("a composite id has a URI")
	}
}

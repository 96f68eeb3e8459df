package tests

import (
	"math/rand/v2"
	"strings"
	"testing"
)

const taxonomyFixture = `format-version: 1.2
data-version: 2030-01-01

[Term]
id: NCBITaxon:1
name: Novibacillus
property_value: has_rank NCBITaxon:genus

[Term]
id: NCBITaxon:22
name: Novibacillus rhamnosus
alt_id: NCBITaxon:9
synonym: "Lactobacillus rhamnosus" RELATED synonym []
synonym: "mice" RELATED includes []
is_a: NCBITaxon:1 ! Novibacillus
property_value: has_rank NCBITaxon:species
`

func TestAddedTaxonomyHasRanksAndFormerNames(t *testing.T) {
	directory := t.TempDir()
	// The name hides the built-in vocabulary in the option, and not in the manifest.
	lamella(t, directory, "ontology", "add", "ncbitaxon", save(t, directory, "taxa.obo", taxonomyFixture))
	defer lamella(t, directory, "ontology", "remove", "ncbitaxon")
	conn := connect(t)
	const call = "SELECT concept_id FROM ner('Lactobacillus rhamnosus GG reduced anxiety in mice.'"
	for query, expected := range map[string]string{
		call + ", ontology := 'ncbitaxon')": "NCBITaxon:22\nNULL\nNULL",
		call + ")":                          "NCBITaxon:47715\nMESH:D001007\nNCBITaxon:10090",
		"SELECT taxon_at_rank('NCBITaxon:9', 'genus', ontology := 'ncbitaxon').concept_name": "Novibacillus",
		"SELECT rank FROM concepts('ncbitaxon')":                                             "genus\nspecies",
	} {
		if actual := answer(t, conn, query); actual != expected {
			t.Errorf("%s\ngot\n%s\nexpected\n%s", query, actual, expected)
		}
	}
}

func TestLinkingAcceptsArbitraryPhrases(t *testing.T) {
	words := strings.Fields("L. g_ ( ) ' 's + - / β ж 1 , Blautia spp. subsp. rhamnosus depression like of type II PD s mice [ ] and")
	random := rand.New(rand.NewPCG(3, 4))
	phrases := make([]string, 1000)
	for i := range phrases {
		for range 1 + random.IntN(6) {
			phrases[i] += words[random.IntN(len(words))] + " "[:random.IntN(2)]
		}
	}
	// Every id that is given must be a current concept.
	actual := answer(t, connect(t), `SELECT count(id) > 0, count(id) FILTER (concept_ancestors(id) IS NULL) FROM (
		SELECT _namings(phrase, [{start: 0, stop: length(phrase), label: label}], 'gutbrain')[1].linked AS id
		FROM unnest($1::VARCHAR[]) p(phrase), unnest(['bacteria', 'DDF', 'chemical', 'gene', 'human']) l(label))`, phrases)
	if actual != "true\t0" {
		t.Errorf("got %q", actual)
	}
}

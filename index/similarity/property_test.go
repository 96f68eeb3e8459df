package similarity

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

// samplePatient draws some of a random disease's terms and two random findings, and returns one of the disease's references.
func samplePatient(random *rand.Rand, x *Index) (ids []string, reference string) {
	a := x.Annotations
	rows := a.Diseases[random.IntN(len(a.Diseases))].Rows
	for range 1 + random.IntN(6) {
		ids = append(ids, a.TermIDs[rows[random.IntN(len(rows))].Term])
	}
	for range 2 {
		ids = append(ids, a.TermIDs[random.IntN(len(a.TermIDs))])
	}
	return ids, splitReferences(a.References[rows[0].Reference])[0]
}

func shuffleAndRepeat(random *rand.Rand, ids []string) []string {
	shuffled := append(slices.Clone(ids), ids[0], "")
	random.Shuffle(len(shuffled), reflect.Swapper(shuffled))
	return shuffled
}

func listScores(t *testing.T, r *Ranker, query Query) (scores []scoredDisease) {
	t.Helper()
	s, err := r.scoreDiseases(&query)
	if err != nil {
		t.Fatal(err)
	}
	return s.candidates
}

func TestRankingProperties(t *testing.T) {
	x, random := loadBuiltinIndex(t), rand.New(rand.NewPCG(1, 2))
	r := x.Ranker()
	for trial := range 60 {
		present, reference := samplePatient(random, x)
		absent, _ := samplePatient(random, x)
		query := Query{Present: present, Absent: absent, K: 1 + random.IntN(20)}
		if trial%2 == 0 {
			query.OmitReferences = []string{reference}
		}
		scores := listScores(t, r, query)

		permuted := query
		permuted.Present, permuted.Absent = shuffleAndRepeat(random, present), shuffleAndRepeat(random, absent)
		if !slices.Equal(scores, listScores(t, r, permuted)) {
			t.Fatalf("%+v: the scores depend on the order or repetition of terms", query)
		}
		withoutAbsent := query
		withoutAbsent.Absent = nil
		if !slices.EqualFunc(scores, listScores(t, r, withoutAbsent), func(a, b scoredDisease) bool { return a.disease == b.disease && a.score <= b.score }) {
			t.Fatalf("%+v: an absent term raised a score or changed the candidates", query)
		}

		slices.SortFunc(scores, compareScored)
		diseases, err := r.RankDiseases(query)
		if err != nil || len(diseases) != query.K {
			t.Fatalf("%+v: %d diseases, error %v", query, len(diseases), err)
		}
		for i, disease := range diseases {
			sum := 0.0
			for _, match := range disease.ListMatches() {
				sum += match.Score
				checkRelation(t, match)
			}
			if disease.index != scores[i].disease || math.Abs(sum-disease.Score) > 1e-9 {
				t.Fatalf("%+v: rank %d is %s with score %g and match sum %g, expected %+v", query, i+1, disease.ID, disease.Score, sum, scores[i])
			}
		}

		var expectedGenes []Gene
		for i := 0; len(expectedGenes) < query.K; i++ {
			for _, gene := range x.Annotations.Diseases[scores[i].disease].Genes {
				if !slices.Contains(expectedGenes, gene) {
					expectedGenes = append(expectedGenes, gene)
				}
			}
		}
		genes, err := r.RankGenes(query)
		if err != nil || !slices.EqualFunc(genes, expectedGenes[:query.K], func(a RankedGene, b Gene) bool { return a.Gene == b }) {
			t.Fatalf("%+v: the genes are not those of the ranked diseases; error %v", query, err)
		}
	}
}

func checkRelation(t *testing.T, match Match) {
	t.Helper()
	if match.Nearest == nil {
		return
	}
	term, nearest := match.Term, match.Nearest.Term
	expected := Related
	switch {
	case match.Nearest.Frequency != nil && *match.Nearest.Frequency == 0 && term.IsA(nearest):
		expected = Excluded
	case term == nearest:
		expected = Exact
	case term.IsA(nearest):
		expected = Broader
	case nearest.IsA(term):
		expected = Narrower
	}
	if match.Relation != expected {
		t.Errorf("%s to %s is %s, expected %s", term.ID, nearest.ID, match.Relation, expected)
	}
}

// computePairwiseSimilarity is the definition of Compare, over all pairs of terms.
func computePairwiseSimilarity(x *Index, a, b []string) float64 {
	var shared, total float64
	for _, lists := range [][2][]string{{a, b}, {b, a}} {
		for _, id := range slices.Compact(slices.Sorted(slices.Values(lists[0]))) {
			term, best := x.ontology.Resolve(id), 0.0
			for _, ancestor := range append(term.Ancestors(), term) {
				if slices.ContainsFunc(lists[1], func(other string) bool { return x.ontology.Resolve(other).IsA(ancestor) }) {
					best = max(best, x.informationContent[x.findTerm(ancestor.ID)])
				}
			}
			shared, total = shared+best, total+x.informationContent[x.findTerm(id)]
		}
	}
	return shared / total
}

func TestSimilarityProperties(t *testing.T) {
	x, random := loadBuiltinIndex(t), rand.New(rand.NewPCG(3, 4))
	compare := func(a, b []string) float64 {
		value, isDefined, err := x.Compare(a, b)
		if err != nil || !isDefined {
			t.Fatalf("Compare(%v, %v): isDefined %t, error %v", a, b, isDefined, err)
		}
		return value
	}
	for range 100 {
		a, _ := samplePatient(random, x)
		b, _ := samplePatient(random, x)
		actual, expected := compare(a, b), computePairwiseSimilarity(x, a, b)
		if !(math.Abs(actual-expected) < 1e-12) || actual < 0 || actual > 1 {
			t.Fatalf("Compare(%v, %v) = %g, expected %g", a, b, actual, expected)
		}
		if compare(shuffleAndRepeat(random, b), a) != actual || compare(a, shuffleAndRepeat(random, a)) != 1 {
			t.Fatalf("Compare(%v, %v) is not symmetric, or not 1 for equal sets", a, b)
		}
	}
}

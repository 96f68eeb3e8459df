package phenotype

import (
	"slices"

	"github.com/lamella-sql/lamella/engine/matcher"
	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/index/ontology"
)

// measurementScore is the score of a measurement. It is below that of a verbatim name.
const measurementScore = 0.95

// An analysis holds what the rules find in a document, and the sentences that they leave to the models.
type analysis struct {
	matcher.Result
	found []Phenotype
	// contradicted holds the terms that a measurement's words suggest and do not assert.
	contradicted map[termAtWord]bool
	excerpt      excerpt
}

type termAtWord struct {
	term *ontology.Term
	word int
}

func (a *analysis) isContradicted(p Phenotype) bool {
	for w := range iterateWords(p.Fragments) {
		if a.contradicted[termAtWord{p.Term, w}] {
			return true
		}
	}
	return false
}

// findByRules returns the dictionary's matches and the measurements of doc, in text order. Where they share words, a measurement
// replaces a match, unless the match is a verbatim phrase that covers it, or has its term.
func (r *Rules) findByRules(doc *text.Doc) analysis {
	result := r.Matcher.Find(doc)
	found := make([]Phenotype, len(result.Matches))
	for i, match := range result.Matches {
		found[i] = fromMatch(match)
	}
	measurements := r.Measurements.Find(doc)
	if len(measurements) == 0 {
		return analysis{Result: result, found: found}
	}
	matchesByWord, reserved := map[int][]int{}, map[int]bool{}
	for i := range found {
		for w := range iterateWords(found[i].Fragments) {
			matchesByWord[w] = append(matchesByWord[w], i)
		}
	}
	for w := range iterateWords(result.Authoritative) {
		reserved[w] = true
	}
	replaced, contradicted := map[int]bool{}, map[termAtWord]bool{}
	for _, m := range measurements {
		var overlapping []int
		isReserved := true
		for w := range iterateWords(m.Fragments) {
			overlapping, isReserved = append(overlapping, matchesByWord[w]...), isReserved && reserved[w]
		}
		if m.Contradicted {
			contradicted[termAtWord{m.Term, m.Fragments[0].Start}] = !isReserved
			for _, i := range overlapping {
				replaced[i] = replaced[i] || found[i].Term == m.Term && !isReserved
			}
			continue
		}
		extent := text.Extent(m.Fragments)
		if isReserved || slices.ContainsFunc(overlapping, func(i int) bool {
			match := text.Extent(found[i].Fragments)
			covers := match.Start <= extent.Start && extent.Stop <= match.Stop && (match != extent || found[i].Term == m.Term)
			return covers && found[i].Score >= measurementScore && !found[i].Nested
		}) {
			continue
		}
		for _, i := range overlapping {
			replaced[i] = true
		}
		found = append(found, Phenotype{Fragments: m.Fragments, Term: m.Term, Measured: m.HasValue, Score: measurementScore})
		result.Authoritative = append(result.Authoritative, extent)
	}
	kept := found[:0]
	for i, p := range found {
		if !replaced[i] {
			kept = append(kept, p)
		}
	}
	sortPhenotypes(kept)
	return analysis{Result: result, found: kept, contradicted: contradicted}
}

// iterateWords yields the index of each word in ranges.
func iterateWords(ranges []text.Range) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		for _, r := range ranges {
			for w := r.Start; w < r.Stop; w++ {
				if !yield(w) {
					return
				}
			}
		}
	}
}

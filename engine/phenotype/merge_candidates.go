package phenotype

import (
	"cmp"
	"slices"

	"github.com/lamella-sql/lamella/engine/assertion"
	"github.com/lamella-sql/lamella/engine/linking"
	"github.com/lamella-sql/lamella/models"
)

// A candidate is a dictionary match or a span that may become a finding.
type candidate struct {
	Phenotype
	weights *sourceWeights
	// contentWords holds its word indexes in order, without the heading and function words.
	contentWords []int
	// query and links are set only for a span.
	query linking.Query
	links []linking.Link
	// matched is set if the dictionary proposed the term, and linked if the linker did.
	matched, linked bool
}

func (c *candidate) covers(inner *candidate) bool {
	return len(inner.contentWords) > 0 && !slices.ContainsFunc(inner.contentWords, func(w int) bool { return !slices.Contains(c.contentWords, w) })
}

// sentenceCandidates holds the candidates of one sentence.
type sentenceCandidates struct{ matches, spans []*candidate }

// scoreCandidates scores each pair of mention and term. A match and a link with the same term are combined by noisy-or.
func (s sentenceCandidates) scoreCandidates(threshold float64) []candidate {
	var scored []candidate
	for _, match := range s.matches {
		var support float32
		for _, span := range s.spans {
			if span.covers(match) {
				support = max(support, span.Score)
			}
		}
		c := *match
		c.Score *= c.weights.Unsupported + support*(c.weights.Supported-c.weights.Unsupported)
		c.matched = true
		scored = append(scored, c)
	}
	for _, span := range s.spans {
		for _, link := range span.links {
			c := *span
			c.Term, c.Score, c.linked = link.Term, scaleOdds(span.Score*link.Score, c.weights.ModelOdds), true
			matchIndex := slices.IndexFunc(s.matches, func(match *candidate) bool { return match.Term == c.Term && (c.covers(match) || match.covers(&c)) })
			if matchIndex >= 0 {
				match := &scored[matchIndex]
				// The span model was trained on examinations, so its boundaries take precedence only there.
				if c.query.Heading == nil || models.RoundScore(span.Score) < threshold || c.Status == assertion.Normal {
					c.Fragments, c.contentWords, c.Nested = match.Fragments, match.contentWords, match.Nested
				}
				c.Score, c.Status, c.matched = 1-(1-c.Score)*(1-match.Score), match.Status, true
			}
			scored = append(scored, c)
		}
	}
	return scored
}

// appendSelected appends the candidates that no better one suppresses, and marks the nested ones.
func (s sentenceCandidates) appendSelected(found []Phenotype, threshold float64) []Phenotype {
	scored := s.scoreCandidates(threshold)
	slices.SortStableFunc(scored, func(a, b candidate) int { return cmp.Compare(b.Score, a.Score) })
	selected := scored[:0]
	for _, c := range scored {
		if c.Score >= minMergedScore && !slices.ContainsFunc(selected, func(better candidate) bool { return better.suppresses(&c) }) {
			selected = append(selected, c)
		}
	}
	for _, c := range selected {
		inside := slices.ContainsFunc(selected, func(outer candidate) bool {
			return outer.strictlyCovers(&c) && models.RoundScore(outer.Score) >= threshold
		})
		if c.Nested = c.Nested && !c.linked || inside; c.matched || !c.Nested {
			found = append(found, c.Phenotype)
		}
	}
	return found
}

// suppresses reports whether c and the lower-scoring candidate worse are competing interpretations of the same words.
func (c *candidate) suppresses(worse *candidate) bool {
	inside, around := c.covers(worse), worse.covers(c)
	switch {
	case c.Term == worse.Term:
		return inside || around
	case inside && around:
		return !worse.Nested
	case around:
		return !worse.matched && !worse.Term.IsA(c.Term)
	}
	return false
}

// strictlyCovers reports whether the content words of inner are a proper subset of those of c.
func (c *candidate) strictlyCovers(inner *candidate) bool {
	return len(c.contentWords) > len(inner.contentWords) && c.covers(inner)
}

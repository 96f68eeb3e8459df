// Package phenotype composes span finding, dictionary matching, measurements, linking and assertion into the methods of phenotypes().
package phenotype

import (
	"cmp"
	"context"
	"slices"

	"github.com/lamella-sql/lamella/engine/assertion"
	"github.com/lamella-sql/lamella/engine/matcher"
	"github.com/lamella-sql/lamella/engine/text"
)

// A Phenotype is a scored finding.
type Phenotype struct {
	assertion.Finding
	Score float32
	// Nested is set if it lies inside a more specific finding.
	Nested bool
}

// An Extractor is a method of phenotypes(). It is safe for concurrent use.
type Extractor interface {
	// Phenotypes returns the classified findings of each document whose rounded score reaches threshold, in text order.
	Phenotypes(ctx context.Context, docs []*text.Doc, threshold float64, nested bool) ([][]Phenotype, error)
}

func fromMatch(match matcher.Match) Phenotype {
	p := Phenotype{Fragments: match.Fragments, Term: match.Term, Score: match.Score, Nested: match.Nested}
	if match.Normal {
		p.Status = assertion.Normal
	}
	return p
}

func sortPhenotypes(found []Phenotype) {
	slices.SortStableFunc(found, func(a, b Phenotype) int {
		return cmp.Or(text.CompareExtents(a.Fragments, b.Fragments), cmp.Compare(a.Term.ID, b.Term.ID))
	})
}

// Package span finds the possibly discontinuous spans of clinical findings, without linking them to terms.
package span

import (
	"context"

	"github.com/lamella-sql/lamella/engine/text"
)

// A Span is the words of a finding, before it is linked to a term.
type Span struct {
	// Fragments are non-adjacent ranges of words, in text order. There is at least one.
	Fragments []text.Range
	// Label indexes the bundle's labels.
	Label int
	Score float32
}

// MinScore is the score below which candidates are dropped, whatever the threshold.
const MinScore = 0.05

// A Finder returns each document's spans, in text order, down to MinScore.
type Finder interface {
	Spans(ctx context.Context, docs []*text.Doc) ([][]Span, error)
}

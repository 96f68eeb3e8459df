// Package linking maps mentions of findings to ontology terms.
package linking

import (
	"cmp"
	"context"
	"slices"

	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/index/ontology"
)

// A Query is a mention to link. "No ptosis" links to ptosis, and "normal lips" to the lip abnormality.
type Query struct {
	// Words are those of its fragments, in order.
	Words []text.Word
	// Heading is the physical examination's heading above it, such as "EYES", or nil.
	Heading []text.Word
}

// A Link is a term and its probability. The remainder of a mention's probability is for another term, or no finding.
type Link struct {
	Term  *ontology.Term
	Score float32
}

// A Linker maps mentions to terms. Both methods return up to k links per input, best first.
type Linker interface {
	Link(ctx context.Context, queries []Query, k int) ([][]Link, error)
	// LinkPhrases links standalone phrases. Its result has no status, so the phrases that filter rejects get no links.
	LinkPhrases(ctx context.Context, phrases []string, filter PhraseFilter, k int) ([][]Link, error)
}

// A PhraseFilter recognises the standalone phrases that do not assert a finding.
type PhraseFilter interface {
	IsNegatedPhrase(phrase string) bool
	IsNormalPhrase(words []text.Word) bool
}

func sortLinks(links []Link) {
	slices.SortFunc(links, func(a, b Link) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Term.ID, b.Term.ID)) })
}

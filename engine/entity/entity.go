// Package entity finds typed mentions in text, and names what they refer to.
package entity

import (
	"cmp"
	"slices"

	"github.com/lamella-sql/lamella/engine/text"
)

// MinScore is the score below which a model's candidates are dropped, whatever the threshold.
const MinScore = 0.05

// A Mention is a non-empty range of words.
type Mention struct {
	text.Range
	// Label indexes the bundle's labels.
	Label int
	Score float64
}

// dropOverlaps keeps the best of any mentions that share a word, and returns them in text order.
func dropOverlaps(mentions []Mention, within text.Range) []Mention {
	slices.SortStableFunc(mentions, func(a, b Mention) int { return cmp.Compare(b.Score, a.Score) })
	taken := make([]bool, within.Len())
	kept := mentions[:0]
	for _, m := range mentions {
		words := taken[m.Start-within.Start : m.Stop-within.Start]
		if !slices.Contains(words, true) {
			for i := range words {
				words[i] = true
			}
			kept = append(kept, m)
		}
	}
	sortMentions(kept)
	return kept
}

func sortMentions(mentions []Mention) {
	slices.SortFunc(mentions, func(a, b Mention) int { return a.Start - b.Start })
}

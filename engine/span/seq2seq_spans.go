package span

import (
	"math"
	"slices"

	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/models"
)

// itemDelimiters holds the tokens that separate generated items, and the prefix of each label.
type itemDelimiters struct {
	separator     []int64
	labelPrefixes [][]int64
}

func newItemDelimiters(tokenizer *infer.Tokenizer, labels []models.Label) itemDelimiters {
	delimiters := itemDelimiters{separator: tokenizer.EncodeWord(&text.Word{Form: ";"})}
	for _, label := range labels {
		delimiters.labelPrefixes = append(delimiters.labelPrefixes, tokenizer.Append(nil, []text.Word{{Form: label.Name}, {Form: ":"}}))
	}
	return delimiters
}

// parseLabel returns the index of the label whose prefix starts tokens, or -1.
func (m itemDelimiters) parseLabel(tokens []int64) int {
	return slices.IndexFunc(m.labelPrefixes, func(prefix []int64) bool { return hasPrefix(tokens, prefix) })
}

func hasPrefix(tokens, prefix []int64) bool {
	return len(prefix) <= len(tokens) && slices.Equal(tokens[:len(prefix)], prefix)
}

// parseSpans aligns each generated item with the window's words, and drops the items that do not align. A span's score is the
// geometric mean of its tokens' probabilities.
func (g *generation) parseSpans(delimiters itemDelimiters) (spans []Span) {
	from := 0
	for start, stop := 0, 0; start < len(g.tokens); start = stop + len(delimiters.separator) {
		for stop = start + 1; stop < len(g.tokens); stop++ {
			if rest := g.tokens[stop:]; hasPrefix(rest, delimiters.separator) && delimiters.parseLabel(rest[len(delimiters.separator):]) >= 0 {
				break
			}
		}
		span := Span{Label: delimiters.parseLabel(g.tokens[start:stop])}
		if span.Label < 0 {
			continue
		}
		generated := g.tokens[start+len(delimiters.labelPrefixes[span.Label]) : stop]
		isDuplicate := func(s Span) bool { return slices.Equal(s.Fragments, span.Fragments) }
		// Items are in text order, so a repeated item is aligned again after its previous occurrence.
		if span.Fragments = g.align(generated, from); span.Fragments != nil && slices.ContainsFunc(spans, isDuplicate) {
			span.Fragments = g.align(generated, span.Fragments[0].Start-g.firstWord+1)
		}
		logProbability := 0.0
		for _, probability := range g.probabilities[start:stop] {
			logProbability += math.Log(float64(probability))
		}
		span.Score = float32(math.Exp(logProbability / float64(stop-start)))
		if span.Fragments != nil && span.Score >= MinScore && !slices.ContainsFunc(spans, isDuplicate) {
			spans, from = append(spans, span), span.Fragments[0].Start-g.firstWord
		}
	}
	slices.SortStableFunc(spans, func(a, b Span) int { return text.CompareExtents(a.Fragments, b.Fragments) })
	return spans
}

// align finds a subsequence of words whose tokens equal generated, or returns nil. It prefers few fragments, then a start at or after
// the word index from, then short gaps.
func (g *generation) align(generated []int64, from int) (fragments []text.Range) {
	const earlyCost, fragmentCost = 1 << 10, 1 << 20
	type path struct {
		word, cost int
		before     *path
	}
	// pathsByLength[n] holds, for each final word, the cheapest alignment of the first n tokens.
	pathsByLength := make([][]*path, len(generated)+1)
	for word, wordTokens := range g.wordTokens {
		for n := len(generated) - len(wordTokens); n >= 0; n-- {
			if n > 0 && pathsByLength[n] == nil || !hasPrefix(generated[n:], wordTokens) {
				continue
			}
			best := &path{word: word}
			if n == 0 && word < from {
				best.cost = earlyCost
			}
			for _, before := range pathsByLength[n] {
				cost := before.cost
				if gap := word - before.word - 1; gap > 0 {
					cost += fragmentCost + gap
				}
				if best.before == nil || cost < best.cost {
					best.cost, best.before = cost, before
				}
			}
			pathsByLength[n+len(wordTokens)] = append(pathsByLength[n+len(wordTokens)], best)
		}
	}
	if pathsByLength[len(generated)] == nil {
		return nil
	}
	for p := slices.MinFunc(pathsByLength[len(generated)], func(a, b *path) int { return a.cost - b.cost }); p != nil; p = p.before {
		if word := g.firstWord + p.word; len(fragments) > 0 && fragments[0].Start == word+1 {
			fragments[0].Start = word
		} else {
			fragments = slices.Insert(fragments, 0, text.Range{Start: word, Stop: word + 1})
		}
	}
	return fragments
}

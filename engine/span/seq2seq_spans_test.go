package span

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/lamella-sql/lamella/engine/text"
)

// Token 0 separates items, and tokens 1 and 2 are label prefixes.
var testDelimiters = itemDelimiters{[]int64{0}, [][]int64{{1}, {2}}}

func parseTokens(wordTokens [][]int64, tokens ...int64) []Span {
	return (&generation{wordTokens: wordTokens, tokens: tokens, probabilities: slices.Repeat([]float32{1}, len(tokens))}).parseSpans(testDelimiters)
}

func TestGeneratedItemsAlignWithWords(t *testing.T) {
	// short, fin-gers, and, toes, short, toes
	got := parseTokens([][]int64{{5}, {6, 7}, {8}, {9}, {5}, {9}}, 1, 5, 6, 7, 0, 1, 5, 6, 0, 2, 5, 9, 0, 1, 4, 0, 1, 8, 5, 0, 1, 9, 0, 1, 9)
	at := func(start, stop int) text.Range { return text.Range{Start: start, Stop: stop} }
	expected := []Span{
		{[]text.Range{at(0, 2)}, 0, 1}, {[]text.Range{at(2, 3), at(4, 5)}, 0, 1}, {[]text.Range{at(3, 4)}, 0, 1},
		{[]text.Range{at(4, 6)}, 1, 1}, {[]text.Range{at(5, 6)}, 0, 1},
	}
	if !reflect.DeepEqual(got, expected) {
		t.Errorf("got %v", got)
	}
}

func TestSpansContainOnlyGeneratedTokens(t *testing.T) {
	random, found := rand.New(rand.NewPCG(5, 6)), 0
	tokens := func(count int) (drawn []int64) {
		for range count {
			drawn = append(drawn, random.Int64N(5))
		}
		return drawn
	}
	for range 5000 {
		wordTokens, generated := make([][]int64, 8), tokens(random.IntN(12))
		for w := range wordTokens {
			wordTokens[w] = tokens(1 + random.IntN(2))
		}
		for _, span := range parseTokens(wordTokens, generated...) {
			item := slices.Clone(testDelimiters.labelPrefixes[span.Label])
			for _, f := range span.Fragments {
				item = append(item, slices.Concat(wordTokens[f.Start:f.Stop]...)...)
			}
			at := 0
			for at < len(generated) && !hasPrefix(generated[at:], item) {
				at++
			}
			if found++; at == len(generated) {
				t.Fatalf("%v in %v gives %v", generated, wordTokens, span)
			}
		}
	}
	if found < 100 {
		t.Errorf("only %d spans were found", found)
	}
}

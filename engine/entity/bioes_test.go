package entity

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/engine/text"
)

func randomTags(random *rand.Rand, words, labels int) infer.Tensor {
	tags := infer.Zeros(words, 1+tagsPerLabel*labels)
	for i := range tags.Floats {
		tags.Floats[i] = float32(math.Pow(random.Float64(), 4))
	}
	return tags
}

// enumerate adds each well-formed tagging's weight to its mentions, and returns the sum of all.
func enumerate(tags infer.Tensor, labels, start int, weight float64, chosen []Mention, sums map[Mention]float64) float64 {
	if start == tags.Shape[0] {
		for _, m := range chosen {
			sums[m] += weight
		}
		return weight
	}
	total := enumerate(tags, labels, start+1, weight*float64(tags.Row(start)[0]), chosen, sums)
	for label := range labels {
		tag := func(word, kind int) float64 { return float64(tags.Row(word)[1+tagsPerLabel*label+kind]) }
		for stop := start + 1; stop <= tags.Shape[0]; stop++ {
			wordTokens := tag(start, single)
			if stop > start+1 {
				wordTokens = tag(start, begin) * tag(stop-1, end)
			}
			for w := start + 1; w < stop-1; w++ {
				wordTokens *= tag(w, inside)
			}
			m := Mention{Start: start, Stop: stop, Label: label}
			total += enumerate(tags, labels, stop, weight*wordTokens, append(chosen, m), sums)
		}
	}
	return total
}

func TestSpanScoresEqualASumOverAllTaggings(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		words := 1 + random.IntN(6)
		tags, sums := randomTags(random, words, 2), map[Mention]float64{}
		total := enumerate(tags, 2, 0, 1, nil, sums)
		got := map[Mention]float64{}
		for _, m := range scoreSpans(tags, text.Range{Stop: words}) {
			got[Mention{Range: m.Range, Label: m.Label}] = m.Score
		}
		for m, sum := range sums {
			if expected := sum / total; !(math.Abs(got[m]-expected) < 1e-4) && (got[m] != 0 || expected > 2*MinScore) {
				t.Fatalf("%+v scores %g, expected %g", m, got[m], expected)
			}
		}
	}
}

func TestDecodedMentionsAreOrderedAndDisjoint(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	sentence := text.Range{Start: 7, Stop: 7 + text.MaxSentenceWords}
	for range 20 {
		kept, stop := dropOverlaps(scoreSpans(randomTags(random, sentence.Len(), 3), sentence), sentence), sentence.Start
		for _, m := range kept {
			if m.Start < stop || m.Stop > sentence.Stop || !(m.Score > 0 && m.Score <= 1) {
				t.Fatalf("%+v follows word %d", m, stop)
			}
			stop = m.Stop
		}
		if len(kept) == 0 {
			t.Fatal("no mentions")
		}
	}
}

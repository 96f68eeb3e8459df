package span

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/engine/text"
)

func newFilledGrid(words int, value func() float32) pairGrid {
	const band, labels = 8, 2
	c := pairGrid{infer.Zeros(words*band, labels+pathWeightCount), words, band, labels}
	for i := range c.Floats {
		c.Floats[i] = value()
	}
	return c
}

func TestBestPathMatchesExhaustiveSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		c, tail := newFilledGrid(9, func() float32 { return float32(2 * random.NormFloat64()) }), 2+random.IntN(7)
		total, best := 0.0, wordPath{}
		for inner := range uint64(1) << (tail - 2) {
			path, last := wordPath{head: 1, words: 1 | inner<<1 | 1<<(tail-1)}, 1
			for w := 2; w <= tail; w++ {
				if path.words>>(w-1)&1 == 0 {
					continue
				}
				if path.score, last = path.score+c.weight(last, w, transitionWeight), w; w < tail {
					path.score += c.weight(1, w, afterHeadWeight) + c.weight(w, tail, beforeTailWeight)
				}
			}
			path.score = math.Exp(path.score)
			if total += path.score; path.score > best.score {
				best = path
			}
		}
		if got := c.findBestPaths(1, tail)[0]; got.words != best.words || !(math.Abs(got.score-best.score/total) < 1e-9) {
			t.Fatalf("got %+v, expected %b with %g", got, best.words, best.score/total)
		}
	}
}

func TestFindingsMayShareBothEnds(t *testing.T) {
	// long 2nd and 3rd toes
	c := newFilledGrid(5, func() float32 { return -9 })
	c.cell(0, 4)[0] = 9
	for _, link := range [][2]int{{0, 1}, {1, 4}, {0, 3}, {3, 4}} {
		c.cell(link[0], link[1])[c.labelCount+transitionWeight] = 15
	}
	var got [][]text.Range
	for _, span := range c.decode(10) {
		got = append(got, span.Fragments)
	}
	expected := [][]text.Range{{{Start: 10, Stop: 12}, {Start: 14, Stop: 15}}, {{Start: 10, Stop: 11}, {Start: 13, Stop: 15}}}
	if !reflect.DeepEqual(got, expected) {
		t.Errorf("got %v", got)
	}
}

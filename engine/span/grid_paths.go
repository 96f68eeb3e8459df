package span

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/engine/text"
)

const (
	// maxBand is the number of bits in wordPath.words.
	maxBand = 64
	// pathsPerPair is the maximum number of spans with the same first and last word, as in "long 2nd, 3rd and 4th toes".
	pathsPerPair = 3
	// A span that contains a better one, or is contained in it, is dropped below minNestedSpanScore.
	minNestedSpanScore = 0.5
)

// A cell (first, second) holds a logit per label, then these weights: second follows first in a span; second is inside a span that
// first starts; second ends a span that first is inside.
const (
	transitionWeight = iota
	afterHeadWeight
	beforeTailWeight
	pathWeightCount
)

// pairGrid has a cell for each pair of words that are less than band apart. A label's logit scores a span from the one to the other.
type pairGrid struct {
	infer.Tensor
	wordCount, band, labelCount int
}

func (g *pairGrid) cell(first, second int) []float32 { return g.Row(first*g.band + second - first) }

func (g *pairGrid) weight(first, second, weightIndex int) float64 {
	return float64(g.cell(first, second)[g.labelCount+weightIndex])
}

// A wordPath is the set of words in a span. Bit i of words selects the word head+i.
type wordPath struct {
	head, label int
	words       uint64
	score       float64
}

// decode returns the spans in text order, and adds offset to their word indexes.
func (g *pairGrid) decode(offset int) []Span {
	minLogit := float32(math.Log(MinScore / (1 - MinScore)))
	var found []wordPath
	for head := range g.wordCount {
		for tail := head; tail < min(g.wordCount, head+g.band); tail++ {
			logits := g.cell(head, tail)[:g.labelCount]
			if best := slices.Max(logits); best >= minLogit {
				for _, path := range g.findBestPaths(head, tail) {
					path.label, path.score = slices.Index(logits, best), path.score*float64(infer.Sigmoid(best))
					if path.score >= MinScore {
						found = append(found, path)
					}
				}
			}
		}
	}
	var spans []Span
	for i, path := range found {
		if path.score >= minNestedSpanScore || !g.isDominated(found, i) {
			spans = append(spans, Span{path.fragments(offset), path.label, float32(path.score)})
		}
	}
	return spans
}

// findBestPaths returns the top paths from head to tail, each scored by its probability among all such paths.
func (g *pairGrid) findBestPaths(head, tail int) []wordPath {
	best, totals := make([][]wordPath, tail-head+1), make([]float64, tail-head+1)
	best[0] = []wordPath{{head: head, words: 1}}
	for to := 1; to < len(best); to++ {
		inner := 0.0
		if head+to < tail {
			inner = g.weight(head, head+to, afterHeadWeight) + g.weight(head+to, tail, beforeTailWeight)
		}
		totals[to] = math.Inf(-1)
		for from := range to {
			step := inner + g.weight(head+from, head+to, transitionWeight)
			totals[to] = logAddExp(totals[to], totals[from]+step)
			for _, path := range best[from] {
				best[to] = append(best[to], wordPath{head: head, words: path.words | 1<<to, score: path.score + step})
			}
		}
		slices.SortStableFunc(best[to], func(a, b wordPath) int { return cmp.Compare(b.score, a.score) })
		best[to] = best[to][:min(len(best[to]), pathsPerPair)]
	}
	paths := best[tail-head]
	for i := range paths {
		paths[i].score = min(1, math.Exp(paths[i].score-totals[tail-head]))
	}
	return paths
}

func logAddExp(a, b float64) float64 { return max(a, b) + math.Log1p(math.Exp(-math.Abs(a-b))) }

// isDominated reports whether a better path contains paths[i] or is contained in it. paths must be sorted by head.
func (g *pairGrid) isDominated(paths []wordPath, i int) bool {
	path := paths[i]
	from, _ := slices.BinarySearchFunc(paths, path.head-g.band+1, func(p wordPath, head int) int { return p.head - head })
	for _, other := range paths[from:] {
		if other.head >= path.head+g.band {
			break
		}
		if other.score > path.score && (other.contains(path) || path.contains(other)) {
			return true
		}
	}
	return false
}

func (p wordPath) contains(inner wordPath) bool {
	shift := inner.head - p.head
	return shift >= 0 && p.words>>shift&inner.words == inner.words
}

func (p wordPath) fragments(offset int) []text.Range {
	var fragments []text.Range
	for position, rest := offset+p.head, p.words; rest != 0; {
		gap := bits.TrailingZeros64(rest)
		size := bits.TrailingZeros64(^(rest >> gap))
		fragments = append(fragments, text.Range{Start: position + gap, Stop: position + gap + size})
		position, rest = position+gap+size, rest>>(gap+size)
	}
	return fragments
}

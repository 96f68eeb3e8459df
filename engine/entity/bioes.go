package entity

import (
	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/engine/text"
)

// Tag 0 is outside any mention. Each label then has these four.
const (
	begin = iota
	inside
	end
	single
	tagsPerLabel
)

// tagLattice scores every well-formed tagging of one sentence.
type tagLattice struct {
	labels int
	// tags has a row of probabilities for each word, scaled so that all taggings sum to one.
	tags [][]float64
	// before[i] and after[i] sum the taggings of the words before i, and from i on, that leave no mention open at i.
	before, after []float64
}

// scoreSpans returns the mentions of a sentence whose probability, summed over all
// well-formed taggings, is at least MinScore. They may overlap. tags has a row for each word.
func scoreSpans(tags infer.Tensor, sentence text.Range) []Mention {
	l := newTagLattice(tags)
	var found []Mention
	add := func(start, stop, label int, weight float64) {
		if score := weight * l.after[stop]; score >= MinScore {
			found = append(found, Mention{text.Range{Start: sentence.Start + start, Stop: sentence.Start + stop}, label, min(score, 1)})
		}
	}
	for start := range l.tags {
		for label := range l.labels {
			add(start, start+1, label, l.before[start]*l.tag(start, label, single))
			open := l.before[start] * l.tag(start, label, begin)
			for last := start + 1; last < len(l.tags) && open > MinScore*MinScore; last++ {
				add(start, last+1, label, open*l.tag(last, label, end))
				open *= l.tag(last, label, inside)
			}
		}
	}
	return found
}

func (l *tagLattice) tag(word, label, kind int) float64 {
	return l.tags[word][1+tagsPerLabel*label+kind]
}

// newTagLattice runs the forward-backward algorithm.
func newTagLattice(tags infer.Tensor) *tagLattice {
	words, width := tags.Shape[0], tags.Width()
	l := &tagLattice{(width - 1) / tagsPerLabel, make([][]float64, words), make([]float64, words+1), make([]float64, words+1)}
	values, open := make([]float64, words*width), make([]float64, l.labels)
	l.before[0] = 1
	for w := range words {
		l.tags[w] = values[w*width : (w+1)*width]
		for t, p := range tags.Row(w) {
			// No tag is impossible, so some tagging always has weight.
			l.tags[w][t] = float64(p) + 1e-12
		}
		closed, total := l.before[w]*l.tags[w][0], 0.0
		for label := range open {
			closed += l.before[w]*l.tag(w, label, single) + open[label]*l.tag(w, label, end)
			open[label] = l.before[w]*l.tag(w, label, begin) + open[label]*l.tag(w, label, inside)
			total += open[label]
		}
		scale := 1 / (total + closed)
		l.before[w+1] = closed * scale
		scaleAll(open, scale)
		scaleAll(l.tags[w], scale)
	}
	clear(open)
	l.after[words] = 1 / l.before[words]
	for w := words - 1; w >= 0; w-- {
		l.after[w] = l.tags[w][0] * l.after[w+1]
		for label := range open {
			l.after[w] += l.tag(w, label, single)*l.after[w+1] + l.tag(w, label, begin)*open[label]
			open[label] = l.tag(w, label, end)*l.after[w+1] + l.tag(w, label, inside)*open[label]
		}
	}
	return l
}

func scaleAll(values []float64, scale float64) {
	for i := range values {
		values[i] *= scale
	}
}

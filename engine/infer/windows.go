package infer

import (
	"context"
	"sync"

	"github.com/lamella-sql/lamella/engine/text"
)

// Passage is a run of whole sentences.
type Passage struct {
	Doc *text.Doc
	text.Range
}

// Words returns the passage's words.
func (p Passage) Words() []text.Word { return p.Doc.Words[p.Start:p.Stop] }

// Sentences returns the passage's sentences.
func (p Passage) Sentences() []text.Range {
	return p.Doc.Sentences[p.Doc.Words[p.Start].Sentence : p.Doc.Words[p.Stop-1].Sentence+1]
}

// Passages splits a document into runs of up to limit words.
func Passages(doc *text.Doc, limit int) []Passage {
	sizes := make([]int, len(doc.Sentences))
	for i, sentence := range doc.Sentences {
		sizes[i] = sentence.Len()
	}
	var passages []Passage
	for _, group := range pack(sizes, limit) {
		passages = append(passages, Passage{doc, text.Range{Start: doc.Sentences[group.Start].Start, Stop: doc.Sentences[group.Stop-1].Stop}})
	}
	return passages
}

// window is the words of a passage that the encoder sees at once.
type window struct {
	passage, firstWord int
	subwords           [][]int64
}

// WordStates returns a matrix for each passage, whose rows are the mean states of each word's
// subwords. The encoder sees windows of up to limit tokens, besides the special ones.
func (e *Encoder) WordStates(ctx context.Context, passages []Passage, limit int) ([]Tensor, error) {
	var windows []window
	var sequences []Sequence
	for p, passage := range passages {
		subwords := e.EncodeWords(passage.Words())
		for _, r := range SplitWindows(passage, subwords, limit) {
			windows = append(windows, window{p, r.Start, subwords[r.Start:r.Stop]})
			sequences = append(sequences, Sequence{IDs: e.Sequence(subwords[r.Start:r.Stop]...)})
		}
	}
	matrices := make([]Tensor, len(passages))
	var allocate sync.Once
	err := e.Encode(ctx, sequences, func(i int, states Tensor) {
		allocate.Do(func() {
			for p, passage := range passages {
				matrices[p] = Zeros(passage.Len(), states.Width())
			}
		})
		token := len(e.Open)
		for w, subwords := range windows[i].subwords {
			count := len(subwords)
			if e.UseFirstSubword {
				count = 1
			}
			Mean(matrices[windows[i].passage].Row(windows[i].firstWord+w), states.Rows(token, token+count))
			token += len(subwords)
		}
	})
	return matrices, err
}

// SplitWindows groups a passage's words, counted from its start: whole sentences up to limit
// tokens, and a longer sentence in segments of about equal size.
func SplitWindows(passage Passage, subwords [][]int64, limit int) []text.Range {
	sentences := passage.Sentences()
	wordSizes, sentenceSizes := make([]int, len(subwords)), make([]int, len(sentences))
	for s, sentence := range sentences {
		for w := sentence.Start - passage.Start; w < sentence.Stop-passage.Start; w++ {
			wordSizes[w] = len(subwords[w])
			sentenceSizes[s] += len(subwords[w])
		}
	}
	var windows []text.Range
	for _, group := range pack(sentenceSizes, limit) {
		start, stop := sentences[group.Start].Start-passage.Start, sentences[group.Stop-1].Stop-passage.Start
		even := limit
		if total := sentenceSizes[group.Start]; total > limit {
			even = ceilDiv(total, ceilDiv(total, limit))
		}
		for _, segment := range pack(wordSizes[start:stop], min(limit, even+8)) {
			windows = append(windows, text.Range{Start: start + segment.Start, Stop: start + segment.Stop})
		}
	}
	return windows
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// pack groups items into runs whose sizes sum to at most limit; a larger item is its own run.
func pack(sizes []int, limit int) []text.Range {
	var runs []text.Range
	start, total := 0, 0
	for i, size := range sizes {
		if i > start && total+size > limit {
			runs = append(runs, text.Range{Start: start, Stop: i})
			start, total = i, 0
		}
		total += size
	}
	if start < len(sizes) {
		runs = append(runs, text.Range{Start: start, Stop: len(sizes)})
	}
	return runs
}

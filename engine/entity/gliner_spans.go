package entity

import (
	"fmt"
	"slices"

	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/engine/text"
)

// maxCompoundBytes is where a compound continues as another, so that any fits in a window.
const maxCompoundBytes = 64

// encodeCompounds tokenizes a passage in GLiNER's words, which continue through hyphens and underscores, as in
// "short-chain". The first word of such a compound has all of its subwords, and the others have none.
func encodeCompounds(passage infer.Passage, tokenizer *infer.Tokenizer) [][]int64 {
	words := passage.Words()
	inWord := func(w int) bool { return w < len(words) && (!words[w].IsPunctuation() || words[w].Form == "_") }
	joined := func(w int) bool { return inWord(w) && words[w].Gap == text.Joined }
	subwords := make([][]int64, len(words))
	for start := 0; start < len(words); {
		form, stop := words[start].Form, start+1
		for inWord(start) && len(form) < maxCompoundBytes {
			if joined(stop) {
				form, stop = form+words[stop].Form, stop+1
			} else if joined(stop+1) && words[stop].Form == "-" && words[stop].Gap == text.Joined {
				form, stop = form+"-"+words[stop+1].Form, stop+2
			} else {
				break
			}
		}
		subwords[start], start = tokenizer.EncodeWord(&text.Word{Form: form}), stop
	}
	return subwords
}

// listCompounds returns the words of each compound in a window, counted from offset.
func listCompounds(subwords [][]int64, window text.Range, offset int) (found []text.Range) {
	for w := window.Start; w < window.Stop; w++ {
		if len(subwords[w]) > 0 {
			found = append(found, text.Range{Start: offset + w})
		}
		if len(found) > 0 {
			found[len(found)-1].Stop = offset + w + 1
		}
	}
	return found
}

// decodeGLiNER returns the spans that score MinScore. A span model has a logit for each start, width and label. A
// token model has three for each word and label: that it starts a mention, ends one, and is inside one.
func decodeGLiNER(logits infer.Tensor, bySpans bool, words, width, labels int) (mentions []Mention, err error) {
	add := func(start, last, label int, logit float32) {
		if score := float64(infer.Sigmoid(logit)); score >= MinScore {
			mentions = append(mentions, Mention{text.Range{Start: start, Stop: last + 1}, label, score})
		}
	}
	var at func(word, label, kind int) float32
	switch values := logits.Floats; {
	case bySpans && len(values) == words*width*labels:
		for i, logit := range values {
			if start := i / labels / width; start+i/labels%width < words {
				add(start, start+i/labels%width, i%labels, logit)
			}
		}
		return mentions, nil
	case !bySpans && slices.Equal(logits.Shape, []int{1, words, labels, 3}):
		at = func(word, label, kind int) float32 { return values[(word*labels+label)*3+kind] }
	case !bySpans && slices.Equal(logits.Shape, []int{3, 1, words, labels}):
		at = func(word, label, kind int) float32 { return values[(kind*words+word)*labels+label] }
	default:
		return nil, fmt.Errorf("its logits have the shape %v, for %d words and %d labels", logits.Shape, words, labels)
	}
	for start := range words {
		for label := range labels {
			minLogit := at(start, label, 0)
			for last := start; last < words && infer.Sigmoid(minLogit) >= MinScore; last++ {
				minLogit = min(minLogit, at(last, label, 2))
				add(start, last, label, min(minLogit, at(last, label, 1)))
			}
		}
	}
	return mentions, nil
}

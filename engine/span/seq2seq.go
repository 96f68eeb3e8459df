package span

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/engine/text"
)

const (
	decoderFile = "writer.onnx"
	// A source is padded to a multiple of sourcePadMultiple, independently of its batch.
	sourcePadMultiple, maxBatchTokens = 16, 512
	// maxSourceTokens is the length at which a window is split further.
	maxSourceTokens = 256
)

// Seq2Seq is the Finder in which a T5 generates each window's findings, as in "KEYF : short toes ; NORMF : normal lips".
type Seq2Seq struct {
	bundle           infer.Bundle
	tokenizer        *infer.Tokenizer
	encoder, decoder *infer.Session
	settings         struct {
		Window int   `json:"window"`
		Start  int64 `json:"start"`
	}
}

// LoadSeq2Seq loads a bundle of the seq2seq method.
func LoadSeq2Seq(bundle infer.Bundle) (*Seq2Seq, error) {
	s := &Seq2Seq{bundle: bundle}
	return s, infer.RunConcurrently(
		func() error { return bundle.ReadSettings(&s.settings) },
		func() (err error) {
			if s.tokenizer, err = infer.LoadTokenizer(bundle, ""); err == nil && len(s.tokenizer.Close) != 1 {
				err = bundle.WrapCorrupt(infer.TokenizerFile, fmt.Errorf("expected 1 end-of-sequence token, got %d", len(s.tokenizer.Close)))
			}
			return err
		},
		func() (err error) {
			s.encoder, err = infer.LoadSession(bundle, "reader.onnx", []string{"ids", "mask"}, []string{"memory"})
			return err
		},
		func() (err error) {
			s.decoder, err = infer.LoadSession(bundle, decoderFile, []string{"last", "cache", "memory", "mask"}, []string{"next", "entry"})
			return err
		},
	)
}

// A generation is a window of a document, and the tokens generated for it.
type generation struct {
	docIndex, firstWord int
	wordTokens          [][]int64
	source, tokens      []int64
	probabilities       []float32
}

// Spans returns each document's spans, in text order.
func (s *Seq2Seq) Spans(ctx context.Context, docs []*text.Doc) ([][]Span, error) {
	var all []*generation
	byWidth := map[int][]*generation{}
	for d, doc := range docs {
		for _, passage := range infer.Passages(doc, s.settings.Window) {
			wordTokens := s.tokenizer.EncodeWords(passage.Words())
			for _, r := range infer.SplitWindows(passage, wordTokens, maxSourceTokens) {
				g := &generation{docIndex: d, firstWord: passage.Start + r.Start, wordTokens: wordTokens[r.Start:r.Stop]}
				g.source = s.tokenizer.Sequence(g.wordTokens...)
				width := (len(g.source) + sourcePadMultiple - 1) / sourcePadMultiple * sourcePadMultiple
				all, byWidth[width] = append(all, g), append(byWidth[width], g)
			}
		}
	}
	var batches [][]*generation
	var widths []int
	for _, width := range slices.Sorted(maps.Keys(byWidth)) {
		for batch := range slices.Chunk(byWidth[width], max(1, maxBatchTokens/width)) {
			batches, widths = append(batches, batch), append(widths, width)
		}
	}
	if err := s.bundle.Runtime.ParallelFor(ctx, len(batches), func(ctx context.Context, b int) error {
		return s.bundle.WrapCorrupt(decoderFile, s.generate(ctx, batches[b], widths[b]))
	}); err != nil {
		return nil, err
	}
	found, delimiters := make([][]Span, len(docs)), newItemDelimiters(s.tokenizer, s.bundle.Labels)
	for _, g := range all {
		found[g.docIndex] = append(found[g.docIndex], g.parseSpans(delimiters)...)
	}
	return found, nil
}

// generate decodes greedily with a key-value cache. A row leaves the batch when it ends.
func (s *Seq2Seq) generate(ctx context.Context, batch []*generation, width int) error {
	sources := make([][]int64, len(batch))
	for i, g := range batch {
		sources[i] = g.source
	}
	ids, mask := infer.Padded(sources, width)
	outputs, err := s.encoder.Run(ids, mask)
	if err != nil {
		return err
	}
	memory := outputs[0]
	cacheWidth := memory.Width()
	last, cache := slices.Repeat([]int64{s.settings.Start}, len(batch)), make([]float32, len(batch)*cacheWidth)
	for step := 1; len(batch) > 0 && ctx.Err() == nil; step++ {
		rows := len(batch)
		outputs, err := s.decoder.Run(infer.Ints(last[:rows], rows, 1), infer.Floats(cache, rows, step, cacheWidth),
			infer.Floats(memory.Rows(0, rows*width), rows, width, cacheWidth), infer.Ints(mask.Ints[:rows*width], rows, width))
		if err != nil {
			return err
		}
		active, nextCache := batch[:0], make([]float32, 0, len(cache)+rows*cacheWidth)
		for i, g := range batch {
			token := int64(outputs[0].Row(i)[0])
			// Findings that share words can be longer than their source. Beyond this limit, the model is looping.
			if token == s.tokenizer.Close[0] || step > 4*len(g.source)+sourcePadMultiple {
				continue
			}
			g.tokens, g.probabilities = append(g.tokens, token), append(g.probabilities, outputs[0].Row(i)[1])
			if row := len(active); row != i {
				copy(memory.Rows(row*width, (row+1)*width), memory.Rows(i*width, (i+1)*width))
				copy(mask.Ints[row*width:], mask.Ints[i*width:(i+1)*width])
			}
			nextCache = append(append(nextCache, cache[i*step*cacheWidth:(i+1)*step*cacheWidth]...), outputs[1].Row(i)...)
			last[len(active)], active = token, append(active, g)
		}
		batch, cache = active, nextCache
	}
	return nil
}

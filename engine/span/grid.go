package span

import (
	"context"
	"fmt"

	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/models"
)

const (
	gridFile = "grid.onnx"
	// gridPassageWords and gridPassagesPerBlock bound the encoder states that are in memory for a long text.
	gridPassageWords     = 1024
	gridPassagesPerBlock = 32
)

// Grid is the Finder that scores word pairs over one encoder pass.
type Grid struct {
	bundle   infer.Bundle
	encoder  *infer.Encoder
	graph    *infer.Session
	settings struct {
		Window int `json:"window"`
		Band   int `json:"band"`
	}
}

// LoadGrid loads a bundle of the grid method.
func LoadGrid(bundle infer.Bundle) (*Grid, error) {
	g := &Grid{bundle: bundle}
	if err := bundle.ReadSettings(&g.settings); err != nil {
		return nil, err
	}
	if g.settings.Window < 1 || g.settings.Band < 1 || g.settings.Band > maxBand {
		return nil, bundle.WrapCorrupt(models.ManifestFile, fmt.Errorf("invalid settings: window=%d must be positive, and band=%d must be in [1, %d]",
			g.settings.Window, g.settings.Band, maxBand))
	}
	return g, infer.RunConcurrently(
		func() (err error) { g.encoder, err = infer.LoadEncoder(bundle, "encoder.onnx", false); return err },
		func() (err error) {
			g.graph, err = infer.LoadHead(bundle, gridFile, []string{"words", "shapes"}, []string{"cells"})
			return err
		},
	)
}

// Spans returns each document's spans that score at least MinScore, in text order.
func (g *Grid) Spans(ctx context.Context, docs []*text.Doc) ([][]Span, error) {
	var passages []infer.Passage
	var docIndexes []int
	for d, doc := range docs {
		for _, passage := range infer.Passages(doc, gridPassageWords) {
			passages, docIndexes = append(passages, passage), append(docIndexes, d)
		}
	}
	found := make([][]Span, len(docs))
	for len(passages) > 0 {
		// A block is limited by word count, so that short texts share the encoder's batches.
		n := 0
		for words := 0; n < len(passages) && words < gridPassagesPerBlock*gridPassageWords; n++ {
			words += passages[n].Len()
		}
		states, err := g.encoder.WordStates(ctx, passages[:n], g.settings.Window)
		if err != nil {
			return nil, err
		}
		spans := make([][]Span, n)
		err = g.bundle.Runtime.ParallelFor(ctx, n, func(_ context.Context, p int) (err error) {
			spans[p], err = g.decodePassage(passages[p], states[p])
			return err
		})
		if err != nil {
			return nil, err
		}
		for p := range n {
			found[docIndexes[p]] = append(found[docIndexes[p]], spans[p]...)
		}
		passages, docIndexes = passages[n:], docIndexes[n:]
	}
	return found, nil
}

func (g *Grid) decodePassage(passage infer.Passage, states infer.Tensor) ([]Span, error) {
	shapes := make([]int64, passage.Len())
	for w := range shapes {
		shapes[w] = int64(passage.Doc.Shape(passage.Start + w))
	}
	outputs, err := g.graph.Run(states, infer.Ints(shapes, len(shapes)))
	grid := pairGrid{wordCount: passage.Len(), band: g.settings.Band, labelCount: len(g.bundle.Labels)}
	if expected := grid.wordCount * grid.band * (grid.labelCount + pathWeightCount); err == nil && len(outputs[0].Floats) != expected {
		err = fmt.Errorf("the output has %d values; the manifest's band and labels require %d", len(outputs[0].Floats), expected)
	}
	if err != nil {
		return nil, g.bundle.WrapCorrupt(gridFile, err)
	}
	grid.Tensor = outputs[0]
	return grid.decode(passage.Start), nil
}

package relation

import (
	"context"
	"fmt"
	"slices"

	"github.com/lamella-sql/lamella/engine/entity"
	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/models"
)

const (
	classesFile = "classes.onnx"
	// pairsPerBatch bounds the states that a long text has in memory.
	pairsPerBatch = 4096
)

// CNN is the method that encodes the sentence or two of each pair, and classifies the mean states of its ends.
type CNN struct {
	bundle   infer.Bundle
	encoder  *infer.Encoder
	classes  *infer.Session
	allowed  predicateTable
	settings struct {
		DistanceLimits
		Window int `json:"window"`
	}
}

// LoadCNN loads a bundle of that method.
func LoadCNN(bundle infer.Bundle) (*CNN, error) {
	c := &CNN{bundle: bundle}
	return c, infer.RunConcurrently(
		func() error {
			if err := bundle.ReadSettings(&c.settings); err != nil || c.settings.Window > 1 {
				return err
			}
			return bundle.WrapCorrupt(models.ManifestFile, fmt.Errorf("invalid settings: window=%d must be at least 2", c.settings.Window))
		},
		func() (err error) { c.allowed, err = loadPredicateTable(bundle); return err },
		func() (err error) { c.encoder, err = infer.LoadEncoder(bundle, "encoder.onnx", false); return err },
		func() (err error) {
			c.classes, err = infer.LoadHead(bundle, classesFile, []string{"ends"}, []string{"chances"})
			return err
		},
	)
}

// A mentionPosition is a range of tokens in a segment: a sentence, or a chunk of one that exceeds half the window.
type mentionPosition struct {
	segment int
	tokens  text.Range
}

// locateMentions returns the tokens of the segments that hold mentions, in text order, and each mention's position.
func (c *CNN) locateMentions(doc *text.Doc, mentions []entity.Mention) (segments [][]int64, positions []mentionPosition) {
	for len(positions) < len(mentions) {
		sentence := infer.Passage{Doc: doc, Range: doc.Sentences[doc.Words[mentions[len(positions)].Start].Sentence]}
		subwords := c.encoder.EncodeWords(sentence.Words())
		for _, segment := range infer.SplitWindows(sentence, subwords, c.settings.Window/2) {
			tokensBefore := func(word int) int {
				return len(slices.Concat(subwords[segment.Start:min(word-sentence.Start, segment.Stop)]...))
			}
			for _, m := range mentions[len(positions):] {
				if m.Start-sentence.Start >= segment.Stop {
					break
				}
				positions = append(positions, mentionPosition{len(segments), text.Range{Start: tokensBefore(m.Start), Stop: tokensBefore(m.Stop)}})
			}
			segments = append(segments, slices.Concat(subwords[segment.Start:segment.Stop]...))
		}
	}
	return segments, positions
}

// Predict returns the most probable relation of each pair that has one. mentions are ordered by start.
func (c *CNN) Predict(ctx context.Context, doc *text.Doc, mentions []entity.Mention) (edges []Edge, err error) {
	segments, positions := c.locateMentions(doc, mentions)
	for pairs := range slices.Chunk(c.allowed.listCandidates(doc, mentions, c.settings.DistanceLimits, 0), 2*pairsPerBatch) {
		ends, err := c.pool(ctx, segments, positions, pairs)
		if err != nil {
			return nil, err
		}
		outputs, err := c.classes.Run(infer.Floats(slices.Concat(ends...), len(pairs)/2, 2*len(ends[0])))
		if err != nil {
			return nil, c.bundle.WrapCorrupt(classesFile, err)
		}
		for i := 0; i < len(pairs); i += 2 {
			if edge, ok := c.allowed.decodeArgmax(mentions, int(pairs[i]), int(pairs[i+1]), outputs[0].Row(i/2)); ok {
				edges = append(edges, edge)
			}
		}
	}
	return edges, nil
}

// pool returns the mean state of each end of each pair. Pairs in the same segments share a pass.
func (c *CNN) pool(ctx context.Context, segments [][]int64, positions []mentionPosition, pairs []int64) ([][]float32, error) {
	var sequences []infer.Sequence
	var argumentsBySequence [][]int
	indexes := map[[2]int]int{}
	for end, mention := range pairs {
		own, other := positions[mention].segment, positions[pairs[end^1]].segment
		segmentPair := [2]int{min(own, other), max(own, other)}
		if _, seen := indexes[segmentPair]; !seen {
			ids := segments[segmentPair[0]]
			if own != other {
				ids = slices.Concat(ids, segments[segmentPair[1]])
			}
			indexes[segmentPair], sequences, argumentsBySequence = len(sequences), append(sequences, infer.Sequence{IDs: c.encoder.Sequence(ids)}), append(argumentsBySequence, nil)
		}
		argumentsBySequence[indexes[segmentPair]] = append(argumentsBySequence[indexes[segmentPair]], end)
	}
	ends := make([][]float32, len(pairs))
	return ends, c.encoder.Encode(ctx, sequences, func(i int, states infer.Tensor) {
		for _, end := range argumentsBySequence[i] {
			own, other, shift := positions[pairs[end]], positions[pairs[end^1]], len(c.encoder.Open)
			if own.segment > other.segment {
				shift += len(segments[other.segment])
			}
			ends[end] = make([]float32, states.Width())
			infer.Mean(ends[end], states.Rows(shift+own.tokens.Start, shift+own.tokens.Stop))
		}
	})
}

package entity

import (
	"context"
	"fmt"

	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/models"
)

const taggerFile = "tagger.onnx"

// Tagger is the entity half of the joint method: an encoder, then a tagging head over each passage.
type Tagger struct {
	bundle    infer.Bundle
	encoder   *infer.Encoder
	graph     *infer.Session
	gazetteer *gazetteer
	buffers   infer.BufferPool
	lexicon   *infer.Table
	settings  TaggerSettings
}

// TaggerSettings are the joint method's settings for entities.
type TaggerSettings struct {
	Window    int    `json:"window"`
	AffixRows uint32 `json:"affix_rows"`
}

// A TaggedPassage is the result of one pass over a passage.
type TaggedPassage struct {
	infer.Passage
	// Mentions are in text order and do not overlap.
	Mentions []Mention
	// States has a row for each word, for the heads that follow.
	States infer.Tensor
}

// LoadTagger loads a bundle of the joint method.
func LoadTagger(bundle infer.Bundle, settings TaggerSettings) (*Tagger, error) {
	t := &Tagger{bundle: bundle, settings: settings}
	if t.settings.Window < 1 || t.settings.AffixRows < 1 {
		return nil, bundle.WrapCorrupt(models.ManifestFile, fmt.Errorf("invalid settings: window=%d and affix_rows=%d must be positive", settings.Window, settings.AffixRows))
	}
	return t, infer.RunConcurrently(
		func() (err error) { t.encoder, err = infer.LoadEncoder(bundle, "encoder.onnx", false); return err },
		func() (err error) { t.gazetteer, err = loadGazetteer(bundle); return err },
		func() (err error) { t.lexicon, err = infer.LoadTable(bundle, "lexicon.bin"); return err },
		func() (err error) {
			t.graph, err = infer.LoadHead(bundle, taggerFile, []string{"words", "hints", "ids"}, []string{"tags", "states"})
			return err
		},
	)
}

// Predict returns the result of each passage, in order.
func (t *Tagger) Predict(ctx context.Context, passages []infer.Passage) ([]TaggedPassage, error) {
	encoded, err := t.encoder.WordStates(ctx, passages, t.settings.Window)
	if err != nil {
		return nil, err
	}
	results := make([]TaggedPassage, len(passages))
	return results, t.bundle.Runtime.ParallelFor(ctx, len(passages), func(_ context.Context, p int) (err error) {
		results[p], err = t.tag(passages[p], encoded[p])
		return err
	})
}

func (t *Tagger) tag(passage infer.Passage, encoded infer.Tensor) (TaggedPassage, error) {
	states, release := t.buffers.Get(passage.Len(), 2*encoded.Width())
	defer release()
	features, ids := t.buildFeatures(passage, encoded, states)
	outputs, err := t.graph.Run(states, features, ids)
	if err != nil {
		return TaggedPassage{}, t.bundle.WrapCorrupt(taggerFile, err)
	}
	tags, tagged := outputs[0], TaggedPassage{Passage: passage, States: outputs[1]}
	if expected := 1 + tagsPerLabel*len(t.bundle.Labels); tags.Width() != expected {
		return TaggedPassage{}, t.bundle.WrapCorrupt(taggerFile, fmt.Errorf("it gives %d tags, and the manifest's labels need %d", tags.Width(), expected))
	}
	for _, sentence := range passage.Sentences() {
		rows := infer.Floats(tags.Rows(sentence.Start-passage.Start, sentence.Stop-passage.Start), sentence.Len(), tags.Width())
		tagged.Mentions = append(tagged.Mentions, dropOverlaps(scoreSpans(rows, sentence), sentence)...)
	}
	return tagged, nil
}

// buildFeatures fills states with each word's state and the mean state of its occurrences. It returns each word's
// gazetteer and lexicon features, and its shape and affixes.
func (t *Tagger) buildFeatures(passage infer.Passage, encoded, states infer.Tensor) (features, ids infer.Tensor) {
	words, width, labels := passage.Words(), encoded.Width(), len(t.bundle.Labels)
	features = infer.Zeros(len(words), 3*labels+t.lexicon.Width)
	ids = infer.Ints(make([]int64, len(words)*(1+affixHashes)), len(words), 1+affixHashes)
	t.gazetteer.fillFeatures(features, words, labels)
	occurrences := make(map[string][]int, len(words))
	for w := range words {
		occurrences[words[w].Key] = append(occurrences[words[w].Key], w)
	}
	for key, positions := range occurrences {
		hashes := hashWord(key)
		mean, probabilities := states.Row(positions[0])[width:], features.Row(positions[0])[3*labels:]
		hashes.predictClasses(probabilities, t.lexicon)
		for _, w := range positions {
			infer.Add(mean, encoded.Row(w), 1/float32(len(positions)))
		}
		for _, w := range positions {
			copy(states.Row(w), encoded.Row(w))
			copy(states.Row(w)[width:], mean)
			copy(features.Row(w)[3*labels:], probabilities)
			row := ids.Ints[w*ids.Width():]
			row[0] = int64(passage.Doc.Shape(passage.Start + w))
			for i, hash := range hashes[wholeWordHashes:] {
				row[1+i] = int64(hash % t.settings.AffixRows)
			}
		}
	}
	return features, ids
}

package entity

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/models"
)

// ClassifierSettings describe a pretrained token classifier.
type ClassifierSettings struct {
	infer.Pretrained
	// Tags are its classes, such as O, B-PER and I-PER.
	Tags   []string `json:"tags"`
	Window int      `json:"window"`
}

// A Classifier is the method that gives each word the argmax tag of its first subword token, as transformers' pipeline does.
type Classifier struct {
	ClassifierSettings
	encoder *infer.Encoder
	labels  []string
}

// LoadClassifier loads a bundle of that method.
func LoadClassifier(bundle infer.Bundle) (c *Classifier, err error) {
	c = &Classifier{labels: models.Names(bundle.Labels)}
	if err := bundle.ReadSettings(&c.ClassifierSettings); err != nil {
		return nil, err
	}
	if c.Window < 1 || !slices.Equal(models.Names(models.ListTagLabels(c.Tags)), c.labels) {
		return nil, bundle.WrapCorrupt(models.ManifestFile, fmt.Errorf("invalid settings: window=%d must be positive, and tags must match the manifest's labels", c.Window))
	}
	if c.encoder, err = infer.LoadPretrained(bundle, c.Pretrained); err == nil {
		c.encoder.UseFirstSubword = true
	}
	return c, err
}

// Predict returns each passage's mentions, in text order.
func (c *Classifier) Predict(ctx context.Context, passages []infer.Passage) ([][]Mention, error) {
	logits, err := c.encoder.WordStates(ctx, passages, c.Window)
	if err != nil {
		return nil, err
	}
	found := make([][]Mention, len(passages))
	for p, passage := range passages {
		if logits[p].Width() != len(c.Tags) {
			return nil, errors.New("the model's graph and its config.json differ in their number of tags")
		}
		found[p] = c.groupTags(passage.Range, logits[p])
	}
	return found, nil
}

// groupTags joins adjacent words of one label, unless a tag begins or ends a mention between them. A score is its words' mean.
func (c *Classifier) groupTags(words text.Range, logits infer.Tensor) (mentions []Mention) {
	open := false
	for w := words.Start; w < words.Stop; w++ {
		row := logits.Row(w - words.Start)
		best, total := slices.Max(row), 0.0
		for _, logit := range row {
			total += math.Exp(float64(logit - best))
		}
		prefix, name := models.SplitTag(c.Tags[max(0, slices.Index(row, best))])
		label := slices.Index(c.labels, name)
		if label >= 0 {
			if !open || mentions[len(mentions)-1].Label != label || strings.IndexByte("BSU", prefix) >= 0 {
				mentions = append(mentions, Mention{Start: w, Label: label})
			}
			m := &mentions[len(mentions)-1]
			m.Stop = w + 1
			m.Score += (1/total - m.Score) / float64(m.Len())
		}
		open = prefix == 'B' || prefix == 'I'
	}
	return mentions
}

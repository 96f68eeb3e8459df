package engine

import (
	"context"

	"github.com/lamella-sql/lamella/engine/entity"
	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/models"
)

// A passageTagger is a method that finds entities alone, and returns each passage's in text order.
type passageTagger func(ctx context.Context, passages []infer.Passage, labels []models.Label) ([][]entity.Mention, error)

func loadClassifier(bundle infer.Bundle) (annotator, error) {
	c, err := entity.LoadClassifier(bundle)
	return passageTagger(func(ctx context.Context, passages []infer.Passage, _ []models.Label) ([][]entity.Mention, error) {
		return c.Predict(ctx, passages)
	}), err
}

func loadGLiNER(bundle infer.Bundle) (annotator, error) {
	g, err := entity.LoadGLiNER(bundle)
	return passageTagger(g.Predict), err
}

func (predict passageTagger) annotate(ctx context.Context, docs []*annotatedDoc) error {
	return forEachBlock(docs, func(block []infer.Passage, owners []*annotatedDoc) error {
		found, err := predict(ctx, block, owners[0].bundle.Labels)
		for i, mentions := range found {
			owners[i].addMentions(mentions)
		}
		return err
	})
}

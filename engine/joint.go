package engine

import (
	"context"

	"github.com/lamella-sql/lamella/engine/entity"
	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/engine/relation"
)

// joint is the method that predicts entities and relations from one encoder pass.
type joint struct {
	runtime *infer.Runtime
	tagger  *entity.Tagger
	pairs   *relation.Pairs // nil if the bundle has no relations
}

func loadJoint(bundle infer.Bundle) (annotator, error) {
	var settings struct {
		entity.TaggerSettings
		relation.DistanceLimits
	}
	if err := bundle.ReadSettings(&settings); err != nil {
		return nil, err
	}
	j := &joint{runtime: bundle.Runtime}
	return j, infer.RunConcurrently(
		func() (err error) { j.tagger, err = entity.LoadTagger(bundle, settings.TaggerSettings); return err },
		func() (err error) {
			if len(bundle.Triples) > 0 {
				j.pairs, err = relation.LoadPairs(bundle, settings.DistanceLimits)
			}
			return err
		},
	)
}

func (j *joint) annotate(ctx context.Context, docs []*annotatedDoc) error {
	tagged := []entity.TaggedPassage{{}}
	return forEachBlock(docs, func(block []infer.Passage, owners []*annotatedDoc) error {
		current, err := j.tagger.Predict(ctx, block)
		if err != nil {
			return err
		}
		for i, passage := range current {
			owners[i].getExpander().HarmonizeLabels(passage.Mentions)
			owners[i].addMentions(passage.Mentions)
		}
		if j.pairs == nil {
			return nil
		}
		// Each passage is paired with the one before it, which may be the last block's.
		tagged = append([]entity.TaggedPassage{tagged[len(tagged)-1]}, current...)
		edges := make([][]relation.Edge, len(current))
		err = j.runtime.ParallelFor(ctx, len(current), func(_ context.Context, i int) (err error) {
			previous := &tagged[i]
			if previous.Doc != current[i].Doc {
				previous = nil
			}
			edges[i], err = j.pairs.Predict(previous, &current[i], owners[i].accepted)
			return err
		})
		for i := range current {
			owners[i].edges = append(owners[i].edges, edges[i]...)
		}
		return err
	})
}

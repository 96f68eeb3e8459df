package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/lamella-sql/lamella/engine/entity"
	"github.com/lamella-sql/lamella/engine/relation"
	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/models"
)

// A combiner is a method that merges the accepted mentions of its bundle's components.
type combiner struct {
	loadRequest
	combine func(byComponent [][]entity.Mention) []entity.Mention
}

func loadEnsemble(_ context.Context, request loadRequest) (any, error) {
	ensemble, err := entity.LoadEnsemble(request.bundle)
	return combiner{request, ensemble.Combine}, err
}

func loadVote(_ context.Context, request loadRequest) (any, error) {
	// train/ writes an ensemble's steps for a vote too, which does not use them.
	var settings struct {
		Steps []any `json:"steps"`
	}
	return combiner{request, entity.Vote}, request.bundle.ReadOptionalSettings(&settings)
}

// annotate loads the components only if some document has no supplied entities.
func (c combiner) annotate(ctx context.Context, docs []*annotatedDoc) error {
	docs = slices.DeleteFunc(slices.Clone(docs), func(d *annotatedDoc) bool { return d.given != nil })
	if len(docs) == 0 {
		return nil
	}
	if len(c.components) == 0 {
		return c.bundle.WrapCorrupt(models.ManifestFile, errors.New("its parts name no entity model"))
	}
	mentionsByDoc := make([][][]entity.Mention, len(docs))
	for _, component := range c.components {
		model, _, err := loadModel[annotator](ctx, c.engine, component, taskNER, nil)
		if err != nil {
			return err
		}
		componentDocs := make([]*annotatedDoc, len(docs))
		for i, d := range docs {
			componentDocs[i] = &annotatedDoc{doc: d.doc, bundle: component}
		}
		if err := model.annotate(ctx, componentDocs); err != nil {
			return err
		}
		for i := range docs {
			mentionsByDoc[i] = append(mentionsByDoc[i], componentDocs[i].remapAcceptedMentions(c.bundle.Labels))
		}
	}
	for i, d := range docs {
		d.addMentions(c.combine(mentionsByDoc[i]))
	}
	return nil
}

// remapAcceptedMentions returns the accepted mentions with Label as an index into targetLabels, and drops those whose label is not
// there.
func (d *annotatedDoc) remapAcceptedMentions(targetLabels []models.Label) (mentions []entity.Mention) {
	names := models.Names(targetLabels)
	for _, m := range d.accepted {
		if m.Label = slices.Index(names, d.bundle.Labels[m.Label].Name); m.Label >= 0 {
			mentions = append(mentions, m)
		}
	}
	return mentions
}

// A relationMethod finds only relations. Unless the caller supplies entities, its bundle's component finds them.
type relationMethod struct {
	entities combiner
	predict  func(ctx context.Context, doc *text.Doc, mentions []entity.Mention) ([]relation.Edge, error)
}

func loadCNN(_ context.Context, request loadRequest) (any, error) {
	cnn, err := relation.LoadCNN(request.bundle)
	return relationMethod{combiner{request, entity.Vote}, cnn.Predict}, err
}

func loadHypergraph(_ context.Context, request loadRequest) (any, error) {
	hypergraph, err := relation.LoadHypergraph(request.bundle)
	return relationMethod{combiner{request, entity.Vote}, hypergraph.Predict}, err
}

func (m relationMethod) annotate(ctx context.Context, docs []*annotatedDoc) error {
	if err := m.entities.annotate(ctx, docs); err != nil {
		return err
	}
	return m.entities.bundle.Runtime.ParallelFor(ctx, len(docs), func(ctx context.Context, i int) (err error) {
		docs[i].edges, err = m.predict(ctx, docs[i].doc, docs[i].accepted)
		return err
	})
}

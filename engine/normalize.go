package engine

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"unsafe"

	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/engine/linking"
	"github.com/lamella-sql/lamella/engine/phenotype"
	"github.com/lamella-sql/lamella/index/ontology"
	"github.com/lamella-sql/lamella/models"
)

const vectorsDirectory = "vectors"

// NormalizeOptions configures Normalize. K is the maximum number of links per span.
type NormalizeOptions struct {
	Model, Ontology string
	K               int64
	// Threshold is the minimum score of every link. If nil, only the best link must reach the model's threshold.
	Threshold *float64
}

// LinkList holds the links of one span, best first.
type LinkList []linking.Link

// Size estimates the list's memory in bytes.
func (l LinkList) Size() int { return len(l) * int(unsafe.Sizeof(linking.Link{})) }

// Normalize returns the links of each span. A span that is negated, normal or not a finding has none.
func (e *Engine) Normalize(ctx context.Context, spans []string, options NormalizeOptions) ([]LinkList, error) {
	if options.K < 1 || options.K > linking.MaxLinks {
		return nil, fmt.Errorf("k must be from 1 to %d", linking.MaxLinks)
	}
	bundle, o, err := e.findLinker(ctx, options.Model, options.Ontology)
	if err != nil {
		return nil, err
	}
	threshold, err := chooseThreshold(bundle, options.Threshold)
	if err != nil {
		return nil, err
	}
	var linker linking.Linker
	var builtinRules *phenotype.Rules
	if err := infer.RunConcurrently(
		loadComponent(ctx, e, &linker, bundle, taskNormalize, o),
		func() (err error) { builtinRules, err = e.loadBuiltinRules(ctx, o); return err },
	); err != nil {
		return nil, err
	}
	variant := fmt.Sprint("hpo_normalize ", bundle.Hash, o.Hash, options.K, options.Threshold == nil, threshold)
	return extract(ctx, e, variant, spans, func(ctx context.Context, spans []string) ([]LinkList, error) {
		found, err := linker.LinkPhrases(ctx, spans, builtinRules.Classifier, int(options.K))
		lists := make([]LinkList, len(found))
		for i, links := range found {
			cutoff := slices.IndexFunc(links, func(link linking.Link) bool { return models.RoundScore(link.Score) < threshold })
			if lists[i] = links; cutoff == 0 || cutoff > 0 && options.Threshold != nil {
				lists[i] = links[:cutoff]
			}
		}
		return lists, err
	})
}

// ComputeLinkFeatures returns the ranking features of each span's candidates, for training.
func (e *Engine) ComputeLinkFeatures(ctx context.Context, spans []string, model string, unseen bool) ([][]linking.CandidateFeatures, error) {
	bundle, o, err := e.findLinker(ctx, model, "")
	if err != nil {
		return nil, err
	}
	linker, _, err := loadModel[linking.Linker](ctx, e, bundle, taskNormalize, o)
	if ranking, ok := linker.(*linking.RankingLinker); err == nil && ok {
		return ranking.ComputeFeatures(ctx, spans, unseen)
	}
	return nil, cmp.Or(err, fmt.Errorf("model %s has no linear ranker to fit", bundle.Name))
}

func (e *Engine) findLinker(ctx context.Context, model, ontologyName string) (*models.Bundle, *ontology.Ontology, error) {
	bundle, err := e.Catalog.Find(model, taskNormalize)
	if err != nil {
		return nil, nil, err
	}
	o, err := e.SelectOntology(ctx, ontologyName)
	return bundle, o, err
}

// loadRankingLinker encodes the ontology's phrases if no vectors are stored.
func loadRankingLinker(ctx context.Context, request loadRequest) (any, error) {
	return linking.LoadRankingLinker(ctx, request.bundle, request.ontology, request.engine.newVectorStore(request.bundle.Bundle, request.ontology))
}

func loadBiCross(_ context.Context, request loadRequest) (any, error) {
	return linking.LoadBiCross(request.bundle, request.ontology)
}

// newVectorStore stores an added ontology's vectors in its own directory. Those of the built-in ontology are stored beside the
// built-in models, or else in the user's cache directory.
func (e *Engine) newVectorStore(bundle *models.Bundle, o *ontology.Ontology) linking.VectorStore {
	var store linking.VectorStore
	if home, err := e.Catalog.Home(); err == nil {
		store.BaseDirectories = append(store.BaseDirectories, filepath.Join(home, vectorsDirectory))
	}
	if cache, err := e.Catalog.CachePath(vectorsDirectory); err == nil {
		store.BaseDirectories = append(store.BaseDirectories, cache)
	}
	switch {
	case o.Dir != "":
		store.Directories = []string{o.Dir}
	case bundle.BuiltIn:
		store.Directories, store.RemoveStale = store.BaseDirectories, true
	case len(store.BaseDirectories) > 1:
		store.Directories = store.BaseDirectories[1:]
	}
	store.Extend = o.Dir != ""
	return store
}

// indexVectors writes the default linker's vectors into the directory of an ontology that is being added.
func (e *Engine) indexVectors(ctx context.Context, o *ontology.Ontology) error {
	bundle, err := e.Catalog.Find("", taskNormalize)
	if err != nil {
		return err
	}
	store := e.newVectorStore(bundle, o)
	store.MustSave = true
	_, err = linking.LoadRankingLinker(ctx, infer.Bundle{Bundle: bundle, Runtime: e.Runtime}, o, store)
	return err
}

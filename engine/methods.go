package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/engine/span"
	"github.com/lamella-sql/lamella/index/ontology"
	"github.com/lamella-sql/lamella/models"
)

// The tasks, which are the names of the SQL functions.
const (
	taskNER        = "ner"
	taskRelations  = "relations"
	taskSpans      = "disc_spans"
	taskNormalize  = "hpo_normalize"
	taskPhenotypes = "phenotypes"
)

// A method is the code that runs the bundles whose manifests name it.
type method struct {
	tasks []string
	// components has the task of each bundle that the manifest's parts must list, in order.
	components []string
	// extraComponents, if set, is the task of any number of further ones.
	extraComponents string
	// isZeroShot is set if the method accepts labels that the manifest lacks.
	isZeroShot bool
	// load returns an annotator for ner and relations, and otherwise a span.Finder, linking.Linker or phenotype.Extractor.
	load func(ctx context.Context, request loadRequest) (any, error)
}

// declareMethods is the method registry.
func declareMethods() map[string]method {
	ner, both := []string{taskNER}, []string{taskNER, taskRelations}
	spans, links, findings := []string{taskSpans}, []string{taskNormalize}, []string{taskPhenotypes}
	return map[string]method{
		"joint":                 {tasks: both, load: adaptLoader(loadJoint)},
		models.ClassifierMethod: {tasks: ner, load: adaptLoader(loadClassifier)},
		models.GLiNERMethod:     {tasks: ner, isZeroShot: true, load: adaptLoader(loadGLiNER)},
		"ensemble":              {tasks: ner, components: ner, extraComponents: taskNER, load: loadEnsemble},
		"vote":                  {tasks: ner, components: ner, extraComponents: taskNER, load: loadVote},
		"cnn":                   {tasks: both, extraComponents: taskNER, load: loadCNN},
		"hypergraph":            {tasks: both, extraComponents: taskNER, load: loadHypergraph},
		"grid":                  {tasks: spans, load: adaptLoader(span.LoadGrid)},
		"seq2seq":               {tasks: spans, load: adaptLoader(span.LoadSeq2Seq)},
		"retrieve-rerank":       {tasks: links, load: loadRankingLinker},
		models.EmbedderMethod:   {tasks: links, load: loadRankingLinker},
		"bi-cross":              {tasks: links, load: loadBiCross},
		"dictionary":            {tasks: findings, load: loadDictionary},
		"merge":                 {tasks: findings, components: []string{taskSpans, taskNormalize, taskPhenotypes}, load: loadMerger},
		"pipeline":              {tasks: findings, components: []string{taskSpans, taskNormalize}, load: loadPipeline},
	}
}

// adaptLoader is for a method that needs only its own bundle.
func adaptLoader[Model any](load func(infer.Bundle) (Model, error)) func(context.Context, loadRequest) (any, error) {
	return func(_ context.Context, request loadRequest) (any, error) { return load(request.bundle) }
}

// A loadRequest is a bundle that has been checked against its method's declaration.
type loadRequest struct {
	engine     *Engine
	method     method
	bundle     infer.Bundle
	components []*models.Bundle
	// ontology is nil unless the task is hpo_normalize or phenotypes.
	ontology *ontology.Ontology
}

// loadModel returns the cached model of bundle for task, and a hash of the bundle and its components.
func loadModel[Model any](ctx context.Context, e *Engine, bundle *models.Bundle, task string, o *ontology.Ontology) (model Model, hash string, err error) {
	request, err := e.checkMethod(bundle, task)
	if err != nil {
		return model, "", err
	}
	hash, request.ontology = combineHashes(bundle, request.components), o
	recordUsage(ctx, "model:"+bundle.Name, bundle.Hash)
	key := bundle.Directory + "\x00" + hash
	if o != nil {
		key += o.Hash + o.Dir
	}
	loaded, err := e.models.GetContext(ctx, key, func() (any, error) { return request.method.load(ctx, request) })
	model, ok := loaded.(Model)
	if err == nil && !ok {
		err = fmt.Errorf("model %s has the method %s, which cannot be this part of another model", bundle.Name, bundle.Method)
	}
	return model, hash, err
}

// loadComponent returns a step for infer.RunConcurrently that loads bundle into model.
func loadComponent[Model any](ctx context.Context, e *Engine, model *Model, bundle *models.Bundle, task string, o *ontology.Ontology) func() error {
	return func() (err error) {
		*model, _, err = loadModel[Model](ctx, e, bundle, task, o)
		return err
	}
}

// checkMethod returns an error unless the bundle's method exists, serves task and has the components that it declares.
func (e *Engine) checkMethod(bundle *models.Bundle, task string) (request loadRequest, err error) {
	m, known := e.methods[bundle.Method]
	if !known {
		return request, fmt.Errorf("model %s has the method %q, which this Lamella lacks; upgrade Lamella", bundle.Name, bundle.Method)
	}
	if !slices.Contains(m.tasks, task) {
		return request, bundle.WrapCorrupt(models.ManifestFile, fmt.Errorf("the method %s is for %s, not %s", bundle.Method, strings.Join(m.tasks, " and "), task))
	}
	components, err := e.Catalog.OpenComponents(bundle)
	if err != nil {
		return request, err
	}
	expected := slices.Clone(m.components)
	for m.extraComponents != "" && len(expected) < len(components) {
		expected = append(expected, m.extraComponents)
	}
	if !slices.EqualFunc(components, expected, func(component *models.Bundle, task string) bool { return slices.Contains(component.Tasks, task) }) {
		return request, bundle.WrapCorrupt(models.ManifestFile, fmt.Errorf("the method %s requires parts for the tasks %v, in that order", bundle.Method, expected))
	}
	return loadRequest{engine: e, method: m, bundle: infer.Bundle{Bundle: bundle, Runtime: e.Runtime}, components: components}, nil
}

package engine

import (
	"context"
	"fmt"
	"slices"
	"unsafe"

	"github.com/lamella-sql/lamella/engine/assertion"
	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/engine/phenotype"
	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/index/ontology"
	"github.com/lamella-sql/lamella/models"
)

// A Phenotype is a finding of an ontology term. Its spans are byte offsets.
type Phenotype struct {
	Fragments []text.Span
	// Evidence covers the sentences that contain the fragments.
	Evidence text.Span
	Term     *ontology.Term
	Score    float32
	assertion.Attributes
}

// PhenotypeList holds the findings of one text, in text order.
type PhenotypeList []Phenotype

// Size estimates the list's memory in bytes.
func (l PhenotypeList) Size() int {
	return len(l) * int(unsafe.Sizeof(Phenotype{})+2*unsafe.Sizeof(text.Span{}))
}

// PhenotypeOptions configures Phenotypes. The zero value is the default.
type PhenotypeOptions struct {
	Model, Ontology string
	// Nested adds the findings that lie inside more specific ones.
	Nested bool
	// Threshold overrides the model's threshold.
	Threshold *float64
}

// Phenotypes returns the findings of each text.
func (e *Engine) Phenotypes(ctx context.Context, texts []string, options PhenotypeOptions) ([]PhenotypeList, error) {
	bundle, err := e.Catalog.Find(options.Model, taskPhenotypes)
	if err != nil {
		return nil, err
	}
	threshold, err := chooseThreshold(bundle, options.Threshold)
	if err != nil {
		return nil, err
	}
	o, err := e.SelectOntology(ctx, options.Ontology)
	if err != nil {
		return nil, err
	}
	model, hash, err := loadModel[phenotype.Extractor](ctx, e, bundle, taskPhenotypes, o)
	if err != nil {
		return nil, err
	}
	variant := fmt.Sprint("phenotypes ", hash, o.Hash, options.Nested, threshold)
	return extract(ctx, e, variant, texts, func(ctx context.Context, texts []string) ([]PhenotypeList, error) {
		docs := parseAll(texts)
		found, err := model.Phenotypes(ctx, docs, threshold, options.Nested)
		lists := make([]PhenotypeList, len(found))
		for i := range found {
			lists[i] = locatePhenotypes(docs[i], found[i])
		}
		return lists, err
	})
}

// loadMerger loads the three components of a merge bundle concurrently.
func loadMerger(ctx context.Context, request loadRequest) (any, error) {
	var settings struct {
		NormalLabel string `json:"normal_label"`
		phenotype.MergeSettings
	}
	e, bundle, spans := request.engine, request.bundle, request.components[0]
	if err := bundle.ReadSettings(&settings); err != nil {
		return nil, err
	}
	if err := bundle.CheckLabelSetting("normal_label", settings.NormalLabel, spans); err != nil {
		return nil, err
	}
	m := &phenotype.Merger{
		MergeSettings: settings.MergeSettings,
		NormalLabel:   slices.Index(models.Names(spans.Labels), settings.NormalLabel),
		Threshold:     bundle.Labels[0].Threshold,
	}
	return m, infer.RunConcurrently(
		loadComponent(ctx, e, &m.Finder, spans, taskSpans, nil),
		loadComponent(ctx, e, &m.Linker, request.components[1], taskNormalize, request.ontology),
		loadComponent(ctx, e, &m.Rules, request.components[2], taskPhenotypes, request.ontology),
	)
}

// loadPipeline loads the span model and the linker of a pipeline bundle.
func loadPipeline(ctx context.Context, request loadRequest) (any, error) {
	e, bundle, spans := request.engine, request.bundle, request.components[0]
	p := &phenotype.Pipeline{Labels: spans.Labels}
	if err := bundle.ReadSettings(&p.PipelineSettings); err != nil {
		return nil, err
	}
	if err := bundle.CheckLabelSetting("normal_label", p.NormalLabel, spans); err != nil {
		return nil, err
	}
	return p, infer.RunConcurrently(
		loadComponent(ctx, e, &p.Finder, spans, taskSpans, nil),
		loadComponent(ctx, e, &p.Linker, request.components[1], taskNormalize, request.ontology),
		func() (err error) { p.Rules, err = e.loadBuiltinRules(ctx, request.ontology); return err },
	)
}

func loadDictionary(_ context.Context, request loadRequest) (any, error) {
	bundle := request.bundle.Bundle
	if _, err := chooseThreshold(bundle, nil); err != nil {
		return nil, err
	}
	if err := bundle.ReadOptionalSettings(&struct{}{}); err != nil {
		return nil, err
	}
	return phenotype.LoadRules(bundle, request.ontology)
}

// loadBuiltinRules returns the built-in dictionary and cues for an ontology.
func (e *Engine) loadBuiltinRules(ctx context.Context, o *ontology.Ontology) (*phenotype.Rules, error) {
	bundle, err := e.Catalog.Find("fast", taskPhenotypes)
	if err != nil {
		return nil, err
	}
	rules, _, err := loadModel[*phenotype.Rules](ctx, e, bundle, taskPhenotypes, o)
	return rules, err
}

func locatePhenotypes(doc *text.Doc, found []phenotype.Phenotype) PhenotypeList {
	list := make(PhenotypeList, len(found))
	for i, p := range found {
		list[i] = Phenotype{locateFragments(doc, p.Fragments), doc.Span(doc.SentencesOf(text.Extent(p.Fragments))), p.Term, p.Score, p.Attributes}
	}
	return list
}

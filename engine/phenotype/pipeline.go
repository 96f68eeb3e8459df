package phenotype

import (
	"context"
	"slices"

	"github.com/lamella-sql/lamella/engine/assertion"
	"github.com/lamella-sql/lamella/engine/linking"
	"github.com/lamella-sql/lamella/engine/span"
	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/models"
)

// PipelineSettings names the span model's label for a normal or negated finding.
type PipelineSettings struct {
	NormalLabel string `json:"normal_label"`
}

// A Pipeline is DiscHPO's Extractor: each span takes its best link, and Rules supplies only the attributes.
type Pipeline struct {
	PipelineSettings
	Finder span.Finder
	// Labels are the span model's.
	Labels []models.Label
	Linker linking.Linker
	Rules  *Rules
}

// Phenotypes implements Extractor. No finding is nested.
func (p *Pipeline) Phenotypes(ctx context.Context, docs []*text.Doc, threshold float64, _ bool) ([][]Phenotype, error) {
	spans, err := p.Finder.Spans(ctx, docs)
	if err != nil {
		return nil, err
	}
	found := make([][]Phenotype, len(docs))
	var queries []linking.Query
	for i, doc := range docs {
		for _, span := range spans[i] {
			label, finding := p.Labels[span.Label], Phenotype{Fragments: span.Fragments, Score: span.Score}
			if label.Name == p.NormalLabel {
				if finding.Fragments = p.Rules.Classifier.TrimNegation(doc, span.Fragments); slices.Equal(finding.Fragments, span.Fragments) {
					finding.Status = assertion.Normal
				}
			}
			if len(finding.Fragments) > 0 && models.RoundScore(span.Score) >= label.Threshold {
				found[i], queries = append(found[i], finding), append(queries, linking.Query{Words: concatWords(doc, finding.Fragments)})
			}
		}
	}
	links, err := p.Linker.Link(ctx, queries, 1)
	if err != nil {
		return nil, err
	}
	for i, doc := range docs {
		for j := range found[i] {
			for _, link := range links[j] {
				found[i][j].Term, found[i][j].Score = link.Term, found[i][j].Score*link.Score
			}
		}
		links = links[len(found[i]):]
		found[i] = slices.DeleteFunc(found[i], func(f Phenotype) bool { return f.Term == nil })
		sortPhenotypes(found[i])
		found[i] = p.Rules.classifyAndFilter(doc, found[i], 0, threshold, false)
	}
	return found, nil
}

func concatWords(doc *text.Doc, fragments []text.Range) (words []text.Word) {
	for _, f := range fragments {
		words = append(words, doc.Words[f.Start:f.Stop]...)
	}
	return words
}

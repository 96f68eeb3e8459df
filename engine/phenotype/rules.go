package phenotype

import (
	"context"
	"slices"

	"github.com/lamella-sql/lamella/engine/assertion"
	"github.com/lamella-sql/lamella/engine/matcher"
	"github.com/lamella-sql/lamella/engine/measurement"
	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/index/ontology"
	"github.com/lamella-sql/lamella/models"
)

// Rules is the Extractor of the dictionary method, loaded for one ontology.
type Rules struct {
	Matcher      *matcher.Matcher
	Classifier   *assertion.Classifier
	Measurements *measurement.Reader
}

const measurementsFile = "measurements.yaml"

// LoadRules reads a bundle's rules, and indexes o with them.
func LoadRules(bundle *models.Bundle, o *ontology.Ontology) (*Rules, error) {
	var cues map[string]string
	if err := bundle.ReadYAML("cues.yaml", &cues); err != nil {
		return nil, err
	}
	m, err := matcher.Load(bundle, o)
	if err != nil {
		return nil, err
	}
	// A bundle without a table reads no measurements.
	var table measurement.Table
	if bundle.Files[measurementsFile] != "" {
		if err := bundle.ReadYAML(measurementsFile, &table); err != nil {
			return nil, err
		}
	}
	measurements, err := measurement.NewReader(&table, o)
	if err != nil {
		return nil, bundle.WrapCorrupt(measurementsFile, err)
	}
	classifier, err := assertion.NewClassifier(cues, dictionary{m})
	return &Rules{m, classifier, measurements}, bundle.WrapCorrupt("cues.yaml", err)
}

// dictionary adapts a Matcher to assertion.Dictionary.
type dictionary struct{ *matcher.Matcher }

func (d dictionary) HasPhrase(phrase string) bool { return d.Lookup(phrase) != nil }

func (d dictionary) Findings(doc *text.Doc) (findings []*assertion.Finding) {
	for _, match := range d.Find(doc).Matches {
		if !match.Nested && d.Accepts(match.Score) {
			findings = append(findings, new(fromMatch(match).Finding))
		}
	}
	return findings
}

// Phenotypes implements Extractor.
func (r *Rules) Phenotypes(_ context.Context, docs []*text.Doc, threshold float64, nested bool) ([][]Phenotype, error) {
	found := make([][]Phenotype, len(docs))
	for i, doc := range docs {
		found[i] = r.findByRules(doc).found
		found[i] = r.classifyAndFilter(doc, found[i], r.Matcher.Threshold, threshold, nested)
	}
	return found, nil
}

// classifyAndFilter classifies found, and returns the findings that the query requests. Those that reach defaultThreshold are always
// classified, so that a higher threshold does not change the attributes of the rest.
func (r *Rules) classifyAndFilter(doc *text.Doc, found []Phenotype, defaultThreshold, threshold float64, nested bool) []Phenotype {
	found = slices.DeleteFunc(found, func(p Phenotype) bool { return models.RoundScore(p.Score) < min(threshold, defaultThreshold) })
	found = dropDuplicates(found)
	findings := make([]*assertion.Finding, len(found))
	for i := range found {
		findings[i] = &found[i].Finding
	}
	r.Classifier.Classify(doc, findings)
	return slices.DeleteFunc(found, func(p Phenotype) bool {
		return models.RoundScore(p.Score) < threshold || p.Nested && !nested || p.Unasserted
	})
}

// dropDuplicates keeps the better of two consecutive findings with the same term and last word, which differ only in skipped words.
func dropDuplicates(found []Phenotype) []Phenotype {
	kept := found[:0]
	for _, p := range found {
		last := len(kept) - 1
		if last < 0 || kept[last].Term != p.Term || kept[last].Nested != p.Nested || text.Extent(kept[last].Fragments).Stop != text.Extent(p.Fragments).Stop {
			kept = append(kept, p)
		} else if p.Score > kept[last].Score {
			kept[last] = p
		}
	}
	return kept
}

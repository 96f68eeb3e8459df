package entity

import (
	"errors"
	"slices"

	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/models"
)

// An Ensemble is the method that starts from its first component's mentions, and takes some labels from the others.
type Ensemble []ensembleStep

// An ensembleStep adds a component's mentions of some labels, in place of any that they overlap.
type ensembleStep struct {
	component int
	// labels are those labels. Earlier mentions of the replaced ones, a subset, are dropped.
	labels, replaced []int
}

// LoadEnsemble reads a bundle's steps.
func LoadEnsemble(bundle infer.Bundle) (ensemble Ensemble, err error) {
	var settings struct {
		Steps []struct {
			Model   string   `json:"model"`
			Replace []string `json:"replace"`
			Overlay []string `json:"overlay"`
		} `json:"steps"`
	}
	if err := bundle.ReadSettings(&settings); err != nil {
		return nil, err
	}
	for _, given := range settings.Steps {
		step := ensembleStep{component: slices.IndexFunc(bundle.Components, func(p models.Component) bool { return p.Model == given.Model })}
		for _, name := range slices.Concat(given.Replace, given.Overlay) {
			step.labels = append(step.labels, slices.Index(models.Names(bundle.Labels), name))
		}
		if step.component < 0 || slices.Contains(step.labels, -1) {
			return nil, bundle.WrapCorrupt(models.ManifestFile, errors.New("a step names a model that is not among its parts, or an unlisted label"))
		}
		step.replaced = step.labels[:len(given.Replace)]
		ensemble = append(ensemble, step)
	}
	return ensemble, nil
}

// Combine takes and returns mentions in text order.
func (e Ensemble) Combine(byComponent [][]Mention) []Mention {
	mentions := slices.Clone(byComponent[0])
	for _, step := range e {
		taken := slices.DeleteFunc(slices.Clone(byComponent[step.component]), func(m Mention) bool { return !slices.Contains(step.labels, m.Label) })
		mentions = slices.DeleteFunc(mentions, func(m Mention) bool { return slices.Contains(step.replaced, m.Label) })
		mentions = append(RemoveOverlapping(mentions, taken), taken...)
		sortMentions(mentions)
	}
	return mentions
}

// Vote returns the mentions that most components have, with their mean scores. Two of them cannot overlap, since some component has both.
func Vote(byComponent [][]Mention) (mentions []Mention) {
	type candidate struct {
		text.Range
		label int
	}
	scores := map[candidate][]float64{}
	for _, m := range slices.Concat(byComponent...) {
		scores[candidate{m.Range, m.Label}] = append(scores[candidate{m.Range, m.Label}], m.Score)
	}
	for c, votes := range scores {
		if 2*len(votes) > len(byComponent) {
			m := Mention{Range: c.Range, Label: c.label}
			for _, score := range votes {
				m.Score += score / float64(len(votes))
			}
			mentions = append(mentions, m)
		}
	}
	sortMentions(mentions)
	return mentions
}

package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/models"
)

// ErrUnknownLabel is the error for a label that the model lacks.
var ErrUnknownLabel = errors.New("unknown label")

// An Entity is a typed mention. Its span is bytes of the text.
type Entity struct {
	text.Span
	Label *models.Label
	Score float64
	// ConceptID is empty if no concept matches; ConceptName is then the expanded mention.
	ConceptID, ConceptName string
}

// EntityOptions configures Entities. The zero value is the default.
type EntityOptions struct {
	Model string
	// Ontology, unless empty, lists the vocabularies that replace the model's own, with commas between them.
	Ontology string
	// Labels, unless nil, are the only ones to report. A zero-shot method accepts any.
	Labels []string
	// Threshold replaces each label's own.
	Threshold *float64
}

// Entities returns the entities of each text, in text order.
func (e *Engine) Entities(ctx context.Context, texts []string, options EntityOptions) ([][]*Entity, error) {
	bundle, err := e.Catalog.Find(options.Model, taskNER)
	if err != nil {
		return nil, err
	}
	if err := checkThreshold(options.Threshold); err != nil {
		return nil, err
	}
	isZeroShot := e.methods[bundle.Method].isZeroShot
	var requested, prompt []models.Label
	if requested, err = resolveLabels(bundle, options.Labels, isZeroShot); err != nil {
		return nil, err
	}
	if isZeroShot && len(options.Labels) > 0 {
		prompt = requested
	}
	results, err := e.annotate(ctx, bundle, taskNER, prompt, options.Ontology, texts, nil)
	lists, requestedNames := make([][]*Entity, len(results)), models.Names(requested)
	for i, a := range results {
		for j := range a.entities {
			if found := &a.entities[j]; reachesThreshold(found.Score, found.Label, options.Threshold) && (options.Labels == nil || slices.Contains(requestedNames, found.Label.Name)) {
				lists[i] = append(lists[i], found)
			}
		}
	}
	return lists, err
}

// zeroShotThreshold is the gliner library's.
const zeroShotThreshold = 0.5

// resolveLabels returns each named label once, in an order that does not depend on the caller's.
func resolveLabels(bundle *models.Bundle, names []string, isZeroShot bool) (requested []models.Label, err error) {
	for _, name := range names {
		index, err := findLabel(bundle.Labels, name)
		switch {
		case err == nil:
			requested = append(requested, bundle.Labels[index])
		case !isZeroShot:
			return nil, err
		case strings.TrimSpace(name) == "" || strings.ContainsRune(name, 0):
			return nil, errors.New("a label is empty or holds a NUL; name a kind of thing, such as 'phage'")
		default:
			requested = append(requested, models.Label{Name: name, Threshold: zeroShotThreshold})
		}
	}
	slices.SortFunc(requested, func(a, b models.Label) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(requested, func(a, b models.Label) bool { return a.Name == b.Name }), nil
}

func reachesThreshold(score float64, class *models.Label, threshold *float64) bool {
	if threshold != nil {
		return score >= *threshold
	}
	return score >= class.Threshold
}

// findLabel takes a name in any letter case, and with underscores for spaces.
func findLabel(labels []models.Label, name string) (int, error) {
	names := models.Names(labels)
	if index := slices.Index(names, name); index >= 0 {
		return index, nil
	}
	spaced := strings.NewReplacer("_", " ").Replace
	if index := slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(spaced(n), spaced(name)) }); index >= 0 {
		return index, nil
	}
	// The message omits name: a misplaced argument could be a patient's text.
	return 0, fmt.Errorf("%w; choose from '%s'", ErrUnknownLabel, strings.Join(names, "', '"))
}

package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/engine/entity"
	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/internal/schema"
	"github.com/lamella-sql/lamella/models"
)

// A Relation joins two entities of a text.
type Relation struct {
	Subject, Object *Entity
	Predicate       *models.Label
	// Score is the relation's probability, times the geometric mean of its arguments' scores.
	Score   float64
	Negated bool
	// Evidence is the sentences from one argument to the other.
	Evidence text.Span
	schema.RelationAttributes
}

// A GivenEntity is one that the caller supplies. Its offsets are code points.
type GivenEntity struct {
	Start, Stop int
	Label       string
	Score       float64
}

// RelationOptions configures Relations. The zero value is the default.
type RelationOptions struct {
	Model, Ontology string
	// Entities, unless nil, has a list for each text that replaces the model's own; a nil list does not.
	Entities [][]GivenEntity
	// Threshold replaces each predicate's own.
	Threshold *float64
}

// Relations returns the relations of each text, ordered by subject, then object.
func (e *Engine) Relations(ctx context.Context, texts []string, options RelationOptions) ([][]*Relation, error) {
	bundle, err := e.Catalog.Find(options.Model, taskRelations)
	if err != nil {
		return nil, err
	}
	if err := checkThreshold(options.Threshold); err != nil {
		return nil, err
	}
	found, err := e.annotate(ctx, bundle, taskRelations, nil, options.Ontology, texts, options.Entities)
	lists := make([][]*Relation, len(found))
	for i, a := range found {
		for j := range a.relations {
			if r := &a.relations[j]; reachesThreshold(r.Score, r.Predicate, options.Threshold) {
				lists[i] = append(lists[i], r)
			}
		}
	}
	return lists, err
}

// setGiven sorts and deduplicates the caller's entities, and makes them the accepted mentions.
func (d *annotatedDoc) setGiven(given []GivenEntity, labels []models.Label) error {
	given = slices.SortedFunc(slices.Values(given), func(a, b GivenEntity) int {
		return cmp.Or(a.Start-b.Start, a.Stop-b.Stop, strings.Compare(a.Label, b.Label), cmp.Compare(b.Score, a.Score))
	})
	given = slices.CompactFunc(given, func(a, b GivenEntity) bool { return a.Start == b.Start && a.Stop == b.Stop && a.Label == b.Label })
	offsets := text.NewOffsets(d.doc.Text)
	d.given = make([]text.Span, len(given))
	for i, g := range given {
		label, err := findLabel(labels, g.Label)
		if err != nil {
			return fmt.Errorf("entities: %w", err)
		}
		span, words, err := g.locate(d.doc, offsets)
		if err != nil {
			return err
		}
		d.given[i], d.accepted = span, append(d.accepted, entity.Mention{Range: words, Label: label, Score: g.Score})
	}
	return nil
}

func (g GivenEntity) locate(doc *text.Doc, offsets text.Offsets) (span text.Span, words text.Range, err error) {
	if 0 <= g.Start && g.Start < g.Stop && g.Stop <= offsets.Len() {
		span = text.Span{Start: offsets.Byte(g.Start), Stop: offsets.Byte(g.Stop)}
		words = doc.Cover(span)
	}
	if words.Len() == 0 {
		err = fmt.Errorf("entities: [%d, %d) holds no word of a text of %d code points; give 0-based, half-open offsets into this row's text",
			g.Start, g.Stop, offsets.Len())
	}
	return span, words, err
}

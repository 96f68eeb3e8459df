package engine

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/lamella-sql/lamella/engine/entity"
	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/engine/relation"
	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/index/concept"
	"github.com/lamella-sql/lamella/internal/schema"
	"github.com/lamella-sql/lamella/models"
)

// An annotator is a method for entities, relations or both.
type annotator interface {
	// annotate adds mentions to each document, and relations between the accepted ones.
	annotate(ctx context.Context, docs []*annotatedDoc) error
}

// An annotatedDoc accumulates a method's output for one document.
type annotatedDoc struct {
	doc *text.Doc
	// bundle has the labels that mentions index.
	bundle *models.Bundle
	// accepted mentions reach their label's threshold, and are the ones that edges index. Both lists are in text order.
	accepted, belowThreshold []entity.Mention
	edges                    []relation.Edge
	// given holds the exact spans of the accepted mentions if the caller supplied them, and is otherwise nil.
	given    []text.Span
	expander *entity.AbbreviationExpander
}

// getExpander indexes the document's abbreviations on first use.
func (d *annotatedDoc) getExpander() *entity.AbbreviationExpander {
	if d.expander == nil {
		d.expander = entity.NewAbbreviationExpander(d.doc)
	}
	return d.expander
}

// addMentions appends a model's mentions, which must follow those added before.
func (d *annotatedDoc) addMentions(mentions []entity.Mention) {
	if d.given != nil {
		return
	}
	var accepted, belowThreshold []entity.Mention
	for _, m := range mentions {
		if m.Score = models.RoundScore(m.Score); m.Score >= d.bundle.Labels[m.Label].Threshold {
			accepted = append(accepted, m)
		} else {
			belowThreshold = append(belowThreshold, m)
		}
	}
	accepted = entity.ApplyRules(d.doc, accepted, &d.bundle.Manifest)
	d.accepted, d.belowThreshold = append(d.accepted, accepted...), append(d.belowThreshold, entity.RemoveOverlapping(belowThreshold, accepted)...)
}

const (
	// passageWords fits almost any abstract, and at least five sentences.
	passageWords = 1024
	// passagesPerBlock bounds the encoder states that are in memory for a long text.
	passagesPerBlock = 32
)

// forEachBlock calls process, in order, with up to passagesPerBlock passages and the document of each.
func forEachBlock(docs []*annotatedDoc, process func(block []infer.Passage, owners []*annotatedDoc) error) error {
	var passages []infer.Passage
	var owners []*annotatedDoc
	for _, d := range docs {
		for _, passage := range infer.Passages(d.doc, passageWords) {
			passages, owners = append(passages, passage), append(owners, d)
		}
	}
	for block := range slices.Chunk(passages, passagesPerBlock) {
		if err := process(block, owners); err != nil {
			return err
		}
		owners = owners[len(block):]
	}
	return nil
}

// annotations holds the results for one text that reach entity.MinScore, in text order.
type annotations struct {
	entities  []Entity
	relations []Relation
}

func (a *annotations) Size() int {
	size := len(a.relations) * int(unsafe.Sizeof(Relation{}))
	for i := range a.entities {
		size += int(unsafe.Sizeof(Entity{})) + len(a.entities[i].ConceptName)
	}
	return size
}

// annotate is the shared pass of Entities and Relations. given is nil, or has a list or nil for each text. labels, unless nil, replace
// those of a zero-shot bundle.
func (e *Engine) annotate(ctx context.Context, bundle *models.Bundle, task string, labels []models.Label, ontologies string, texts []string, given [][]GivenEntity) ([]*annotations, error) {
	if err := checkSizes(texts); err != nil {
		return nil, err
	}
	var model annotator
	var concepts *conceptLinker
	var modelHash string
	err := infer.RunConcurrently(
		func() (err error) {
			model, modelHash, err = loadModel[annotator](ctx, e, bundle, task, nil)
			return err
		},
		func() (err error) {
			linkedLabels := labels
			if labels == nil {
				linkedLabels = bundle.Labels
			}
			concepts, err = e.loadConcepts(ctx, bundle, linkedLabels, ontologies)
			return err
		},
	)
	if err != nil {
		return nil, err
	}
	baseVariant := fmt.Sprintf("annotate %s %s %#v", modelHash, concepts.getCacheKey(), labels)
	if labels != nil {
		relabelled := *bundle
		relabelled.Labels, bundle = labels, &relabelled
	}
	variant := func(row int) string {
		if given == nil || given[row] == nil {
			return baseVariant
		}
		return fmt.Sprintf("%s %#v", baseVariant, given[row])
	}
	return extractRows(ctx, e, variant, texts, func(ctx context.Context, rows []int) ([]*annotations, error) {
		docs := make([]*annotatedDoc, len(rows))
		for i, row := range rows {
			docs[i] = &annotatedDoc{doc: text.Parse(texts[row]), bundle: bundle}
			if given != nil && given[row] != nil {
				if err := docs[i].setGiven(given[row], bundle.Labels); err != nil {
					return nil, err
				}
			}
		}
		if err := model.annotate(ctx, docs); err != nil {
			return nil, err
		}
		found := make([]*annotations, len(docs))
		for i, d := range docs {
			found[i] = d.buildAnnotations(concepts.linkers)
		}
		return found, nil
	})
}

// buildAnnotations converts word ranges to bytes, links mentions to concepts, and scores and classifies relations.
func (d *annotatedDoc) buildAnnotations(linkers [][]*concept.Linker) *annotations {
	a := &annotations{entities: make([]Entity, 0, len(d.accepted)+len(d.belowThreshold))}
	linked := entity.NewMentionBuilder(d.getExpander()).LinkAll(d.accepted, d.belowThreshold, linkers)
	add := func(m entity.Mention, span text.Span, link entity.LinkedMention) {
		e := Entity{Span: span, Label: &d.bundle.Labels[m.Label], Score: m.Score, ConceptName: link.Expanded}
		if link.Concept != nil {
			e.ConceptID, e.ConceptName = link.Concept.ID, link.Concept.Name
		}
		a.entities = append(a.entities, e)
	}
	arguments, belowThreshold := make([]*Entity, len(d.accepted)), d.belowThreshold
	for i, m := range d.accepted {
		for ; len(belowThreshold) > 0 && belowThreshold[0].Start < m.Start; belowThreshold = belowThreshold[1:] {
			add(belowThreshold[0], d.doc.Span(belowThreshold[0].Range), linked[len(linked)-len(belowThreshold)])
		}
		if d.given != nil {
			add(m, d.given[i], linked[i])
		} else {
			add(m, d.doc.Span(m.Range), linked[i])
		}
		arguments[i] = &a.entities[len(a.entities)-1]
	}
	for i, m := range belowThreshold {
		add(m, d.doc.Span(m.Range), linked[len(linked)-len(belowThreshold)+i])
	}

	slices.SortFunc(d.edges, func(x, y relation.Edge) int {
		return cmp.Or(x.Subject-y.Subject, x.Object-y.Object, x.Predicate-y.Predicate)
	})
	negation, speculation := relation.NewNegation(d.doc, d.accepted), relation.NewSpeculation(d.doc, d.accepted)
	for _, edge := range d.edges {
		subject, object := d.accepted[edge.Subject], d.accepted[edge.Object]
		if score := models.RoundScore(edge.Score * math.Sqrt(subject.Score*object.Score)); score >= entity.MinScore {
			extent := text.Range{Start: min(subject.Start, object.Start), Stop: max(subject.Stop, object.Stop)}
			negated := negation.IsNegated(edge)
			if negated {
				edge.Direction = schema.NoDirection
			}
			a.relations = append(a.relations, Relation{
				Subject: arguments[edge.Subject], Object: arguments[edge.Object], Predicate: &d.bundle.Predicates[edge.Predicate],
				Score: score, Negated: negated, Evidence: d.doc.Span(d.doc.SentencesOf(extent)),
				Direction: edge.Direction, Speculative: speculation.IsSpeculative(edge),
			})
		}
	}
	return a
}

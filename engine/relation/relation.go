// Package relation finds directed relations between the mentions of a document.
package relation

import (
	"fmt"
	"slices"

	"github.com/lamella-sql/lamella/engine/entity"
	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/internal/schema"
	"github.com/lamella-sql/lamella/models"
)

// An Edge is a relation between two of a document's mentions, which it indexes.
type Edge struct {
	Subject, Object int
	// Predicate indexes the bundle's predicates.
	Predicate int
	// Score is the probability of the relation, given that both mentions are correct.
	Score     float64
	Direction schema.Direction
}

// predicateTable lists the allowed predicates by subject label, then object label.
type predicateTable [][][]int

func loadPredicateTable(bundle infer.Bundle) (predicateTable, error) {
	labels, predicates := models.Names(bundle.Labels), models.Names(bundle.Predicates)
	allowed := make(predicateTable, len(labels))
	for i := range allowed {
		allowed[i] = make([][]int, len(labels))
	}
	for _, triple := range bundle.Triples {
		subject, predicate, object := slices.Index(labels, triple[0]), slices.Index(predicates, triple[1]), slices.Index(labels, triple[2])
		if min(subject, predicate, object) < 0 {
			return nil, bundle.WrapCorrupt(models.ManifestFile, fmt.Errorf("the triple %q has an unlisted label or predicate", triple))
		}
		if !slices.Contains(allowed[subject][object], predicate) {
			allowed[subject][object] = append(allowed[subject][object], predicate)
		}
	}
	return allowed, nil
}

// DistanceLimits bound the distance within a pair, which keeps the pairs of a dense text linear in its length.
type DistanceLimits struct {
	MaxSentencesApart int32 `json:"max_sentences_apart"`
	MaxMentionsApart  int   `json:"max_mentions_apart"`
}

// listCandidates lists the subject and object of each pair that is within limits, has an allowed
// predicate, and has its later mention at index firstNew or after.
func (allowed predicateTable) listCandidates(doc *text.Doc, mentions []entity.Mention, r DistanceLimits, firstNew int) []int64 {
	var pairs []int64
	for subject, s := range mentions {
		for object := max(0, subject-r.MaxMentionsApart); object < min(len(mentions), subject+r.MaxMentionsApart+1); object++ {
			o := mentions[object]
			distance := doc.Words[s.Start].Sentence - doc.Words[o.Start].Sentence
			if s.Range != o.Range && max(subject, object) >= firstNew && max(distance, -distance) <= r.MaxSentencesApart && len(allowed[s.Label][o.Label]) > 0 {
				pairs = append(pairs, int64(subject), int64(object))
			}
		}
	}
	return pairs
}

// decodeArgmax returns the edge of a pair's most probable class, unless that is 0, no relation, or its triple is not allowed.
func (allowed predicateTable) decodeArgmax(mentions []entity.Mention, subject, object int, probabilities []float32) (Edge, bool) {
	best := slices.Max(probabilities)
	edge := Edge{Subject: subject, Object: object, Predicate: slices.Index(probabilities, best) - 1, Score: float64(best)}
	return edge, slices.Contains(allowed[mentions[subject].Label][mentions[object].Label], edge.Predicate)
}

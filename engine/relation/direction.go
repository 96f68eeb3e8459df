package relation

import (
	"fmt"

	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/internal/schema"
	"github.com/lamella-sql/lamella/models"
)

// learnedDirection is a predicate's direction in a manifest if the pair head predicts it. The head's logits for the
// predicates are then followed by one for each schema.Direction, in order.
const (
	learnedDirection = "learned"
	directionCount   = 3
)

// A directionRule gives a predicate a fixed direction, which may be none, or the pair head's.
type directionRule struct {
	fixed   schema.Direction
	learned bool
}

// loadDirectionRules returns a rule for each predicate, and the number of logits that the pair head must have.
func loadDirectionRules(bundle infer.Bundle) (rules []directionRule, logitCount int, err error) {
	logitCount = len(bundle.Predicates)
	for _, predicate := range bundle.Predicates {
		var rule directionRule
		switch predicate.Direction {
		case "":
		case schema.Positive.String():
			rule.fixed = schema.Positive
		case schema.Negative.String():
			rule.fixed = schema.Negative
		case learnedDirection:
			rule.learned, logitCount = true, len(bundle.Predicates)+directionCount
		default:
			return nil, 0, bundle.WrapCorrupt(models.ManifestFile,
				fmt.Errorf("predicate %q has direction=%q, which must be positive, negative or learned", predicate.Name, predicate.Direction))
		}
		rules = append(rules, rule)
	}
	return rules, logitCount, nil
}

// apply takes the logits that follow those of the predicates.
func (r directionRule) apply(logits []float32) schema.Direction {
	best := r.fixed
	if r.learned {
		for direction := range schema.Direction(directionCount) {
			if logits[direction] > logits[best] {
				best = direction
			}
		}
	}
	return best
}

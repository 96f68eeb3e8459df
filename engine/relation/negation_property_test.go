package relation

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lamella-sql/lamella/engine/entity"
	"github.com/lamella-sql/lamella/engine/text"
)

// Negation and abbreviation expansion must accept any text and any mentions, which callers of relations() may supply.
func TestRulesAcceptRecombinedPhrases(t *testing.T) {
	groups := slices.Repeat([][]string{
		strings.Split("inulin|mice|Parkinson's disease|Parkinson's disease (PD)|PD|PDs|(PD)|PD patients (PDP)|PDP|[IL-6]|Listeria monocytogenes|L.|monocytogenes|NO|β|İ", "|"),
		strings.Split(",|.|;|:|(|)|[|]|/|-|'|didn't|\n|\n\n|<i>|</i>|and|or|with|to|of|from|for|between|reduced|not|no|may|whether|unclear|yet to be|found", "|"),
	}, 4)
	groups = append(groups, slices.Sorted(maps.Keys(pairedCues)))
	for _, words := range []map[string]bool{clauseCues, phraseCues, phraseCuePrefixes, pseudoNegations, postposedPredicates, clauseBreaks, auxiliaries, fillers, settingPrepositions} {
		groups = append(groups, slices.Sorted(maps.Keys(words)))
	}
	random, negatedCount, expandedCount := rand.New(rand.NewPCG(1, 2)), 0, 0
	for range 20_000 {
		var source string
		for range 1 + random.IntN(20) {
			group := groups[random.IntN(len(groups))]
			source += []string{" ", " ", " ", ""}[random.IntN(4)] + group[random.IntN(len(group))]
		}
		doc := text.Parse(source)
		var mentions []entity.Mention
		for start := random.IntN(3); start < len(doc.Words); start += random.IntN(8) {
			mentions = append(mentions, entity.Mention{Range: text.Range{Start: start, Stop: min(len(doc.Words), start+1+random.IntN(5))}})
		}
		negation, expander := NewNegation(doc, mentions), entity.NewAbbreviationExpander(doc)
		speculation := NewSpeculation(doc, mentions)
		expander.HarmonizeLabels(mentions)
		for subject, mention := range mentions {
			if expander.Expand(mention.Range) != doc.Plain(mention.Range) {
				expandedCount++
			}
			for object := range subject {
				negated := negation.IsNegated(Edge{Subject: subject, Object: object})
				if negated != negation.IsNegated(Edge{Subject: object, Object: subject}) {
					t.Fatalf("%q: negation of mentions %d and %d depends on the direction", source, subject, object)
				}
				if speculation.IsSpeculative(Edge{Subject: subject, Object: object}) != speculation.IsSpeculative(Edge{Subject: object, Object: subject}) {
					t.Fatalf("%q: speculation on mentions %d and %d depends on the direction", source, subject, object)
				}
				if negated {
					negatedCount++
				}
			}
		}
	}
	if negatedCount < 1000 || expandedCount < 1000 {
		t.Errorf("the inputs reach only %d negations and %d expansions, expected 1000 of each", negatedCount, expandedCount)
	}
}

package matcher

import (
	"maps"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/index/ontology"
)

// An expansion is one sense of an ambiguous abbreviation, and the context words that select it.
type expansion struct {
	term         *ontology.Term
	contextWords map[string]bool
}

// contextWindowWords is the maximum distance from an abbreviation to a context word.
const contextWindowWords = 40

func newExpansions(o *ontology.Ontology, rules map[string]map[string]string) map[string][]expansion {
	expansions := map[string][]expansion{}
	for short, contextWordsByID := range rules {
		for _, id := range slices.Sorted(maps.Keys(contextWordsByID)) {
			if t := o.Resolve(id); t != nil && !o.Blocks(t.ID, short) {
				expansions[short] = append(expansions[short], expansion{t, text.Set(contextWordsByID[id])})
			}
		}
	}
	// A user-defined synonym is not ambiguous.
	for _, t := range o.Terms {
		for _, s := range t.Synonyms {
			if s.Type == ontology.LocalSynonym {
				delete(expansions, s.Text)
			}
		}
	}
	return expansions
}

// disambiguate gives each ambiguous abbreviation the expansion with the nearest context word, and drops it if there is none.
func (s *Result) disambiguate(doc *text.Doc, ambiguous map[string][]expansion) {
	for i := range s.Matches {
		match := &s.Matches[i]
		word := text.Extent(match.Fragments)
		if expansions := ambiguous[doc.Words[word.Start].Form]; expansions != nil && word.Len() == 1 {
			match.Term = findNearestExpansion(doc, word.Start, expansions)
			s.Authoritative = append(s.Authoritative, word)
		}
	}
	s.Matches = slices.DeleteFunc(s.Matches, func(match Match) bool { return match.Term == nil })
}

// findNearestExpansion searches the sentence of word first, then the rest of the window.
func findNearestExpansion(doc *text.Doc, word int, expansions []expansion) *ontology.Term {
	for _, within := range []text.Range{doc.Sentences[doc.Words[word].Sentence], {Stop: len(doc.Words)}} {
		for distance := 1; distance <= contextWindowWords; distance++ {
			for _, w := range [2]int{word - distance, word + distance} {
				for _, m := range expansions {
					if w >= within.Start && w < within.Stop && m.contextWords[doc.Words[w].Key] {
						return m.term
					}
				}
			}
		}
	}
	return nil
}

// expandAbbreviations gives the abbreviations that doc defines precedence over the ontology's. Each use of a short form gets the match
// of its long form, or none if the long form has none.
func (s *Result) expandAbbreviations(doc *text.Doc) {
	definitions := slices.DeleteFunc(doc.Abbreviations(), func(a text.Abbreviation) bool { return a.Short.Len() != 1 })
	if len(definitions) == 0 {
		return
	}
	byExtent := map[text.Range]Match{}
	for _, match := range s.Matches {
		if extent := text.Extent(match.Fragments); len(match.Fragments) == 1 && match.Score > byExtent[extent].Score {
			byExtent[extent] = match
		}
	}
	short := func(word int) string { return strings.TrimSuffix(doc.Words[word].Form, "s") }
	expansions := map[string]Match{}
	define := func(a text.Abbreviation) { expansions[short(a.Short.Start)] = byExtent[a.Long] }
	// Uses before the first definition take that definition.
	for _, a := range slices.Backward(definitions) {
		define(a)
	}
	inLonger := map[int]bool{}
	s.Matches = slices.DeleteFunc(s.Matches, func(match Match) bool {
		extent := text.Extent(match.Fragments)
		if extent.Len() == 1 {
			_, defined := expansions[short(extent.Start)]
			return defined
		}
		for _, f := range match.Fragments {
			inLonger[f.Start], inLonger[f.Stop-1] = true, true
		}
		return false
	})
	for i := range doc.Words {
		if len(definitions) > 0 && definitions[0].Short.Start == i {
			define(definitions[0])
			definitions = definitions[1:]
		}
		if doc.Words[i].Form == doc.Words[i].Key {
			continue // a short form has a capital
		}
		word := text.Range{Start: i, Stop: i + 1}
		match, defined := expansions[short(i)]
		if defined {
			s.Authoritative = append(s.Authoritative, word)
		}
		if match.Term != nil {
			s.Matches = append(s.Matches, Match{Fragments: []text.Range{word}, Term: match.Term, Score: match.Score, Nested: inLonger[i]})
		}
	}
}

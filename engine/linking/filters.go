package linking

import (
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/index/ontology"
)

// lesionSuffixes distinguish lesions of one tissue. The encoders mostly ignore them, and confuse fibrosis with fibroma.
var lesionSuffixes = []string{"osis", "itis", "oma", "opathy"}

// hasLesionSuffixMismatch reports whether t has the root of one of m's words, but only with a different lesion suffix.
func (l *RankingLinker) hasLesionSuffixMismatch(m *mention, t *ontology.Term) bool {
	for _, word := range m.words {
		for _, suffix := range lesionSuffixes {
			if root, ok := strings.CutSuffix(word, suffix); ok && !l.termHasWord(t, word) &&
				slices.ContainsFunc(lesionSuffixes, func(other string) bool { return l.termHasWord(t, root+other) }) {
				return true
			}
		}
	}
	return false
}

// oppositePrefixes holds pairs of prefixes that reverse a word's meaning. The encoders place such words close together.
var oppositePrefixes = [][2]string{{"hyper", "hypo"}, {"macro", "micro"}, {"tachy", "brady"}, {"", "in"}, {"", "un"}, {"", "non"}}

var oppositeWords = map[string]string{
	"positive": "negative", "negative": "positive", "upper": "lower", "lower": "upper", "proximal": "distal", "distal": "proximal",
	"increased": "decreased", "decreased": "increased",
}

// isOpposite reports whether the phrases of t lack a word of m and have its opposite, as "direct" is of "indirect".
func (l *RankingLinker) isOpposite(m *mention, t *ontology.Term) bool {
	const minRootLength = 5
	for _, word := range m.words {
		if opposite := oppositeWords[word]; opposite != "" && l.termHasWord(t, opposite) && !l.termHasWord(t, word) && !slices.Contains(m.words, opposite) {
			return true
		}
		for _, pair := range oppositePrefixes {
			for i, prefix := range pair {
				if root, ok := strings.CutPrefix(word, prefix); ok && len(root) >= minRootLength && l.termHasWord(t, pair[1-i]+root) && !l.termHasWord(t, word) &&
					!slices.Contains(m.words, "not") && !slices.Contains(m.words, "no") {
					return true
				}
			}
		}
	}
	return false
}

func (l *RankingLinker) termHasWord(t *ontology.Term, word string) bool {
	return slices.ContainsFunc(l.lexicon.PhrasesOf(t), func(phraseIndex int32) bool { return slices.Contains(l.lexicon.Phrases[phraseIndex].Words, word) })
}

// A single word that at least minTermCount terms use is ambiguous, unless a link's term subsumes minDescendantFraction of them.
const (
	minTermCount          = 8
	minDescendantFraction = 0.25
)

// findAmbiguousTerms returns the terms that use m if it is an ambiguous single word such as "atresia", and otherwise nil.
func (l *RankingLinker) findAmbiguousTerms(m *mention) []*ontology.Term {
	if len(m.words) == 1 && len(m.heading) == 0 && len(l.lexicon.FindByLemmas(l.lexicon.Lemmatize(m.words))) == 0 {
		if terms := l.lexicon.TermsWithWord(m.words[0]); len(terms) >= minTermCount {
			return terms
		}
	}
	return nil
}

// isUnrepresentative reports whether t subsumes less than minDescendantFraction of terms.
func isUnrepresentative(t *ontology.Term, terms []*ontology.Term) bool {
	descendantCount := 0
	for _, term := range terms {
		if term.IsA(t) {
			descendantCount++
		}
	}
	return float64(descendantCount) < minDescendantFraction*float64(len(terms))
}

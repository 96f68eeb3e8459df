package lexical

import (
	"slices"
	"strings"
)

const (
	// minTypoLength is the length below which one edit too often gives another real word.
	minTypoLength = 7
	// The first fixedPrefixLength letters are not corrected: they distinguish pairs such as micro and macro.
	fixedPrefixLength = 2
)

// spellChecker indexes known words by their prefix.
type spellChecker map[string][]string

func (s spellChecker) add(word string) {
	if len(word) >= minTypoLength-1 && !strings.ContainsAny(word, "0123456789") {
		s[word[:fixedPrefixLength]] = append(s[word[:fixedPrefixLength]], word)
	}
}

// findCorrections returns the known words at edit distance 1 from word, sorted.
func (s spellChecker) findCorrections(word string) []string {
	if len(word) < minTypoLength || strings.ContainsAny(word, "0123456789") {
		return nil
	}
	var found []string
	for _, known := range s[word[:fixedPrefixLength]] {
		if isOneEditApart(word, known) {
			found = append(found, known)
		}
	}
	if swapped := word[:1] + word[2:3] + word[1:2] + word[3:]; swapped != word && slices.Contains(s[swapped[:fixedPrefixLength]], swapped) {
		found = append(found, swapped)
	}
	slices.Sort(found)
	return found
}

// isOneEditApart reports whether one insertion, deletion, substitution or adjacent transposition turns a into b.
func isOneEditApart(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(b)-len(a) > 1 {
		return false
	}
	i := 0
	for i < len(a) && a[i] == b[i] {
		i++
	}
	switch {
	case len(a) < len(b):
		return a[i:] == b[i+1:]
	case i == len(a):
		return false
	default:
		swapped := i+1 < len(a) && a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		return swapped || a[i+1:] == b[i+1:]
	}
}

package text

import (
	"slices"
	"strings"
)

// Abbreviation is a definition of the form "long form (SHORT)".
type Abbreviation struct{ Short, Long Range }

const (
	maxShortWords = 5
	maxShortChars = 12
)

var shortFormTerminators = Set(`) ] , ;`)

// Abbreviations returns the definitions in d, in text order. The short form's characters
// must occur in order in the long form, the first at the start of a word (Schwartz and
// Hearst, 2003).
func (d *Doc) Abbreviations() []Abbreviation {
	var found []Abbreviation
	for i := range d.Words {
		if form := d.Words[i].Form; form != "(" && form != "[" {
			continue
		}
		sentence := d.Sentences[d.Words[i].Sentence]
		short, ok := d.findShortForm(i+1, sentence.Stop)
		if !ok {
			continue
		}
		if start, ok := d.findLongFormStart(d.letters(short), Range{sentence.Start, i}); ok {
			found = append(found, Abbreviation{short, Range{start, i}})
		}
	}
	return found
}

func (d *Doc) findShortForm(start, limit int) (Range, bool) {
	for stop := start + 1; stop < min(limit, start+maxShortWords+1); stop++ {
		if shortFormTerminators[d.Words[stop].Form] {
			short := Range{start, stop}
			form := d.Plain(short)
			return short, !d.Words[start].IsPunctuation() && len(d.letters(short)) >= 2 && len(form) <= maxShortChars &&
				form != strings.ToLower(form) && strings.Count(form, " ") <= 1 && !strings.ContainsAny(form, "=<>")
		}
	}
	return Range{}, false
}

func (d *Doc) letters(r Range) []rune {
	var letters []rune
	for i := r.Start; i < r.Stop; i++ {
		if !d.Words[i].IsPunctuation() {
			letters = append(letters, []rune(d.Words[i].Key)...)
		}
	}
	return letters
}

// findLongFormStart matches letters from the right against the words before the bracket.
func (d *Doc) findLongFormStart(letters []rune, before Range) (int, bool) {
	budget := min(len(letters)+5, 2*len(letters))
	next, length := len(letters)-1, 0
	for i := before.Stop - 1; i >= before.Start && budget > 0; i-- {
		word := &d.Words[i]
		if word.Form == ")" || word.Form == "(" || word.Form == ";" || word.Form == ":" {
			break
		}
		if word.Gap != Joined {
			budget--
		}
		key := []rune(word.Key)
		length += len(key)
		for at, r := range slices.Backward(key) {
			if r != letters[next] || next == 0 && at > 0 {
				continue
			}
			if next == 0 {
				return i, length > len(letters)
			}
			next--
		}
	}
	return 0, false
}

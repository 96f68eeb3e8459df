// Package text splits a document into words and sentences without changing it.
// Positions are bytes of the untouched input; Offsets converts them for users.
package text

import (
	"cmp"
	"sort"
	"strings"
)

// Span is a half-open range of bytes.
type Span struct{ Start, Stop int }

// Range is a half-open range of word indexes.
type Range struct{ Start, Stop int }

// Len is the number of words in r.
func (r Range) Len() int { return r.Stop - r.Start }

// Overlaps reports whether the two ranges share a word.
func (r Range) Overlaps(other Range) bool { return r.Start < other.Stop && other.Start < r.Stop }

// Extent returns the range from the first word of fragments to the last. fragments must be non-empty and in text order.
func Extent(fragments []Range) Range {
	return Range{fragments[0].Start, fragments[len(fragments)-1].Stop}
}

// CompareExtents orders two lists of fragments by their first word, then by their last.
func CompareExtents(a, b []Range) int {
	x, y := Extent(a), Extent(b)
	return cmp.Or(x.Start-y.Start, x.Stop-y.Stop)
}

// Gap is the whitespace between a word and the previous one.
type Gap uint8

// The gaps, from narrowest to widest.
const (
	Joined    Gap = iota // nothing, as before the comma in "a,"
	Space                // spaces or tabs
	Line                 // one newline
	Paragraph            // an empty line, or the start of the text
)

// Word is a run of letters and digits, or one other visible character.
type Word struct {
	Span
	// Form is the normalised word: NFKC, without markup, with ASCII quotes and hyphens.
	Form string
	// Key is Form in lower case, without accents.
	Key string
	Gap Gap
	// Sentence indexes Doc.Sentences.
	Sentence int32
}

// Doc is a parsed text. Its sentences cover its words in order, and none is empty or
// longer than MaxSentenceWords.
type Doc struct {
	Text      string
	Words     []Word
	Sentences []Range
}

// Parse splits s in linear time. Newlines, Unicode spaces, decomposed accents, character references and markup such as <i> change the
// words' spans but not their forms.
func Parse(s string) *Doc {
	words := splitWords(s)
	sentences := splitSentences(words)
	for i, sentence := range sentences {
		for w := sentence.Start; w < sentence.Stop; w++ {
			words[w].Sentence = int32(i)
		}
	}
	return &Doc{Text: s, Words: words, Sentences: sentences}
}

// Span returns the bytes of a non-empty range of words, extended to balance its tags, as in "B<sub>12</sub>".
func (d *Doc) Span(r Range) Span {
	return balanceTags(d.Text, Span{d.Words[r.Start].Start, d.Words[r.Stop-1].Stop})
}

// Plain returns the text of r without markup, and with one space for any gap.
func (d *Doc) Plain(r Range) string {
	var b strings.Builder
	for i, w := range d.Words[r.Start:r.Stop] {
		if i > 0 && w.Gap != Joined {
			b.WriteByte(' ')
		}
		b.WriteString(w.Form)
	}
	return b.String()
}

// Cover returns the words that overlap s. The range is empty if there are none.
func (d *Doc) Cover(s Span) Range {
	start := sort.Search(len(d.Words), func(i int) bool { return d.Words[i].Stop > s.Start })
	stop := sort.Search(len(d.Words), func(i int) bool { return d.Words[i].Start >= s.Stop })
	return Range{start, max(start, stop)}
}

// SentencesOf widens a non-empty range of words to whole sentences.
func (d *Doc) SentencesOf(r Range) Range {
	return Range{d.Sentences[d.Words[r.Start].Sentence].Start, d.Sentences[d.Words[r.Stop-1].Sentence].Stop}
}

// Set returns the set of the space-separated words.
func Set(words string) map[string]bool {
	set := map[string]bool{}
	for w := range strings.FieldsSeq(words) {
		set[w] = true
	}
	return set
}

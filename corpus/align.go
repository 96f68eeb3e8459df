package corpus

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// offsetUnits return a character's width in other tools' offset units: UTF-8 bytes, UTF-16 code units, and CRLF as one character.
var offsetUnits = []func(rune) int{
	utf8.RuneLen,
	utf16.RuneLen,
	func(r rune) int {
		if r == '\r' {
			return 0
		}
		return 1
	},
}

// alignAnnotations sets DocID and Text of the requested annotations, converting offset units if necessary.
// It returns the number of annotations with offsets, and the number of those that do not match the text.
func (r *Record) alignAnnotations(requested rowTypes) (total, mismatchCount int) {
	all := r.listMentionsAndArguments()
	if requested == mentions {
		all = all[:len(r.Mentions)]
	} else {
		all = all[len(r.Mentions):]
	}
	for _, m := range all {
		m.DocID = r.ID
		slices.SortStableFunc(m.Fragments, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	}
	all = slices.DeleteFunc(all, func(m *Mention) bool { return m.Fragments == nil })
	if r.Text == "" || len(all) == 0 {
		return len(all), 0
	}
	text := []rune(r.Text)
	if slices.ContainsFunc(all, func(m *Mention) bool { return !m.matchesText(text, m.Fragments) }) {
		convertUnits(text, all)
	}
	for _, m := range all {
		if m.matchesText(text, m.Fragments) {
			m.Text, _ = joinSpans(text, m.Fragments)
		} else {
			mismatchCount++
		}
	}
	return len(all), mismatchCount
}

// convertUnits converts the offsets to code points if all mentions match the text in one of offsetUnits.
func convertUnits(text []rune, all []*Mention) {
	for _, width := range offsetUnits {
		starts, stops := map[int]int{}, map[int]int{}
		index := 0
		for i, r := range text {
			if width(r) > 0 {
				starts[index] = i
				index += width(r)
				stops[index] = i + 1
			}
		}
		var converted [][]Span
		for _, m := range all {
			spans := make([]Span, len(m.Fragments))
			for i, f := range m.Fragments {
				spans[i] = Span{starts[f.Start], stops[f.Stop]}
			}
			if m.Text == "" || !m.matchesText(text, spans) {
				break
			}
			converted = append(converted, spans)
		}
		if len(converted) == len(all) {
			for i, m := range all {
				m.Fragments = converted[i]
			}
			return
		}
	}
}

var ellipsisReplacer = strings.NewReplacer("[...]", " ", "...", " ", "…", " ")

func normalizeSpaces(s string) string { return strings.ReplaceAll(replaceLineBreaks(s), "\u00a0", " ") }

// matchesText reports whether the text at spans equals m.Text, ignoring the type of white space and ellipses between fragments.
func (m *Mention) matchesText(text []rune, spans []Span) bool {
	actual, ok := joinSpans(text, spans)
	if !ok || m.Text == "" || actual == m.Text {
		return ok
	}
	if len(spans) == 1 {
		actual, written := normalizeSpaces(actual), normalizeSpaces(m.Text)
		return actual == written || actual == strings.TrimRight(written, " ")
	}
	return slices.Equal(strings.Fields(ellipsisReplacer.Replace(actual)), strings.Fields(ellipsisReplacer.Replace(m.Text)))
}

// joinSpans joins the spans of text with a space; ok is false if one is out of range.
func joinSpans(text []rune, spans []Span) (joined string, ok bool) {
	parts := make([]string, len(spans))
	for i, s := range spans {
		if s.Start < 0 || s.Start > s.Stop || s.Stop > len(text) {
			return "", false
		}
		parts[i] = string(text[s.Start:s.Stop])
	}
	return strings.Join(parts, " "), true
}

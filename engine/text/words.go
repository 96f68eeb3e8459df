package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	// maxWordRunes is the length at which a run of letters is split.
	maxWordRunes = 64
	// maxGapBytes is the widest gap, or stretch of markup, inside a sentence.
	maxGapBytes = 1024
)

func splitWords(s string) []Word {
	words := make([]Word, 0, len(s)/5+1)
	gap, previousStop := Paragraph, 0
	for at := 0; at < len(s); {
		if t, ok := leadingTag(s[at:]); ok {
			if blockTags[t.name] {
				gap = addNewline(gap)
			}
			at += t.size
			continue
		}
		r, size := leadingRune(s[at:])
		switch {
		case r == '\r' && strings.HasPrefix(s[at+size:], "\n"), isInvisible(r):
		case r == '\n', r == '\r', r == '\f', r == '\v', r == '\u0085', r == '\u2028', r == '\u2029':
			gap = addNewline(gap)
		case r == ' ', unicode.IsSpace(r), unicode.IsControl(r), r == '\u200b':
			gap = max(gap, Space)
		default:
			form := s[at : at+size]
			if isAlphanumeric(r) {
				form, size = leadingWord(s[at:])
			} else if size > 1 {
				form = string(r)
			}
			if at-previousStop > maxGapBytes {
				gap = Paragraph
			}
			form = normalizeForm(form)
			words = append(words, Word{Span: Span{at, at + size}, Form: form, Key: Fold(form), Gap: gap})
			gap, previousStop = Joined, at+size
		}
		at += size
	}
	return words
}

// addNewline returns gap with one more newline.
func addNewline(gap Gap) Gap { return min(max(gap+1, Line), Paragraph) }

// leadingWord reads the letters and digits that s starts with, through any inline markup.
func leadingWord(s string) (form string, size int) {
	for size < min(len(s), maxWordRunes) && isASCIIAlphanumeric(s[size]) {
		size++
	}
	if size == len(s) || s[size] < utf8.RuneSelf && s[size] != '<' && s[size] != '&' {
		return s[:size], size
	}
	runes := []rune(s[:size])
	for at := size; at < min(len(s), maxGapBytes) && len(runes) < maxWordRunes; {
		if t, ok := leadingTag(s[at:]); ok && inlineTags[t.name] {
			at += t.size
			continue
		}
		r, width := leadingRune(s[at:])
		at += width
		if isAlphanumeric(r) || unicode.IsMark(r) {
			runes, size = append(runes, r), at
		} else if !isInvisible(r) {
			break
		}
	}
	return string(runes), size
}

func isASCIIAlphanumeric(b byte) bool { return b|0x20-'a' < 26 || b-'0' < 10 }

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// isInvisible reports whether r is a format character, such as a soft hyphen or a byte order mark.
func isInvisible(r rune) bool {
	return r >= utf8.RuneSelf && r != '\u200b' && unicode.In(r, unicode.Cf, unicode.Variation_Selector)
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func normalizeForm(form string) string {
	if isASCII(form) {
		return form
	}
	switch form {
	case "‘", "’", "´", "′":
		return "'"
	case "“", "”":
		return `"`
	case "‐", "‑", "‒", "–", "−":
		return "-"
	}
	return norm.NFKC.String(form)
}

// Fold returns s in lower case and without accents.
func Fold(s string) string {
	if isASCII(s) {
		return strings.ToLower(s)
	}
	folded := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(s))
	if folded == "" {
		return s
	}
	return folded
}

// IsPunctuation reports whether w is neither letters nor digits.
func (w *Word) IsPunctuation() bool { return !isAlphanumeric(w.first()) }

// IsCapitalized reports whether w starts with a capital letter.
func (w *Word) IsCapitalized() bool { return unicode.IsUpper(w.first()) }

func (w *Word) first() rune {
	r, _ := utf8.DecodeRuneInString(w.Form)
	return r
}

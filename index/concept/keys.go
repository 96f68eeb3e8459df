package concept

import (
	"slices"
	"strings"
	"unicode"

	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/index/lexical"
)

// A token is a word of a phrase. Its span is bytes of the phrase, and includes a possessive ending.
type token struct {
	text.Span
	form string
	// key is form in lower case, with American spelling and with Greek letters spelled out.
	key string
}

// tokenize drops possessive endings, and all punctuation but the plus sign.
func tokenize(phrase string) []token {
	words := text.Parse(phrase).Words
	tokens := make([]token, 0, len(words))
	for i := range words {
		switch w := &words[i]; {
		case w.Key == "s" && len(tokens) > 0 && words[i-1].Key == "'" && w.Gap == text.Joined:
			tokens[len(tokens)-1].Stop = w.Stop
		case w.Key == "+" || !w.IsPunctuation():
			tokens = append(tokens, token{w.Span, w.Form, lexical.NormalizeSpelling(w.Key)})
		}
	}
	return tokens
}

// isSymbol reports whether letter case is part of form's meaning, as in CAT and Mg.
func isSymbol(form string) bool { return len(form) <= 2 || lexical.IsWordLikeSymbol(form) }

func isDigit(b byte) bool { return b-'0' < 10 }

// buildExactKey joins tokens, so that "IL-6" and "IL6" have one key. Only numbers keep a boundary: "1,2" is not "12".
func (r *Rules) buildExactKey(tokens []token) string {
	if len(tokens) == 1 && !r.IgnoreCase && isSymbol(tokens[0].form) {
		return tokens[0].form
	}
	var key strings.Builder
	for i, t := range tokens {
		if i > 0 && isDigit(t.key[0]) && isDigit(tokens[i-1].key[len(tokens[i-1].key)-1]) {
			key.WriteByte(' ')
		}
		key.WriteString(t.key)
	}
	return key.String()
}

// NameKey returns the key under which phrase is looked up first. Phrases with one key always get the same concept from it.
func (r *Rules) NameKey(phrase string) string { return r.buildExactKey(tokenize(phrase)) }

// buildInflectedKey returns the exact key with the last token in its other number, or "" if it has none.
func (r *Rules) buildInflectedKey(tokens []token) string {
	const minWordLength = 4
	key, last := r.buildExactKey(tokens), tokens[len(tokens)-1]
	if isSymbol(last.form) {
		if len(last.form) > 2 && strings.HasSuffix(last.form, "s") {
			return key[:len(key)-1]
		}
		return ""
	}
	if singular := lexical.Singularize(last.key); singular != last.key {
		return strings.TrimSuffix(key, last.key) + singular
	}
	if len(last.key) >= minWordLength && !isDigit(last.key[len(last.key)-1]) && !r.IgnoreCase {
		return key + "s"
	}
	return ""
}

// splitDigits splits "beta1" into "beta" and "1".
func splitDigits(word string) (parts []string) {
	start := 0
	for i := 1; i <= len(word); i++ {
		if i == len(word) || isDigit(word[i]) != isDigit(word[i-1]) {
			parts, start = append(parts, word[start:i]), i
		}
	}
	return parts
}

// appendStems appends the stems of t.
func (w *WordRules) appendStems(stems []string, t token) []string {
	const minStemLength = 5
	for _, part := range splitDigits(t.key) {
		if slices.Contains(w.Ignored, part) {
			continue
		}
		lemma := lexical.Singularize(part)
		if equivalent, ok := w.Equivalents[lemma]; ok {
			lemma = equivalent
		}
		for stem := range strings.FieldsSeq(lemma) {
			for _, ending := range w.Endings {
				if root, ok := strings.CutSuffix(stem, ending); ok && len(root) >= minStemLength {
					stem = root
					break
				}
			}
			stems = append(stems, stem)
		}
	}
	return stems
}

// buildWordKey returns the sorted stems of tokens after the name of their rules, or "" if they need an exact match: a lone symbol, or a
// name with several numbers, whose order matters.
func (w *WordRules) buildWordKey(rulesName string, tokens []token) string {
	if len(tokens) == 1 && isSymbol(tokens[0].form) {
		return ""
	}
	var stems []string
	for _, t := range tokens {
		stems = w.appendStems(stems, t)
	}
	slices.Sort(stems)
	if len(stems) == 0 || len(stems) > 1 && isDigit(stems[0][0]) && isDigit(stems[1][0]) {
		return ""
	}
	return "~" + rulesName + ":" + strings.Join(slices.Compact(stems), " ")
}

// isOneTypoApart reports whether one insertion, deletion, substitution or transposition of letters turns a into b.
// The last two letters must agree, since endings distinguish names: -ate and -ite, -ales and -ates.
func isOneTypoApart(a, b string) bool {
	const endingLength = 2
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(b)-len(a) > 1 {
		return false
	}
	at := countSharedPrefix(a, b)
	if at+endingLength >= len(b)-1 || !unicode.IsLetter(rune(a[at])) || !unicode.IsLetter(rune(b[at])) {
		return false
	}
	if len(a) < len(b) {
		return a[at:] == b[at+1:]
	}
	return a[at+1:] == b[at+1:] || a[at] == b[at+1] && a[at+1] == b[at] && a[at+2:] == b[at+2:]
}

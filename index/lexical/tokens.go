package lexical

import (
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/engine/text"
)

// tokenizer converts words to tokens, identically for dictionary phrases and for texts.
type tokenizer struct {
	// form looks up a word. joined looks up a prefix concatenated with the next word, and returns nil if that is not a word.
	form   func(word string) *Form
	joined func(word string, hyphenated bool) *Form
}

// appendTokens adds the tokens of words[r.Start:r.Stop].
func (t tokenizer) appendTokens(tokens []Token, words []text.Word, r text.Range) []Token {
	for i := r.Start; i < r.Stop; {
		token := t.readToken(words[:r.Stop], i)
		var replacement []*Form
		if token.rewrites != nil {
			replacement, token.Words.Stop = t.rewrite(token, words[:r.Stop])
		}
		if replacement == nil {
			tokens = append(tokens, token)
		}
		for _, f := range replacement {
			tokens = append(tokens, Token{f, token.Words})
		}
		i = token.Words.Stop
	}
	return tokens
}

// readToken returns the token that starts at words[i]: "pre-auricular" and "down slanting" are one each.
func (t tokenizer) readToken(words []text.Word, i int) Token {
	key := words[i].Key
	f := t.form(key)
	if key == "'" && i+1 < len(words) && words[i+1].Key == "s" {
		return Token{f, text.Range{Start: i, Stop: i + 2}}
	}
	next, hyphenated := skipHyphen(words, i+1)
	if next < len(words) && (f.prefix || hyphenated && len(key) > 3 && strings.HasSuffix(key, "o")) && !words[next].IsPunctuation() {
		if compound := t.joined(key+words[next].Key, hyphenated); compound != nil {
			return Token{compound, text.Range{Start: i, Stop: next + 1}}
		}
	}
	if f.Role == Content && words[i].IsPunctuation() {
		f = punctuation
	}
	return Token{f, text.Range{Start: i, Stop: i + 1}}
}

// rewrite returns the forms that replace token and the words up to stop, or nil.
func (t tokenizer) rewrite(token Token, words []text.Word) (replacement []*Form, stop int) {
	for _, r := range token.rewrites {
		stop = token.Words.Stop
		differs := slices.ContainsFunc(r.following, func(expected *Form) bool {
			next, _ := skipHyphen(words, stop)
			stop = next + 1
			return next >= len(words) || words[next].Key != expected.key && (expected.Lemma == 0 || t.form(words[next].Key).Lemma != expected.Lemma)
		})
		if !differs {
			return r.replacement, stop
		}
	}
	return nil, token.Words.Stop
}

// skipHyphen returns i+1 if word i is a hyphen that is attached to the previous word, and otherwise i.
func skipHyphen(words []text.Word, i int) (next int, hyphenated bool) {
	if i < len(words) && words[i].Key == "-" && words[i].Gap == text.Joined {
		return i + 1, true
	}
	return i, false
}

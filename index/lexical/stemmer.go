package lexical

import (
	"fmt"
	"strings"
)

// stemmer reduces a lower-case word in two steps: to a lemma, which plurals and British
// spellings share, and from that to a stem, which derived words share.
type stemmer struct {
	spellings            *strings.Replacer
	plurals, derivations suffixRules
}

func newStemmer(rules *WordRules) (*stemmer, error) {
	var pairs []string
	for rule := range strings.FieldsSeq(rules.Spellings) {
		from, to, ok := strings.Cut(rule, ">")
		if !ok || from == "" {
			return nil, fmt.Errorf("the spelling rule %q is not of the form from>to", rule)
		}
		pairs = append(pairs, from, to)
	}
	s := &stemmer{spellings: strings.NewReplacer(pairs...)}
	if err := s.plurals.parse(rules.Plurals); err != nil {
		return nil, err
	}
	return s, s.derivations.parse(rules.Derivations)
}

func (s *stemmer) lemma(word string) string { return s.spellings.Replace(s.singular(word)) }

func (s *stemmer) singular(word string) string {
	const minRootLength = 3
	return s.plurals.apply(word, minRootLength)
}

func (s *stemmer) stem(lemma string) string {
	const minRootLength, maxSuffixCount = 4, 3
	for range maxSuffixCount {
		shorter := s.derivations.apply(lemma, minRootLength)
		if shorter == lemma {
			break
		}
		lemma = shorter
	}
	return lemma
}

// suffixRules holds "suffix>replacement" rules under the last byte of the suffix.
type suffixRules [256][]struct{ suffix, replacement string }

func (r *suffixRules) parse(rules string) error {
	for rule := range strings.FieldsSeq(rules) {
		suffix, replacement, _ := strings.Cut(rule, ">")
		if suffix == "" {
			return fmt.Errorf("the rule %q has no suffix", rule)
		}
		last := suffix[len(suffix)-1]
		r[last] = append(r[last], struct{ suffix, replacement string }{suffix, replacement})
	}
	return nil
}

// apply uses the first matching rule whose result has at least minLength bytes.
func (r *suffixRules) apply(word string, minLength int) string {
	if word == "" {
		return word
	}
	for _, rule := range r[word[len(word)-1]] {
		if root, ok := strings.CutSuffix(word, rule.suffix); ok && root != "" && len(root)+len(rule.replacement) >= minLength {
			return root + rule.replacement
		}
	}
	return word
}

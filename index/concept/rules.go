package concept

import "regexp"

// Rules say how a mention may differ from a name. The zero value allows only letter case, punctuation, plurals and British spellings.
type Rules struct {
	// IgnoreCase makes a short symbol match in any letter case. By default CAT differs from cat.
	IgnoreCase bool `json:"ignore_case,omitempty" yaml:"ignore_case"`
	// Rewrites are applied in order to a mention that is no name as it stands.
	Rewrites []Rewrite `json:"rewrites,omitempty"`
	// Patterns build an id from the rewritten mention. The first that matches is used.
	Patterns []Rewrite `json:"patterns,omitempty"`
	// Words, if set, makes names match in any word order.
	Words *WordRules `json:"words,omitempty"`
	// Prefix matches the text that may precede a name in a mention, and Suffixes the text that may follow it.
	Prefix   *regexp.Regexp `json:"prefix,omitempty"`
	Suffixes []Suffix       `json:"suffixes,omitempty"`
	// Blocker matches a prefix or suffix that changes the meaning of the name, as "non-" does.
	Blocker *regexp.Regexp `json:"blocker,omitempty"`
	// WeakPart matches a part of a mention that is too likely an ordinary word to link by a mere synonym.
	WeakPart *regexp.Regexp `json:"weak_part,omitempty" yaml:"weak_part"`
	// SingleName rejects a prefix that contains a name itself.
	SingleName bool `json:"single_name,omitempty" yaml:"single_name"`
	// Generic lists the ids that only a whole mention gets, since they say too little about a longer one.
	Generic []string `json:"generic,omitempty"`
	// RankWords selects, among the concepts of one name, the rank that a word in the mention states.
	RankWords map[string]string `json:"rank_words,omitempty" yaml:"rank_words"`
	// Exclusions reject concepts for a kind of mention, unless it is their own name or synonym.
	Exclusions []Exclusion `json:"exclusions,omitempty"`
	// MinTypoLength is the length from which a name matches with one letter wrong. Zero means never.
	MinTypoLength int `json:"min_typo_length,omitempty" yaml:"min_typo_length"`
	// MinShortFormLength is the length from which an abbreviation is looked up itself, if its definition is no name. Zero means never.
	MinShortFormLength int `json:"min_short_form_length,omitempty" yaml:"min_short_form_length"`
	// Derivations give a concept further names, of the lowest priority: each that matches one of its names gives one.
	Derivations []Rewrite `json:"derivations,omitempty"`
	// AbbreviatedName matches a mention such as "L. reuteri". Its groups are the initial and the rest.
	AbbreviatedName *regexp.Regexp `json:"abbreviated_name,omitempty" yaml:"abbreviated_name"`
}

// A Rewrite replaces the matches of From with To, a template as in regexp.Regexp.Expand.
type Rewrite struct {
	From *regexp.Regexp `json:"from"`
	To   string         `json:"to"`
}

// A Suffix is text that may follow the name of a concept with one of Ranks, or of any concept if Ranks is empty.
type Suffix struct {
	Pattern *regexp.Regexp `json:"pattern"`
	Ranks   []string       `json:"ranks,omitempty"`
}

// An Exclusion keeps the mentions that match Pattern from the concepts at or below Subtrees.
type Exclusion struct {
	Pattern  *regexp.Regexp `json:"pattern"`
	Subtrees []string       `json:"subtrees"`
}

// WordRules reduce a name to a set of stems.
type WordRules struct {
	// Ignored words are left out.
	Ignored []string `json:"ignored,omitempty"`
	// Equivalents maps a lemma to the words that replace it.
	Equivalents map[string]string `json:"equivalents,omitempty"`
	// Endings are derivational suffixes. The first that fits is removed.
	Endings []string `json:"endings,omitempty"`
}

// ListNames returns c's name and synonyms, and those that Derivations give.
func (r *Rules) ListNames(c *Concept) []Name {
	names := []Name{{Text: c.Name, Priority: Preferred}}
	for _, synonym := range c.Synonyms {
		names = append(names, Name{Text: synonym, Priority: Synonym})
	}
	for _, name := range names {
		for _, derivation := range r.Derivations {
			if derivation.From.MatchString(name.Text) {
				names = append(names, Name{Text: derivation.From.ReplaceAllString(name.Text, derivation.To), Priority: Derived})
			}
		}
	}
	return names
}

func (r *Rules) rewrite(phrase string) string {
	for _, rewrite := range r.Rewrites {
		phrase = rewrite.From.ReplaceAllString(phrase, rewrite.To)
	}
	return phrase
}

func (r *Rules) isBlocked(affix string) bool { return r.Blocker != nil && r.Blocker.MatchString(affix) }

func (r *Rules) allowsPrefix(prefix string) bool {
	return r.Prefix != nil && r.Prefix.MatchString(prefix) && !r.isBlocked(prefix)
}

func (r *Rules) matchSuffixes(suffix string) (matching []Suffix) {
	for _, s := range r.Suffixes {
		if s.Pattern.MatchString(suffix) && !r.isBlocked(suffix) {
			matching = append(matching, s)
		}
	}
	return matching
}

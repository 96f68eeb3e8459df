package lexical

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/engine/text"
)

// WordRules defines word equivalences and roles. Every string is a space-separated list of lower-case words or rules. The fast
// bundle's words.yaml documents each field.
type WordRules struct {
	Spellings    string            `json:"spellings" yaml:"spellings"`
	Plurals      string            `json:"plurals" yaml:"plurals"`
	Derivations  string            `json:"derivations" yaml:"derivations"`
	Unrelated    string            `json:"unrelated" yaml:"unrelated"`
	SameLemma    []string          `json:"same" yaml:"same"`
	SameStem     []string          `json:"kin" yaml:"kin"`
	SameSense    []string          `json:"alike" yaml:"alike"`
	Rewrites     map[string]string `json:"rewrites" yaml:"rewrites"`
	Prefixes     string            `json:"prefixes" yaml:"prefixes"`
	StopWords    string            `json:"glue" yaml:"glue"`
	Links        string            `json:"links" yaml:"links"`
	Conjunctions string            `json:"conjunctions" yaml:"conjunctions"`
	Breaks       string            `json:"breaks" yaml:"breaks"`
	Modifiers    string            `json:"modifiers" yaml:"modifiers"`
	Omissible    string            `json:"omissible" yaml:"omissible"`
	Abnormal     string            `json:"abnormal" yaml:"abnormal"`
	Normal       string            `json:"normal" yaml:"normal"`
	Absent       string            `json:"absent" yaml:"absent"`
	Negations    string            `json:"negations" yaml:"negations"`
	Sites        string            `json:"sites" yaml:"sites"`
	Shapes       string            `json:"shapes" yaml:"shapes"`
	People       string            `json:"people" yaml:"people"`
	Headings     string            `json:"headings" yaml:"headings"`
	Positions    string            `json:"positions" yaml:"positions"`
}

// Role is the syntactic function of a word within a phrase.
type Role uint8

// The roles. StopWord and those after it have no sense, and are omitted from the dictionary's phrases.
const (
	Content     Role = iota
	Modifier         // may be inserted in a phrase: "mildly"
	StopWord         // "of", "the"
	Link             // links a site to its description: "is", "with"
	Conjunction      // "and", a comma
	Break            // ends a clause
)

// A Form is a vocabulary entry. Its ids are increasingly coarse: "kidneys" shares its Lemma with "kidney" and its Stem with "renal";
// "broad" shares only its Sense with "wide". Zero is unknown.
type Form struct {
	Lemma, Stem, Sense int32
	Role               Role
	// Typo is set if the word was corrected, Normal for words such as "normal", and Negation for "no" and "not".
	Typo, Normal, Negation bool

	key       string
	omissible bool
	prefix    bool
	rewrites  []rewrite
}

// A rewrite replaces a word, and the given words after it, by others.
type rewrite struct {
	following   []*Form
	replacement []*Form
}

// A Token is a Form and its position. A compound of two words is one token, and a rewritten word may be several.
type Token struct {
	*Form
	Words text.Range
}

// vocabulary assigns ids to the words of a dictionary. It is read-only once the dictionary is built.
type vocabulary struct {
	stemmer      *stemmer
	forms        map[string]*Form // by word
	lemmas       map[string]*Form // by lemma
	stems        map[string]*Form // by stem
	spellChecker spellChecker
	unrelated    map[string]bool
	lastID       int32
}

var (
	unknownWord = &Form{}
	punctuation = &Form{Role: Break}
)

func newVocabulary(rules *WordRules) (*vocabulary, error) {
	stemmer, err := newStemmer(rules)
	if err != nil {
		return nil, err
	}
	const expectedWords = 1 << 14
	v := &vocabulary{
		stemmer: stemmer, spellChecker: spellChecker{}, unrelated: map[string]bool{},
		forms: make(map[string]*Form, expectedWords), lemmas: make(map[string]*Form, expectedWords), stems: make(map[string]*Form, expectedWords),
	}
	for word := range strings.FieldsSeq(rules.Unrelated) {
		v.unrelated[stemmer.lemma(word)] = true
	}
	v.addGroups(rules)
	for role, words := range []string{StopWord: rules.StopWords, Link: rules.Links, Conjunction: rules.Conjunctions, Break: rules.Breaks} {
		for word := range strings.FieldsSeq(words) {
			v.forms[word] = &Form{Role: Role(role), key: word}
		}
	}
	v.updateForms(rules.Modifiers, func(f *Form) { f.Role = Modifier })
	v.updateForms(rules.Omissible, func(f *Form) { f.Role, f.omissible = Modifier, true })
	v.updateForms(rules.Negations, func(f *Form) { f.Role, f.Negation = Modifier, true })
	v.updateForms(rules.Prefixes, func(f *Form) { f.prefix = true })
	v.updateForms(rules.Normal, func(f *Form) { f.Normal = true })
	for _, from := range slices.Sorted(maps.Keys(rules.Rewrites)) {
		v.addRewrite(strings.Fields(from), strings.Fields(rules.Rewrites[from]))
	}
	return v, nil
}

// addGroups gives the words of each group one lemma, stem or sense.
func (v *vocabulary) addGroups(rules *WordRules) {
	stems := slices.Concat(rules.SameLemma, rules.SameStem)
	senses := slices.Concat(stems, rules.SameSense, []string{rules.Abnormal + " " + rules.Normal, rules.Absent})
	v.merge(rules.SameLemma, func(f *Form) *int32 { return &f.Lemma })
	v.merge(stems, func(f *Form) *int32 { return &f.Stem })
	v.merge(senses, func(f *Form) *int32 { return &f.Sense })
}

// merge unifies the ids of the words in each group, by union-find.
func (v *vocabulary) merge(groups []string, id func(*Form) *int32) {
	parents := map[int32]int32{}
	root := func(n int32) int32 {
		for parents[n] != 0 {
			n = parents[n]
		}
		return n
	}
	for _, group := range groups {
		words := strings.Fields(group)
		for _, word := range words {
			if a, b := root(*id(v.intern(words[0]))), root(*id(v.intern(word))); a != b {
				parents[b] = a
			}
		}
	}
	for _, table := range []map[string]*Form{v.forms, v.lemmas, v.stems} {
		for _, f := range table {
			*id(f) = root(*id(f))
		}
	}
}

// updateForms applies update to the forms of words, and to their lemmas, from which inflections added later inherit.
func (v *vocabulary) updateForms(words string, update func(*Form)) {
	for word := range strings.FieldsSeq(words) {
		update(v.intern(word))
		if shared := v.lemmas[v.stemmer.lemma(word)]; shared != nil {
			update(shared)
		}
	}
}

func (v *vocabulary) addRewrite(from, to []string) {
	var r rewrite
	for _, word := range from[1:] {
		r.following = append(r.following, v.intern(word))
	}
	for _, word := range to {
		r.replacement = append(r.replacement, v.intern(word))
	}
	v.updateForms(from[0], func(f *Form) { f.rewrites = append([]rewrite{r}, f.rewrites...) })
}

// intern returns the form of a word, and adds it if it is new.
func (v *vocabulary) intern(word string) *Form {
	if f := v.forms[word]; f != nil {
		return f
	}
	lemma := v.stemmer.lemma(word)
	if v.lemmas[lemma] == nil {
		stem := v.stemOf(lemma)
		v.lastID++
		if v.stems[stem] == nil {
			v.stems[stem] = &Form{Stem: v.lastID, Sense: v.lastID}
		}
		v.lemmas[lemma] = &Form{Lemma: v.lastID, Stem: v.stems[stem].Stem, Sense: v.stems[stem].Sense}
	}
	f := *v.lemmas[lemma]
	f.key = word
	v.forms[word] = &f
	v.spellChecker.add(word)
	return &f
}

func (v *vocabulary) stemOf(lemma string) string {
	if v.unrelated[lemma] {
		return lemma + "."
	}
	return v.stemmer.stem(lemma)
}

// resolve returns the form of word, or of a known word of which it is an inflection, typo or derivation. A typo is accepted only if
// all its corrections have one sense.
func (v *vocabulary) resolve(word string) *Form {
	if f := v.forms[word]; f != nil {
		return f
	}
	lemma := v.stemmer.lemma(word)
	if f := v.lemmas[lemma]; f != nil {
		return f
	}
	if v.unrelated[lemma] {
		return unknownWord
	}
	derived, corrections := v.stems[v.stemmer.stem(lemma)], v.spellChecker.findCorrections(word)
	if len(corrections) > 0 && (derived == nil || !isClinicalAdjective(word)) {
		f := *v.forms[corrections[0]]
		agree := !slices.ContainsFunc(corrections, func(other string) bool { return v.forms[other].Sense != f.Sense })
		if f.Typo = true; agree && (derived == nil || derived.Sense == f.Sense) {
			return &f
		}
	}
	return cmp.Or(derived, unknownWord)
}

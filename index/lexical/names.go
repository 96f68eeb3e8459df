package lexical

import (
	"slices"
	"strings"
	"unicode"

	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/index/ontology"
)

// A NameIndex maps a whole phrase to a term. It normalises letter case, hyphens, possessives, plurals, Greek letters and British
// spellings, and ignores the modifiers of a head synonym. It does no fuzzy matching.
type NameIndex struct {
	ontology *ontology.Ontology
	entries  map[string]nameEntry
	heads    map[string]*ontology.Term
}

// headSynonym is the Type of a synonym that keeps its term under modifiers, as "mice" does in "germ-free mice".
const headSynonym = "head"

// A nameEntry is the term for a name key. term is nil if two terms have equal priority.
type nameEntry struct {
	term     *ontology.Term
	priority int
}

// Priorities, lowest first.
const (
	abbreviatedGenusPriority = iota + 1
	exactSynonymPriority
	localSynonymPriority
	namePriority
)

// The rules are constant and valid, so the error is nil.
var nameStemmer, _ = newStemmer(&WordRules{
	Spellings: "ae>e oe>e our>or isation>ization ised>ized sulph>sulf fibre>fiber mouse>mice α>alpha β>beta γ>gamma δ>delta κ>kappa",
	Plurals:   "ss>ss us>us is>is ies>y xes>x ches>ch ldren>ld terium>teria s",
})

// NewNameIndex indexes the names and exact synonyms of o's current terms.
func NewNameIndex(o *ontology.Ontology) *NameIndex {
	n := &NameIndex{o, map[string]nameEntry{}, map[string]*ontology.Term{}}
	for _, t := range o.Terms {
		if t.Obsolete {
			continue
		}
		n.add(t.Name, nameEntry{t, namePriority})
		if genus, species, ok := strings.Cut(t.Name, " "); ok && isBinomial(genus, species) {
			n.add(genus[:1]+". "+species, nameEntry{t, abbreviatedGenusPriority})
		}
		for _, s := range t.Synonyms {
			if s.Type == headSynonym {
				n.heads[NameKey(s.Text)] = t
			} else if s.Type == ontology.LocalSynonym {
				n.add(s.Text, nameEntry{t, localSynonymPriority})
			} else if s.Scope == "EXACT" {
				n.add(s.Text, nameEntry{t, exactSynonymPriority})
			}
		}
	}
	return n
}

// isBinomial reports whether genus and species look like a Latin binomial, by case and suffix.
func isBinomial(genus, species string) bool {
	if len(genus) < 5 || species == "" || genus[0] < 'A' || genus[0] > 'Z' || !unicode.IsLower(rune(species[0])) {
		return false
	}
	for _, suffix := range []string{"us", "um", "a", "es", "bacter", "monas", "vibrio"} {
		if strings.HasSuffix(genus, suffix) {
			return true
		}
	}
	return false
}

func (n *NameIndex) add(phrase string, entry nameEntry) {
	key := NameKey(phrase)
	switch known := n.entries[key]; {
	case key == "" || n.ontology.Blocks(entry.term.ID, phrase):
	case entry.priority > known.priority:
		n.entries[key] = entry
	case entry.priority == known.priority && entry.term != known.term:
		n.entries[key] = nameEntry{nil, entry.priority}
	}
}

// Find returns nil if no term has that name, or several have.
func (n *NameIndex) Find(phrase string) *ontology.Term {
	words := text.Parse(phrase).Words
	if t := n.entries[buildNameKey(words)].term; t != nil && !n.ontology.Blocks(t.ID, phrase) {
		return t
	}
	if len(n.heads) == 0 {
		return nil
	}
	return n.findByHead(words)
}

// headBlockers change the referent of a head, or distinguish subtypes that must not be merged.
var headBlockers = text.Set("and or versus vs non no without of in from to for with type 1 2 i ii t1d t2d t1dm t2dm")

// findByHead returns the term of the longest head synonym at the end of words, or before "with".
func (n *NameIndex) findByHead(words []text.Word) *ontology.Term {
	const maxHeadWords = 4
	stop := slices.IndexFunc(words, func(w text.Word) bool { return w.Key == "with" })
	if stop < 0 {
		stop = len(words)
	}
	for start := max(0, stop-maxHeadWords); start < stop; start++ {
		if t := n.heads[buildNameKey(words[start:stop])]; t != nil && (start == 0 || words[start].Gap != text.Joined) {
			others := slices.Concat(words[:start], words[min(stop+1, len(words)):])
			if slices.ContainsFunc(others, func(w text.Word) bool { return headBlockers[w.Key] }) {
				return nil
			}
			return t
		}
	}
	return nil
}

// NameKey normalises a name. A single word-like symbol keeps its case, so that CAT differs from cat.
func NameKey(phrase string) string { return buildNameKey(text.Parse(phrase).Words) }

// IsWordLikeSymbol reports whether form is up to five ASCII letters with a capital after the first. IL6 and TNFα are not.
func IsWordLikeSymbol(form string) bool {
	const maxSymbolLength = 5
	notLatin := func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) }
	return len(form) <= maxSymbolLength && !strings.ContainsFunc(form, notLatin) && form[1:] != strings.ToLower(form[1:])
}

func buildNameKey(words []text.Word) string {
	if len(words) == 1 && IsWordLikeSymbol(words[0].Form) {
		return strings.TrimSuffix(words[0].Form, "s")
	}
	var key strings.Builder
	for i := range words {
		switch word := &words[i]; {
		case word.Key == "s" && i > 0 && words[i-1].Key == "'":
		case word.Key == "+", word.Key == "/", word.Key == "-" && (i == len(words)-1 || words[i+1].IsPunctuation()):
			key.WriteString(word.Key)
		case !word.IsPunctuation():
			// Only numbers need a boundary: "IL-6" is "IL6", and "1,2" is not "12".
			if i > 1 && unicode.IsDigit(rune(word.Key[0])) && unicode.IsDigit(rune(words[i-2].Key[0])) {
				key.WriteByte(' ')
			}
			key.WriteString(nameStemmer.lemma(word.Key))
		}
	}
	return key.String()
}

// NormalizeSpelling returns a lower-case word with American spelling, and with Greek letters spelled out.
func NormalizeSpelling(word string) string { return nameStemmer.spellings.Replace(word) }

// Singularize returns a lower-case word without its plural ending.
func Singularize(word string) string { return nameStemmer.singular(word) }

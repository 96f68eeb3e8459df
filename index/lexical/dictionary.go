// Package lexical indexes an ontology's names and synonyms for lookup by lemma, stem and character trigrams.
package lexical

import (
	"maps"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/index/ontology"
)

// PhraseRules adds and blocks phrases. The fast bundle's phrases.yaml documents each field.
type PhraseRules struct {
	// Synonyms holds additional phrases by term id. Ids that the ontology lacks are ignored.
	Synonyms map[string][]string `yaml:"wordings"`
	// Blocked phrases, and the phrases inside them, are never findings.
	Blocked []string `yaml:"blocked"`
}

// EntryType is the effect of matching an Entry.
type EntryType uint8

// The entry types.
const (
	Finding EntryType = iota
	Blocked
)

// An Entry is one phrase of a dictionary.
type Entry struct {
	Type EntryType
	// Term is nil for a phrase that is blocked for every term.
	Term *ontology.Term
	// Coordinated is set if the phrase has a comma or a conjunction.
	Coordinated bool

	source        source
	forms         []*Form
	weight        float32
	exactSpelling string // set for an abbreviation, which matches only in this letter case
}

// IsLocal reports whether e is a user-defined synonym.
func (e *Entry) IsLocal() bool { return e.source == fromLocalSynonym }

// A Bag holds the entries whose words have the same multiset of senses.
type Bag struct {
	// Senses is sorted, and has an element for each word.
	Senses  []int32
	Entries []Entry
}

// maxBagWords is the maximum length of an indexed phrase.
const maxBagWords = 14

// A Dictionary finds the names and synonyms that have the same words as a text, up to order, inflection, spelling and synonymy. It is
// read-only, and safe for concurrent use.
type Dictionary struct {
	*vocabulary
	Ontology *ontology.Ontology

	bags    []Bag
	byHash  map[uint64]int32
	anchors [][]anchor // by the rarest sense of each bag
	traits  []Trait    // by sense
}

// An anchor is a posting: a bag and its second rarest sense, which rejects most bags without reading them.
type anchor struct{ bag, secondSense int32 }

// Trait is a bit set of the properties of a sense.
type Trait uint8

// The traits.
const (
	Site        Trait = 1 << iota // a part or function of the body
	Standalone                    // a finding by itself
	Absent                        // "absent", "lack"
	Abnormal                      // "abnormal", "anomaly", "normal"
	Shape                         // describes a site: "small", "cupped"
	Person                        // "infant", "patient"
	ExamHeading                   // is a physical examination's heading: "eyes", "neuro"
	Position                      // locates a site: "upper", "distal"
)

// source is the origin of a phrase.
type source uint8

const (
	fromName source = iota
	fromExactSynonym
	fromNarrowSynonym
	fromRelatedSynonym
	fromBroadSynonym
	fromLocalSynonym
	fromUserBlock
	fromRules
	fromQualifier // addQualified prepended a qualifier to a phrase of the term's parent
	fromOmission  // another entry, without some of its words
)

// sourceWeights holds the base score of a phrase. A fromOmission phrase has omissionFactor times that of its original.
var sourceWeights = [...]float32{
	fromUserBlock: 1.2, fromLocalSynonym: 1.1, fromRules: 1.02, fromName: 1, fromExactSynonym: 0.99,
	fromQualifier: 0.96, fromNarrowSynonym: 0.95, fromRelatedSynonym: 0.94, fromBroadSynonym: 0.92,
}

const omissionFactor = 0.9

// NewDictionary indexes the findings of o.
func NewDictionary(o *ontology.Ontology, words *WordRules, phrases *PhraseRules) (*Dictionary, error) {
	v, err := newVocabulary(words)
	if err != nil {
		return nil, err
	}
	d := &Dictionary{vocabulary: v, Ontology: o, byHash: make(map[uint64]int32, 2*len(o.Terms)), bags: make([]Bag, 0, 2*len(o.Terms))}
	b := builder{Dictionary: d, form: v.intern, joined: func(word string, hyphenated bool) *Form {
		if hyphenated {
			return v.intern(word)
		}
		return v.forms[word]
	}}
	b.addOntology(o, phrases.Synonyms)
	for _, phrase := range phrases.Blocked {
		b.add(phrase, Entry{Type: Blocked, source: fromRules})
	}
	b.flush()
	b.addQualified()
	d.markTraits(words)
	d.indexBags()
	return d, nil
}

// builder buffers phrases, and tokenizes them in batches.
type builder struct {
	*Dictionary
	tokenizer
	phrases   strings.Builder
	pending   []pendingEntry
	tokens    []Token
	formArena []*Form
}

type pendingEntry struct {
	Entry
	stop int
}

func (b *builder) addOntology(o *ontology.Ontology, extraSynonyms map[string][]string) {
	usable := func(t *ontology.Term) bool {
		return t != nil && t.IsFinding() && !slices.Contains(o.Blocked, ontology.BlockRule{ID: t.ID})
	}
	for _, t := range o.Terms {
		if !usable(t) {
			continue
		}
		b.add(t.Name, Entry{Term: t, source: fromName})
		for _, s := range t.Synonyms {
			if s.Type != "obsolete_synonym" {
				b.add(s.Text, Entry{Term: t, source: synonymSource(s)})
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(extraSynonyms)) {
		if t := o.Resolve(id); usable(t) {
			for _, phrase := range extraSynonyms[id] {
				b.add(phrase, Entry{Term: t, source: fromRules})
			}
		}
	}
	for _, blocked := range o.Blocked {
		b.add(blocked.Text, Entry{Type: Blocked, Term: o.Term(blocked.ID), source: fromUserBlock})
	}
}

func synonymSource(s ontology.Synonym) source {
	switch {
	case s.Type == ontology.LocalSynonym:
		return fromLocalSynonym
	case s.Scope == "EXACT":
		return fromExactSynonym
	case s.Scope == "NARROW":
		return fromNarrowSynonym
	case s.Scope == "BROAD":
		return fromBroadSynonym
	}
	return fromRelatedSynonym
}

func (b *builder) add(phrase string, e Entry) {
	e.weight = sourceWeights[e.source]
	if isAbbreviation(phrase) && e.source != fromUserBlock {
		e.exactSpelling = phrase
	}
	b.phrases.WriteString(phrase)
	b.phrases.WriteString("\n\n")
	b.pending = append(b.pending, pendingEntry{e, b.phrases.Len()})
	if len(b.pending) == 256 {
		b.flush()
	}
}

// isAbbreviation reports whether phrase is one short word with a capital after its first letter.
func isAbbreviation(phrase string) bool {
	const maxLength = 6
	return len(phrase) > 1 && len(phrase) <= maxLength && !strings.ContainsAny(phrase, " -") && strings.ToLower(phrase[1:]) != phrase[1:]
}

func (b *builder) flush() {
	words := text.Parse(b.phrases.String()).Words
	var r text.Range
	for _, p := range b.pending {
		for r.Start = r.Stop; r.Stop < len(words) && words[r.Stop].Start < p.stop; {
			r.Stop++
		}
		b.tokens = b.appendTokens(b.tokens[:0], words, r)
		b.insertVariants(p.Entry, b.tokens)
	}
	b.phrases.Reset()
	b.pending = b.pending[:0]
}

// insertVariants inserts a phrase, the phrase without its omissible words, and each half of "aplasia/hypoplasia".
func (b *builder) insertVariants(e Entry, tokens []Token) {
	e.Coordinated = slices.ContainsFunc(tokens, func(t Token) bool { return t.Role == Conjunction })
	formCount := b.insert(e, tokens, func(int) bool { return true })
	if e.Type != Finding || formCount < 3 {
		return
	}
	e.source, e.weight = fromOmission, e.weight*omissionFactor
	if slices.ContainsFunc(tokens, func(t Token) bool { return t.omissible }) {
		b.insert(e, tokens, func(i int) bool { return !tokens[i].omissible })
	}
	if tokens[1].key == "/" {
		e.Coordinated = false
		b.insert(e, tokens, func(i int) bool { return i != 0 })
		b.insert(e, tokens, func(i int) bool { return i != 2 })
	}
}

// insert adds e with the tokens that have a sense and that keep accepts, and returns their count.
func (b *builder) insert(e Entry, tokens []Token, keep func(i int) bool) int {
	if len(b.formArena) < len(tokens) {
		b.formArena = make([]*Form, 4096+len(tokens))
	}
	e.forms = b.formArena[:0]
	senseCount := 0
	for i, t := range tokens {
		if t.Role < StopWord {
			senseCount++
			if keep(i) {
				e.forms = append(e.forms, t.Form)
			}
		}
	}
	n := len(e.forms)
	if n == 0 || n > maxBagWords || n == 1 && senseCount > 1 {
		return 0
	}
	b.formArena = b.formArena[n:]
	b.addToBag(e)
	return n
}

// addToBag appends e to the bag of its senses.
func (b *builder) addToBag(e Entry) {
	hash := hashForms(e.forms)
	bagIndex, exists := b.byHash[hash]
	if !exists {
		senses := make([]int32, len(e.forms))
		for i, f := range e.forms {
			senses[i] = f.Sense
		}
		slices.Sort(senses)
		bagIndex = int32(len(b.bags))
		b.byHash[hash], b.bags = bagIndex, append(b.bags, Bag{Senses: senses})
	}
	b.bags[bagIndex].Entries = append(b.bags[bagIndex].Entries, e)
}

// hashForms hashes the senses of forms, in any order, to 64 bits.
func hashForms(forms []*Form) (hash uint64) {
	for _, f := range forms {
		x := uint64(f.Sense) * 0x9e3779b97f4a7c15
		x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
		hash += (x ^ x>>27) * 0x94d049bb133111eb
	}
	return hash
}

// markTraits sets the traits that rules lists, and infers sites from the ontology's phrases of the form "abnormal X".
func (d *Dictionary) markTraits(rules *WordRules) {
	traits := map[int32]Trait{}
	for trait, words := range map[Trait]string{Site: rules.Sites, Shape: rules.Shapes, Absent: rules.Absent, Abnormal: rules.Abnormal, Person: rules.People, ExamHeading: rules.Headings, Position: rules.Positions} {
		for word := range strings.FieldsSeq(words) {
			traits[d.intern(word).Sense] |= trait
		}
	}
	d.traits = make([]Trait, d.lastID+1)
	for sense, trait := range traits {
		d.traits[sense] = trait
	}
	for _, bag := range d.bags {
		if e := bag.Entries[0]; len(bag.Senses) == 1 && e.Type == Finding && e.exactSpelling == "" {
			d.traits[bag.Senses[0]] |= Standalone
		}
		for _, e := range bag.Entries {
			if len(e.forms) == 2 && e.Type == Finding && d.Has(e.forms[0], Abnormal) && e.forms[1].Role == Content && !d.Has(e.forms[1], Shape) {
				d.traits[e.forms[1].Sense] |= Site
			}
		}
	}
	d.traits[0] = 0
	for sense, trait := range d.traits {
		if trait&(Site|Abnormal|Absent|Shape) != 0 { // "mouth" is not a finding, although it shares a sense with "mouthing"
			d.traits[sense] &^= Standalone
		}
	}
}

// Has reports whether the sense of f has any of the traits.
func (d *Dictionary) Has(f *Form, traits Trait) bool { return d.traits[f.Sense]&traits != 0 }

func (d *Dictionary) indexBags() {
	counts := make([]int32, d.lastID+1)
	for _, bag := range d.bags {
		for _, sense := range bag.Senses {
			counts[sense]++
		}
	}
	d.anchors = make([][]anchor, d.lastID+1)
	for i, bag := range d.bags {
		rarest, second := bag.Senses[0], bag.Senses[0]
		for _, sense := range bag.Senses[1:] {
			if counts[sense] < counts[rarest] {
				rarest, second = sense, rarest
			} else if second == rarest || counts[sense] < counts[second] {
				second = sense
			}
		}
		d.anchors[rarest] = append(d.anchors[rarest], anchor{int32(i), second})
	}
}

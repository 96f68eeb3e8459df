package lexical

import (
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/index/ontology"
)

// maxCachedForms bounds Searcher.formCache.
const maxCachedForms = 1 << 16

// A Searcher matches texts against a Dictionary. It reuses buffers, so it is not safe for concurrent use.
type Searcher struct {
	*Dictionary
	tokenizer tokenizer
	formCache map[shortWord]*Form
	present   []bool // by sense
	senses    []int32
}

// NewSearcher allocates a Searcher. Callers should reuse it.
func (d *Dictionary) NewSearcher() *Searcher {
	s := &Searcher{Dictionary: d, formCache: map[shortWord]*Form{}, present: make([]bool, d.lastID+1)}
	s.tokenizer = tokenizer{form: s.lookupForm, joined: func(word string, _ bool) *Form {
		if f := s.lookupForm(word); f.Sense != 0 && !f.Typo {
			return f
		}
		return nil
	}}
	return s
}

// A shortWord is an inline map key, which avoids a pointer dereference per lookup.
type shortWord [16]byte

func (s *Searcher) lookupForm(word string) *Form {
	var key shortWord
	if len(word) > len(key) {
		return s.resolve(word)
	}
	copy(key[:], word)
	f := s.formCache[key]
	if f == nil {
		if len(s.formCache) == maxCachedForms {
			clear(s.formCache)
		}
		f = s.resolve(word)
		s.formCache[key] = f
	}
	return f
}

// AppendTokens appends the tokens of a range of doc's words.
func (s *Searcher) AppendTokens(tokens []Token, doc *text.Doc, words text.Range) []Token {
	return s.tokenizer.appendTokens(tokens, doc.Words, words)
}

// AppendBags appends, once each, the bags whose senses all occur in groups.
func (s *Searcher) AppendBags(bags []*Bag, groups ...[]Token) []*Bag {
	s.senses = s.senses[:0]
	for _, tokens := range groups {
		for _, t := range tokens {
			if t.Sense != 0 && !s.present[t.Sense] {
				s.present[t.Sense], s.senses = true, append(s.senses, t.Sense)
			}
		}
	}
	missing := func(sense int32) bool { return !s.present[sense] }
	for _, sense := range s.senses {
		for _, a := range s.anchors[sense] {
			if s.present[a.secondSense] && !slices.ContainsFunc(s.bags[a.bag].Senses, missing) {
				bags = append(bags, &s.bags[a.bag])
			}
		}
	}
	for _, sense := range s.senses {
		s.present[sense] = false
	}
	return bags
}

// A Match is the entry of a bag that is closest to some words.
type Match struct {
	*Entry
	// Score is in [0, 1]. A verbatim name scores 1.
	Score float32
	// InOrder is set if the words come in the entry's order, and Literal if they also have its lemmas.
	InOrder, Literal bool
}

// Score multipliers for each difference from an entry's words.
const (
	inflectionFactor = 0.995
	reorderingFactor = 0.97
	derivationFactor = 0.96
	synonymFactor    = 0.9
	typoFactor       = 0.9
	adjectiveFactor  = 0.85
)

// FindBest returns the entry of b that is closest to forms, which must have b's senses. spelling is the first word as written. Entry
// is nil if none matches; ties go to the lower term id.
func (b *Bag) FindBest(forms []*Form, spelling string) Match {
	var best Match
	var blocked []*ontology.Term
	// User-defined blocks are the last entries, and must be seen first.
	for i := range slices.Backward(b.Entries) {
		m := b.Entries[i].match(forms, spelling)
		switch {
		case m.Score == 0 || m.Type != Finding && !m.Literal:
		case m.Type == Blocked && m.Term != nil:
			blocked = append(blocked, m.Term)
		case m.Score >= best.Score && !slices.Contains(blocked, m.Term):
			best = m
		}
	}
	best.Score = min(best.Score, 1)
	return best
}

func (e *Entry) match(forms []*Form, spelling string) Match {
	m := Match{Entry: e, Score: e.weight, InOrder: true, Literal: true}
	if e.exactSpelling != "" {
		if strings.TrimSuffix(spelling, "s") != strings.TrimSuffix(e.exactSpelling, "s") {
			m.Score = 0
		}
		return m
	}
	if qualifier := e.forms[0].Sense; e.source == fromQualifier && forms[0].Sense != qualifier && forms[len(forms)-1].Sense != qualifier {
		return Match{} // "urine organic acids" is not "organic" beside "acid in urine"
	}
	related := false
	for i, f := range forms {
		entryForm := e.forms[i]
		if entryForm.Sense != f.Sense {
			m.InOrder = false
			entryForm = e.forms[slices.IndexFunc(e.forms, func(entryForm *Form) bool { return entryForm.Sense == f.Sense })]
		}
		m.Literal = m.Literal && m.InOrder && entryForm.Lemma == f.Lemma
		related = related || entryForm.Stem == f.Stem
		switch {
		case entryForm == f:
		case entryForm.Lemma == f.Lemma:
			m.Score *= inflectionFactor
		case entryForm.Stem != f.Stem:
			m.Score *= synonymFactor
		default:
			m.Score *= derivationFactor
		}
		if f.Typo {
			m.Score *= typoFactor
		}
	}
	if !m.InOrder {
		m.Score *= reorderingFactor
	}
	switch {
	case !related:
		m.Score = 0
	case len(forms) > 1:
	case m.Literal:
		if entryForm := e.forms[0].key; len(entryForm) <= maxPluralOnlyLength && entryForm == strings.ToLower(spelling)+"s" {
			m.Score = 0
		}
	case isClinicalAdjective(spelling) && !forms[0].Typo:
		m.Score *= adjectiveFactor
	default: // "collected" is not "collecting", nor "vaginal" "vaginismus"
		m.Score = 0
	}
	return m
}

// maxPluralOnlyLength covers "falls" and "hives", which are findings only in the plural.
const maxPluralOnlyLength = 5

// isClinicalAdjective reports whether word is like "ataxic", "hypotonic" or "eczematous".
func isClinicalAdjective(word string) bool {
	const minLength = 6
	return len(word) >= minLength && (strings.EqualFold(word[len(word)-2:], "ic") || len(word) > minLength+2 && strings.EqualFold(word[len(word)-4:], "tous"))
}

// Lookup returns the term that the whole phrase names, or nil. If no entry has all its words, it retries without
// modifiers such as "mild" and "left". "Normal lips" gives the lip abnormality.
func (s *Searcher) Lookup(phrase string) *ontology.Term {
	doc := text.Parse(phrase)
	var forms []*Form
	for _, t := range s.AppendTokens(nil, doc, text.Range{Stop: len(doc.Words)}) {
		if t.Role < StopWord {
			forms = append(forms, t.Form)
		}
	}
	spelling := strings.Trim(phrase, " .,;")
	m := s.matchAllForms(forms, spelling)
	if m.Entry == nil {
		forms = slices.DeleteFunc(forms, func(f *Form) bool { return f.Role == Modifier && !f.Negation })
		m = s.matchAllForms(forms, spelling)
	}
	if m.Entry == nil || m.Type != Finding {
		return nil
	}
	// "Absence of seizures" is not "absence seizures".
	rest := slices.DeleteFunc(slices.Clone(forms), func(f *Form) bool { return s.Has(f, Absent) })
	if !m.Literal && len(rest) < len(forms) && s.matchAllForms(rest, "").Entry != nil {
		return nil
	}
	return m.Term
}

func (d *Dictionary) matchAllForms(forms []*Form, spelling string) Match {
	if bagIndex, ok := d.byHash[hashForms(forms)]; ok && len(forms) == len(d.bags[bagIndex].Senses) {
		return d.bags[bagIndex].FindBest(forms, spelling)
	}
	return Match{}
}

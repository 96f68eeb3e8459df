package lexical

import (
	"slices"

	"github.com/lamella-sql/lamella/index/ontology"
)

// An abbreviation of this length takes a qualifier in any letter case, as in "muscular VSD".
const minQualifiedAbbreviationLength = 3

// addQualified handles a term whose name is a qualifier plus a phrase of its parent, and combines that qualifier with each of the
// parent's exact phrases. "Severe global developmental delay" thereby matches "severe psychomotor retardation".
func (b *builder) addQualified() {
	exact := make(map[*ontology.Term][]Entry, len(b.Ontology.Terms))
	for _, bag := range b.bags {
		for _, e := range bag.Entries {
			if e.Type == Finding && (e.source == fromName || e.source == fromExactSynonym || e.source == fromRules) && (e.exactSpelling == "" || len(e.exactSpelling) >= minQualifiedAbbreviationLength) && !e.Coordinated {
				exact[e.Term] = append(exact[e.Term], e)
			}
		}
	}
	for _, t := range b.Ontology.Terms {
		for _, entry := range exact[t] {
			if entry.source != fromName || len(entry.forms) < 2 {
				continue
			}
			rest := hashForms(entry.forms[1:])
			for _, parent := range t.ParentTerms() {
				if slices.ContainsFunc(exact[parent], func(e Entry) bool { return hashForms(e.forms) == rest }) {
					b.addWithQualifier(t, entry.forms[0], exact[parent])
				}
			}
		}
	}
}

// addWithQualifier adds qualifier plus each of parentEntries for t, unless the dictionary already has that phrase.
func (b *builder) addWithQualifier(t *ontology.Term, qualifier *Form, parentEntries []Entry) {
	for _, e := range parentEntries {
		if _, known := b.byHash[hashForms(e.forms)+hashForms([]*Form{qualifier})]; !known && len(e.forms) < maxBagWords {
			b.addToBag(Entry{Term: t, source: fromQualifier, weight: sourceWeights[fromQualifier], forms: append([]*Form{qualifier}, e.forms...)})
		}
	}
}

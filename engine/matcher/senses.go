package matcher

import (
	"slices"

	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/index/lexical"
	"github.com/lamella-sql/lamella/index/ontology"
)

// A Sense is a content word, up to inflection, spelling and synonymy. ID is 0 for a word that the dictionary lacks.
type Sense struct {
	ID int32
	// Word is the index of its first word.
	Word int
	// IsSite is set for a part of the body, and IsDescriptor for a word that says how a part is abnormal.
	IsSite, IsDescriptor bool
	// IsGeneric is set for words such as "abnormal".
	IsGeneric bool
}

// AppendSenses appends the content words in a range of doc.
func (m *Matcher) AppendSenses(senses []Sense, doc *text.Doc, words text.Range) []Sense {
	s := m.scanners.Get().(*scanner)
	defer m.scanners.Put(s)
	s.tokens = s.AppendTokens(s.tokens[:0], doc, words)
	for _, t := range s.tokens {
		if isContent(t) {
			senses = append(senses, Sense{
				ID: t.Sense, Word: t.Words.Start, IsSite: s.isSite(t),
				IsDescriptor: s.Has(t.Form, lexical.Shape|lexical.Abnormal|lexical.Absent|lexical.Standalone), IsGeneric: s.Has(t.Form, lexical.Abnormal),
			})
		}
	}
	return senses
}

// ListTermSenses returns the content words of the name of t, and then of each synonym.
func (m *Matcher) ListTermSenses(t *ontology.Term) [][]Sense {
	phrases := make([][]Sense, 0, 1+len(t.Synonyms))
	for _, synonym := range slices.Concat([]ontology.Synonym{{Text: t.Name}}, t.Synonyms) {
		doc := text.Parse(synonym.Text)
		phrases = append(phrases, m.AppendSenses(nil, doc, text.Range{Stop: len(doc.Words)}))
	}
	return phrases
}

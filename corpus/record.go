// Package corpus reads and writes the file formats of biomedical text and its annotations.
//
// Offsets are 0-based, half-open code points into Document.Text; each format converts its own
// convention. An empty string, a zero year and a nil slice or pointer mean "not in the file".
// Errors and warnings name files and positions, and never quote a document's text.
package corpus

import (
	"strings"
	"unicode/utf8"
)

// Document is a text and its bibliographic record.
type Document struct {
	ID               string
	Text             string // the title, a newline and the body; either alone if the other is missing
	Title            string
	Year             int
	Journal          string
	DOI              string
	Authors          []string
	PublicationTypes []string
	MeSH             []string
	Retracted        bool // true only if the file marks it
	Filename         string
	Sections         []Section // in text order, disjoint
}

// Span is a range of code points.
type Span struct{ Start, Stop int }

// Mention is an annotated span of a document.
type Mention struct {
	DocID       string
	Fragments   []Span // in text order; nil if the file has no offsets
	Text        string // the fragments joined with a space, or the file's string if that differs
	Label       string
	ConceptID   string
	ConceptName string
	Status      string
	Experiencer string
	// Attributes holds the values of schema.OptionalAttributeColumns, by name. A false or missing value has no entry.
	Attributes map[string]string
	Score      *float64
}

// Relation relates two mentions. Some files give only their labels or concept ids.
type Relation struct {
	Subject, Object Mention
	Predicate       string
	Score           *float64
	Negated         *bool
	Direction       string // "positive" or "negative"
	Speculative     *bool
}

// Record is a document with its annotations.
type Record struct {
	Document
	Mentions  []Mention
	Relations []Relation
	// TitleUnknown is true if Title is empty but Text may start with a title.
	TitleUnknown bool
}

// Extent returns the smallest span that covers all fragments; ok is false if there are none.
func (m *Mention) Extent() (s Span, ok bool) {
	for _, f := range m.Fragments {
		if !ok {
			s, ok = f, true
		}
		s = Span{min(s.Start, f.Start), max(s.Stop, f.Stop)}
	}
	return s, ok
}

func (d *Document) setText(title, body string) {
	d.Title, d.Text = title, title+body
	if title != "" && body != "" {
		d.Text = title + "\n" + body
	}
}

// body returns the text after the title.
func (d *Document) body() string {
	if d.Title == "" {
		return d.Text
	}
	return strings.TrimPrefix(strings.TrimPrefix(d.Text, d.Title), "\n")
}

func (d *Document) getBodyOffset() int {
	if d.Title == "" {
		return 0
	}
	return utf8.RuneCountInString(d.Title) + 1
}

// listMentionsAndArguments returns r.Mentions followed by the arguments of r.Relations.
func (r *Record) listMentionsAndArguments() []*Mention {
	all := make([]*Mention, 0, len(r.Mentions)+2*len(r.Relations))
	for i := range r.Mentions {
		all = append(all, &r.Mentions[i])
	}
	for i := range r.Relations {
		all = append(all, &r.Relations[i].Subject, &r.Relations[i].Object)
	}
	return all
}

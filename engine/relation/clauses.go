package relation

import (
	"slices"
	"sort"
	"strings"

	"github.com/lamella-sql/lamella/engine/entity"
	"github.com/lamella-sql/lamella/engine/text"
)

var (
	clauseBreaks = text.Set(`but whereas while although though however yet because despite instead rather ; which suggesting indicating`)
	auxiliaries  = text.Set(`is are was were has have had do does did can could may might will would shows led`)
)

// clauses is the shallow syntax of a document that the scopes of negation and speculation share.
type clauses struct {
	doc *text.Doc
	// mentions are ordered by start.
	mentions []entity.Mention
}

// getSentence returns the index of the sentence of edge's later argument.
func (c clauses) getSentence(edge Edge) int32 {
	return c.doc.Words[c.mentions[max(edge.Subject, edge.Object)].Start].Sentence
}

// getArguments returns the words of edge's arguments, in text order.
func (c clauses) getArguments(edge Edge) (first, second text.Range) {
	first, second = c.mentions[min(edge.Subject, edge.Object)].Range, c.mentions[max(edge.Subject, edge.Object)].Range
	// An argument in an earlier sentence is represented by its repetition in this one, if there is one.
	if within := c.doc.Sentences[c.getSentence(edge)]; first.Start < within.Start {
		for _, m := range c.findMentions(within) {
			if m.Range != second && buildPhraseKey(c.doc, m.Range) == buildPhraseKey(c.doc, first) {
				first = m.Range
			}
		}
		if first.Start > second.Start {
			first, second = second, first
		}
	}
	return first, second
}

// scopeStop ends a scope at the next clause, at the enclosing bracket, or for a noun phrase at the next verb.
func (c clauses) scopeStop(from, limit int, nounPhrase bool) int {
	depth := 0
	for w := from; w < limit; w++ {
		switch c.key(w) {
		case "(", "[":
			depth++
		case ")", "]":
			depth--
		}
		if depth < 0 || depth == 0 && w > from && (c.startsClause(w) || nounPhrase && c.isVerb(w)) {
			return w
		}
	}
	return limit
}

func (c clauses) clauseStart(w int) int {
	start := c.doc.Sentences[c.doc.Words[w].Sentence].Start
	for w > start && !c.startsClause(w) {
		w--
	}
	return w
}

func (c clauses) startsClause(w int) bool {
	if c.key(w) == "and" {
		return c.isVerb(w+1) || c.key(w-1) == ","
	}
	return clauseBreaks[c.key(w)] && !c.inMention(w)
}

func (c clauses) isVerb(w int) bool {
	key := c.key(w)
	return auxiliaries[key] || len(key) > 4 && strings.HasSuffix(key, "ed") && c.doc.Words[w].Gap != text.Joined && !c.inMention(w)
}

func (c clauses) containsKey(key string, within text.Range) bool {
	return slices.ContainsFunc(c.doc.Words[within.Start:max(within.Start, within.Stop)], func(w text.Word) bool { return w.Key == key })
}

// key is empty outside the document.
func (c clauses) key(w int) string {
	if w < 0 || w >= len(c.doc.Words) {
		return ""
	}
	return c.doc.Words[w].Key
}

func (c clauses) findMentionIndex(word int) int {
	return sort.Search(len(c.mentions), func(i int) bool { return c.mentions[i].Start >= word })
}

// findMentions returns the mentions that start in r.
func (c clauses) findMentions(r text.Range) []entity.Mention {
	return c.mentions[c.findMentionIndex(r.Start):c.findMentionIndex(max(r.Start, r.Stop))]
}

// inMention reports whether w is a non-initial word of a mention, such as "patients without IBS".
func (c clauses) inMention(w int) bool {
	i := c.findMentionIndex(w)
	return i > 0 && c.mentions[i-1].Stop > w
}

package phenotype

import (
	"slices"

	"github.com/lamella-sql/lamella/engine/linking"
	"github.com/lamella-sql/lamella/engine/matcher"
	"github.com/lamella-sql/lamella/engine/text"
)

// minParaphraseScore is the score at which a link of one word stands without any lexical support.
const minParaphraseScore = 0.9

// dropUnsupportedLinks removes the links whose terms are narrower than their sentence supports. Under an examination heading, where
// the linker was trained and the heading implies the site, it removes none.
func (m *Merger) dropUnsupportedLinks(doc *text.Doc, sentence sentenceCandidates) {
	for _, span := range sentence.spans {
		if span.query.Heading != nil {
			continue
		}
		context := m.Rules.Matcher.AppendSenses(nil, doc, doc.SentencesOf(text.Extent(span.Fragments)))
		span.links = slices.DeleteFunc(slices.Clone(span.links), func(link linking.Link) bool {
			return span.Score*link.Score >= minMergedScore && !m.isSupported(span, link, context, sentence.matches)
		})
	}
}

// isSupported reports whether the words of span, in a sentence with the senses context, support the term of link.
func (m *Merger) isSupported(span *candidate, link linking.Link, context []matcher.Sense, matches []*candidate) bool {
	if slices.ContainsFunc(matches, func(match *candidate) bool { return match.Term == link.Term }) {
		return true
	}
	phrases := m.Rules.Matcher.ListTermSenses(link.Term)
	name, all := phrases[0], slices.Concat(phrases...)
	own := slices.DeleteFunc(slices.Clone(context), func(s matcher.Sense) bool { return !slices.Contains(span.contentWords, s.Word) })
	inTerm := func(s matcher.Sense) bool { return hasSense(all, s) }
	isUnstated := func(s matcher.Sense) bool { return !s.IsGeneric && !hasSense(context, s) }
	if slices.ContainsFunc(phrases, func(phrase []matcher.Sense) bool { return len(phrase) > 0 && !slices.ContainsFunc(phrase, isUnstated) }) {
		return true
	}
	// A term below a dictionary match needs a word of its own beside the match: "refractory epilepsy" is not status epilepticus.
	for _, match := range matches {
		if m.Rules.Matcher.Accepts(match.Score) && span.covers(match) && link.Term.IsA(match.Term) {
			broader := slices.Concat(m.Rules.Matcher.ListTermSenses(match.Term)...)
			if !slices.ContainsFunc(own, func(s matcher.Sense) bool {
				return !slices.Contains(match.contentWords, s.Word) && inTerm(s) && !hasSense(broader, s)
			}) {
				return false
			}
		}
	}
	hasUnstatedSite := slices.ContainsFunc(name, func(s matcher.Sense) bool { return s.IsSite && isUnstated(s) })
	switch {
	case !slices.ContainsFunc(own, func(s matcher.Sense) bool { return !hasSense(name, s) }):
		return false // the name is the span plus words that the text lacks: "nodule" is not a skin nodule
	case hasUnstatedSite && slices.ContainsFunc(own, func(s matcher.Sense) bool { return s.IsSite && !inTerm(s) }):
		return link.Score >= minParaphraseScore // the span names another site
	case len(own) == 1 && !inTerm(own[0]):
		return link.Score >= minParaphraseScore
	}
	return true
}

func hasSense(senses []matcher.Sense, sense matcher.Sense) bool {
	return sense.ID != 0 && slices.ContainsFunc(senses, func(s matcher.Sense) bool { return s.ID == sense.ID })
}

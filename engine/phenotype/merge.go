package phenotype

import (
	"context"
	"slices"
	"sort"

	"github.com/lamella-sql/lamella/engine/assertion"
	"github.com/lamella-sql/lamella/engine/linking"
	"github.com/lamella-sql/lamella/engine/matcher"
	"github.com/lamella-sql/lamella/engine/span"
	"github.com/lamella-sql/lamella/engine/text"
)

// A Merger is the Extractor that combines a span model's linked spans with the dictionary's matches.
type Merger struct {
	MergeSettings
	Rules  *Rules
	Finder span.Finder
	Linker linking.Linker
	// NormalLabel is the index of the span model's label for a normal or negated finding.
	NormalLabel int
	// Threshold is the default minimum score. A finding that reaches it marks the findings inside it as nested.
	Threshold float64
}

// MergeSettings holds the source weights: Exam applies under an examination heading or in a terse sentence, and Prose elsewhere.
type MergeSettings struct {
	Exam  sourceWeights `json:"exam"`
	Prose sourceWeights `json:"prose"`
	// SkippedWeight multiplies the score of a match in a sentence that the models skip. If it is 0, they read every sentence.
	SkippedWeight float32 `json:"skipped"`
}

type sourceWeights struct {
	// ModelOdds multiplies the odds that a span is a finding and its link is correct.
	ModelOdds float32 `json:"model"`
	// A dictionary match's score is multiplied by a value from Unsupported, if no span covers it, to Supported, if a span of score 1 does.
	Unsupported float32 `json:"alone"`
	Supported   float32 `json:"backed"`
}

const (
	// maxTerseWords is the maximum length, with punctuation, of a sentence that gets the Exam weights.
	maxTerseWords = 12
	// linksPerSpan is the number of a span's links that are compared with the dictionary's matches.
	linksPerSpan = 3
	// A span skips the linker if it cannot reach minMergedScore, or if it equals a match that reaches exactMatchScore.
	minMergedScore  = 0.2
	exactMatchScore = 0.98
)

// Phenotypes implements Extractor.
func (m *Merger) Phenotypes(ctx context.Context, docs []*text.Doc, threshold float64, nested bool) ([][]Phenotype, error) {
	analyses := make([]analysis, len(docs))
	excerpts := make([]*text.Doc, len(docs))
	for i, doc := range docs {
		analyses[i] = m.Rules.findByRules(doc)
		analyses[i].excerpt = m.selectSentences(doc, &analyses[i])
		excerpts[i] = analyses[i].excerpt.doc
	}
	spans, err := m.Finder.Spans(ctx, excerpts)
	if err != nil {
		return nil, err
	}
	sentences := make([][]sentenceCandidates, len(docs))
	var queries []linking.Query
	var unlinked []*candidate
	for i, doc := range docs {
		sentences[i] = m.collectCandidates(doc, &analyses[i], analyses[i].excerpt.locateSpans(spans[i]))
		for _, sentence := range sentences[i] {
			for _, c := range sentence.spans {
				if c.links == nil {
					queries, unlinked = append(queries, c.query), append(unlinked, c)
				}
			}
		}
	}
	links, err := m.Linker.Link(ctx, queries, linksPerSpan)
	if err != nil {
		return nil, err
	}
	for i, c := range unlinked {
		c.links = links[i]
	}
	found := make([][]Phenotype, len(docs))
	for i, doc := range docs {
		for _, sentence := range sentences[i] {
			m.dropUnsupportedLinks(doc, sentence)
			found[i] = sentence.appendSelected(found[i], m.Threshold)
		}
		found[i] = slices.DeleteFunc(found[i], analyses[i].isContradicted)
		sortPhenotypes(found[i])
		found[i] = m.Rules.classifyAndFilter(doc, found[i], m.Threshold, threshold, nested)
	}
	return found, nil
}

// collectCandidates groups the dictionary's matches and the spans to link by the sentence in which they end.
func (m *Merger) collectCandidates(doc *text.Doc, a *analysis, spans []span.Span) []sentenceCandidates {
	result := a.Result
	authoritative := map[int]bool{}
	for _, words := range result.Authoritative {
		for w := words.Start; w < words.Stop; w++ {
			authoritative[w] = true
		}
	}
	isAuthoritative := func(c *candidate) bool {
		return !slices.ContainsFunc(c.contentWords, func(w int) bool { return !authoritative[w] })
	}
	sentences := make([]sentenceCandidates, len(doc.Sentences))
	for _, found := range a.found {
		c := m.newCandidate(doc, &result, found)
		index := doc.Words[text.Extent(c.Fragments).Stop-1].Sentence
		if isAuthoritative(c) {
			c.weights = &sourceWeights{Unsupported: 1, Supported: 1}
		} else if !a.excerpt.selected[index] {
			c.weights = &sourceWeights{Unsupported: m.SkippedWeight, Supported: m.SkippedWeight}
		}
		sentences[index].matches = append(sentences[index].matches, c)
	}
	for _, span := range spans {
		sentence := &sentences[doc.Words[text.Extent(span.Fragments).Stop-1].Sentence]
		c := m.newSpanCandidate(doc, &result, span, sentence.matches)
		if c == nil || scaleOdds(span.Score, c.weights.ModelOdds) < minMergedScore || isAuthoritative(c) {
			continue
		}
		sentence.spans = append(sentence.spans, c)
		for _, match := range sentence.matches {
			if c.query.Heading == nil && match.Score >= exactMatchScore && slices.Equal(match.Fragments, c.Fragments) {
				c.links = []linking.Link{{Term: match.Term, Score: match.Score}}
			}
		}
	}
	return sentences
}

func (m *Merger) newCandidate(doc *text.Doc, result *matcher.Result, found Phenotype) *candidate {
	c := &candidate{Phenotype: found, weights: &m.Prose}
	last := text.Extent(found.Fragments).Stop - 1
	if doc.Sentences[doc.Words[last].Sentence].Len() <= maxTerseWords {
		c.weights = &m.Exam
	}
	var heading text.Range
	sections := result.ExamSections
	if i := sort.Search(len(sections), func(i int) bool { return sections[i].Body.Stop > last }); i < len(sections) && sections[i].Body.Start <= last {
		heading = sections[i].Heading
		c.weights, c.query.Heading = &m.Exam, doc.Words[heading.Start:heading.Stop]
	}
	for _, f := range found.Fragments {
		for w := f.Start; w < f.Stop; w++ {
			if (w < heading.Start || w >= heading.Stop) && !doc.Words[w].IsPunctuation() && !m.Rules.Classifier.IsFunctionWord(&doc.Words[w]) {
				c.contentWords = append(c.contentWords, w)
			}
		}
	}
	return c
}

// newSpanCandidate returns nil if span consists only of cues.
func (m *Merger) newSpanCandidate(doc *text.Doc, result *matcher.Result, span span.Span, matches []*candidate) *candidate {
	found := Phenotype{Fragments: span.Fragments, Score: span.Score}
	// The assertion rules determine the scope of a negation. In an abnormal span such as "absence of speech", the cue stays part of the
	// finding, unless the remainder is itself a dictionary match.
	trimmed := m.Rules.Classifier.TrimNegation(doc, span.Fragments)
	isMatch := func(match *candidate) bool { return !match.Nested && slices.Equal(match.Fragments, trimmed) }
	if span.Label == m.NormalLabel || slices.ContainsFunc(matches, isMatch) {
		found.Fragments = trimmed
	}
	if len(found.Fragments) == 0 {
		return nil
	}
	if span.Label == m.NormalLabel && slices.Equal(trimmed, span.Fragments) {
		found.Status = assertion.Normal
	}
	c := m.newCandidate(doc, result, found)
	c.query.Words = concatWords(doc, found.Fragments)
	return c
}

func scaleOdds(p, factor float32) float32 { return p * factor / (p*factor + 1 - p) }

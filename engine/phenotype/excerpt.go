package phenotype

import (
	"slices"

	"github.com/lamella-sql/lamella/engine/matcher"
	"github.com/lamella-sql/lamella/engine/span"
	"github.com/lamella-sql/lamella/engine/text"
)

// An excerpt is a document of the sentences that the models read.
type excerpt struct {
	doc *text.Doc
	// selected is indexed by the original's sentences, and originalWords by the excerpt's words.
	selected      []bool
	originalWords []int
}

// maxDescriptorDistance is the maximum number of content words from a site to a word that may describe it.
const maxDescriptorDistance = 2

// selectSentences returns the sentences that could hold a finding that the rules missed. Those of an examination always could.
func (m *Merger) selectSentences(doc *text.Doc, a *analysis) excerpt {
	explained, inExam := make([]bool, len(doc.Words)), make([]bool, len(doc.Sentences))
	hasWeakMatch := make([]bool, len(doc.Sentences))
	for _, found := range a.found {
		for w := range iterateWords(found.Fragments) {
			if found.Score >= measurementScore {
				explained[w] = true
			} else {
				hasWeakMatch[doc.Words[w].Sentence] = true
			}
		}
	}
	for _, section := range a.ExamSections {
		for w := section.Heading.Start; w < section.Body.Stop; w++ {
			inExam[doc.Words[w].Sentence] = true
		}
	}
	e := excerpt{doc: &text.Doc{Text: doc.Text}, selected: make([]bool, len(doc.Sentences))}
	var senses []matcher.Sense
	for i, sentence := range doc.Sentences {
		if e.selected[i] = m.SkippedWeight == 0 || inExam[i]; !e.selected[i] {
			senses = m.Rules.Matcher.AppendSenses(senses[:0], doc, sentence)
			e.selected[i] = hasWeakMatch[i] || hasUnexplainedDescription(senses, explained, sentence.Len() <= maxTerseWords)
		}
		if e.selected[i] {
			e.appendSentence(doc, sentence)
		}
	}
	return e
}

// hasUnexplainedDescription reports whether a word of the dictionary outside any match is beside a match, or is a site near a
// descriptor. In a terse sentence, any such word suffices.
func hasUnexplainedDescription(senses []matcher.Sense, explained []bool, isTerse bool) bool {
	for i, sense := range senses {
		if sense.ID == 0 || explained[sense.Word] {
			continue
		}
		if isTerse || i+1 < len(senses) && explained[senses[i+1].Word] || sense.IsSite && i > 0 && explained[senses[i-1].Word] {
			return true
		}
		near := senses[max(i-maxDescriptorDistance, 0):min(i+maxDescriptorDistance+1, len(senses))]
		if sense.IsSite && slices.ContainsFunc(near, func(s matcher.Sense) bool { return s.IsDescriptor && s.Word != sense.Word && !explained[s.Word] }) {
			return true
		}
	}
	return false
}

func (e *excerpt) appendSentence(doc *text.Doc, sentence text.Range) {
	start := len(e.doc.Words)
	for w := sentence.Start; w < sentence.Stop; w++ {
		word := doc.Words[w]
		word.Sentence = int32(len(e.doc.Sentences))
		e.doc.Words, e.originalWords = append(e.doc.Words, word), append(e.originalWords, w)
	}
	e.doc.Sentences = append(e.doc.Sentences, text.Range{Start: start, Stop: len(e.doc.Words)})
}

// locateSpans converts spans of the excerpt to the original's words. It drops a span that crosses a skipped sentence.
func (e *excerpt) locateSpans(spans []span.Span) []span.Span {
	var located []span.Span
	for _, s := range spans {
		extent := text.Extent(s.Fragments)
		shift := e.originalWords[extent.Start] - extent.Start
		if e.originalWords[extent.Stop-1] != extent.Stop-1+shift {
			continue
		}
		s.Fragments = slices.Clone(s.Fragments)
		for i := range s.Fragments {
			s.Fragments[i].Start, s.Fragments[i].Stop = s.Fragments[i].Start+shift, s.Fragments[i].Stop+shift
		}
		located = append(located, s)
	}
	return located
}

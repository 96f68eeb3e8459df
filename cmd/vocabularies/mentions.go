package main

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/lamella-sql/lamella/corpus"
	"github.com/lamella-sql/lamella/engine/entity"
	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/index/concept"
)

// A mention is a span of a training corpus, with its gold id.
type mention struct {
	concept.Mention
	docID, id string
	// subset is the part of the vocabulary that its label links to.
	subset string
}

// A source is a training corpus.
type source struct {
	path string
	// documents is the file with the texts, if path lacks them.
	documents string
	// subsets maps the labels to read to their subsets. If it is nil, each label is its own subset.
	subsets map[string]string
	// isScored makes -validate hold out and score a third of the documents.
	isScored bool
}

const (
	bioREDTrain = "biored/Train.PubTator.gz"
	// gutBrainIEValidation lists the documents that models are selected on.
	gutBrainIEValidation = "gutbrainie-2026/validation_pmids.txt"
)

func (j *job) readDocIDs(path string) (map[string]bool, error) {
	data, err := os.ReadFile(filepath.Join(j.dataDirectory, path))
	return text.Set(string(data)), err
}

func (j *job) readSource(s source) (mentions []mention, err error) {
	paths, options := []string{filepath.Join(j.dataDirectory, s.path)}, corpus.Options{}
	if s.documents != "" {
		options.Documents = []string{filepath.Join(j.dataDirectory, s.documents)}
	}
	// A corpus of passages repeats a document's id.
	texts := map[string][]string{}
	for document, err := range corpus.Documents([]string{filepath.Join(j.dataDirectory, cmp.Or(s.documents, s.path))}, corpus.Options{}) {
		if err != nil {
			return nil, err
		}
		texts[document.ID] = append(texts[document.ID], document.Text)
	}
	var docID string
	var doc *text.Doc
	var builder *entity.MentionBuilder
	for m, err := range corpus.Mentions(paths, options) {
		if err != nil {
			return nil, err
		}
		subset, isRead := s.subsets[m.Label]
		if s.subsets == nil {
			subset, isRead = m.Label, true
		}
		if !isRead {
			continue
		}
		if m.DocID != docID {
			docID, doc = m.DocID, text.Parse(strings.Join(texts[m.DocID], "\n\n"))
			builder = entity.NewMentionBuilder(entity.NewAbbreviationExpander(doc))
		}
		if words, ok := locateMention(doc, m); ok {
			mentions = append(mentions, mention{builder.Build(words), m.DocID, m.ConceptID, subset})
		}
	}
	return mentions, nil
}

// locateMention returns the words of m. If its offsets count into a passage, they are those of the first occurrence of its text.
func locateMention(doc *text.Doc, m corpus.Mention) (text.Range, bool) {
	extent, _ := m.Extent()
	// A code point offset is never past its byte offset.
	for _, from := range []int{min(extent.Start, len(doc.Text)), 0} {
		if at := strings.Index(doc.Text[from:], m.Text); at >= 0 {
			span := text.Span{Start: from + at, Stop: from + at + len(m.Text)}
			if words := doc.Cover(span); words.Len() > 0 && doc.Span(words).Stop-doc.Span(words).Start <= len(m.Text) {
				return words, true
			}
		}
	}
	return text.Range{}, false
}

// readMentions returns the training mentions of sources, with v's prefix on their ids. It leaves out the documents that a benchmark
// scores, and puts those that -validate holds out in v.heldOut.
func (j *job) readMentions(v *vocabulary, sources ...source) (mentions []mention, err error) {
	excluded, err := j.readDocIDs("biored/excluded_pmids.txt")
	if err != nil {
		return nil, err
	}
	validation, err := j.readDocIDs(gutBrainIEValidation)
	if err != nil {
		return nil, err
	}
	for _, s := range sources {
		all, err := j.readSource(s)
		if err != nil {
			return nil, err
		}
		for _, m := range all {
			if m.id != "" && !strings.HasPrefix(m.id, v.Prefix) {
				m.id = v.Prefix + m.id
			}
			// GutBrainIE has a validation set of its own.
			if s.isScored && s.path == bioREDTrain && j.validate && crc32.ChecksumIEEE([]byte(m.docID))%3 == 0 {
				validation[m.docID] = true
			}
			if validation[m.docID] && s.isScored {
				v.heldOut = append(v.heldOut, m)
			} else if !validation[m.docID] && !excluded[m.docID] && m.id != "" {
				mentions = append(mentions, m)
			}
		}
	}
	return mentions, nil
}

// A tally collects the mentions that share a subset and a name key.
type tally struct {
	text, subset string
	// documents has the ids of the documents for each concept id.
	documents map[string]map[string]bool
}

// getMajority returns the id in the most documents, their number, and the number for all ids together.
func (t *tally) getMajority() (id string, documentCount, total int) {
	for _, candidate := range slices.Sorted(maps.Keys(t.documents)) {
		count := len(t.documents[candidate])
		if total += count; count > documentCount {
			id, documentCount = candidate, count
		}
	}
	return id, documentCount, total
}

// countVotes tallies the texts that listTexts gives for each mention, in order of first occurrence.
func (v *vocabulary) countVotes(mentions []mention, listTexts func(mention) []string) (tallies []*tally) {
	byKey := map[[2]string]*tally{}
	for _, m := range mentions {
		for _, phrase := range listTexts(m) {
			key := [2]string{m.subset, v.Rules[""].NameKey(phrase)}
			if byKey[key] == nil {
				byKey[key] = &tally{phrase, m.subset, map[string]map[string]bool{}}
				tallies = append(tallies, byKey[key])
			}
			documents := byKey[key].documents
			if documents[m.id] == nil {
				documents[m.id] = map[string]bool{}
			}
			documents[m.id][m.docID] = true
		}
	}
	return tallies
}

func getLearnedPriority(documentCount int) concept.Priority {
	return concept.Learned + concept.Priority(min(documentCount, concept.MaxBonus))
}

// learnSynonyms adds each mention as a synonym of the concept that most documents give it. An abbreviation may mean something else in
// the next document, so it needs several documents that agree.
func (v *vocabulary) learnSynonyms(mentions []mention) {
	const maxAbbreviationLength = 4
	for _, t := range v.countVotes(mentions, func(m mention) []string { return []string{m.Expanded, m.Text} }) {
		id, documentCount, total := t.getMajority()
		isAccepted := 2*documentCount > total
		if len(t.text) <= maxAbbreviationLength {
			isAccepted = documentCount >= 2 && 5*documentCount >= 4*total
		}
		if e := v.entries[id]; e != nil && isAccepted {
			e.addSynonym(t.text, getLearnedPriority(documentCount), splitList(t.subset, ",")...)
		}
	}
}

// printScores links the held-out mentions, and prints the fractions that get an id and gold's id, by subset.
func (j *job) printScores(v *vocabulary) error {
	data, err := v.encode(zstd.SpeedFastest)
	if err != nil {
		return err
	}
	index, err := concept.Open(data)
	if err != nil {
		return err
	}
	type counts struct{ total, linked, correct float64 }
	scores, errorCounts := map[string]*counts{}, map[string]int{}
	for _, m := range v.heldOut {
		parts := splitList(m.subset, ",")
		if v.Prefix == "" {
			parts = nil
		}
		linker, err := index.GetLinker(parts, m.subset)
		if err != nil {
			return err
		}
		c := cmp.Or(linker.Link(m.Mention), &concept.Concept{})
		if c.ID != m.id {
			errorCounts[fmt.Sprintf("%s\t%s\t%s\t%s", m.subset, m.Expanded, v.describeID(c.ID), v.describeID(m.id))]++
		}
		for _, subset := range []string{"all", m.subset} {
			scores[subset] = cmp.Or(scores[subset], &counts{})
			scores[subset].total++
			if c.ID != "" {
				scores[subset].linked++
			}
			if c.ID != "" && c.ID == m.id {
				scores[subset].correct++
			}
		}
	}
	for _, line := range slices.Sorted(maps.Keys(errorCounts)) {
		if j.printErrors {
			fmt.Printf("%d\t%s\n", errorCounts[line], line)
		}
	}
	for _, subset := range slices.Sorted(maps.Keys(scores)) {
		s := scores[subset]
		fmt.Printf("%-22s mentions %5.0f  linked %.3f  precision %.3f  accuracy %.3f\n", subset, s.total, s.linked/s.total, s.correct/s.linked, s.correct/s.total)
	}
	return nil
}

func (v *vocabulary) describeID(id string) string {
	if e := v.entries[id]; e != nil {
		return e.Name
	}
	return id
}

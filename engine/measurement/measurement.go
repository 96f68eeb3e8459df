// Package measurement finds abnormal laboratory results, vital signs and growth measurements, as numbers or in words.
package measurement

import (
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/index/ontology"
)

// A Reader finds measurements in text. It is safe for concurrent use.
type Reader struct {
	ontology *ontology.Ontology
	classes  map[string]wordClass
	names    nameTrie
}

// A Measurement is a result outside its normal range.
type Measurement struct {
	// Fragments are non-empty ranges of words, in text order. There is at least one.
	Fragments []text.Range
	Term      *ontology.Term
	// HasValue is set if a number decided the result, and not a word such as "raised".
	HasValue bool
	// Contradicted is set if the words of Term occur but do not assert it, as in "low sodium diet" and "calcium was low normal".
	Contradicted bool
}

// A mention is an analyte's name, and its result.
type mention struct {
	*analyte
	name text.Range
	result
}

// A result is a direction, and the words that state it.
type result struct {
	direction direction
	words     text.Range
	hasValue  bool
	// shared is set if the result also applies to the names that are coordinated with this one.
	shared bool
}

// scanner holds the state of reading one document.
type scanner struct {
	*Reader
	doc *text.Doc
	// words holds the document's words up to the end of the current sentence, which starts at sentenceStart.
	words         []text.Word
	sentenceStart int
	age           ageGroup
}

// Find returns the measurements of doc, in the order of their analytes.
func (r *Reader) Find(doc *text.Doc) (found []Measurement) {
	s := scanner{Reader: r, doc: doc}
	var mentions []mention
	specimen := bloodWord
	for _, sentence := range doc.Sentences {
		s.words, s.sentenceStart = doc.Words[:sentence.Stop], sentence.Start
		mentions = s.appendMentions(mentions[:0], specimen)
		// "A lumbar puncture was done. Glucose was 30 mg/dL."
		if specimen = bloodWord; len(mentions) == 0 {
			if slices.ContainsFunc(s.words[sentence.Start:], func(w text.Word) bool { return w.Key == "puncture" || w.Key == "csf" }) {
				specimen = csfWord
			}
			continue
		}
		s.readResults(mentions)
		for _, m := range mentions {
			if measurement := s.buildMeasurement(m); measurement.Term != nil {
				found = append(found, measurement)
			} else if m.direction == normal && !m.hasValue || s.class(m.name.Stop)&otherSpecimenWord != 0 {
				for _, term := range m.terms {
					if term != nil && m.name.Start >= 0 {
						found = append(found, Measurement{Fragments: []text.Range{m.name}, Term: term, Contradicted: true})
					}
				}
			}
		}
	}
	return found
}

// class returns the class of word i, or 0 if it is outside the sentence.
func (s *scanner) class(i int) wordClass { return s.classes[s.key(i)] }

func (s *scanner) key(i int) string {
	if i < s.sentenceStart || i >= len(s.words) {
		return ""
	}
	return s.words[i].Key
}

// appendMentions appends the analytes of the sentence. The nearest specimen before each applies, or else defaultSpecimen.
func (s *scanner) appendMentions(mentions []mention, defaultSpecimen wordClass) []mention {
	specimen, scanned := defaultSpecimen, s.sentenceStart
	for i := s.sentenceStart; i < len(s.words); i++ {
		node, length := s.names.findLongest(s.words[i:])
		if node == nil || s.key(i-1) == "-" && s.words[i].Gap == text.Joined && s.words[i-1].Gap == text.Joined && s.class(i-2)&specimenWord == 0 || s.key(i-1) == "/" && length == 1 && len(s.key(i)) < 3 {
			continue
		}
		for ; scanned < i; scanned++ {
			// The "fluid" of "cerebrospinal fluid" is not another specimen.
			if class := s.class(scanned) & specimenWord; class != 0 && s.class(scanned-1)&csfWord == 0 {
				specimen = class
			}
		}
		own, next := specimen, i+length
		for s.class(next)&quantityWord != 0 {
			next++
		}
		if s.key(next) == "in" {
			if next++; s.key(next) == "the" {
				next++
			}
			if class := s.class(next) & specimenWord; class != 0 {
				own = class
			}
		}
		a := node.bySpecimen[own]
		if blood := node.bySpecimen[bloodWord]; blood != nil && blood.rule != nil && (blood.rule.Vital || blood.rule.Growth) {
			a = blood
		}
		if a == nil {
			a = new(analyte)
		}
		mentions = append(mentions, mention{analyte: a, name: text.Range{Start: i, Stop: i + length}})
		i, scanned = i+length-1, i+length
	}
	return mentions
}

// readResults sets the result of each mention of a sentence.
func (s *scanner) readResults(mentions []mention) {
	// "Creatine kinase (CK) was 900 U/L" has one mention.
	for i := len(mentions) - 1; i > 0; i-- {
		if m, previous := &mentions[i], &mentions[i-1]; s.key(m.name.Start-1) == "(" && s.key(m.name.Stop) == ")" && m.name.Start-previous.name.Stop <= 2 {
			m.analyte = new(analyte)
			m.name.Start = -1
		}
	}
	distributes := slices.ContainsFunc(s.words[s.sentenceStart:], func(w text.Word) bool { return w.Key == "respectively" })
	var previous *mention
	for i := range mentions {
		m, stop := &mentions[i], len(s.words)
		if m.name.Start < 0 {
			continue
		}
		if next := slices.IndexFunc(mentions[i+1:], func(next mention) bool { return next.name.Start >= 0 }); next >= 0 {
			stop = mentions[i+1+next].name.Start
		}
		coordinated := previous != nil && s.isCoordination(previous.name.Stop, m.name.Start)
		if coordinated && distributes && previous.direction == unknown && !previous.hasValue {
			previous = m
			continue // the first value belongs to another analyte
		}
		m.result = s.readFollowingResult(m, stop)
		if before := s.readPrecedingResult(m); before.direction != unknown && (m.direction == unknown || m.direction == before.direction) {
			m.result = before
		} else if coordinated && m.direction == unknown && previous.shared && previous.words.Start < previous.name.Start && s.endsNounPhrase(m) &&
			(!m.hasValue || s.key(m.name.Stop) == "(") {
			m.result = previous.result // "raised AST and ALT"
		}
		previous = m
	}
	// "AST and ALT were raised"
	for i := len(mentions) - 2; i >= 0; i-- {
		m, next := &mentions[i], &mentions[i+1]
		if next.name.Start < 0 && i+2 < len(mentions) {
			next = &mentions[i+2]
		}
		if m.name.Start >= 0 && m.direction == unknown && !m.hasValue && next.shared && next.words.Start > next.name.Start && s.isCoordination(m.name.Stop, next.name.Start) {
			m.result = next.result
		}
	}
}

// isCoordination reports whether the words in [start, stop) only join two names, apart from parentheses.
func (s *scanner) isCoordination(start, stop int) bool {
	joined, depth := false, 0
	for i := start; i < stop; i++ {
		switch key := s.key(i); {
		case key == "(" || key == "[":
			depth++
		case key == ")" || key == "]":
			depth--
		case depth > 0, s.class(i)&(quantityWord|specimenWord) != 0:
		case key == "," || key == "and" || key == "/" || key == "or":
			joined = true
		default:
			return false
		}
	}
	return joined
}

// maxLinkWords is the maximum distance between a name and its result.
const maxLinkWords = 10

// readPrecedingResult reads a result such as "raised serum levels of" before the name.
func (s *scanner) readPrecedingResult(m *mention) result {
	i := m.name.Start - 1
	for m.name.Start-i < maxLinkWords && (s.class(i)&(quantityWord|specimenWord) != 0 || slices.Contains([]string{"of", "in", "the", "his", "her"}, s.key(i))) {
		i--
	}
	side := s.class(i).direction()
	// In "sodium was low in the blood glucose sample", the direction is a predicate.
	isPredicate := (s.key(i+1) == "in" || s.key(i+1) == "the" || s.key(i+1) == "his" || s.key(i+1) == "her") && (strings.HasSuffix(s.key(i), "ed") || len(s.key(i)) <= len("high") && s.key(i) != "rise" && s.key(i) != "drop" && s.key(i) != "fall")
	if side == unknown || isPredicate || !s.endsNounPhrase(m) || s.key(i-1) == "to" || s.class(i-1)&normalWord != 0 || m.rule != nil && m.rule.Growth {
		return result{}
	}
	return result{direction: side, words: text.Range{Start: i, Stop: i + 1}, shared: true}
}

// endsNounPhrase reports whether the name is the head of its phrase, unlike that of "low sodium diet".
func (s *scanner) endsNounPhrase(m *mention) bool {
	next := m.name.Stop
	key := s.key(next)
	if key == "-" && s.words[next].Gap == text.Joined {
		return false
	}
	return key == "" || s.words[next].IsPunctuation() || s.words[next].Gap >= text.Line || isDigit(key[0]) || s.class(next)&^otherSpecimenWord != 0 ||
		strings.HasSuffix(key, "ed") || strings.HasSuffix(key, "ly")
}

func isDigit(b byte) bool { return b-'0' < 10 }

// readFollowingResult reads the result after the name, within the words before stop.
func (s *scanner) readFollowingResult(m *mention, stop int) result {
	i, unitBefore := m.name.Stop, ""
	for ; i < stop && i-m.name.Stop < maxLinkWords; i++ {
		key := s.key(i)
		if side := s.class(i).direction(); side != unknown {
			if m.rule != nil && m.rule.Growth {
				break
			}
			return s.readResultInWords(m, i, side, stop)
		}
		if key == "(" {
			// An abbreviation or a unit may come before the result.
			if length := slices.IndexFunc(s.words[i:min(stop, i+maxLinkWords)], func(w text.Word) bool { return w.Key == ")" }); length > 1 {
				inside := strings.ReplaceAll(s.joinWords(i+1, i+length).text, " ", "")
				if m.rule != nil && m.rule.Units[normalizeUnit(inside)] != 0 && inside != "" {
					unitBefore, i = inside, i+length
				} else if !isDigit(inside[0]) && s.words[i+1].IsCapitalized() && length <= 4 && !slices.ContainsFunc(s.words[i:i+length], func(w text.Word) bool { return isDigit(w.Key[0]) && w.Gap != text.Joined }) {
					i += length
				}
			}
			continue
		}
		if s.class(i)&(linkWord|quantityWord|specimenWord|negationWord) == 0 && !strings.HasSuffix(key, "ly") && !strings.Contains(":=,-—|~+", key) {
			break
		}
		if key == "-" && s.words[i].Gap != text.Joined && i+1 < stop && s.words[i+1].Gap == text.Joined && m.rule != nil && m.rule.Growth {
			break // a minus sign
		}
	}
	if m.rule != nil && m.rule.Growth {
		return s.readGrowth(m, stop)
	}
	return s.readValue(m, i, stop, unitBefore)
}

// readResultInWords reads a result such as "was raised", whose direction is word i.
func (s *scanner) readResultInWords(m *mention, i int, side direction, stop int) result {
	next := i + 1
	switch key := s.key(next); {
	case s.class(next)&normalWord != 0 || key == "-" && s.class(next+1)&normalWord != 0: // "low normal"
		return result{direction: normal}
	case key == "to" || key == "from" || key == "by":
		// A change has a direction of its own: "sodium increased to 140 mmol/L", "insulin was increased by 4 units".
		if side != normal && s.key(i) != "elevated" && s.key(i) != "raised" && s.key(i) != "low" && s.key(i) != "high" {
			if key == "to" {
				return s.readValue(m, next+1, stop, "")
			}
			return result{}
		}
	case key != "" && !s.words[next].IsPunctuation() && s.words[next].Gap < text.Line && !isDigit(key[0]) && s.class(next)&(linkWord|boundaryWord) == 0 && !strings.HasSuffix(key, "ly"),
		s.key(i-1) == "," && next == stop && key != "", key == "of" || key == "in" && s.key(i-1) == ",":
		return result{} // it describes the next noun: "sodium, raised urea"
	}
	if side == normal && s.class(i-1)&negationWord != 0 {
		return result{}
	}
	return result{direction: side, words: text.Range{Start: i, Stop: next}, shared: true}
}

func (s *scanner) buildMeasurement(m mention) Measurement {
	term := m.terms[m.direction]
	if term == nil {
		return Measurement{}
	}
	if m.rule != nil && m.rule.BirthLow != "" && s.isAtBirth(m) {
		term = s.resolve(map[direction]string{low: m.rule.BirthLow, high: m.rule.BirthHigh}[m.direction])
	}
	first, second := m.name, m.words
	if second.Start < first.Start {
		first, second = second, first
	}
	fragments := []text.Range{first, second}
	// One fragment, unless that would take in a negation or another analyte.
	if gap := s.words[first.Stop:second.Start]; m.hasValue && !m.shared || !slices.ContainsFunc(gap, func(w text.Word) bool {
		return s.classes[w.Key]&(linkWord|quantityWord|specimenWord) == 0 && !strings.HasSuffix(w.Key, "ly") && !strings.Contains(":=-+", w.Key)
	}) {
		fragments = []text.Range{{Start: first.Start, Stop: second.Stop}}
	}
	if term == nil || s.ontology.Blocks(term.ID, s.doc.Plain(text.Extent(fragments))) {
		return Measurement{}
	}
	return Measurement{Fragments: fragments, Term: term, HasValue: m.hasValue}
}

// isAtBirth reports whether the last time that the sentence gives before the end of m's result is birth.
func (s *scanner) isAtBirth(m mention) bool {
	for i := m.words.Stop - 1; i >= s.sentenceStart; i-- {
		switch s.key(i) {
		case "birth", "born", "birthweight":
			return true
		case "age", "now", "current", "currently", "months", "years", "today":
			return false
		}
	}
	return s.key(m.words.Stop) == "at" && s.key(m.words.Stop+1) == "birth"
}

package assertion

import (
	"strings"

	"github.com/lamella-sql/lamella/engine/text"
)

// maxLabelSuffixUnits is the maximum distance from a finding to its answer: "Seizures in the past year: no".
const maxLabelSuffixUnits = 6

// markAnswers applies form fields such as "Scoliosis: no", and reports whether s has any. Each answer becomes a terminator, so that it
// does not negate what follows.
func (s statement) markAnswers() (answered bool) {
	for i := 1; i < len(s); i++ {
		if !s[i].is(answersNo|answersYes|answersUnsure) || s[i].inFinding && s[i].is(normal) || !s.isCompleteAnswer(i) {
			continue
		}
		label := s.findFieldLabel(i)
		if label == nil {
			continue
		}
		switch {
		case s[i].is(answersNo):
			label.raiseStatus(Absent)
		case s[i].is(answersUnsure):
			label.raiseStatus(Uncertain)
		}
		if s[i-1].key == "?" {
			s[i-1].key = ":"
		}
		s[i].class, answered = terminator, true
	}
	return answered
}

// isCompleteAnswer reports whether the answer at i is the field's whole value: "no" and "no recent episodes", but not "no ptosis".
func (s statement) isCompleteAnswer(i int) bool {
	if sign, after := s.at(i+1), s.at(i+2); sign.key == "=" || s[i].key == "0" && sign.gap == text.Joined && after.key != "" && after.gap == text.Joined {
		return false // "n = 10", "0.05"
	}
	if s.at(i-1).key == ":" && s.at(i+1).gap >= text.Line {
		return true
	}
	for i++; !s.isPunctuation(i) && !s[i].is(conjunction|terminator|preposition); i++ {
		if s[i].inFinding {
			return s.isFieldLabel(i)
		}
		if !s[i].is(carrier | filler | verb) {
			return s.at(i+1).key == ":" || s.at(i+2).key == ":" || !s[i-1].is(anyNegation|anyHedge|answersYes)
		}
	}
	return !s.at(i).is(preposition) || !s.hasFindingBeforeConjunction(i) || s[i-1].is(answersNo|answersYes|answersUnsure)
}

// endsField reports whether nothing follows unit i in its clause or cell.
func (s statement) endsField(i int) bool {
	next := s.at(i + 1)
	return strings.Contains(".,;|", next.key) || next.gap >= text.Line && s.at(i-1).key == "|"
}

// findFieldLabel returns the findings that label the unit at index answer, or nil.
func (s statement) findFieldLabel(answer int) statement {
	stop := answer
	for stop > 0 && answer-stop < 3 && strings.Contains(":-=?|(—", s[stop-1].key) && s[stop-1].words.Len() == 1 {
		stop--
	}
	punctuated := stop < answer && (s[stop].key == ":" || s[stop].key == "?")
	// A table cell has only whitespace before it, and nothing after it.
	if stop == answer && (!s.isPunctuation(answer+1) && s[answer+1].gap < text.Line || s.at(answer+1).key == "-") {
		return nil
	}
	if stop == answer-1 && s[stop].key == "-" && s[stop].gap == text.Joined && s[answer].gap == text.Joined && !s.isPunctuation(answer+1) {
		return nil
	}
	last := stop - 1
	for ; last >= 0 && !s[last].inFinding; last-- {
		if !punctuated && !s[last].is(carrier|filler) || stop-last > maxLabelSuffixUnits || s[last].is(conjunction|terminator) {
			return nil
		}
	}
	if last < 0 || last < stop-1 && !s[last+1:stop].isQualifier() {
		return nil
	}
	start := last
	for start > 0 && (s[start-1].continuesFragment || s[start-1].is(and|or) && s.at(start-2).inFinding || s[start].is(and|or)) {
		start--
	}
	return s[start : last+1]
}

// isQualifier reports whether s can follow a finding in a label: "history", "(any type)", "in the past year".
func (s statement) isQualifier() bool { return s[0].is(carrier|filler|preposition) || s[0].key == "(" }

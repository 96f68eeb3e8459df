package assertion

import (
	"slices"

	"github.com/lamella-sql/lamella/engine/text"
)

// isCompoundSuffix reports whether the negation cue at i belongs to the word before it, as in "Coombs-negative anemia".
func (s statement) isCompoundSuffix(i int) bool {
	if !s[i].is(postNegation) || !s[i].is(negatesNext) || !s.at(i+1).inFinding {
		return false
	}
	if s.at(i-1).key == "-" {
		return !s.isPunctuation(i-2) && s[i-1].gap == text.Joined && s[i].gap == text.Joined
	}
	return s[i].key == "negative" && !s.isPunctuation(i-1) && s[i-1].class == 0 && !s[i-1].inFinding
}

// markTestResult applies the result of a test to its targets: "serology for hepatitis was non-reactive". It reports whether the
// clause states a result.
func (s statement) markTestResult(cue int) bool {
	for i := cue + 1; i < len(s) && !s[i].is(contrast|testTarget) && s[i].key != ";"; i++ {
		if s[i].inFinding || !s.at(s.skip(i-1, -1, filler)).is(verb|carrier) && s[i-1].key != ":" && !s.endsField(i) {
			continue
		}
		if s[i].is(postNegation | normal) {
			s[cue:i].raiseStatus(Absent)
			return true
		}
		if s[i].is(answersYes) && s[i].words.Len() == 1 {
			return true
		}
	}
	return false
}

// markAdvice makes the condition of an instruction uncertain: "call for any rash, fever or vomiting". It reports whether the cue is
// one.
func (s statement) markAdvice(cue int) bool {
	before := s.at(cue - 1)
	instructed := before.key == "to" && s[:cue].hasKey("advised", "instructed", "told", "asked", "counseled", "counselled", "encouraged", "is", "knows")
	if !instructed && !s.isPunctuation(cue-1) && !slices.Contains([]string{"please", "should", "must", "will"}, before.key) {
		return false
	}
	for i := cue + 1; i < len(s) && !s[i].inFinding; i++ {
		opensCondition := s[i].key == "if" || s[i].key == "any" || s[i].key == "should"
		if opensCondition || (s[i].key == "for" || s[i].key == "with") && s.at(s.skip(i+1, 1, filler|affirmation)).inFinding {
			s[i:].raiseStatus(Uncertain)
			return true
		}
	}
	return false
}

// markAnnouncedList applies a cue to the list that it announces: "if any of these occur: fever, rash". It reports whether there is one.
func (s statement) markAnnouncedList(cue int) bool {
	colon := cue + 1
	for colon < len(s) && s[colon].key != ":" && !s[colon].inFinding && !s[colon].is(terminator) {
		colon++
	}
	if s.at(colon).key != ":" || !s[cue:colon].has(cataphor) {
		return false
	}
	stop := colon
	for stop < len(s) && !s[stop].is(contrast) {
		stop++
	}
	if s[cue].is(anyNegation) {
		s[colon:stop].raiseStatus(Absent)
	} else {
		s[colon:stop].raiseStatus(Uncertain)
	}
	return true
}

// isAffirmative reports whether the predicate at i is stated as a fact, unlike "not confirmed" and "to be confirmed".
func (s statement) isAffirmative(i int) bool {
	for i--; i >= 0 && !s[i].inFinding && !s[i].is(conjunction) && (!s[i].is(terminator) || s[i].key == "yet" || s[i].key == "until"); i-- {
		if s[i].is(anyNegation|anyHedge) || s[i:i+1].hasKey("to", "be", "until", "yet", "cannot", "partly", "partially", "almost", "nearly", "incomplete", "partial", "will") {
			return false
		}
	}
	return true
}

// reviseHedge gives status to the uncertain findings that are the implicit subject of the cue: "was suspected and confirmed on CT".
// It reports whether there were any.
func (s statement) reviseHedge(cue int, status Status) (revised bool) {
	if s.hasFindingBeforeConjunction(cue+1) && !s.at(cue+1).is(preposition) {
		return false
	}
	for i := cue - 1; i >= 0; i-- {
		u := &s[i]
		if u.inFinding && u.status != Uncertain || revised && u.status != Uncertain {
			break
		}
		if u.status == Uncertain {
			u.status, revised = status, revised || u.inFinding
		}
	}
	return revised
}

// confirmPrevious makes the previous statement's uncertain findings present if s, which has no finding, is like "CT confirmed this".
func (d *docState) confirmPrevious(s statement) {
	cue := slices.IndexFunc(s, func(u unit) bool { return u.is(confirmation) })
	if cue < 0 || !s.isAffirmative(cue) {
		return
	}
	isAnaphor := func(i int) bool {
		return slices.Contains([]string{"this", "it", "diagnosis", "suspicion"}, s.at(i).key) && (s.isPunctuation(i+1) || s[i+1].is(verb|preposition) && s[i+1].key != "of")
	}
	if isAnaphor(s.skip(cue-1, -1, verb|filler)) || isAnaphor(s.skip(cue+1, 1, filler)) || isAnaphor(cue+2) {
		for w := d.previous.Start; w < d.previous.Stop; w++ {
			d.wordFlags[w] &^= isUncertain
		}
	}
}

package assertion

import "strings"

// markPartialNegations revises the negations that rule nothing out. "No other anomalies" asserts nothing about anomalies, and "no
// further seizures" says that seizures ended.
func (s statement) markPartialNegations() {
	for i := range s {
		u := &s[i]
		switch {
		case u.inFinding:
		case u.key == "free" && u.is(postNegation) && s.at(i+1).is(preposition|terminator) && s[i+1:i+2].hasKey("since", "for", "on", "after", "with", "until"):
			for j := i - 1; j >= 0 && s[j].status == Absent || j == i-1 && s.at(j).key == "-"; j-- { // "seizure-free since May"
				s[j].status, s[j].resolved = Present, true
			}
		case u.is(recurrence) && u.status == Absent:
			s.markEnded(i)
		case u.is(exclusion) && (u.status == Absent || s.at(s.skip(i+1, 1, filler)).status == Absent):
			stop := i + 1
			for stop < len(s) && !s[stop].is(example|terminator) && (!s[stop].is(conjunction) && s[stop].key != "(" && s[stop].key != ":" || s[stop].inFinding) {
				stop++
			}
			for j := i; j < stop; j++ {
				s[j].unasserted = s[j].status == Absent
			}
		}
	}
}

// markEnded marks the negated list after the recurrence cue as resolved. Before a general noun, "further" means "other".
func (s statement) markEnded(cue int) {
	isGeneral := func(u unit) bool {
		return strings.HasPrefix(u.key, "abnormalit") || strings.HasPrefix(u.key, "anomal") || strings.HasPrefix(u.key, "malformation") || u.key == "features"
	}
	stop, general := cue+1, false
	for ; stop < len(s) && !s[stop].is(example|anyNegation) && (s[stop].status == Absent || s[stop].is(conjunction)); stop++ {
		general = general || isGeneral(s[stop])
	}
	for i := cue; i < stop; i++ {
		if general {
			s[i].unasserted = true
		} else {
			s[i].status, s[i].resolved = Present, true
		}
	}
}

// markResolutions marks the findings that s says have ended.
func (s statement) markResolutions() {
	for i := range s {
		if !s[i].is(resolution|resolutionPrefix) || s[i].inFinding || s[i].status != Present || !s.isAffirmative(i) {
			continue
		}
		var ended statement
		if s[i].is(resolutionPrefix) {
			ended = s.findObject(i)
		}
		// "Stopped" may have an object of its own: "after the seizures stopped valproate".
		if ended == nil && s[i].is(resolution) && !s.at(i+1).inFinding {
			ended = s.findSubject(i)
		}
		for j := range ended {
			ended[j].resolved = true
		}
	}
}

// findObject returns the list of findings that directly follows the cue, or nil.
func (s statement) findObject(cue int) statement {
	start := cue + 1
	for !s.at(start).inFinding && (s.at(start).is(filler|carrier|possessive|affirmation) || s.at(start).is(verb) && !s[cue].is(resolution) ||
		s.at(start).is(preposition) && s[start-1].is(carrier)) && s[start].key != "with" {
		start++
	}
	stop := start
	for s.at(stop).inFinding || stop > start && s.at(stop).is(conjunction) && s.at(s.skip(stop+1, 1, conjunction)).inFinding && s.continuesObject(stop) {
		stop++
	}
	if stop == start {
		return nil
	}
	return s[start:stop]
}

// continuesObject reports whether the conjunction at i adds an item to a list that "and" or "or" closes, and not a new subject.
func (s statement) continuesObject(i int) bool {
	start := i
	for s.at(i).inFinding || s.at(i).is(conjunction) {
		i++
	}
	return !s.at(i).is(verb) && s[start:i].has(and|or)
}

// maxComplementUnits is the maximum length of a phrase between a subject and its predicate: "swelling of the left knee resolved".
const maxComplementUnits = 5

// findSubject returns the list of findings that the predicate at cue is about, or nil.
func (s statement) findSubject(cue int) statement {
	stop, lastOnly := cue, false
	for ; stop > 0 && !s[stop-1].inFinding; stop-- {
		u := &s[stop-1]
		switch {
		case u.key == "which" || u.key == "that" || u.key == "(":
			lastOnly = true
		case u.inAge || u.is(verb|filler|carrier|onsetVerb) || strings.HasSuffix(u.key, "ly") || s[stop-1:stop].hasKey(",", ":", "-", "now", "since", "then"):
		case u.is(and|contrast) && !s[stop:cue].hasKey(",") && s[:stop].has(verb): // "began at 2 and resolved at 5"
		default:
			complement := stop - 1
			for complement > 0 && stop-complement < maxComplementUnits && !s[complement-1].inFinding && !s[complement].is(verb|conjunction|terminator) {
				complement--
			}
			if !s.at(complement-1).inFinding || !s[complement:complement+1].hasKey("of", "in", "on", "over") {
				return nil
			}
			stop = complement + 1
		}
	}
	if stop == 0 {
		return nil
	}
	start, lastItem := stop, -1
	for ; start > 0 && (s[start-1].inFinding || !s[start-1].inAge && !s[start-1].is(verb|terminator|preposition|onsetVerb|resolution) && s[start-1].key != ":"); start-- {
		if lastItem < 0 && s[start-1].is(conjunction) && !s[start-1].inFinding {
			lastItem = start
		}
	}
	// After a verb, the first items are its objects: "he has ptosis, and the seizures stopped".
	isOwnClause := s[start:stop].has(verb) || s.at(start-1).is(verb|preposition) && s[stop:cue+1].has(verb|resolution) || s[start:stop].has(comma) && !s[start:stop].has(and)
	if lastItem >= 0 && (lastOnly || isOwnClause) {
		start = lastItem
	}
	return s[start:stop]
}

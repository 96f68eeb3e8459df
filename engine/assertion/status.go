package assertion

import "github.com/lamella-sql/lamella/engine/text"

// markStatus marks the units that cues negate or hedge. inherited is the section's status, which applies to bare lists.
func (s statement) markStatus(inherited Status) {
	answered := s.markAnswers()
	for i := range s {
		u := &s[i]
		switch {
		case s.isCompoundSuffix(i) && !s.at(i-2).inFinding:
		case u.is(postNegation|postHedge) && s.markSubject(i):
		case u.is(postNegation) && s.reviseHedge(i, Absent), u.is(confirmation) && s.isAffirmative(i) && s.reviseHedge(i, Present):
		case u.is(testTarget) && s.markTestResult(i), u.is(advice) && s.markAdvice(i), u.is(anyNegation|anyHedge) && s.markAnnouncedList(i):
		case u.is(hedgeSuffix) && s.at(i-2).inFinding && !u.inFinding && len(s[i-1].key) == 1 && !s.isPunctuation(i-1): // "hepatitis B serology"
			s[i-2 : i].raiseStatus(Uncertain)
		case u.is(hedgeSuffix) && s.at(i-1).inFinding && !u.inFinding:
			s[i-1 : i].raiseStatus(Uncertain)
		case u.is(alternative) && s.at(i-1).inFinding:
			s[i-1 : i].raiseStatus(Uncertain)
			s.markNext(i, Uncertain)
		case u.is(negates | negatesList):
			s.markList(i, Absent)
		case u.key == "not" && s.at(i-1).is(verb) && s.endsField(i) && s.markSubject(i): // "but cataract was not"
		case u.is(negatesNext):
			s.markNext(i, Absent)
		case u.is(hedges | hedgesList):
			s.markList(i, Uncertain)
		case u.is(hedgesNext):
			s.markNext(i, Uncertain)
		case u.key == "?":
			s.markQuestion(i)
		case u.key == "-" && u.words.Len() == 1 && s.endsField(i):
			s.findFieldLabel(i).raiseStatus(Absent)
		}
	}
	if inherited != Present && !answered && !s.has(verb|affirmation|terminator) {
		s.raiseStatus(inherited)
	}
}

// markQuestion handles the question mark at i in "?seizures" and "seizures?".
func (s statement) markQuestion(i int) {
	switch before := s.at(i - 1); {
	case s[i].gap == text.Joined && before.inFinding:
		s[i-1 : i].raiseStatus(Uncertain)
	case before.key == "(" && s.at(i+1).key == ")" && s.at(i-2).inFinding:
		s[i-2 : i-1].raiseStatus(Uncertain)
	case s[i].gap != text.Joined || s.isPunctuation(i-1):
		s.markNext(i, Uncertain)
	}
}

// markNext applies a cue such as "not", whose scope extends only over fillers, verbs and carriers: it covers "did not have any
// seizures" but not "did not respond to treatment of seizures". After a verb, its scope is a list.
func (s statement) markNext(cue int, status Status) {
	i := cue + 1
	for !s.at(i).inFinding && (s.at(i).is(filler|carrier|verb) || s.at(i).is(patient|pronoun) && s[cue:i].has(carrier) || s.at(i).key == "-" || s.at(i).is(preposition) && s.at(i-1).is(carrier)) {
		i++
	}
	if s.at(i).inFinding || s[cue+1:min(i, len(s))].has(verb|carrier) && s.at(i-1).is(verb|carrier|filler) {
		s.markList(cue, status)
	}
}

// A listItem is one member of a list. separator holds the classes of the conjunctions before it.
type listItem struct {
	statement
	separator cueClass
}

// markList sets status on the list items that are in the scope of the cue.
func (s statement) markList(cue int, status Status) {
	items, interrupted := s.parseList(cue)
	count := s.countItemsInScope(cue, items, interrupted)
	// The examples of an item share its status.
	for i, it := range items[:min(count+1, len(items))] {
		if i < count && it.has(example) || it.statement[0].is(example) {
			count = len(items)
		}
	}
	for _, it := range items[:count] {
		it.raiseStatus(status)
	}
}

// parseList splits the units from the cue to the end of the clause into items. interrupted is set if the list ends at an item with its
// own negation cue.
func (s statement) parseList(cue int) (items []listItem, interrupted bool) {
	var (
		start, depth = cue + 1, 0
		separator    cueClass
		hasFinding   bool // the current item has a finding
		hasOtherNoun bool // its last noun is not a carrier such as "evidence"
		hasOwnVerb   bool // it has a verb of its own, so no further item follows
	)
	if s.at(start).key == ":" {
		start++
	}
	i := start
scan:
	for ; i < len(s); i++ {
		u, atListStart := &s[i], len(items) == 0 && !hasFinding
		switch {
		case u.inFinding && !u.is(anyNegation|anyHedge):
			if hasFinding && (u.gap == text.Line && !s[i-1].continuesFragment && s[i-1].inFinding || hasOwnVerb) || s.isFieldLabel(i) {
				break scan
			}
			hasFinding = true
		case (u.key == "(" || u.key == "[") && u.words.Len() == 1:
			depth++
		case u.key == ")" || u.key == "]":
			if depth--; depth < 0 {
				break scan
			}
		case depth > 0:
			if u.is(contrast | affirmation) {
				break scan
			}
		case u.is(conjunction):
			if hasOwnVerb {
				break scan
			}
			if i > start {
				items, separator = append(items, listItem{s[start:i], separator}), 0
			}
			start, separator, hasFinding, hasOtherNoun = i+1, separator|u.class&(conjunction|slash), false, false
		case u.is(verb) && i > start && !s[i-1].is(filler) && s[i-1].key != "having" && !u.is(postNegation|postHedge) && (s[cue].key == "without" || s.at(cue-1).key == "with"):
			break scan // the cue is inside the verb's subject: "a boy with no family history had fever"
		case atListStart && !hasOtherNoun && u.is(carrier|anyHedge|pronoun|patient|anyRelative|verb):
		case u.is(anyNegation|anyHedge|terminator) && !u.is(postNegation|postHedge) || u.key == ":" || u.key == "-" && u.gap != text.Joined:
			interrupted = u.is(anyNegation) && i == start && separator&or == 0
			break scan
		case u.is(pronoun) || u.is(patient|anyRelative) && i <= start+1 && !hasFinding && !atListStart:
			break scan
		case u.is(verb):
			if !hasFinding {
				break scan
			}
			hasOwnVerb = true
		case u.is(carrier | anyRelative | patient):
			hasOtherNoun = false
		case u.is(preposition):
			if hasOtherNoun && !hasFinding && s.hasFindingBeforeConjunction(i) {
				break scan // "no improvement in seizures"
			}
		case !u.is(filler|possessive|lineage) && !s.isPunctuation(i):
			hasOtherNoun = true
		}
	}
	if i > start {
		items = append(items, listItem{s[start:i], separator})
	}
	return items, interrupted
}

// hasFindingBeforeConjunction reports whether a finding lies between unit i and the next conjunction.
func (s statement) hasFindingBeforeConjunction(i int) bool {
	for ; i < len(s) && !s[i].is(conjunction); i++ {
		if s[i].inFinding {
			return true
		}
	}
	return false
}

// isFieldLabel reports whether the finding at i is followed by a colon and an answer, as on a form.
func (s statement) isFieldLabel(i int) bool {
	for s.at(i).continuesFragment {
		i++
	}
	return s.at(i+1).key == ":" && s.at(i+2).is(answersNo|answersYes|answersUnsure)
}

// countItemsInScope returns the number of leading items that the cue governs. "Or" closes a negated list. Without it, a cue inside a
// list of findings governs its own item, and a cue that opens a list governs up to the first affirmed item.
func (s statement) countItemsInScope(cue int, items []listItem, interrupted bool) int {
	minCount, end := min(1, len(items)), len(items)
	for i := 1; i < len(items); i++ {
		it := items[i]
		if it.separator&or != 0 && (minCount == i || it.separator&slash == 0) {
			minCount = i + 1
		} else if it.isAffirmed(i) || it.separator&and != 0 && minCount > 1 && minCount == i && it.separator&comma != 0 {
			end = i
			break
		}
	}
	if minCount > 1 && items[minCount-1].statement[0].gap != text.Joined || end <= 1 {
		// A list continues past "or" only if each item has one: "fever or chills, nausea or vomiting".
		return minCount
	}
	before := s.skip(cue-1, -1, filler)
	switch {
	case s[cue].is(negatesList|hedgesList) || s[cue].is(negatesNext) && s.at(cue+1).is(verb|carrier):
		return end
	case s[cue].is(anyHedge|alternative) || s[cue].is(negatesNext) || s[cue].key == "?" || interrupted:
		return minCount
	case s.at(before).is(contrast):
		if last := items[end-1]; end < len(items) || last.separator&and != 0 && end > 2 {
			return minCount
		}
	case s.followsFinding(cue):
		return minCount
	case end == 2 && items[1].separator == comma && (items[1].statement[0].is(descriptor) || !items[0].hasFinding()), end < len(items) && items[end].separator&and != 0:
		return minCount
	}
	return end
}

// isAffirmed reports whether the item, at index i of its list, has an affirmation cue: "a high palate", "mild ptosis", "ptosis is
// present".
func (it listItem) isAffirmed(i int) bool {
	first := &it.statement[0]
	if first.is(affirmation) || first.key[0] >= '0' && first.key[0] <= '9' && !first.inFinding {
		return true
	}
	last := &it.statement[len(it.statement)-1]
	ownVerb := it.has(verb) && (it.separator&comma != 0 && i == 1 || !it.has(pluralVerb) && it.separator&and != 0)
	return ownVerb || last.is(affirmation) && !it.has(verb) && i == 1
}

// followsFinding reports whether a non-negated finding precedes the cue in the same list or phrase.
func (s statement) followsFinding(cue int) bool {
	for i := cue - 1; i >= 0 && !s[i].is(terminator|verb) && s[i].key != ":"; i-- {
		if s[i].inFinding && s[i].status != Absent {
			return true
		}
	}
	return false
}

// markSubject applies a postposed cue such as "was not seen" to the findings before it, and reports whether it applied.
func (s statement) markSubject(cue int) bool {
	if next := s.at(cue + 1); (s[cue].is(anyNegation|anyHedge|deficit|answersNo) || s[cue].is(postNegation) && s[cue].words.Len() == 1) && !s.isPunctuation(cue+1) && !next.is(preposition|conjunction|terminator|filler|affirmation) ||
		next.inFinding && !s[cue].continuesFragment && s[cue].is(anyNegation|anyHedge) {
		return false
	}
	status := Absent
	if s[cue].is(postHedge) {
		status = Uncertain
	}
	stop, plural := cue, false
	for ; !s.at(stop-1).inFinding && (s.at(stop-1).is(verb|filler|carrier) || s.at(stop-1).key == "-" || s.at(stop-1).key == "(" ||
		s.at(stop-1).is(comma) && s[:stop].has(example)); stop-- {
		plural = plural || s[stop-1].is(pluralVerb)
	}
	hasVerb := s[stop:cue].has(verb)
	start, hasFinding := stop, false
	for i := stop - 1; i >= 0; i-- {
		u := &s[i]
		switch {
		case u.inFinding:
			if !hasFinding && i < stop-1 && !s[i+1].is(preposition) && s[i+1].key != "(" {
				return false
			}
			start, hasFinding = i, true
			continue
		case u.is(conjunction) && hasFinding && s[:i+2].has(example), u.is(or) && hasFinding, u.is(conjunction) && plural && (u.is(and) || s[i:stop].has(and|or)):
			continue
		case u.is(preposition) && hasFinding && !s.at(i-1).is(carrier) && !s.at(i-1).inFinding && hasVerb:
			return false // "the cause of the seizures was not found"
		case u.is(verb) && hasFinding && s[start:stop].has(conjunction):
			// The first items are the verb's objects: "he has ptosis, and tremor and ataxia were not seen".
			for !s[start].is(conjunction) {
				start++
			}
		case u.is(conjunction|terminator|verb|anyNegation) || u.key == ":" || !hasFinding && !hasVerb:
		default:
			continue
		}
		break
	}
	s[start:stop].raiseStatus(status)
	return hasFinding
}

package assertion

import (
	"slices"

	"github.com/lamella-sql/lamella/engine/text"
)

// referents holds the coreference state that carries over between statements.
type referents struct {
	// patientSex is male or female, or 0 while unknown.
	patientSex cueClass
	// lastRelative describes the antecedent of "he" or "she": the relative bit and its sex, or 0 if there is none.
	lastRelative cueClass
	// relativeName is the kinship term of the relative who was mentioned last.
	relativeName string
	// relativeIsTopic is set if the previous statement is about lastRelative's illness or death.
	relativeIsTopic bool
}

// maxPremodifierUnits is the maximum number of units before a head noun or possessor, as in "one of her two older brothers".
const maxPremodifierUnits = 6

// markExperiencers sets otherExperiencer on the units of s. Each mention of a person opens a scope that runs to the next one.
func (d *docState) markExperiencers(s statement) {
	var (
		other           = d.family
		outerOther      = other // the value of other after an aside such as "born to a mother with diabetes"
		inAside         bool
		hasInformant    bool
		introducesCases bool // the statement introduces the subjects of a report
		scopeStart      int  // the first unit of the current experiencer's scope
		outerScopeStart int  // scopeStart before the current noun phrase
		antecedent      = d.lastRelative
		name            string // the kinship term of the current experiencer
		inSubject       bool   // the current relative is part of the patient's description: "a boy with a family history of ataxia"
	)
	if d.lastRelative = 0; s[0].gap == text.Paragraph {
		antecedent = 0
	}
	for i := range s {
		u := &s[i]
		governor := s.findGovernor(i)
		// A noun phrase may mention several people, as in "the patient's mother". Its possessors do not close the preceding scope.
		if u.is(anyRelative|patient) && scopeStart <= governor {
			outerScopeStart = scopeStart
		}
		switch {
		case u.is(caseIntroduction):
			introducesCases = true
		case u.is(anyRelative):
			d.inferSexFromPossessive(s, i)
			switch {
			case s.isInformant(i):
				hasInformant, other, name = true, d.family, d.describeRelative(s, i)
			case u.is(offspring) && hasInformant, u.is(peer|offspring|family) && introducesCases && !s[governor+1:i].has(possessive), s.isCoordinatedWithPatient(governor, i):
				other = false
			case s.at(governor).key == "of" && s.at(governor-1).is(patient) && s.at(i+1).is(verb): // "the infant of a diabetic mother was"
			case s.at(governor).is(companionPrefix|comparison) && !u.is(familySection) && (s.at(governor).key != "with" || !s.at(governor-1).is(anyRelative)):
			case s.followsOwnFindings(governor, i):
				s.markPrecedingFindings(outerScopeStart, governor, d.describeRelative(s, i))
				scopeStart = i
			default:
				if !inAside {
					outerOther = other
				}
				inAside = s.at(governor).is(preposition|verb) || s.at(governor).key == "whose" || s.at(governor).key == "("
				other, scopeStart, antecedent = true, i, u.class&(male|female)|relative
				name, inSubject = d.describeRelative(s, i), s.describesPatient(i)
				d.relativeName, d.relativeIsTopic = name, !inAside && s[i:].has(illness) && !s.has(normal|anyNegation)
				if !inAside {
					d.lastRelative = antecedent
				}
			}
		case u.is(lineage) && s.at(i+1).inFinding && !u.inFinding:
			for j := i + 1; j < len(s) && (j == i+1 || s[j-1].continuesFragment); j++ {
				s[j].otherExperiencer, s[j].relative = true, parentByLineage[u.key]
			}
		case u.is(reflexive) && hasInformant:
			other = true
			for j := scopeStart; j < i; j++ {
				s[j].otherExperiencer, s[j].relative = true, name
			}
		case u.is(patient) && !s.modifiesRelative(governor, i):
			other, inAside, scopeStart, antecedent, d.lastRelative = false, false, i, 0, 0
			if d.patientSex == 0 {
				d.patientSex = u.class & (male | female)
			}
		case u.is(pronoun) && (!other || !s.at(i-1).is(terminator) || s.at(i-1).is(contrast) || s.at(i-1).key == ";"):
			other, inAside, scopeStart = d.refersToRelative(s, i, antecedent), false, i
			if other {
				d.lastRelative, name = antecedent, d.relativeName
			} else if d.patientSex == 0 && antecedent == 0 && !hasInformant {
				d.patientSex = u.class & (male | female)
			}
		case inSubject && u.is(verb) && !s[scopeStart:i].hasKey("who", "whose", "which", "that"):
			other, inAside, inSubject, scopeStart, antecedent, d.lastRelative = false, false, false, i, 0, 0
		case inAside && (u.key == ")" || u.is(verb) && s.at(s.skip(i-1, -1, filler)).is(conjunction|contrast) || u.is(contrast)):
			other, inAside, scopeStart = outerOther, false, i
		case u.key == ";" && !s.at(i+1).is(verb), u.key == ":" && s.at(i-1).is(otherSection):
			other, inAside, scopeStart, name = d.family && u.key == ";", false, i, ""
		}
		if other && !u.otherExperiencer {
			u.otherExperiencer, u.relative = true, name
		}
	}
}

// findGovernor returns the index of the unit before the noun phrase whose head is i: the "in" of "in her older brother".
func (s statement) findGovernor(i int) int {
	if !s[i].is(anyRelative | patient) {
		return i - 1
	}
	j := i - 1
	for head := i; j >= 0 && head-j <= maxPremodifierUnits; j-- {
		u := &s[j]
		possessor := u.is(patient|anyRelative) && s.at(j+1).key == "'"
		if possessor {
			head = j
		}
		partitive := u.key == "of" && s.at(j-1).is(filler|affirmation)
		if u.inFinding || !possessor && !partitive && (u.is(preposition|verb|conjunction|terminator|companionPrefix|comparison|experiencerPrefix|reportingVerb|caseIntroduction|pronoun) || s.isPunctuation(j) && u.key != "'" && (u.key != "-" || u.gap != text.Joined)) {
			break
		}
	}
	return j
}

// isInformant reports whether the relative at i reports the findings, instead of having them.
func (s statement) isInformant(i int) bool {
	next := i + 1
	for s.at(next).is(filler|verb|negatesNext|and|anyRelative|possessive) && !s.at(next).is(reportingVerb) || s.at(next).key == "'" || s.at(next).key == "s" ||
		s.at(next).key == "who" || s.at(next+1).key == "who" && s[next].is(comma) {
		next++
	}
	// In "Her mother was noted to have", the mother is the experiencer.
	passive := s.at(next-1).is(verb) && (s.at(next+1).key == "to" || s.at(next+1).key == "as")
	isReflexive := s.at(s.skip(next+1, 1, filler)).is(reflexive)
	// Any verb that takes a clause reports it: "her mother explained that".
	takesClause := s.at(next+1).key == "that" && s[next].class == 0 && !s[next].inFinding && !s.isPunctuation(next) && !s.at(next-1).is(verb|filler)
	return (s.at(next).is(reportingVerb) || takesClause) && !passive && !isReflexive
}

// describesPatient reports whether the relative at i is inside the subject of a statement about the patient.
func (s statement) describesPatient(i int) bool {
	subject := slices.IndexFunc(s[:i], func(u unit) bool { return u.is(patient) })
	return subject >= 0 && s.at(subject+1).key != "'" && !s[:i].has(verb|reportingVerb) && s[subject:i].hasKey("with", "without", "born")
}

// isCoordinatedWithPatient reports whether the relative at i is a conjunct of the patient: "he and his brother", "the mother and the
// child".
func (s statement) isCoordinatedWithPatient(governor, i int) bool {
	if s.at(governor).is(and) && s.at(governor-1).is(patient|pronoun) {
		return true
	}
	return s.at(i+1).is(and) && s.at(s.skip(i+2, 1, filler|possessive)).is(patient|pronoun) && !s[:i].hasFinding()
}

// modifiesRelative reports whether the patient cue at i only identifies or describes another person.
func (s statement) modifiesRelative(governor, i int) bool {
	return s.at(governor).key == "of" && s.at(governor-1).is(anyRelative) || s.at(i+1).is(anyRelative) ||
		s.at(governor).is(comparison) || s.at(governor).key == "as" || s.at(i-1).key == "a" && s[:i].has(anyRelative) && s.at(governor).is(verb)
}

// followsOwnFindings reports whether the relative at i has the findings that precede it: "epilepsy in an uncle", "epilepsy (uncle)".
func (s statement) followsOwnFindings(governor, i int) bool {
	u := s.at(governor)
	next := s.at(i + 1)
	if next.key == "with" || next.key == "who" || next.is(verb) && !u.is(experiencerPrefix) {
		return false
	}
	before := s.skip(governor-1, -1, verb|filler|carrier|negatesNext|postNegation|answersYes|reportingVerb)
	return s[:max(governor, 0)].hasFinding() && (u.is(experiencerPrefix) || (u.key == "(" || u.key == "-" || u.key == ":") && (s.at(before).inFinding || s.at(before).key == ":"))
}

// markPrecedingFindings assigns the findings in s[scopeStart:stop] to a relative. If the patient is the subject, as in "he has a
// tremor, with epilepsy in an uncle", it assigns only the last one.
func (s statement) markPrecedingFindings(scopeStart, stop int, relativeName string) {
	if s[scopeStart:stop].has(comparison) {
		return
	}
	lastOnly, found := s[scopeStart].is(patient|pronoun), false
	for i := stop - 1; i >= scopeStart; i-- {
		if found && (s[i].is(terminator|verb) || lastOnly && s[i].is(conjunction|preposition) && !s[i].inFinding) {
			break
		}
		s[i].otherExperiencer, s[i].relative, found = true, relativeName, found || s[i].inFinding
	}
}

// inferSexFromPossessive sets patientSex from a possessive before the relative at i, as in "her uncle".
func (d *docState) inferSexFromPossessive(s statement, i int) {
	for j := s.findGovernor(i) + 1; j < i && d.patientSex == 0 && !s[:j].has(anyRelative); j++ {
		if s[j].is(possessive) {
			d.patientSex = s[j].class & (male | female)
		}
	}
}

// refersToRelative reports whether the pronoun at i refers to antecedent instead of the patient.
func (d *docState) refersToRelative(s statement, i int, antecedent cueClass) bool {
	sex := s[i].class & (male | female)
	relativeSex := antecedent & (male | female)
	switch {
	case antecedent == 0 || relativeSex != 0 && sex != relativeSex:
		return antecedent == 0 && d.family && d.patientSex != 0 && sex != d.patientSex
	case s.at(s.skip(i+1, 1, filler)).is(reportingVerb) && !d.family:
		return false
	case d.family || sex == 0 || d.patientSex != 0 && sex != d.patientSex:
		return true
	case sex != relativeSex || s[:i].has(patient) || s[i:].hasKey("presented", "presents", "referred", "admitted", "born", "now", "today"):
		return false
	}
	return d.relativeIsTopic || s.at(i+1).key == "also" || s.at(i+1).key == "too" || s.at(i+1).key == "died"
}

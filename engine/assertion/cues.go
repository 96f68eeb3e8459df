package assertion

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/engine/text"
)

// cueClass is a bit set of the roles of a cue. The fast bundle's cues.yaml documents each, under its key in classByListName.
type cueClass uint64

const (
	negates cueClass = 1 << iota
	negatesList
	negatesNext
	postNegation
	hedges
	hedgesList
	hedgesNext
	postHedge
	hedgeSuffix
	alternative
	answersNo
	answersYes
	answersUnsure
	carrier
	filler
	verb
	pluralVerb
	preposition
	terminator
	contrast
	affirmation
	descriptor
	normal
	deficit
	testTarget
	confirmation
	example
	cataphor
	advice
	exclusion
	recurrence
	resolution
	resolutionPrefix
	onsetVerb
	illness

	relative
	peer
	offspring
	family
	lineage
	reportingVerb
	companionPrefix
	experiencerPrefix
	comparison
	caseIntroduction
	patient
	pronoun
	possessive
	reflexive
	male
	female

	familySection
	negatedSection
	uncertainSection
	otherSection

	comma
	slash
	and
	or

	anyNegation = negates | negatesList | negatesNext
	anyHedge    = hedges | hedgesList | hedgesNext
	conjunction = comma | and | or
	anyRelative = relative | peer | offspring | family
	anySection  = familySection | negatedSection | uncertainSection | otherSection
)

var classByListName = map[string]cueClass{
	"denies": negates, "denies_list": negatesList, "denies_next": negatesNext, "denied_after": postNegation,
	"doubts": hedges, "doubts_list": hedgesList, "doubts_next": hedgesNext, "doubted_after": postHedge,
	"doubted_label": hedgeSuffix, "either": alternative,
	"answers_no": answersNo, "answers_yes": answersYes, "answers_unsure": answersUnsure,
	"carriers": carrier, "fillers": filler, "verbs": verb, "plural_verbs": verb | pluralVerb, "prepositions": preposition,
	"ends": terminator, "contrasts": terminator | contrast, "affirms": affirmation, "describes": descriptor, "normal": normal, "deficits": deficit,
	"relatives": relative, "peers": peer, "offspring": offspring, "family": family, "lineage": lineage,
	"informs": reportingVerb, "accompanies": companionPrefix, "locates": experiencerPrefix, "compares": comparison, "introduces": caseIntroduction,
	"patient": patient, "pronouns": pronoun, "possessives": possessive, "reflexives": reflexive, "male": male, "female": female,
	"family_sections": familySection, "denied_sections": negatedSection, "doubted_sections": uncertainSection, "other_sections": otherSection,
	"tests": testTarget | hedgesList, "confirmations": confirmation, "examples": example | carrier, "cataphors": cataphor, "advice": advice,
	"exclusions": exclusion, "recurrences": recurrence, "resolutions": resolution, "resolution_prefixes": resolutionPrefix,
	"onsets": onsetVerb, "illness": illness,
	"and": and, "or": or, "idioms": 0,
}

// cueTrie is a trie of cue phrases, keyed by text.Word.Key.
type cueTrie struct {
	class cueClass
	// value is the attribute value of a phrase in a valueCues trie.
	value    string
	terminal bool
	children map[string]*cueTrie
}

// valueCues maps phrases to attribute values. Each list is named ATTRIBUTE_VALUE, such as severity_mild.
type valueCues struct{ severities, lateralities, relatives cueTrie }

// newCueTries builds the tries from comma-separated phrases, keyed by list name.
func newCueTries(lists map[string]string) (*cueTrie, *valueCues, error) {
	root, values := new(cueTrie), new(valueCues)
	valueTries := map[string]*cueTrie{"severity": &values.severities, "laterality": &values.lateralities, "relative": &values.relatives}
	root.add([]text.Word{{Key: ","}}, comma)
	root.add([]text.Word{{Key: "/"}}, slash|or)
	for name, list := range lists {
		c, known := classByListName[name]
		trie := root
		attribute, value, _ := strings.Cut(name, "_")
		if !known {
			trie = valueTries[attribute]
		}
		if trie == nil {
			return nil, nil, fmt.Errorf("unknown list of cues %q", name)
		}
		for phrase := range strings.SplitSeq(list, ",") {
			if words := text.Parse(phrase).Words; len(words) > 0 {
				trie.add(words, c).value = strings.ReplaceAll(value, "_", " ")
			}
		}
	}
	return root, values, nil
}

// add inserts a phrase, and returns its node.
func (c *cueTrie) add(words []text.Word, class cueClass) *cueTrie {
	for _, w := range words {
		if c.children == nil {
			c.children = map[string]*cueTrie{}
		}
		if c.children[w.Key] == nil {
			c.children[w.Key] = new(cueTrie)
		}
		c = c.children[w.Key]
	}
	c.class, c.terminal = c.class|class, true
	return c
}

// matchLongest returns the class and length of the longest cue that is a prefix of words, or 0 and 1 if there is none.
func (c *cueTrie) matchLongest(words []text.Word) (matched cueClass, length int) {
	node, length := c.findLongest(words)
	return node.class, length
}

var noCue cueTrie

// findLongest returns the node and length of the longest cue that is a prefix of words, or an empty node and 1.
func (c *cueTrie) findLongest(words []text.Word) (matched *cueTrie, length int) {
	matched, length = &noCue, 1
	for i := range words {
		if c = c.children[words[i].Key]; c == nil {
			break
		}
		if c.terminal {
			matched, length = c, i+1
		}
	}
	return matched, length
}

// A unit is a cue phrase, or a single word outside any cue.
type unit struct {
	class cueClass
	words text.Range
	key   string
	gap   text.Gap
	// inFinding is set if the unit starts inside a finding, and continuesFragment if that fragment includes the next unit.
	inFinding, continuesFragment bool
	status                       Status
	otherExperiencer             bool
	// inAge is set if the unit is part of an age, such as "at 4 months".
	inAge                bool
	resolved, unasserted bool
	onset, relative      string
}

func (u *unit) is(c cueClass) bool { return u.class&c != 0 }

// A statement holds the units of one sentence and its continuations.
type statement []unit

var zeroUnit unit

// at returns unit i, or a zero unit if i is out of range. The caller must not modify it.
func (s statement) at(i int) *unit {
	if i < 0 || i >= len(s) {
		return &zeroUnit
	}
	return &s[i]
}

// skip returns the first index from i in the direction step whose unit has none of the classes.
func (s statement) skip(i, step int, classes cueClass) int {
	for s.at(i).is(classes) {
		i += step
	}
	return i
}

func (s statement) has(classes cueClass) bool {
	return slices.ContainsFunc(s, func(u unit) bool { return u.is(classes) })
}

func (s statement) hasKey(keys ...string) bool {
	return slices.ContainsFunc(s, func(u unit) bool { return slices.Contains(keys, u.key) })
}

func (s statement) hasFinding() bool {
	return slices.ContainsFunc(s, func(u unit) bool { return u.inFinding })
}

// raiseStatus sets the status of every unit to at least status.
func (s statement) raiseStatus(status Status) {
	for i := range s {
		s[i].status = max(s[i].status, status)
	}
}

// isPunctuation reports whether unit i is a punctuation mark, or i is out of range.
func (s statement) isPunctuation(i int) bool {
	key := s.at(i).key
	return key == "" || s[i].words.Len() == 1 && (&text.Word{Form: key}).IsPunctuation()
}

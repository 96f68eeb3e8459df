package assertion

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/engine/text"
)

// A Classifier infers the attributes of findings from the cues around them. It is safe for concurrent use.
type Classifier struct {
	cues       *cueTrie
	values     *valueCues
	dictionary Dictionary
}

// A Dictionary tells a Classifier which phrases name terms.
type Dictionary interface {
	// HasPhrase reports whether the whole phrase names a term.
	HasPhrase(phrase string) bool
	// Findings returns the findings in doc that are reported by default, unclassified.
	Findings(doc *text.Doc) []*Finding
}

// NewClassifier builds a Classifier from cue lists, keyed as in the fast bundle's cues.yaml.
func NewClassifier(lists map[string]string, dictionary Dictionary) (*Classifier, error) {
	cues, values, err := newCueTries(lists)
	return &Classifier{cues, values, dictionary}, err
}

// Per-word flags.
const (
	inFinding         uint16 = 1 << iota
	cueInTerm                // a cue here is part of the term, as in "absent speech"
	continuesFragment        // the next word is in the same fragment
	isUncertain
	isNegated
	isOtherExperiencer
	isNormalCue
	isResolved
	isUnasserted
)

// docState holds the state of classifying one document.
type docState struct {
	*Classifier
	doc       *text.Doc
	wordFlags []uint16
	// onsets and relatives hold those attributes by word index.
	onsets, relatives map[int]string
	// previous holds the words of the previous statement.
	previous text.Range
	section
	referents
}

// Classify sets the Attributes of findings, which must be all those of doc, in linear time. A finding whose Status is already Normal
// or Absent, such as a NORMF span, keeps one of the two, unless the text says "not normal".
func (c *Classifier) Classify(doc *text.Doc, findings []*Finding) {
	if len(findings) == 0 {
		return
	}
	d := docState{Classifier: c, doc: doc, wordFlags: make([]uint16, len(doc.Words)), onsets: map[int]string{}, relatives: map[int]string{}}
	last := 0
	for _, finding := range findings {
		d.flagFindingWords(finding)
		last = max(last, text.Extent(finding.Fragments).Stop)
	}
	var s statement
	// The statement after the last finding may confirm it.
	for next := 0; next < len(doc.Sentences) && d.previous.Start < last; {
		s, next = d.readStatement(s[:0], next)
		d.enterSection(s)
		if s.hasFinding() {
			s.markStatus(d.status)
			s.markPartialNegations()
			d.markOnsets(s)
			s.markResolutions()
		} else {
			d.confirmPrevious(s)
		}
		d.markExperiencers(s)
		d.storeWordFlags(s)
		d.previous = text.Range{Start: s[0].words.Start, Stop: s[len(s)-1].words.Stop}
	}
	for _, finding := range findings {
		d.setAttributes(finding)
	}
}

func (d *docState) flagFindingWords(finding *Finding) {
	flags := inFinding
	if finding.Measured || finding.Status < Absent && d.cuesBelongToTerm(finding) {
		flags |= cueInTerm
	}
	for _, f := range finding.Fragments {
		for w := f.Start; w < f.Stop; w++ {
			if d.wordFlags[w] |= flags; w < f.Stop-1 {
				d.wordFlags[w] |= continuesFragment
			}
		}
	}
}

// cuesBelongToTerm reports whether the cues inside finding are part of its term, as in "absent speech", "does not walk" and "maternal
// diabetes". They are not in "ears are not low set".
func (d *docState) cuesBelongToTerm(finding *Finding) bool {
	var allPhrases, nonCuePhrases []string
	var classes cueClass
	for _, f := range finding.Fragments {
		for w := f.Start; w < f.Stop; {
			class, length := d.cues.matchLongest(d.doc.Words[w:f.Stop])
			classes |= class
			w += length
		}
	}
	if classes&(anyNegation|postNegation|anyHedge|postHedge) == 0 {
		return true
	}
	for _, f := range finding.Fragments {
		for w := f.Start; w < f.Stop; {
			class, length := d.cues.matchLongest(d.doc.Words[w:f.Stop])
			phrase := d.doc.Plain(text.Range{Start: w, Stop: w + length})
			if allPhrases = append(allPhrases, phrase); class&(anyNegation|postNegation|carrier) == 0 {
				nonCuePhrases = append(nonCuePhrases, phrase)
			}
			w += length
		}
	}
	if classes&(anyNegation|postNegation) == 0 {
		return false
	}
	if d.dictionary.HasPhrase(strings.Join(allPhrases, " ")) {
		return true
	}
	first, _ := d.cues.matchLongest(d.doc.Words[finding.Fragments[0].Start:finding.Fragments[0].Stop])
	startsWithNegation := first&(negates|negatesList) != 0
	return !d.dictionary.HasPhrase(strings.Join(nonCuePhrases, " ")) && (!startsWithNegation || d.termNamesDeficit(finding))
}

// termNamesDeficit reports whether the name or a synonym of finding's term contains a deficit cue.
func (d *docState) termNamesDeficit(finding *Finding) bool {
	surfaceForms := []string{finding.Term.Name}
	for _, s := range finding.Term.Synonyms {
		surfaceForms = append(surfaceForms, s.Text)
	}
	return slices.ContainsFunc(text.Parse(strings.Join(surfaceForms, "\n")).Words, func(w text.Word) bool {
		class, _ := d.cues.matchLongest([]text.Word{w})
		return class&deficit != 0
	})
}

// readStatement appends the units of sentence i and of its continuations to s, and returns the next sentence's index.
func (d *docState) readStatement(s statement, i int) (_ statement, next int) {
	for next = i; next < len(d.doc.Sentences); next++ {
		sentence := d.doc.Sentences[next]
		if next > i && (len(s) > text.MaxSentenceWords || !d.continuesStatement(s, sentence)) {
			break
		}
		for w := sentence.Start; w < sentence.Stop; {
			u := d.readUnit(w, sentence.Stop)
			s, w = append(s, u), u.words.Stop
		}
	}
	return s, next
}

func (d *docState) readUnit(w, stop int) unit {
	word := &d.doc.Words[w]
	class, length := d.cues.matchLongest(d.doc.Words[w:stop])
	if length > 1 && d.wordFlags[w]&inFinding != d.wordFlags[w+length-1]&inFinding && class&(anyNegation|anyHedge|anyRelative|postNegation) == 0 && class != 0 {
		class, length = d.cues.matchLongest(d.doc.Words[w : w+1])
	}
	if d.wordFlags[w]&cueInTerm != 0 {
		class &= affirmation | descriptor | verb | normal | otherSection | onsetVerb
	}
	return unit{
		class: class, words: text.Range{Start: w, Stop: w + length}, key: word.Key, gap: word.Gap,
		inFinding: d.wordFlags[w]&inFinding != 0, continuesFragment: d.wordFlags[w+length-1]&continuesFragment != 0,
	}
}

// continuesStatement reports whether sentence continues s, as the answer to its question or as a hard-wrapped line.
func (d *docState) continuesStatement(s statement, sentence text.Range) bool {
	first, last := d.readUnit(sentence.Start, sentence.Stop), len(s)-1
	if first.gap == text.Paragraph {
		return false
	}
	if s[last].key == "?" || s[last].key == ":" {
		next := d.doc.Words[min(first.words.Stop, sentence.Stop-1)]
		return first.is(answersNo|answersYes|answersUnsure) && s.hasFinding() && (first.words.Stop == sentence.Stop || next.IsPunctuation())
	}
	word := &d.doc.Words[sentence.Start]
	if first.gap != text.Line || word.IsPunctuation() || s.isPunctuation(last) {
		return false
	}
	endsIncomplete := s[last].is(anyNegation|anyHedge|filler|possessive|lineage) && !s.isPunctuation(last-1) && (!s[last].is(answersNo) || !s.at(last-1).inFinding)
	inPhrase := !word.IsCapitalized() && (first.is(preposition|conjunction|verb|postNegation|postHedge) || s[last].is(carrier|verb|anyRelative) ||
		s[last].continuesFragment)
	return endsIncomplete && !word.IsCapitalized() || inPhrase
}

func (d *docState) storeWordFlags(s statement) {
	for _, u := range s {
		var flags uint16
		switch u.status {
		case Uncertain:
			flags = isUncertain
		case Absent:
			flags = isNegated
		}
		if u.otherExperiencer {
			flags |= isOtherExperiencer
		}
		if u.is(normal) {
			flags |= isNormalCue
		}
		if u.resolved {
			flags |= isResolved
		}
		if u.unasserted {
			flags |= isUnasserted
		}
		for w := u.words.Start; w < u.words.Stop; w++ {
			d.wordFlags[w] |= flags
			if d.wordFlags[w]&inFinding != 0 && (u.onset != "" || u.relative != "") {
				d.onsets[w], d.relatives[w] = u.onset, u.relative
			}
		}
	}
}

// setAttributes derives finding's attributes from the flags of its words. Negation takes precedence over uncertainty.
func (d *docState) setAttributes(finding *Finding) {
	var flags uint16
	for _, f := range finding.Fragments {
		for w := f.Start; w < f.Stop; w++ {
			flags |= d.wordFlags[w]
		}
	}
	finding.Experiencer = Patient
	last := text.Extent(finding.Fragments).Stop - 1
	if d.wordFlags[last]&isOtherExperiencer != 0 {
		finding.Experiencer, finding.Relative = Other, d.relatives[last]
	}
	if finding.Measured {
		flags &^= isNegated
	}
	switch {
	case flags&isNegated != 0 && flags&isNormalCue != 0 && finding.Status == Normal:
		finding.Status = Present
	case flags&isNegated != 0:
		finding.Status = Absent
	case flags&isUncertain != 0 && finding.Status == Present:
		finding.Status = Uncertain
	}
	finding.Unasserted = d.wordFlags[last]&isUnasserted != 0 && !finding.Measured
	finding.Resolved = finding.Status == Present && flags&isResolved != 0
	d.setModifiers(finding)
	if finding.Status < Absent {
		finding.Onset = cmp.Or(d.onsets[last], finding.Onset)
	} else {
		finding.Onset = ""
	}
}

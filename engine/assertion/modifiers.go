package assertion

import (
	"cmp"
	"strings"

	"github.com/lamella-sql/lamella/engine/text"
)

// maxModifierDistance is the maximum number of words between a finding and its severity or laterality.
const maxModifierDistance = 5

// setModifiers sets the severity and laterality of finding from the words in and around it, and the onset of a congenital one.
func (d *docState) setModifiers(finding *Finding) {
	finding.Severity, finding.Laterality, finding.Onset = "", "", ""
	if finding.Measured {
		return // its letters are units and flags
	}
	for _, fragment := range finding.Fragments {
		words := text.Range{Start: d.findPhraseStart(fragment.Start), Stop: fragment.Stop}
		finding.Severity = cmp.Or(d.findValue(&d.values.severities, words), finding.Severity)
		finding.Laterality = cmp.Or(d.findValue(&d.values.lateralities, words), finding.Laterality)
		for _, word := range d.doc.Words[words.Start:words.Stop] {
			if word.Key == "congenital" {
				finding.Onset = birthAge
			}
		}
	}
	stop := text.Extent(finding.Fragments).Stop
	finding.Severity = cmp.Or(finding.Severity, d.findPostposedValue(&d.values.severities, stop, false))
	finding.Laterality = cmp.Or(finding.Laterality, d.findPostposedValue(&d.values.lateralities, stop, true))
}

// findPhraseStart returns the first premodifier of the word at head: the "mild" of "no mild right ptosis".
func (d *docState) findPhraseStart(head int) int {
	words := d.doc.Words
	start, limit := head, max(head-maxModifierDistance, d.doc.Sentences[words[head].Sentence].Start)
	for ; start > limit; start-- {
		class, _ := d.cues.matchLongest(words[start-1 : start])
		// A value may have a conjunction or preposition of its own: "left and right", "mild to moderate", "b/l".
		_, severityLength := d.values.severities.findLongest(words[max(start-2, limit):])
		_, lateralityLength := d.values.lateralities.findLongest(words[max(start-2, limit):])
		if max(severityLength, lateralityLength) >= 3 && start-2 >= limit {
			continue
		}
		previous := &words[start-1]
		if previous.Key == "," && start-2 >= limit && d.isBareModifier(start-2) { // "severe, bilateral ptosis"
			continue
		}
		if d.wordFlags[start-1]&inFinding != 0 && d.wordFlags[start-1]&continuesFragment == 0 || class&(conjunction|preposition|verb|terminator|anyNegation|pronoun) != 0 ||
			previous.IsPunctuation() && (previous.Key != "-" || previous.Gap != text.Joined) {
			break
		}
	}
	return start
}

// isBareModifier reports whether word i is a severity or laterality that does not follow a finding.
func (d *docState) isBareModifier(i int) bool {
	return d.isValue(i) && (d.wordFlags[max(i-1, 0)]|d.wordFlags[max(i-2, 0)])&inFinding == 0 &&
		d.doc.Words[max(i-1, 0)].Key != "the"
}

// findValue returns the value of the last cue that starts in words.
func (d *docState) findValue(values *cueTrie, words text.Range) (value string) {
	for w := words.Start; w < words.Stop; {
		node, length := values.findLongest(d.doc.Words[w:])
		// One letter is a side only by itself: "R ptosis", but not "U/L" or "L-dopa".
		word := &d.doc.Words[w]
		if len(word.Key) > 1 || length > 1 || word.Gap != text.Joined && word.IsCapitalized() && w+1 < words.Stop && d.doc.Words[w+1].Gap != text.Joined {
			value = cmp.Or(node.value, value)
		}
		w += length
	}
	return value
}

// findPostposedValue returns the value of a cue that follows a finding, as in "ptosis (mild)" and "ptosis was mild". With inComplement,
// it also accepts "ptosis of the left eyelid".
func (d *docState) findPostposedValue(values *cueTrie, stop int, inComplement bool) string {
	words := d.doc.Words[:d.doc.Sentences[d.doc.Words[stop-1].Sentence].Stop]
	afterPreposition := false
	for w := stop; w < min(len(words), stop+maxModifierDistance+1); w++ {
		if node, length := values.findLongest(words[w:]); node.terminal {
			if next := w + length; next < len(words) && !afterPreposition {
				class, _ := d.cues.matchLongest(words[next:])
				following, _ := d.values.lateralities.findLongest(words[next:])
				startsNextPhrase := !words[next].IsPunctuation() && class&(preposition|conjunction|terminator) == 0 && (!following.terminal || words[w-1].Key == ",")
				if startsNextPhrase && (words[w-1].Key != "(" || d.wordFlags[next]&inFinding != 0) || words[next].Key == "-" || words[w-1].Key == "," && !d.endsAfterModifiers(words, next) {
					return ""
				}
			}
			if afterPreposition && w+length < len(words) && d.wordFlags[w+length]&inFinding != 0 {
				return ""
			}
			return node.value
		}
		class, _ := d.cues.matchLongest(words[w : w+1])
		switch key := words[w].Key; {
		case inComplement && locativePrepositions[key]:
			afterPreposition = true
		case d.wordFlags[w]&inFinding != 0:
			return ""
		case class&(verb|filler|possessive|carrier) != 0, strings.Contains("(,:-", key), key == "which", d.isValue(w):
		case key == "and" && w > stop && d.isValue(w-1):
		default:
			return ""
		}
	}
	return ""
}

var locativePrepositions = text.Set("in of on over at affecting involving")

// isValue reports whether word i is a severity or a laterality.
func (d *docState) isValue(i int) bool {
	severity, _ := d.values.severities.findLongest(d.doc.Words[i : i+1])
	laterality, _ := d.values.lateralities.findLongest(d.doc.Words[i : i+1])
	return severity.terminal || laterality.terminal
}

// endsAfterModifiers reports whether the comma-separated modifiers from i on stand alone, unlike those of "ataxia, mild, bilateral ptosis".
func (d *docState) endsAfterModifiers(words []text.Word, i int) bool {
	for i < len(words) && (words[i].Key == "," && i+1 < len(words) && d.isValue(i+1) || d.isValue(i)) {
		i++
	}
	return i == len(words) || words[i].IsPunctuation()
}

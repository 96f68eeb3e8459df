package assertion

import (
	"slices"

	"github.com/lamella-sql/lamella/engine/text"
)

// IsNegatedPhrase reports whether a standalone phrase negates a finding, as "no seizures" does and "absent speech" does not.
func (c *Classifier) IsNegatedPhrase(phrase string) bool {
	doc := text.Parse(phrase)
	d := docState{Classifier: c, doc: doc, wordFlags: make([]uint16, len(doc.Words))}
	if len(doc.Words) == 0 {
		return false
	}
	s, _ := d.readStatement(nil, 0)
	if len(doc.Sentences) == 1 && !s.has(anyNegation|postNegation|answersNo) {
		return false
	}
	findings := c.dictionary.Findings(doc)
	if len(findings) == 0 {
		// In a phrase that the dictionary lacks, "absent" and "not" are usually part of the finding; "no" and "denies" are not.
		first, last := s.at(s.skip(0, 1, filler|carrier|verb|pronoun|patient)), s.at(len(s)-1)
		return first.is(negates|negatesList) && !first.is(deficit) || first.key == "no" ||
			last.is(postNegation) && !last.is(deficit) || last.is(answersNo) && s.at(len(s)-2).key == ":"
	}
	c.Classify(doc, findings)
	return !slices.ContainsFunc(findings, func(finding *Finding) bool { return finding.Status != Absent })
}

// IsNormalPhrase reports whether words call a site normal and assert no finding: true for "normal hearing", and false for "shorter
// than normal", "not normal" and "normal pressure hydrocephalus".
func (c *Classifier) IsNormalPhrase(words []text.Word) bool {
	hasNormalCue := false
	for i := 0; i < len(words); {
		class, length := c.cues.matchLongest(words[i:])
		if class&normal != 0 {
			hasNormalCue = true
			break
		}
		if class&(anyNegation|comparison) != 0 || outOfRangeWords[words[i].Key] {
			return false
		}
		i += length
	}
	if !hasNormalCue {
		return false
	}
	doc := text.Parse((&text.Doc{Words: words}).Plain(text.Range{Stop: len(words)}))
	findings := c.dictionary.Findings(doc)
	c.Classify(doc, findings)
	return !slices.ContainsFunc(findings, func(finding *Finding) bool { return finding.Status < Absent })
}

var outOfRangeWords = text.Set("below above under over beyond outside loss")

// TrimNegation removes a leading negation, such as "no evidence of", from fragments. It returns nil if no word remains.
func (c *Classifier) TrimNegation(doc *text.Doc, fragments []text.Range) []text.Range {
	leading := anyNegation
	for i, f := range fragments {
		for f.Len() > 0 {
			class, length := c.cues.matchLongest(doc.Words[f.Start:f.Stop])
			if class&leading == 0 {
				return append([]text.Range{f}, fragments[i+1:]...)
			}
			f.Start, leading = f.Start+length, anyNegation|carrier|filler|preposition
		}
	}
	return nil
}

// IsFunctionWord reports whether word is a filler, preposition, verb or conjunction in the cue lists.
func (c *Classifier) IsFunctionWord(word *text.Word) bool {
	class, _ := c.cues.matchLongest([]text.Word{*word})
	return class&(filler|preposition|verb|conjunction) != 0
}

package assertion

import (
	"slices"

	"github.com/lamella-sql/lamella/engine/text"
)

// maxHeadingUnits is the maximum length of a section heading.
const maxHeadingUnits = 6

// section holds the defaults that a heading such as "Family history" or "Pertinent negatives" sets for its statements.
type section struct {
	family bool
	status Status
	// empty is set until a statement other than the heading has been read.
	empty bool
	// inline is set if text follows the heading on the same line, so that status does not apply to later lines.
	inline bool
}

// enterSection updates the current section for s. A section ends at the next heading, or at an empty line.
func (d *docState) enterSection(s statement) {
	if s[0].gap == text.Paragraph && !d.empty || s[0].gap < text.Line && d.status != Present && !d.empty {
		d.section = section{}
	}
	if d.inline && d.status != Present && !s.isPunctuation(0) {
		d.section = section{}
	}
	d.empty = false
	heading, restCount := d.splitHeading(s)
	switch {
	case heading == nil:
		return
	case heading.has(familySection), heading.has(anyRelative|lineage) && !heading.has(reportingVerb|otherSection) && !heading.hasFinding() && (d.family || restCount == 0):
		d.section = section{family: true}
	case heading.hasFinding() && heading[len(heading)-1].is(otherSection): // "Allergies"
		for i := range heading {
			heading[i].unasserted = !s.at(len(heading) + 1).is(answersNo | answersYes | answersUnsure)
		}
		d.section = section{}
	case heading.hasFinding() && d.family && d.isUpperCase(heading) && !s.has(anyRelative|lineage|answersNo|answersYes) && restCount > 0:
		d.section = section{}
	case heading.hasFinding(), d.family && heading.has(anyRelative|lineage):
		return
	case heading.has(negatedSection) || heading.has(negates|negatesList) && restCount == 0:
		d.section = section{family: d.family, status: Absent}
	case heading.has(uncertainSection) || heading.has(hedgesList) && restCount == 0:
		d.section = section{status: Uncertain}
	case d.family && !heading.has(otherSection) && restCount > 0 && !d.isUpperCase(heading) && (s[len(heading)+1:].has(anyRelative) || s.at(len(heading)+1).is(answersNo|answersYes)):
		return // "Heart disease: father"
	default:
		d.section = section{}
	}
	d.empty, d.inline = restCount == 0, restCount > 0
}

// splitHeading returns the heading that s starts with, or nil, and the number of units after it and its colon.
func (d *docState) splitHeading(s statement) (heading statement, restCount int) {
	for len(s) > 1 && s.isPunctuation(0) {
		s = s[1:]
	}
	end := slices.IndexFunc(s, func(u unit) bool { return u.key == ":" || u.key == "-" && u.gap != text.Joined && s[0].is(anySection) })
	switch {
	case end > 0 && end <= maxHeadingUnits:
		return s[:end], len(s) - end - 1
	case end == len(s)-1 && end > 0 && s[end-1].is(anyNegation|hedgesList|anySection):
		return s[end-1 : end], 0
	case end == len(s)-1 && s.has(negates|negatesList|hedgesList) && !s.hasFinding():
		return s[:end], 0
	case end >= 0 || len(s) > maxHeadingUnits || s.hasFinding() || s.has(verb|anyNegation):
		return nil, 0
	}
	wholeLine := d.doc.Words[s[0].words.Start].Gap >= text.Line || s.isPunctuation(len(s)-1)
	if wholeLine && s[0].is(anySection) && (len(s) == 1 || !s[0].is(familySection) || s.isPunctuation(1) || s[1].is(and|or)) ||
		wholeLine && d.isUpperCase(s) && s[len(s)-1].key != "." && !s.has(anyRelative) {
		return s, 0
	}
	return nil, 0
}

func (d *docState) isUpperCase(s statement) bool {
	first := d.doc.Words[s[0].words.Start].Form
	return len(first) > 2 && !slices.ContainsFunc([]rune(first), func(c rune) bool { return c < 'A' || c > 'Z' })
}

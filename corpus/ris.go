package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// An RIS record extends from TY to ER. Exporters use different tags for the same field.
var risFormat = format{
	name:     "ris",
	contents: documents,
	detect:   newPatternDetector(`^(?:[^\n]*\n){0,20}\s*TY {1,2}- *[A-Za-z ]+\n+\s*[A-Z][A-Z0-9] {1,2}-`),
	read:     readRIS,
}

var (
	risTag     = regexp.MustCompile(`^([A-Z][A-Z0-9])( {1,2}-)(?: |$)`)
	doiPattern = regexp.MustCompile(`10\.\d{4,9}/\S+`)
)

func readRIS(s *source, emit emitFunc) error {
	var t *taggedRecord
	var count int
	var dash string // the delimiter on the TY line, so that "MS - multiple sclerosis" in an abstract is not a tag
	for line := range s.lines() {
		plain := normalizeTag(line)
		m := risTag.FindStringSubmatch(plain)
		switch {
		case m != nil && m[1] == "TY":
			if t != nil {
				return errors.New(`a record starts before the last one ends with "ER  - "`)
			}
			t, dash = &taggedRecord{}, m[2]
			t.add(m[1], "")
		case t == nil:
			if m != nil {
				return errors.New(`a record must start with "TY  - "`)
			}
		case m != nil && m[1] == "ER":
			count++
			if err := emit(&Record{Document: s.parseRISDocument(t, count)}); err != nil {
				return err
			}
			t = nil
		case m != nil && m[2] == dash:
			t.add(m[1], plain[len(m[0]):])
		default:
			t.extend(line)
		}
	}
	if t != nil {
		return errTruncated
	}
	if count == 0 {
		return errors.New(`no line starts with "TY  - "`)
	}
	return nil
}

// parseRISDocument ignores the ID tag, which is only unique within one reference library.
func (s *source) parseRISDocument(t *taggedRecord, number int) Document {
	d := Document{
		Year:             parseYear(t.first("PY", "Y1", "DA")),
		Journal:          t.first("JF", "T2", "JO", "JA", "J2"),
		DOI:              doiPattern.FindString(t.first("DO", "DI")),
		Authors:          reorderAuthorNames(t.all("AU", "A1")),
		PublicationTypes: t.all("M3"),
	}
	// Embase writes the PMID in C5, which is a custom field in other exporters.
	var pmid string
	if _, err := parseNonNegativeInt(t.first("C5")); err == nil && strings.Contains(strings.ToLower(joinWords(t.all("DB")...)), "embase") {
		pmid = t.first("C5")
	}
	d.ID = cmp.Or(pmid, t.first("AN"), d.DOI, fmt.Sprintf("%s:%d", s.stem(), number))
	d.setText(t.first("TI", "T1", "CT", "BT"), joinWords(t.all("AB", "N2")...))
	d.setRetracted(retractedTitle.MatchString(d.Title) || slices.Contains(d.PublicationTypes, "Retracted"))
	return d
}

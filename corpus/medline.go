package corpus

import (
	"errors"
	"strings"
)

// MEDLINE is PubMed's "PubMed" and .nbib export format. Tags are padded to four characters, and values continue on indented lines.
var medlineFormat = format{
	name:     "medline",
	contents: documents,
	detect:   newPatternDetector(`^(?:[^\n]*\n){0,20}\s*PMID- *\d+[ \t]*\n+[A-Z][A-Z ]{3}-`),
	read:     readMedline,
}

func readMedline(s *source, emit emitFunc) error {
	var t taggedRecord
	var previousIsComplete bool // the previous record has EDAT or SO, which PubMed writes last
	flush := func() error {
		if t.last == nil {
			return nil
		}
		return emit(&Record{Document: parseMedlineDocument(&t)})
	}
	for line := range s.lines() {
		if !strings.HasPrefix(line, " ") {
			line = normalizeTag(line)
		}
		tag, value, isTag := parseMedlineTag(line)
		switch {
		case tag == "PMID":
			if err := flush(); err != nil {
				return err
			}
			t, previousIsComplete = taggedRecord{}, t.first("EDAT", "SO") != ""
			t.add(tag, value)
		case t.last == nil:
		case isTag:
			t.add(tag, value)
		case line == "" || line[0] == ' ' || line[0] == '\t':
			t.extend(line)
		default:
			return errors.New(`expected a tag such as "AB  - ", or an indented line that continues one`)
		}
	}
	if t.last == nil {
		return errors.New(`no line starts with "PMID- "`)
	}
	if previousIsComplete && t.first("EDAT", "SO") == "" {
		return errTruncated
	}
	return flush()
}

func parseMedlineTag(line string) (tag, value string, ok bool) {
	if len(line) < 5 || line[4] != '-' || line[0] < 'A' || line[0] > 'Z' || line[:4] != strings.ToUpper(line[:4]) {
		return "", "", false
	}
	return strings.TrimSpace(line[:4]), line[5:], true
}

func parseMedlineDocument(t *taggedRecord) Document {
	d := Document{
		ID:               t.first("PMID"),
		Year:             parseYear(t.first("DP", "DEP")),
		Journal:          t.first("JT", "BTI", "TA"),
		Authors:          append(reorderAuthorNames(t.all("FAU", "AU")), t.all("CN")...),
		PublicationTypes: t.all("PT"),
	}
	d.setText(t.first("TI", "TT", "BTI"), joinWords(t.all("AB")...))
	if d.body() == "" && (t.first("OABL") == "eng" || t.first("OABL") == "") {
		d.setText(d.Title, t.first("OAB"))
	}
	for _, id := range append(t.all("AID"), t.all("LID")...) {
		if doi, ok := strings.CutSuffix(id, " [doi]"); ok && d.DOI == "" {
			d.DOI = doi
		}
	}
	for _, heading := range t.all("MH") {
		descriptor, _, _ := strings.Cut(heading, "/")
		d.MeSH = append(d.MeSH, strings.TrimPrefix(descriptor, "*"))
	}
	d.setRetracted(t.first("RIN") != "")
	return d
}

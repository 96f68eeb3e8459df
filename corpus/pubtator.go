package corpus

import (
	"errors"
	"regexp"
	"strings"
)

// PubTator has a title line and an abstract line per document, then tab-separated mentions and
// relations between concepts. Offsets index the title, one separator character and the abstract.
var pubtatorFormat = format{
	name:     "pubtator",
	contents: documents | mentions | relations,
	detect:   newPatternDetector(`^(?:[^\n]*\n){0,5}\s*[^|\t\n]+\|t\|`),
	read:     readPubTator,
}

// PubTator3's relation2pubtator3 has only relation lines: a PMID, a type, and two arguments such as Disease|MESH:D003920.
var pubtatorRelationsFormat = format{
	name:     "pubtator_relations",
	contents: relations,
	detect:   newPatternDetector(`^\s*\d+\t[A-Za-z_]+\t[A-Z][A-Za-z]+\|[^\t\n]*\t[A-Z][A-Za-z]+\|`),
	read:     readPubTator,
}

var labelledConcept = regexp.MustCompile(`^([A-Z][A-Za-z]*[a-z]|SNP)\|(.*)$`)

// parseRelationArgument parses a concept id, with or without PubTator3's label prefix.
func parseRelationArgument(field string) Mention {
	if m := labelledConcept.FindStringSubmatch(field); m != nil {
		return Mention{Label: m[1], ConceptID: parseConceptID(m[2])}
	}
	return Mention{ConceptID: parseConceptID(field)}
}

var pubtatorText = regexp.MustCompile(`^([^|\t]+)\|([ta])\|`)

func readPubTator(s *source, emit emitFunc) error {
	var untitled bool // the text has an empty title line, which offsets may count as one character
	group := recordGrouper{emit: func(r *Record) error {
		if untitled {
			r.dropLeadingSeparator()
		}
		r.labelRelationArguments()
		return emit(r)
	}}
	for line := range s.lines() {
		if strings.TrimSpace(line) == "" {
			continue
		}
		if m := pubtatorText.FindStringSubmatch(line); m != nil {
			if m[2] == "t" {
				if err := group.flush(); err != nil {
					return err
				}
			}
			r, err := group.record(m[1])
			if err != nil {
				return err
			}
			if text := line[len(m[0]):]; m[2] == "t" {
				r.setText(text, "")
				untitled = text == ""
			} else {
				r.setText(r.Title, strings.TrimPrefix(r.body()+"\n"+text, "\n"))
			}
			continue
		}
		fields := strings.Split(strings.TrimRight(line, "\t "), "\t")
		if len(fields) < 3 {
			if group.current == nil && s.line <= 5 {
				continue
			}
			return errors.New("expected ID|t|title, ID|a|abstract, or an annotation with tabs between its fields")
		}
		r, err := group.record(fields[0])
		if err != nil {
			return err
		}
		known, err := r.addPubTatorAnnotation(fields[1:])
		if err != nil {
			return err
		}
		if !known && s.requested != documents {
			s.skippedCount++
		}
	}
	return group.flush()
}

// addPubTatorAnnotation parses the fields after the document id. known is false for a line that is neither a mention nor a relation.
func (r *Record) addPubTatorAnnotation(fields []string) (known bool, err error) {
	if _, err := parseNonNegativeInt(fields[0]); err != nil {
		if len(fields) < 3 {
			return false, nil
		}
		r.Relations = append(r.Relations, Relation{
			Predicate: fields[0], Subject: parseRelationArgument(fields[1]), Object: parseRelationArgument(fields[2]),
		})
		return true, nil
	}
	if len(fields) < 3 {
		return false, errors.New("a mention needs a start, an end and its text")
	}
	span, err := parseSpan(fields[0], fields[1])
	fields = append(fields, "", "")
	m := Mention{Fragments: []Span{span}, Text: fields[2], Label: fields[3], ConceptID: parseConceptID(fields[4])}
	for _, extra := range fields[5:] {
		switch name, value, _ := strings.Cut(extra, "="); {
		case name == "status":
			m.Status = value
		case name == "experiencer":
			m.Experiencer = value
		case m.SetAttribute(name, value):
		case name == "fragments" && err == nil:
			m.Text = ""
			m.Fragments, err = parseFragments(value, ",", "-")
		case m.Score == nil && strings.Contains(extra, "."):
			m.Score = parseScore(extra)
		}
	}
	r.Mentions = append(r.Mentions, m)
	return true, err
}

// dropLeadingSeparator shifts the mentions of an untitled document by -1, unless more of them match the text unshifted.
func (r *Record) dropLeadingSeparator() {
	text := []rune(r.Text)
	var matchCountDelta int
	for _, m := range r.Mentions {
		if m.Fragments[0].Start == 0 {
			return
		}
		if m.matchesText(text, shiftSpans(m.Fragments, -1)) {
			matchCountDelta++
		}
		if m.matchesText(text, m.Fragments) {
			matchCountDelta--
		}
	}
	for i := 0; matchCountDelta >= 0 && i < len(r.Mentions); i++ {
		r.Mentions[i].Fragments = shiftSpans(r.Mentions[i].Fragments, -1)
	}
}

// labelRelationArguments labels each unlabelled relation argument from a mention with the same concept id.
func (r *Record) labelRelationArguments() {
	if len(r.Relations) == 0 {
		return
	}
	labels := map[string]string{}
	for _, m := range r.Mentions {
		labels[m.ConceptID] = m.Label
		for _, id := range strings.FieldsFunc(m.ConceptID, func(c rune) bool { return c == '|' || c == ',' || c == ';' }) {
			labels[id] = m.Label
		}
	}
	for _, argument := range r.listMentionsAndArguments()[len(r.Mentions):] {
		if argument.Label == "" && argument.ConceptID != "" {
			argument.Label = labels[argument.ConceptID]
		}
	}
}

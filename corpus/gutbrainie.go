package corpus

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/lamella-sql/lamella/internal/delimited"
)

// GutBrainIE's offsets are inclusive, and relative to the title or the abstract. Its CSV and JSON use the same field names.

var gutbrainieCSVFormat = format{
	name:     "gutbrainie_csv",
	contents: documents | mentions | relations,
	detect:   newHeaderDetector(isGutbrainieHeader),
	read:     readGutbrainieCSV,
}

var gutbrainieJSONFormat = format{
	name:     "gutbrainie_json",
	contents: documents | mentions | relations,
	detect: func(path, head string) bool {
		_, ext := splitName(path)
		return ext != ".jsonl" && ext != ".ndjson" && gutbrainieStart.MatchString(head)
	},
	read: readGutbrainieJSON,
}

var gutbrainieStart = regexp.MustCompile(
	`^\s*\{\s*(\}\s*$|"[^"]*"\s*:\s*\{\s*"(metadata|title|abstract|author|annotator|journal|year|entities|\w*relations)"\s*:)`)

// gutbrainieRelationKeys is in decreasing order of detail; the first non-empty list is read.
var gutbrainieRelationKeys = []string{
	"relations", "ternary_mention_based_relations", "mention_level_relations",
	"concept_level_relations", "ternary_tag_based_relations", "binary_tag_based_relations",
}

func getGutbrainieRowType(h *delimited.Header) rowTypes {
	switch {
	case h.HasKeys("pmid", "subjectlabel", "objectlabel"):
		return relations
	case h.HasKeys("pmid", "startidx", "endidx", "location"):
		return mentions
	case h.HasKeys("pmid", "title", "abstract"):
		return documents
	}
	return 0
}

func isGutbrainieHeader(h *delimited.Header) bool { return getGutbrainieRowType(h) != 0 }

func getGutbrainieFreeTextKeys(h *delimited.Header) []string {
	return map[rowTypes][]string{
		documents: {"title", "abstract"}, mentions: {"textspan"}, relations: {"subjecttextspan", "objecttextspan"},
	}[getGutbrainieRowType(h)]
}

var (
	groupedDigits = regexp.MustCompile(`^\d{1,3}(?:[,.\pZ]\d{3})+$`)
	exponentForm  = regexp.MustCompile(`^\d[.,]\d+[eE]\+?\d+$`)
)

// normalizePMID removes the number formatting of spreadsheets and data frames.
func normalizePMID(field string) (string, error) {
	switch field = strings.TrimSuffix(strings.TrimSpace(field), ".0"); {
	case exponentForm.MatchString(field):
		return "", errors.New("the pmid has an exponent, and may have lost digits; format the column as text and save it again")
	case groupedDigits.MatchString(field):
		return delimited.ColumnKey(field), nil
	}
	return field, nil
}

func readGutbrainieCSV(s *source, emit emitFunc) error {
	group := recordGrouper{emit: emit}
	err := s.readTable(isGutbrainieHeader, false, getGutbrainieFreeTextKeys, func(h *delimited.Header, fields row) error {
		if actual := getGutbrainieRowType(h); actual != s.requested {
			s.line = 0
			return skippableError{errors.New("this GutBrainIE file holds " + actual.String() + ", not " + s.requested.String())}
		}
		pmid, err := normalizePMID(fields["pmid"])
		if err != nil {
			return err
		}
		r, err := group.record(pmid)
		if err != nil {
			return err
		}
		if s.requested == documents {
			r.setGutbrainieArticle(fields)
			return group.flush()
		}
		return s.addGutbrainieAnnotation(r, fields)
	})
	if err != nil {
		return err
	}
	return group.flush()
}

func readGutbrainieJSON(s *source, emit emitFunc) error {
	return s.readJSON(func(d jsonStream) error {
		return d.forEachMember(func(id string) error {
			var fields map[string]scalar
			if err := d.Decode(&fields); err != nil {
				return err
			}
			r := &Record{ID: id}
			article := fields
			if metadata := fields["metadata"]; metadata != "" {
				article = nil
				if err := json.Unmarshal([]byte(metadata), &article); err != nil {
					return err
				}
			}
			r.setGutbrainieArticle(newRow(article))
			var annotations []map[string]scalar
			for _, key := range map[rowTypes][]string{mentions: {"entities"}, relations: gutbrainieRelationKeys}[s.requested] {
				if list := fields[key]; list != "" && len(annotations) == 0 {
					if err := json.Unmarshal([]byte(list), &annotations); err != nil {
						return err
					}
				}
			}
			for _, annotation := range annotations {
				if err := s.addGutbrainieAnnotation(r, newRow(annotation)); err != nil {
					return err
				}
			}
			return emit(r)
		})
	})
}

func (d *Document) setGutbrainieArticle(fields row) {
	d.setText(fields["title"], fields["abstract"])
	d.Year, d.Journal, d.DOI = parseYear(fields["year"]), fields["journal"], fields["doi"]
	d.Authors = splitList(fields.first("authors", "author"), ";")
}

func (s *source) addGutbrainieAnnotation(r *Record, fields row) error {
	if s.requested == mentions {
		m, err := s.parseGutbrainieMention(r, fields, "")
		r.Mentions = append(r.Mentions, m)
		return err
	}
	subject, err := s.parseGutbrainieMention(r, fields, "subject")
	if err != nil {
		return err
	}
	object, err := s.parseGutbrainieMention(r, fields, "object")
	r.Relations = append(r.Relations, Relation{
		Subject: subject, Object: object, Predicate: strings.TrimSpace(fields["predicate"]), Score: parseScore(fields["score"]),
	})
	return err
}

// parseGutbrainieMention parses the fields whose keys start with role.
func (s *source) parseGutbrainieMention(r *Record, fields row, role string) (Mention, error) {
	m := Mention{
		Text:      fields[role+"textspan"],
		Label:     strings.TrimSpace(fields.first(role+"label", role+"entitylabel")),
		ConceptID: parseConceptID(fields[role+"uri"]),
		Score:     parseScore(fields[role+"score"]),
	}
	if _, hasOffsets := fields[role+"startidx"]; !hasOffsets {
		return m, nil
	}
	span, err := parseSpan(fields[role+"startidx"], fields[role+"endidx"])
	if err != nil {
		return m, err
	}
	doc := &r.Document
	if doc.Text == "" {
		if doc, err = s.document(r.ID); err != nil {
			return m, err
		}
	}
	switch strings.ToLower(strings.TrimSpace(fields[role+"location"])) {
	case "title":
	case "abstract":
		span = Span{span.Start + doc.getBodyOffset(), span.Stop + doc.getBodyOffset()}
	default:
		return m, errors.New(`the location must be "title" or "abstract"`)
	}
	m.Fragments = []Span{{span.Start, span.Stop + 1}}
	return m, nil
}

package corpus

import (
	"cmp"
	"errors"
	"strings"

	"github.com/lamella-sql/lamella/internal/delimited"
)

// The physical-exam TSV of BioCreative VIII Track 3 has a row per finding, which repeats the text.
// An observation without findings has one row of NA.
var examFormat = format{
	name:     "biocreative",
	contents: documents | mentions,
	detect:   newHeaderDetector(isExamHeader),
	read:     readExam,
}

func isExamHeader(h *delimited.Header) bool {
	return h.HasKeys("observationid", "text") || h.HasKeys("stringid", "text")
}

func readExam(s *source, emit emitFunc) error {
	seen := map[string]bool{}
	group := recordGrouper{emit: func(r *Record) error {
		if s.requested == documents {
			if seen[r.ID] {
				return nil
			}
			seen[strings.Clone(r.ID)] = true
		}
		return emit(r)
	}}
	err := s.readTable(isExamHeader, false, func(*delimited.Header) []string { return []string{"text"} }, func(_ *delimited.Header, fields row) error {
		r, err := group.record(fields.first("observationid", "stringid"))
		if err != nil {
			return err
		}
		if r.Text != "" && fields["text"] != "" && r.Text != fields["text"] {
			return errors.New("the text differs from that of the row above, which has the same id")
		}
		r.Text = cmp.Or(r.Text, fields["text"])
		m := Mention{ConceptID: parseConceptID(fields.first("hpoterm", "term")), Label: "KEYF", Status: "present", Score: parseScore(fields["score"])}
		if mark := strings.TrimSpace(fields.first("negated", "polarity")); strings.EqualFold(mark, "x") {
			m.Label, m.Status = "NORMF", "normal"
		} else if !isMissingValue(mark) {
			return errors.New("the Negated column must be X or NA")
		}
		if spans := fields["spans"]; !isMissingValue(spans) {
			if m.Fragments, err = parseFragments(spans, ",", "-"); err != nil {
				return errors.New("spans must be written like 0-4,23-36; a spreadsheet may have turned them into dates")
			}
		}
		if m.ConceptID != "" || m.Fragments != nil {
			r.Mentions = append(r.Mentions, m)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return group.flush()
}

// newExamWriter writes a BioCreative VIII submission (abnormal findings only) or, if gold, all findings with X for negated ones.
func newExamWriter(gold bool) writer {
	line := func(id, text, term, polarity, spans string) string {
		fields := []string{id, text, term, polarity, spans}
		if !gold {
			fields = []string{id, text, term, spans}
		}
		for i, field := range fields {
			if strings.ContainsAny(field, "\"\t\r\n") {
				fields[i] = `"` + strings.ReplaceAll(field, `"`, `""`) + `"`
			}
		}
		return strings.Join(fields, "\t")
	}
	return writer{
		needsText: true,
		head:      line("ObservationID", "Text", "HPO Term", "Polarity", "Spans"),
		record: func(r *Record) (string, error) {
			var lines []string
			for _, m := range r.Mentions {
				polarity := "NA"
				if m.Status == "normal" || m.Status == "absent" || m.Label == "NORMF" {
					polarity = "X"
				}
				if m.Experiencer != "other" && (gold || polarity == "NA" && m.ConceptID != "") {
					lines = append(lines, line(r.ID, r.Text, cmp.Or(m.ConceptID, "NA"), polarity, cmp.Or(formatFragments(m.Fragments, ",", "-"), "NA")))
				}
			}
			return cmp.Or(strings.Join(lines, "\n"), line(r.ID, r.Text, "NA", "NA", "NA")), nil
		},
	}
}

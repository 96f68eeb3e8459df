package corpus

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/internal/delimited"
)

// row maps column keys to field values.
type row map[string]string

func newHeaderDetector(accept func(*delimited.Header) bool) func(path, head string) bool {
	return func(_, head string) bool {
		lines := strings.SplitN(head, "\n", delimited.MaxPreambleLines+2)
		return delimited.FindHeader(slices.DeleteFunc(lines, func(line string) bool { return len(line) >= 2000 }), accept) != nil
	}
}

// parseRow maps h.Keys to fields. Surplus fields result from unquoted separators in a freeText column, and are merged into it.
func parseRow(h *delimited.Header, fields, freeText []string) (row, error) {
	for len(fields) > len(h.Keys) && strings.TrimSpace(fields[len(fields)-1]) == "" {
		fields = fields[:len(fields)-1]
	}
	if surplus := len(fields) - len(h.Keys); surplus > 0 {
		// Choose the first candidate after which the next numeric column does not parse.
		for n, key := range freeText {
			index := slices.Index(h.Keys, key)
			if index < 0 || n+1 < len(freeText) && isNextNumberValid(h, fields, index) {
				continue
			}
			fields = slices.Replace(fields, index, index+surplus+1, strings.Join(fields[index:index+surplus+1], h.Separator))
			break
		}
	}
	if len(fields) != len(h.Keys) {
		return nil, fmt.Errorf("the row has %d fields, but the header has %d", len(fields), len(h.Keys))
	}
	r := make(row, len(fields))
	for i, name := range h.Keys {
		r[name] = fields[i]
	}
	return r, nil
}

// isNextNumberValid reports whether there is a year or offset column after columnIndex, and the first one parses as an integer.
func isNextNumberValid(h *delimited.Header, fields []string, columnIndex int) bool {
	for i := columnIndex + 1; i < len(h.Keys); i++ {
		if h.Keys[i] == "year" || strings.HasSuffix(h.Keys[i], "idx") {
			_, err := parseNonNegativeInt(fields[i])
			return err == nil
		}
	}
	return false
}

// readTable finds the header that satisfies accept and calls use for each row below it, skipping empty rows and repeated
// headers. multiline allows line breaks in the quoted last field of a tab-separated row.
func (s *source) readTable(accept func(*delimited.Header) bool, multiline bool, freeText func(*delimited.Header) []string, use func(*delimited.Header, row) error) error {
	var h *delimited.Header
	var pending []string // the lines and line endings of a row with an open quoted field
	for line := range s.lines() {
		s.recordBytes = 0 // the size limit applies per row
		if h == nil {
			if h = delimited.FindHeader([]string{line}, accept); h == nil && s.line > delimited.MaxPreambleLines {
				break
			}
			continue
		}
		if pending != nil {
			if delimited.FindClosingQuote(`"`+line) < 0 {
				pending = append(pending, line, s.ending)
				continue
			}
			line = strings.Join(pending, "") + line
			if lines := strings.Split(normalizeLineEndings(line), "\n"); delimited.HasStrayQuote(lines, h.Separator, len(h.Keys)) {
				s.line -= len(lines) - 1
				return delimited.ErrStrayQuote
			}
		} else if line == h.Line || strings.Trim(line, h.Separator+"\" \t\x1a") == "" {
			continue
		}
		fields, open := h.Split(line)
		if pending = nil; open && (len(fields) < len(h.Keys) || h.Separator != "\t" || multiline) {
			pending = []string{line, s.ending}
			continue
		}
		r, err := parseRow(h, fields, freeText(h))
		if err == nil {
			err = use(h, r)
		}
		if err != nil {
			return err
		}
	}
	if h == nil {
		return errors.New("the header row of this format is missing")
	}
	if pending != nil {
		return errors.New("a quoted field is not closed")
	}
	return nil
}

// first returns the value of the first of keys that r has.
func (r row) first(keys ...string) string {
	for _, key := range keys {
		if field, ok := r[key]; ok {
			return field
		}
	}
	return ""
}

// recordGrouper merges consecutive rows with the same document id into one record.
type recordGrouper struct {
	emit    emitFunc
	current *Record
}

// record returns the record for id. If id differs from the current record's, it emits that record first.
func (g *recordGrouper) record(id string) (*Record, error) {
	if id = strings.TrimSpace(id); id == "" {
		return nil, errors.New("the document id is empty")
	}
	if g.current == nil || g.current.ID != id {
		if err := g.flush(); err != nil {
			return nil, err
		}
		g.current = &Record{ID: id}
	}
	return g.current, nil
}

func (g *recordGrouper) flush() error {
	r := g.current
	if g.current = nil; r == nil {
		return nil
	}
	return g.emit(r)
}

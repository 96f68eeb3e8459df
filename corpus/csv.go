package corpus

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/lamella-sql/lamella/internal/delimited"
)

// csvFormat is a delimited table with one document per row. Other formats take precedence unless Options.Columns is set.
var csvFormat = format{
	name:     "csv",
	contents: documents,
	detect: func(path, head string) bool {
		_, ext := splitName(path)
		firstLine, _, _ := strings.Cut(head, "\n")
		return slices.Contains(tableExtensions, ext) && strings.TrimSpace(head) != "" && !strings.ContainsRune(firstLine, 0)
	},
	read: readDelimitedDocuments,
}

func readDelimitedDocuments(s *source, emit emitFunc) error {
	head, _ := s.Peek(headSize)
	_, ext := splitName(s.path)
	if !slices.Contains(tableExtensions, ext) {
		ext = ".csv"
	}
	t := detectDelimitedTable(splitHeadLines(head), s.getKnownColumns(), ext)
	if t == nil {
		return errors.New("the header row is missing")
	}
	emitRow, err := s.newRowEmitter(t, emit)
	if err != nil {
		return err
	}
	names := UniqueColumnNames(t.Columns)
	acceptHeader := func(h *delimited.Header) bool {
		h.Dialect, h.Keys = t.Dialect, names
		return s.line == t.Skip+1
	}
	fields := make([]string, len(names))
	return s.readTable(acceptHeader, true, func(*delimited.Header) []string { return nil }, func(_ *delimited.Header, r row) error {
		for i, name := range names {
			fields[i] = r[name]
		}
		return emitRow(fields)
	})
}

// getKnownColumns returns the names that identify a table's header row.
func (j *job) getKnownColumns() []string {
	if len(j.Columns.Text) > 0 {
		return j.Columns.Text
	}
	return TextColumnNames
}

// newRowEmitter resolves Options.Columns in t, and returns a function that emits a row's cells as a document.
// That function skips blank rows, and reads missing trailing cells as empty.
func (s *source) newRowEmitter(t *Table, emit emitFunc) (func(fields []string) error, error) {
	names := UniqueColumnNames(t.Columns)
	selection, err := s.Columns.Resolve(names, nil)
	if err != nil {
		return nil, err
	}
	for _, warning := range append(selection.Warnings, t.Warning) {
		if warning != "" {
			s.warn("%s: %s", s.name(), warning)
		}
	}
	rowCount := 0
	return func(fields []string) error {
		if countValues(fields) == 0 {
			return nil
		}
		getField := func(name string) string {
			if i := slices.Index(names, name); i >= 0 && i < len(fields) {
				return fields[i]
			}
			return ""
		}
		rowCount++
		r := &Record{ID: strings.TrimSpace(getField(selection.ID)), Title: getField(selection.Title)}
		switch {
		case selection.ID != "" && r.ID == "":
			return errors.New("the row has no id; fill it in, or name another column with id_column :=")
		case selection.ID == "" && len(s.files) > 1:
			r.ID = s.name() + ":" + strconv.Itoa(rowCount)
		}
		r.ID = cmp.Or(r.ID, strconv.Itoa(rowCount))
		var texts []string
		for _, name := range selection.Text {
			if text := getField(name); text != "" {
				texts = append(texts, text)
			}
		}
		r.Text = strings.Join(texts, "\n")
		return emit(r)
	}, nil
}

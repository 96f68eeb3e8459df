package corpus

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/lamella-sql/lamella/internal/delimited"
)

// maxWorkbookBytes bounds the uncompressed size of a workbook, which is held in memory.
const maxWorkbookBytes = 1 << 30

// errWorkbook replaces the library's errors, which may quote a cell.
var errWorkbook = fmt.Errorf("the Excel workbook is corrupt, or over %d MB uncompressed; save it again, or as CSV", maxWorkbookBytes>>20)

var xlsxFormat = format{
	name:     "xlsx",
	contents: documents,
	detect:   func(path, head string) bool { return isWorkbook(path, []byte(head)) },
	read: func(s *source, emit emitFunc) error {
		t, err := s.readWorkbook(s.Sheet, s.getKnownColumns())
		if err != nil {
			return err
		}
		emitRow, err := s.newRowEmitter(t, emit)
		for i := 0; err == nil && i < len(t.rows); i++ {
			s.line = t.Skip + 2 + i
			err = emitRow(t.rows[i])
		}
		return err
	},
}

// readWorkbook loads the sheet with the name or 1-based number in sheet. For "", it loads the only visible sheet
// that is not empty, or else the only one whose header has a column in known.
func (s *source) readWorkbook(sheet string, known []string) (*Table, error) {
	// With equal limits, the library never extracts a sheet to a temporary file.
	workbook, err := excelize.OpenReader(io.LimitReader(s, maxWorkbookBytes), excelize.Options{
		UnzipSizeLimit: maxWorkbookBytes, UnzipXMLSizeLimit: maxWorkbookBytes, ShortDatePattern: "yyyy-mm-dd",
	})
	if err != nil {
		return nil, errWorkbook
	}
	defer func() { _ = workbook.Close() }()
	names := workbook.GetSheetList()
	requested := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, sheet) })
	if number, _ := strconv.Atoi(sheet); requested < 0 && number >= 1 && number <= len(names) {
		requested = number - 1
	}
	if sheet != "" && requested < 0 {
		return nil, fmt.Errorf("there is no sheet %s; give a sheet's name, or its number from 1 to %d", sheet, len(names))
	}
	// Messages identify sheets by number, since a sheet name may be a patient's name.
	var table *Table
	var nonEmpty, matching []string
	for i, name := range names {
		if visible, _ := workbook.GetSheetVisible(name); i != requested && (sheet != "" || !visible) {
			continue
		}
		rows, err := readSheet(workbook, name)
		if err != nil {
			return nil, errWorkbook
		}
		if t := newSheetTable(rows, known); t != nil {
			nonEmpty = append(nonEmpty, strconv.Itoa(i+1))
			if FindColumn(t.Columns, known...) != "" {
				matching, table = append(matching, strconv.Itoa(i+1)), t
			} else if table == nil {
				table = t
			}
		}
	}
	switch {
	case len(nonEmpty) == 0:
		return nil, errors.New("the sheet is empty")
	case len(nonEmpty) > 1 && len(matching) != 1:
		return nil, fmt.Errorf("sheets %s hold data; select one with --sheet (sheet := in SQL)", joinAtMost(nonEmpty, 12))
	case len(nonEmpty) > 1:
		table.Warning = fmt.Sprintf("only sheet %s is read, of %d with data; select another with --sheet (sheet := in SQL)", matching[0], len(nonEmpty))
	}
	return table, nil
}

var scientificNumber = regexp.MustCompile(`^\d(\.\d+)?E\+\d+$`)

// readSheet returns the cells as Excel displays them, except that a long number keeps all its digits.
func readSheet(workbook *excelize.File, name string) ([][]string, error) {
	// GetRows stops without an error at malformed XML; GetSheetProps parses the whole sheet.
	if _, err := workbook.GetSheetProps(name); err != nil {
		if strings.HasSuffix(err.Error(), "is not a worksheet") { // a chart sheet
			return nil, nil
		}
		return nil, err
	}
	rows, err := workbook.GetRows(name)
	if err != nil {
		return nil, err
	}
	var raw [][]string
	for i, cells := range rows {
		for j, cell := range cells {
			if !scientificNumber.MatchString(cell) {
				continue
			}
			if raw == nil {
				if raw, err = workbook.GetRows(name, excelize.Options{RawCellValue: true}); err != nil {
					return nil, err
				}
			}
			if i < len(raw) && j < len(raw[i]) {
				cells[j] = raw[i][j]
			}
		}
	}
	return rows, nil
}

// newSheetTable finds the header among the first rows; the widest row sets the column count. It returns nil for an empty sheet.
func newSheetTable(rows [][]string, known []string) *Table {
	first := slices.IndexFunc(rows, func(cells []string) bool { return countValues(cells) > 0 })
	if first < 0 {
		return nil
	}
	headerIndex := first
	for _, accept := range []func([]string) bool{
		func(cells []string) bool { return countValues(cells) > 1 && FindColumn(cells, known...) != "" },
		func(cells []string) bool { return FindColumn(cells, known...) != "" },
		func(cells []string) bool { return countValues(cells) > 1 },
	} {
		if i := slices.IndexFunc(rows[first:min(len(rows), first+delimited.MaxPreambleLines+1)], accept); i >= 0 {
			headerIndex += i
			break
		}
	}
	rows = rows[headerIndex:]
	t := &Table{Kind: "xlsx", Separator: ",", Quoted: true, Streamed: true, Skip: headerIndex, rows: rows[1:]}
	t.Columns = make([]string, len(slices.MaxFunc(rows, func(a, b []string) int { return len(a) - len(b) })))
	for i, name := range rows[0] {
		t.Columns[i] = strings.TrimSpace(name)
	}
	return t
}

// countValues counts the cells that are not blank.
func countValues(cells []string) (count int) {
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			count++
		}
	}
	return count
}

// writeSheet writes the rows as CSV, after t.Skip placeholder lines and the header.
func (t *Table) writeSheet(w io.Writer) error {
	out := csv.NewWriter(w)
	padded := make([]string, len(t.Columns))
	for _, cells := range slices.Concat(slices.Repeat([][]string{{"-"}}, t.Skip), [][]string{t.Columns}, t.rows) {
		clear(padded)
		copy(padded, cells)
		if err := out.Write(padded); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

package similarity

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lamella-sql/lamella/internal/delimited"
)

const maxReportedLines = 10

// A table is a delimited file with a header row.
type table struct {
	path   string
	lines  []string
	header *delimited.Header
}

// readTable reads a file, optionally gzipped, whose header has all of columns.
func readTable(path string, columns ...string) (*table, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if bytes.HasPrefix(data, []byte{0x1f, 0x8b}) {
		var reader *gzip.Reader
		if reader, err = gzip.NewReader(bytes.NewReader(data)); err == nil {
			data, err = io.ReadAll(reader)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: the gzip file is corrupt or truncated: %w", path, err)
		}
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data); err != nil || bytes.ContainsRune(data, '\uFFFD') {
		return nil, fmt.Errorf("%s is not UTF-8 text; save it again as UTF-8", path)
	}
	t := &table{path: path, lines: strings.Split(string(data), "\n")}
	t.header = delimited.FindHeader(t.lines, func(h *delimited.Header) bool {
		return !slices.ContainsFunc(columns, func(column string) bool { return !h.HasKeys(delimited.ColumnKey(column)) })
	})
	if t.header == nil {
		return nil, fmt.Errorf("%s has no header row with the columns %s", path, strings.Join(columns, ", "))
	}
	return t, nil
}

// findColumn returns the index of a column that readTable required.
func (t *table) findColumn(name string) int {
	return slices.Index(t.header.Keys, delimited.ColumnKey(name))
}

// parseRows calls parse with the fields of every row. Its error lists the invalid lines by number.
func (t *table) parseRows(parse func(fields []string) error) error {
	var problems []string
	invalidCount, rowCount := 0, 0
	for i := t.header.Index + 1; i < len(t.lines); i++ {
		if line := strings.Trim(t.lines[i], " \t\r"+t.header.Separator); line == "" || line[0] == '#' {
			continue
		}
		rowCount++
		var err error
		if fields := t.header.SplitTrimmed(t.lines[i]); len(fields) != len(t.header.Keys) {
			err = fmt.Errorf("%d fields, but the header has %d", len(fields), len(t.header.Keys))
		} else {
			err = parse(fields)
		}
		if err != nil {
			if invalidCount++; invalidCount <= maxReportedLines {
				problems = append(problems, fmt.Sprintf("\n  line %d: %v", i+1, err))
			}
		}
	}
	switch {
	case invalidCount > 0:
		return fmt.Errorf("%s: %d of %d rows are invalid, so nothing was added:%s", t.path, invalidCount, rowCount, strings.Join(problems, ""))
	case rowCount == 0:
		return errors.New(t.path + " has no rows")
	}
	return nil
}

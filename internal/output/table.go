package output

import (
	"context"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/jedib0t/go-pretty/v6/table"
	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/lamella-sql/lamella/internal/session"
)

// maxCellWidth is the width at which a table cell wraps. No value is truncated.
const maxCellWidth = 70

func writeTable(ctx context.Context, s *session.Session, query string, w io.Writer) error {
	names, rows, err := s.QueryStrings(ctx, "SELECT COLUMNS(*)::VARCHAR FROM ("+query+"\n)")
	if err != nil {
		return err
	}
	writer := table.NewWriter()
	writer.SetStyle(table.StyleLight)
	writer.Style().Format.Header = text.FormatDefault
	var header table.Row
	var configs []table.ColumnConfig
	for i, name := range names {
		header = append(header, escapeControlCharacters(name))
		configs = append(configs, table.ColumnConfig{Number: i + 1, WidthMax: maxCellWidth, WidthMaxEnforcer: wrapCell})
	}
	writer.AppendHeader(header)
	writer.SetColumnConfigs(configs)
	for _, row := range rows {
		cells := make(table.Row, len(row))
		for i, cell := range row {
			if cells[i] = "NULL"; cell.Valid {
				cells[i] = escapeControlCharacters(cell.String)
			}
		}
		writer.AppendRow(cells)
	}
	_, err = io.WriteString(w, writer.Render()+"\n")
	return err
}

func wrapCell(cell string, width int) string {
	lines := strings.Split(cell, "\n")
	for i, line := range lines {
		lines[i] = text.WrapSoft(line, width)
	}
	return strings.Join(lines, "\n")
}

// escapeControlCharacters prevents a document's text from injecting terminal escape sequences.
func escapeControlCharacters(s string) string {
	var b strings.Builder
	for _, r := range strings.ReplaceAll(s, "\r\n", "\n") {
		if unicode.IsControl(r) && r != '\n' {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

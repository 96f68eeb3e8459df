// Package delimited detects the dialect and header row of delimited text (CSV, TSV), and splits its lines.
package delimited

import "strings"

// Dialect is the syntax of a delimited table.
type Dialect struct {
	Separator string
	Quoted    bool // fields may be enclosed in double quotes
	Padded    bool // a space after a separator is not part of the field
}

// Split returns the fields of line. A field is unquoted only if quotes enclose all of it, since many
// writers never quote. isOpen reports a quoted field that line does not close.
func (d Dialect) Split(line string) (fields []string, isOpen bool) {
	for more := true; more; {
		var field string
		if d.Padded && fields != nil {
			line = strings.TrimPrefix(line, " ")
		}
		if d.Quoted && strings.HasPrefix(line, `"`) {
			end := FindClosingQuote(line)
			isOpen = isOpen || end < 0
			if rest := line[end+1:]; end > 0 && (rest == "" || strings.HasPrefix(rest, d.Separator)) {
				fields = append(fields, strings.ReplaceAll(line[1:end], `""`, `"`))
				line, more = strings.CutPrefix(rest, d.Separator)
				continue
			}
		}
		field, line, more = strings.Cut(line, d.Separator)
		fields = append(fields, field)
	}
	return fields, isOpen
}

// SplitTrimmed returns the fields of line without surrounding white space.
func (d Dialect) SplitTrimmed(line string) []string {
	fields, _ := d.Split(strings.TrimRight(line, "\r\n"))
	for i, field := range fields {
		fields[i] = strings.TrimSpace(field)
	}
	return fields
}

// FindClosingQuote returns the index of the quote that closes the one at s[0], or -1.
func FindClosingQuote(s string) int {
	for i := 1; i < len(s); i++ {
		if s[i] == '"' {
			if !strings.HasPrefix(s[i+1:], `"`) {
				return i
			}
			i++
		}
	}
	return -1
}

// RemovePadding removes the space after each separator. inQuotes is true if line starts inside a quoted field.
func (d Dialect) RemovePadding(line string, inQuotes bool) string {
	var out strings.Builder
	for more := true; more; inQuotes = false {
		var quoteEnd int
		if inQuotes {
			quoteEnd = FindClosingQuote(`"` + line)
		} else if d.Quoted && strings.HasPrefix(line, `"`) {
			quoteEnd = FindClosingQuote(line)
		}
		if quoteEnd < 0 {
			return out.String() + line
		}
		out.WriteString(line[:quoteEnd])
		var rest string
		rest, line, more = strings.Cut(line[quoteEnd:], d.Separator)
		if out.WriteString(rest); more {
			out.WriteString(d.Separator)
		}
		line = strings.TrimPrefix(line, " ")
	}
	return out.String()
}

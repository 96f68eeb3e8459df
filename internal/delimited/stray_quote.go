package delimited

import (
	"errors"
	"slices"
	"strings"
	"unicode"
)

// ErrStrayQuote is the error for a record for which HasStrayQuote is true.
var ErrStrayQuote = errors.New("a double quote opens a field that spans the rows below it; " +
	"remove the quote, or write it twice inside a quoted field; if the lines are one text, save the table as .xlsx or JSON Lines")

// MaxQuotedLines is the number of lines of a record that HasStrayQuote examines.
const MaxQuotedLines = 100

// HasStrayQuote reports whether the lines of one record, which a quoted field joins, are separate rows.
// They are if most later lines have columnCount fields, one of which has the token class of the first line's.
func HasStrayQuote(lines []string, separator string, columnCount int) bool {
	first := strings.Split(lines[0], separator)
	if columnCount < 2 || len(first) < columnCount {
		return false
	}
	// Surplus separators in the first line belong to the quoted text.
	if i := slices.IndexFunc(first, func(field string) bool { return strings.Count(field, `"`)%2 == 1 }); i >= 0 && i < columnCount {
		first = slices.Replace(first, i, i+1+len(first)-columnCount, "")
	}
	var rowCount, lineCount int
	for _, line := range lines[1:min(len(lines), MaxQuotedLines)] {
		if strings.TrimSpace(line) == "" {
			continue
		}
		lineCount++
		fields := strings.Split(line, separator)
		// Prose has a space after each comma or semicolon.
		if len(fields) != columnCount || strings.Contains(line, separator+" ") && !strings.Contains(lines[0], separator+` "`) {
			continue
		}
		for i, field := range fields {
			if class := classifyToken(field); class != "" && class == classifyToken(first[i]) {
				rowCount++
				break
			}
		}
	}
	return 2*rowCount > lineCount
}

// classifyToken returns the class of a field that could be an id or a code, or "" for an empty field or a phrase.
func classifyToken(field string) string {
	switch field = strings.Trim(field, `" `); {
	case field == "" || strings.ContainsRune(field, ' '):
		return ""
	case strings.ContainsFunc(field, unicode.IsDigit):
		return "alphanumeric"
	case field == strings.ToLower(field):
		return "lower"
	case field == strings.ToUpper(field):
		return "upper"
	}
	return "mixed"
}

package udf

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// TableError is DuckDB's error for a CSV or JSON file, without the row that it quotes.
type TableError struct {
	File     string // as DuckDB was given it; "" if the message omits it
	Position string // such as "line 7"; "" if the message omits it
	Cause    string // with the fix to the file
	Hint     string // the fix to the query, for one who wrote it; may be ""
}

var (
	tableErrorPattern = regexp.MustCompile(`^(?:Invalid Input|Conversion) Error: (?:CSV Error|Error when sniffing|The CSV Parser|Malformed JSON in file|JSON transform error|Schema mismatch between globbed)` +
		`|^(?:Invalid Input|IO) Error: [^\n]*(?:GZIP|gzip|"maximum_object_size")|^Not implemented Error: The Parallel CSV Reader`)
	errorPositionPattern = regexp.MustCompile(`(?i)^[^\n]*?(?:on|in) (?:line|record/value):? (\d+)`)
	errorFilePattern     = regexp.MustCompile(`^[^\n]*?(?:sniffing|in|reading) file "([^\n]*?)"[.,\s]`)
	globbedFilePattern   = regexp.MustCompile(`^[^\n]*\nMain file schema: [^\n]*\nCurrent file: ([^\n]*)`)
	fileOptionPattern    = regexp.MustCompile(`(?s)^.*\n  file = ([^\n]*)\n  delimiter = `)
)

// tableCauses is in order of matching. The patterns are DuckDB's whole phrases, since a quoted row can hold any word.
var tableCauses = []struct{ pattern, cause, hint string }{
	{`^[^\n]*Error when sniffing`,
		"the rows differ in their number of cells, or a quote is not closed; put double quotes around cells that hold the separator",
		"check read_csv's delim, quote and skip; lamella extract, or read_csv with columns and auto_detect = false, names the line"},
	{`^[^\n]*Schema mismatch`, "the columns differ from those of the first file", "give read_csv union_by_name = true"},
	{`Invalid unicode \(byte sequence|^[^\n]*(?i:invalid utf-?8)`,
		"the text is not UTF-8; save the file as UTF-8, or convert it with iconv", ""},
	{`^[^\n]*(?:GZIP|gzip)`, "the file is cut short or damaged", ""},
	{`\nExpected Number of Columns`,
		"the row has more or fewer cells than the header; put double quotes around cells that hold the separator or a line break",
		"check read_csv's delim and quote"},
	{`\nValue with unterminated quote`, "a quoted cell is not closed; inside one, write a double quote twice",
		"for a file without quoting, give read_csv quote = ''"},
	{`\nMaximum line size of|^[^\n]*"maximum_object_size"`, "the row is too long; split its text",
		"or raise max_line_size or maximum_object_size"},
	{`^[^\n]*Parallel CSV Reader`, "a row is too long, or a quote is not closed; split its text, or close the quote", "or give read_csv parallel = false"},
	{`\nError when converting column|^[^\n]*JSON transform error`, "a value is not of its column's type",
		"give the reader the columns' types, or read_csv all_varchar = true"},
	{`^[^\n]*Malformed JSON`, "the JSON is not valid, or is no object", ""},
	{``, "the file mixes kinds of line end, or has a stray quote; save it again as CSV", ""},
}

// ParseTableError reports whether err is about a file that DuckDB's CSV or JSON reader rejected.
func ParseTableError(err error) (parsed TableError, ok bool) {
	message := parseMessage(err.Error()).String()
	if !tableErrorPattern.MatchString(message) {
		return parsed, false
	}
	for _, pattern := range []*regexp.Regexp{fileOptionPattern, errorFilePattern, globbedFilePattern} {
		if m := pattern.FindStringSubmatch(message); m != nil && parsed.File == "" {
			parsed.File = m[1]
		}
	}
	if m := errorPositionPattern.FindStringSubmatch(message); m != nil {
		// The JSON reader skips empty lines in counting, and is one ahead when it cannot parse.
		switch n, _ := strconv.Atoi(m[1]); {
		case strings.Contains(m[0], "Error: Malformed JSON"):
			parsed.Position = fmt.Sprint("record ", n-1)
		case strings.Contains(m[0], "Error: JSON transform"):
			parsed.Position = fmt.Sprint("record ", n)
		default:
			parsed.Position = fmt.Sprint("line ", n)
		}
	}
	for _, known := range tableCauses {
		if regexp.MustCompile(known.pattern).MatchString(message) {
			parsed.Cause, parsed.Hint = known.cause, known.hint
			break
		}
	}
	return parsed, true
}

func (f TableError) Error() string {
	message := f.Cause
	if f.Hint != "" {
		message += " (" + f.Hint + ")"
	}
	if where := strings.Trim(f.File+", "+f.Position, ", "); where != "" {
		message = where + ": " + message
	}
	return message
}

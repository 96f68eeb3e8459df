package delimited

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// MaxPreambleLines is the maximum number of lines above a header row.
const MaxPreambleLines = 20

// Header is a candidate header row, split in one dialect.
type Header struct {
	Dialect
	Line  string
	Index int      // the number of lines above it
	Keys  []string // the ColumnKey of each field
}

// ColumnKey normalizes a column name: lower case, letters and digits only.
func ColumnKey(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// HasKeys reports whether h has all of keys.
func (h *Header) HasKeys(keys ...string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return !slices.Contains(h.Keys, key) })
}

// HasAnyName reports whether h has the ColumnKey of one of names.
func (h *Header) HasAnyName(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return h.HasKeys(ColumnKey(name)) })
}

// Names returns the column names as written, assuming that they may be quoted.
func (h *Header) Names() []string { return Dialect{h.Separator, true, h.Padded}.SplitTrimmed(h.Line) }

// FindHeader tries each separator on each line of the preamble, and returns the first candidate that satisfies accept, or nil.
func FindHeader(lines []string, accept func(*Header) bool) *Header {
	for index, line := range lines[:min(len(lines), MaxPreambleLines+1)] {
		for _, separator := range []string{"|", "\t", ",", ";"} {
			h := &Header{Separator: separator, Quoted: separator != "|" || strings.Contains(line, `"`), Line: line, Index: index}
			h.Padded = strings.Count(line, separator+" ") == strings.Count(line, separator)
			for name := range strings.SplitSeq(line, separator) {
				h.Keys = append(h.Keys, ColumnKey(name))
			}
			if accept(h) {
				return h
			}
		}
	}
	return nil
}

// Detect finds the header and dialect of a table with any columns, preferring a header with one of knownNames.
// defaultSeparator applies to a table of one column. If it is "", lines may be prose, and the result is nil
// unless they start with a plausible header that has a known name.
func Detect(lines, knownNames []string, defaultSeparator string) *Header {
	isTable := defaultSeparator != ""
	for _, accept := range []func(*Header) bool{
		func(h *Header) bool { return len(h.Keys) > 1 && h.HasAnyName(knownNames) },
		func(h *Header) bool { return isTable && h.HasAnyName(knownNames) },
		func(h *Header) bool { return isTable && len(h.Keys) > 1 },
		func(*Header) bool { return isTable },
	} {
		h := FindHeader(lines, func(h *Header) bool { return accept(h) && strings.Trim(h.Line, "|\t,; ") != "" })
		if h == nil {
			continue
		}
		if h.Quoted = true; len(h.Keys) == 1 {
			h.Separator, h.Padded = defaultSeparator, false
		}
		if isTable || h.isPlausible(lines) {
			h.Quoted = h.usesQuoting(lines[h.Index:])
			return h
		}
	}
	return nil
}

// usesQuoting is false for a tab- or bar-separated table in which a field has text after its closing quote.
func (h *Header) usesQuoting(lines []string) bool {
	columnCount := len(h.Names())
	for _, line := range lines {
		fields, isOpen := h.Split(line)
		if isOpen && len(fields) < columnCount || h.Separator == "," || h.Separator == ";" {
			break
		}
		if !strings.Contains(line, `""`) && slices.ContainsFunc(fields, func(f string) bool { return strings.HasPrefix(f, `"`) && FindClosingQuote(f) > 0 }) {
			return false
		}
	}
	return true
}

// columnNamePattern matches up to three words without sentence punctuation.
var columnNamePattern = regexp.MustCompile(`^([\pL_][\pL\d_#-]*( [\pL\d_#-]+){0,2})?$`)

// isPlausible reports whether h is the first non-blank line, has only column names, and has as many fields as the next line.
func (h *Header) isPlausible(lines []string) bool {
	if strings.TrimSpace(strings.Join(lines[:h.Index], "")) != "" || strings.Contains(h.Line, ", ") || h.Index+1 == len(lines) {
		return false
	}
	names := h.Names()
	fields, isOpen := h.Split(lines[h.Index+1])
	return (isOpen || len(fields) == len(names)) && !slices.ContainsFunc(names, func(name string) bool { return !columnNamePattern.MatchString(name) })
}

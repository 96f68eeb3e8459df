package input

import (
	"fmt"
	"regexp"
	"strings"
)

const nestedTextError = "error('lamella: a text is an object or a nested list, not a string or a list of strings; " +
	"name another column with --text-column, or select the text with lamella query')"

var listType = regexp.MustCompile(`^(.*)\[\d*\]$`)

// castToText returns the SQL expression for the prose in value, of type sqlType. A list's items are joined with
// newlines. An object is an error, since its syntax would be read as prose.
func castToText(value, sqlType string) string {
	if m := listType.FindStringSubmatch(sqlType); m != nil {
		return fmt.Sprintf("array_to_string(list_transform(%s, lambda item: %s), chr(10))", value, castToText("item", m[1]))
	}
	switch {
	case sqlType == "JSON":
		return fmt.Sprintf("CASE WHEN json_type(%[1]s) = 'OBJECT' OR list_has_any(json_type(%[1]s, '$[*]'), ['OBJECT', 'ARRAY']) THEN %[2]s "+
			"WHEN json_type(%[1]s) = 'ARRAY' THEN array_to_string(%[1]s ->> '$[*]', chr(10)) ELSE %[1]s ->> '$' END", value, nestedTextError)
	case strings.HasPrefix(sqlType, "STRUCT("), strings.HasPrefix(sqlType, "MAP("):
		return fmt.Sprintf("CASE WHEN %s IS NOT NULL THEN %s::VARCHAR END", value, nestedTextError)
	}
	return castScalarToText(value, sqlType)
}

// castScalarToText returns the SQL expression for value as VARCHAR. A JSON string loses its quotes, and a BLOB is decoded as UTF-8.
func castScalarToText(value, sqlType string) string {
	switch sqlType {
	case "JSON":
		return "(" + value + " ->> '$')"
	case "BLOB":
		return fmt.Sprintf("CASE WHEN %[1]s IS NOT NULL THEN coalesce(try(decode(%[1]s)), "+
			"error('lamella: a BLOB value is not UTF-8; store the column as UTF-8 text')) END", value)
	}
	return value + "::VARCHAR"
}

package sql

import (
	"regexp"
	"strings"
	"unicode"
)

// Statement is one statement of a script, without its semicolon. Comments are overwritten with
// spaces, so byte i of Text is at Offset+i in the script.
type Statement struct {
	Text   string
	Offset int
}

// Parse returns the non-empty statements of script that a semicolon ends, and what follows the last.
// An unterminated comment stays in rest, like an unterminated string, and DuckDB rejects it.
func Parse(script string) (statements []Statement, rest Statement) {
	text, start := []byte(script), 0
	cutStatement := func(stop int) Statement {
		trimmed := strings.TrimLeftFunc(string(text[start:stop]), unicode.IsSpace)
		return Statement{strings.TrimSpace(trimmed), stop - len(trimmed)}
	}
	for token := range scanTokens(script) {
		switch token.kind {
		case commentToken:
			for i := token.start; i < token.stop; i++ {
				text[i] = ' '
			}
		case semicolonToken:
			if statement := cutStatement(token.start); statement.Text != "" {
				statements = append(statements, statement)
			}
			start = token.stop
		default:
		}
	}
	return statements, cutStatement(len(script))
}

// Split is Parse without the offsets.
func Split(script string) (statements []string, rest string) {
	parsed, last := Parse(script)
	for _, statement := range parsed {
		statements = append(statements, statement.Text)
	}
	return statements, last.Text
}

// HasIdentifier reports whether script holds name as a keyword or an identifier, in any letter case.
// Strings and comments do not count.
func HasIdentifier(script, name string) bool {
	for token := range scanTokens(script) {
		if token.kind == identifierToken && strings.EqualFold(strings.Trim(script[token.start:token.stop], `"`), name) {
			return true
		}
	}
	return false
}

// Quote formats s as a string literal.
func Quote(s string) string { return "'" + strings.ReplaceAll(s, "'", "''") + "'" }

var globCharacter = regexp.MustCompile(`[*?\[]`)

// NoGlob keeps DuckDB's readers from taking a path such as notes[1].csv for a pattern.
func NoGlob(path string) string { return globCharacter.ReplaceAllString(path, "[$0]") }

// Name formats s as the name of a table or column.
func Name(s string) string { return `"` + strings.ReplaceAll(s, `"`, `""`) + `"` }

// Package sql holds the functions that are written in SQL: a file of CREATE TEMP MACRO
// statements for each job, run on a new connection in the order of the files' names, scoring last.
//
// The comment directly above a macro is its entry in the function reference, unless its name
// starts with an underscore. The last two lines give its heading and a query that a test runs:
//
//	-- Counts the rows of a table.
//	-- Section: Scoring
//	-- Example: FROM count_rows('gold')
//	CREATE TEMP MACRO count_rows(name) AS TABLE ...
//
// An example may go on over further comment lines. A message given to error() starts with
// "lamella: " and quotes no document; any other message is hidden.
package sql

import (
	"embed"
	"regexp"
	"slices"
	"strings"
)

//go:embed *.sql
var files embed.FS

// Script returns every file's statements.
func Script() string { return Core() + Scoring() }

// Core returns the statements of all files but score_*.sql, on which none of them depends.
func Core() string { return read(false) }

// Scoring returns the statements of score_*.sql, which take most of a new connection's time.
func Scoring() string { return read(true) }

// indirectIdentifiers are the keywords and functions that can reach a macro without naming it.
var indirectIdentifiers = []string{"attach", "import", "query", "execute", "duckdb_functions"}

// NeedsScoring reports whether script, run on an empty database, names a macro of Scoring or can reach one indirectly.
func NeedsScoring(script string) bool {
	names := slices.Clone(indirectIdentifiers)
	for _, declaration := range strings.Split(Scoring(), "CREATE TEMP MACRO ")[1:] {
		name, _, _ := strings.Cut(declaration, "(")
		names = append(names, name)
	}
	for token := range scanTokens(script) {
		if token.kind != identifierToken {
			continue
		}
		name := strings.ToLower(strings.Trim(script[token.start:token.stop], `"`))
		if slices.Contains(names, name) {
			return true
		}
	}
	return false
}

func read(scoring bool) string {
	var script strings.Builder
	// Reading an embedded directory cannot fail.
	entries, _ := files.ReadDir(".")
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "score_") != scoring {
			continue
		}
		data, _ := files.ReadFile(entry.Name())
		script.Write(data)
		script.WriteByte('\n')
	}
	return script.String()
}

// Macro is a public macro's entry in the reference.
type Macro struct{ Name, Parameters, Doc, Section, Example string }

// Public returns the entries of the public macros. Missing parts are empty.
func Public() []Macro {
	declaration := regexp.MustCompile(`(?ms)^((?:--[^\n]*\n)*)CREATE TEMP MACRO ([a-z]\w*)\((.*?)\)\s+AS\b`)
	var macros []Macro
	for _, match := range declaration.FindAllStringSubmatch(Script(), -1) {
		comment := regexp.MustCompile(`(?m)^-- ?`).ReplaceAllString(match[1], "")
		comment, example, _ := strings.Cut(comment, "Example:")
		doc, section, _ := strings.Cut(comment, "Section:")
		macros = append(macros, Macro{
			Name: match[2], Parameters: strings.Join(strings.Fields(match[3]), " "),
			Doc: strings.TrimSpace(doc), Section: strings.TrimSpace(section), Example: strings.TrimSpace(example),
		})
	}
	return macros
}

package cli

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/lamella-sql/lamella/sql"
	"github.com/lamella-sql/lamella/udf"
)

const byteOrderMark = "\ufeff"

// script is SQL that the user wrote. It starts at firstLine of the file at path, which is "" for an argument or stdin.
type script struct {
	path, text string
	firstLine  int
}

// scriptStatement is a statement with the script that holds it.
type scriptStatement struct {
	sql.Statement
	script script
}

// parseStatements returns all statements. The last needs no semicolon.
func (s script) parseStatements() (statements []scriptStatement) {
	parsed, rest := sql.Parse(s.text)
	if rest.Text != "" {
		parsed = append(parsed, rest)
	}
	for _, statement := range parsed {
		statements = append(statements, scriptStatement{statement, s})
	}
	return statements
}

// locateError redacts a DuckDB error and adds its line and column in the script. Without those, it adds the
// statement's first line, unless that is line 1 of an argument or stdin. It returns other errors unchanged.
func (s scriptStatement) locateError(redactor udf.Redactor, err error) error {
	if !udf.IsDuckDBError(err) {
		return err
	}
	offset, found := udf.FindErrorOffset(err, s.Text)
	if !found {
		offset = 0
	}
	before := s.script.text[:s.Offset+offset]
	line := s.script.firstLine + strings.Count(before, "\n")
	position := fmt.Sprintf("in the statement at line %d", line)
	if found {
		column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
		position = fmt.Sprintf("line %d, column %d", line, column)
	} else if line == 1 && s.script.path == "" {
		return err
	}
	if s.script.path != "" {
		position += " of " + s.script.path
	}
	return redactor.RedactAt(err, position)
}

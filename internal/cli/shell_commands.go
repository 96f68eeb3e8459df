package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/lamella-sql/lamella/sql"
)

const shellCommandHelp = `.tables [PATTERN]  list the tables and views, or those whose names are LIKE the pattern
.mode FORMAT       print rows as table, csv, tsv or jsonl
.read FILE         run the statements and commands in a file, up to its first error
.timer on|off      print each statement's run time on stderr
.help              show this list
.quit              leave the shell`

// maxReadDepth stops a file that reads itself.
const maxReadDepth = 32

// errQuit ends the shell with status 0.
var errQuit = errors.New("quit")

// formatOfMode has Lamella's formats, and the DuckDB client's names for them.
var formatOfMode = map[string]string{
	"table": "table", "box": "table", "duckbox": "table", "csv": "csv", "tsv": "tsv", "tabs": "tsv", "jsonl": "jsonl", "jsonlines": "jsonl",
}

// splitCommand returns a command's name in lower case, and its argument without quotes or a final semicolon.
func splitCommand(line string) (name, argument string) {
	name = strings.TrimSuffix(strings.TrimSpace(line), ";")
	if index := strings.IndexFunc(name, unicode.IsSpace); index >= 0 {
		name, argument = name[:index], strings.TrimSpace(name[index:])
	}
	if last := len(argument) - 1; last > 0 && argument[0] == argument[last] && (argument[0] == '\'' || argument[0] == '"') {
		argument = argument[1:last]
	}
	return strings.ToLower(name), argument
}

// isShellCommand reports whether a line outside any statement or comment is a command, not SQL.
func isShellCommand(line string) bool {
	name, argument := splitCommand(line)
	return strings.HasPrefix(name, ".") || argument == "" && slices.Contains([]string{"help", "quit", "exit", `\q`}, name)
}

// runCommand runs a line for which isShellCommand is true. Its errors do not quote the line, which may be pasted text.
func (sh *shell) runCommand(ctx context.Context, line string) error {
	name, argument := splitCommand(line)
	switch strings.TrimPrefix(name, ".") {
	case "quit", "exit", `\q`:
		return errQuit
	case "help":
		fmt.Fprintln(os.Stderr, shellCommandHelp)
	case "tables":
		return sh.listTables(ctx, argument)
	case "read":
		return sh.readFile(ctx, argument)
	case "mode":
		format, isKnown := formatOfMode[strings.ToLower(argument)]
		if !isKnown {
			return errors.New(".mode takes table, csv, tsv or jsonl")
		}
		sh.output.Format = format
	case "timer":
		if argument = strings.ToLower(argument); argument != "on" && argument != "off" {
			return errors.New(".timer takes on or off")
		}
		sh.isTimerOn = argument == "on"
	default:
		return errors.New("unknown command; the commands are:\n" + shellCommandHelp)
	}
	return nil
}

// listTables qualifies the names that are outside the current schema.
func (sh *shell) listTables(ctx context.Context, pattern string) error {
	if pattern == "" {
		pattern = "%"
	}
	return sh.output.WriteStatement(ctx, sh.session, `
		SELECT concat_ws('.', nullif(nullif(table_catalog, current_database()), 'temp'), nullif(table_schema, current_schema()), table_name) AS name
		FROM information_schema.tables WHERE table_name ILIKE `+sql.Quote(pattern)+" ORDER BY name")
}

func (sh *shell) readFile(ctx context.Context, path string) error {
	if path == "" {
		return errors.New(".read takes the path of a SQL file")
	}
	if sh.readDepth == maxReadDepth {
		return fmt.Errorf(".read is nested more than %d deep; check whether %s reads itself", maxReadDepth, path)
	}
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf(".read: %w", err)
	}
	defer func() { _ = file.Close() }()
	sh.readDepth++
	defer func() { sh.readDepth-- }()
	return sh.runSource(ctx, newScriptSource(path, file))
}

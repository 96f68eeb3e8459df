package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/chzyer/readline"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/lamella-sql/lamella/internal/output"
	"github.com/lamella-sql/lamella/internal/session"
	"github.com/lamella-sql/lamella/sql"
	"github.com/lamella-sql/lamella/udf"
)

const shellGreeting = `End each statement with a semicolon. Ctrl-C stops a query; Ctrl-D or .quit leaves; .help lists commands. Try:
  FROM ner('Inulin eased colitis in mice.');
  SELECT doc_id, r.subject, r.predicate, r.object FROM sample_abstracts(), relations(text) AS r;
  FROM phenotypes('Short fingers and toes. No ptosis.');`

type shell struct {
	output  output.Options
	history string

	session   *session.Session
	isTimerOn bool
	// readDepth is the number of .read commands in progress.
	readDepth int
}

// lineSource is a terminal, a pipe or a file that the shell reads.
type lineSource struct {
	// path is "" for stdin.
	path string
	// isInteractive makes the shell report an error and continue, where a script stops.
	isInteractive bool
	// readLine returns a line without its newline, or io.EOF.
	readLine func(isContinuation bool) (string, error)
}

// newShellCommand returns the root command.
func newShellCommand(s *session.Session) *cobra.Command {
	sh := shell{session: s}
	cmd := &cobra.Command{
		Use:   "lamella",
		Short: "Biomedical information extraction as SQL",
		Long:  "Biomedical information extraction as SQL. With no command, lamella is a SQL shell.",
		RunE:  func(cmd *cobra.Command, _ []string) error { return sh.run(cmd.Context()) },
	}
	addDatabaseFlags(cmd, &s.Config.Database)
	cmd.Flags().StringVar(&sh.output.Format, "format", "", "table (the default), csv, tsv or jsonl")
	cmd.Flags().StringVar(&sh.history, "history", "", "keep the shell's history in this file, not in memory alone")
	return cmd
}

// run opens the database, and runs stdin until it ends.
func (sh *shell) run(ctx context.Context) (err error) {
	if _, err := sh.output.ResolveFormat(); err != nil {
		return err
	}
	if err := sh.session.Open(ctx); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sh.session.Close()) }()
	if err := sh.session.Exec(ctx, udf.EnableErrorPositions); err != nil {
		return err
	}
	if err := sh.runStdin(ctx); !errors.Is(err, errQuit) {
		return err
	}
	return nil
}

func (sh *shell) runStdin(ctx context.Context) error {
	stdin := readline.NewCancelableStdin(os.Stdin)
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		defer context.AfterFunc(ctx, func() { _ = stdin.Close() })()
		return sh.runSource(ctx, newScriptSource("", stdin))
	}
	editor, err := readline.NewEx(&readline.Config{HistoryFile: sh.history, Stdin: stdin, Stdout: os.Stderr})
	if err != nil {
		return err
	}
	defer func() { _ = editor.Close() }()
	defer context.AfterFunc(ctx, func() { _ = editor.Close() })()
	fmt.Fprintln(os.Stderr, shellGreeting)
	return sh.runSource(ctx, lineSource{isInteractive: true, readLine: func(isContinuation bool) (string, error) {
		editor.SetPrompt("lamella> ")
		if isContinuation {
			editor.SetPrompt("    ...> ")
		}
		return editor.Readline()
	}})
}

// newScriptSource bypasses the line editor, which would interpret tabs and other control characters in strings.
func newScriptSource(path string, reader io.Reader) lineSource {
	lines, prefix := bufio.NewReader(reader), byteOrderMark
	return lineSource{path: path, readLine: func(bool) (string, error) {
		line, err := lines.ReadString('\n')
		if errors.Is(err, io.EOF) && line != "" {
			err = nil
		}
		line, prefix = strings.TrimPrefix(line, prefix), ""
		return strings.TrimSuffix(line, "\n"), err
	}}
}

// runSource runs statements and commands until source ends. It returns errQuit after .quit.
func (sh *shell) runSource(ctx context.Context, source lineSource) error {
	// pending holds the lines of an unfinished statement or comment, from line firstLine.
	var pending strings.Builder
	firstLine := 1
	for lineNumber := 1; ; lineNumber++ {
		line, err := source.readLine(pending.Len() > 0)
		if pending.Len() == 0 && !source.isInteractive {
			firstLine = lineNumber
		}
		switch {
		case ctx.Err() != nil:
			return context.Canceled
		case errors.Is(err, readline.ErrInterrupt):
			pending.Reset()
			continue
		case errors.Is(err, io.EOF) && source.isInteractive:
			return nil
		case errors.Is(err, io.EOF):
			return sh.runScript(ctx, script{source.path, pending.String(), firstLine})
		case err != nil:
			return err
		case pending.Len() == 0 && isShellCommand(line):
			err = sh.runCommand(ctx, line)
		default:
			mayFinish := pending.Len() == 0 || strings.Contains(line, ";") || strings.Contains(line, "*/")
			pending.WriteString(line + "\n")
			if !mayFinish {
				continue
			}
			if _, rest := sql.Parse(pending.String()); rest.Text != "" {
				continue
			}
			err = sh.runScript(ctx, script{source.path, pending.String(), firstLine})
			pending.Reset()
		}
		if errors.Is(err, errQuit) || err != nil && !source.isInteractive {
			return err
		}
		reportError(sh.session.Redactor(), err)
	}
}

// runScript prints each statement's rows, and stops at the first error.
func (sh *shell) runScript(ctx context.Context, input script) error {
	for _, statement := range input.parseStatements() {
		start := time.Now()
		err := sh.session.RunInterruptibly(ctx, func(ctx context.Context) error { return sh.output.WriteStatement(ctx, sh.session, statement.Text) })
		if err != nil {
			return statement.locateError(sh.session.Redactor(), err)
		}
		if sh.isTimerOn {
			fmt.Fprintf(os.Stderr, "Run time: %.3f s\n", time.Since(start).Seconds())
		}
	}
	return nil
}

package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lamella-sql/lamella/internal/output"
	"github.com/lamella-sql/lamella/internal/session"
	"github.com/lamella-sql/lamella/sql"
	"github.com/lamella-sql/lamella/udf"
)

func newQueryCommand(s *session.Session) *cobra.Command {
	var (
		destination output.Options
		file        string
	)
	cmd := &cobra.Command{
		Use:     `query ["SQL"]`,
		Short:   "Run SQL and print the last statement's rows",
		Example: `  lamella query "FROM ner('Inulin eased colitis in mice.')"` + "\n  lamella query -f relations.sql -o relations.parquet",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return runQuery(cmd.Context(), s, destination, file, args)
		},
	}
	cmd.Flags().StringVarP(&file, "file", "f", "", "run the statements in this file first (- is stdin)")
	addDatabaseFlags(cmd, &s.Config.Database)
	addOutputFlags(cmd, &destination)
	return cmd
}

// runQuery runs the statements of file and then of args, and writes the rows of the last.
func runQuery(ctx context.Context, s *session.Session, destination output.Options, file string, args []string) error {
	if _, err := destination.ResolveFormat(); err != nil {
		return err
	}
	statements, err := readStatements(file, args)
	if err != nil {
		return err
	}
	texts := make([]string, len(statements))
	for i, statement := range statements {
		texts[i] = statement.Text
	}
	s.Config.Database.SkipScoring = s.Config.Database.Path == "" && !sql.NeedsScoring(strings.Join(texts, ";"))
	return s.Run(ctx, func(ctx context.Context) error {
		if err := s.Exec(ctx, udf.EnableErrorPositions); err != nil {
			return err
		}
		last := statements[len(statements)-1]
		for _, statement := range statements[:len(statements)-1] {
			if err := s.Exec(ctx, statement.Text); err != nil {
				return statement.locateError(s.Redactor(), err)
			}
		}
		return last.locateError(s.Redactor(), destination.WriteStatement(ctx, s, last.Text))
	})
}

func readStatements(file string, args []string) (statements []scriptStatement, err error) {
	if file != "" {
		read, name := os.ReadFile, file
		if file == "-" {
			read, name = func(string) ([]byte, error) { return io.ReadAll(os.Stdin) }, ""
		}
		text, err := read(file)
		if err != nil {
			return nil, err
		}
		statements = script{name, strings.TrimPrefix(string(text), byteOrderMark), 1}.parseStatements()
	}
	for _, text := range args {
		statements = append(statements, script{"", text, 1}.parseStatements()...)
	}
	if len(statements) == 0 {
		return nil, errors.New(`no SQL to run; give it in quotes, as in lamella query "FROM sample_abstracts()", or with -f FILE`)
	}
	return statements, nil
}

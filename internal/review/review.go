// Package review applies the corrections that the viewer saves to files of results. The logic is in sql/review.sql.
package review

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/internal/input"
	"github.com/lamella-sql/lamella/internal/output"
	"github.com/lamella-sql/lamella/internal/results"
	"github.com/lamella-sql/lamella/internal/runs"
	"github.com/lamella-sql/lamella/internal/session"
	"github.com/lamella-sql/lamella/sql"
)

// Options are the flags of lamella review.
type Options struct {
	CorrectionPaths, DocumentPaths []string
	DocumentOptions                input.DocumentOptions
	// RowType is "mentions", "relations", or "" for the only type that the results have.
	RowType           string
	Output, Conflicts output.Options
}

// Run writes the results in the files at paths with the corrections applied.
func Run(ctx context.Context, s *session.Session, options Options, paths []string) error {
	if err := options.validate(paths); err != nil {
		return err
	}
	return input.Run(ctx, s, options.Output.Path, func(ctx context.Context, in *input.Reader) error { return options.run(ctx, in, paths) })
}

func (o *Options) validate(paths []string) error {
	switch {
	case len(paths) == 0 || len(o.CorrectionPaths) == 0:
		return errors.New("name the results and their corrections: lamella review findings.parquet --corrections corrections.jsonl -o reviewed.parquet")
	case !slices.Contains([]string{"", "mentions", "relations"}, o.RowType):
		return fmt.Errorf("unknown --rows %s; choose mentions or relations", o.RowType)
	case o.Conflicts.Path != "" && slices.ContainsFunc(slices.Concat(paths, o.CorrectionPaths, o.DocumentPaths, []string{o.Output.Path}), o.isConflictsPath):
		return fmt.Errorf("--conflicts %s would overwrite an input or the output; choose another name", o.Conflicts.Path)
	}
	_, outputErr := o.Output.ResolveFormat()
	_, conflictsErr := o.Conflicts.ResolveFormat()
	return errors.Join(outputErr, conflictsErr)
}

func (o *Options) isConflictsPath(path string) bool {
	absolutePath, _ := filepath.Abs(path)
	conflictsPath, _ := filepath.Abs(o.Conflicts.Path)
	return absolutePath == conflictsPath
}

func (o *Options) run(ctx context.Context, in *input.Reader, paths []string) error {
	found, err := results.Open(ctx, in, paths, o.DocumentPaths)
	if err != nil {
		return err
	}
	if err := o.loadResults(ctx, in.Session, found); err != nil {
		return err
	}
	if err := o.loadCorrections(ctx, in); err != nil {
		return err
	}
	hasDigests := found.HasAllTextDigests && len(found.DigestQueries) > 0
	documents, err := o.loadDocuments(ctx, in, found, hasDigests)
	if err != nil {
		return err
	}
	if err := in.Exec(ctx, fmt.Sprintf("CREATE TEMP TABLE corrected AS FROM apply_corrections(%s, 'corrections', documents := %s)", sql.Quote(o.RowType), documents)); err != nil {
		return err
	}
	if format, _ := o.Output.ResolveFormat(); format == "parquet" && hasDigests {
		recorder, err := found.CopyDigests(ctx, in.Session)
		if err != nil {
			return err
		}
		o.Output.Finalize = recorder.InsertBlock
	}
	o.Output.Metadata = map[string]string{"function": "apply_corrections"}
	if err := o.Output.Write(ctx, in.Session, "FROM corrected"); err != nil {
		return err
	}
	if err := o.reportCounts(ctx, in.Session); err != nil {
		return err
	}
	return o.reportConflicts(ctx, in.Session)
}

// loadResults creates the tables mentions and relations, where the files have them, and resolves RowType.
func (o *Options) loadResults(ctx context.Context, s *session.Session, found results.Queries) error {
	var available, nonEmpty []string
	for _, source := range []struct{ table, query string }{{"mentions", found.Mentions}, {"relations", found.Relations}} {
		if source.query == "" {
			continue
		}
		var hasRows bool
		if err := s.Exec(ctx, "CREATE TEMP TABLE "+source.table+" AS "+source.query); err != nil {
			return err
		}
		if err := s.QueryRowContext(ctx, "SELECT count(*) > 0 FROM "+source.table).Scan(&hasRows); err != nil {
			return err
		}
		if available = append(available, source.table); hasRows {
			nonEmpty = append(nonEmpty, source.table)
		}
	}
	switch {
	case o.RowType == "" && len(nonEmpty) > 1:
		return errors.New("the results have both mentions and relations, and the output is one table; choose with --rows mentions or --rows relations")
	case o.RowType == "":
		o.RowType = slices.Concat(nonEmpty, available)[0]
	case !slices.Contains(available, o.RowType):
		return fmt.Errorf("%s holds no %s", found.Path, o.RowType)
	}
	return nil
}

func (o *Options) loadCorrections(ctx context.Context, in *input.Reader) error {
	files, err := in.Inspect(o.CorrectionPaths, []string{"doc_id"})
	if err != nil {
		return err
	}
	var paths []string
	for _, f := range files {
		if !f.Empty && (f.Table == nil || !strings.HasPrefix(f.Table.Kind, "json") || f.DisplayName() != f.Path) {
			return fmt.Errorf("--corrections: %s is not a JSON Lines file; give a corrections.jsonl that the review page saved", f.DisplayName())
		}
		paths = append(paths, sql.NoGlob(f.Path))
	}
	return in.Exec(ctx, "CREATE TEMP TABLE corrections AS FROM read_corrections("+input.QuoteList(paths)+")")
}

// loadDocuments returns the argument documents of apply_corrections: a table of the texts, or else of the digests that the results
// record, or else NULL.
func (o *Options) loadDocuments(ctx context.Context, in *input.Reader, found results.Queries, hasDigests bool) (string, error) {
	paths := o.DocumentPaths
	if len(paths) == 0 {
		paths = found.DocumentPaths
	}
	switch {
	case len(paths) == 0 && hasDigests:
		return "'texts'", in.Exec(ctx, fmt.Sprintf(`CREATE TEMP TABLE texts AS SELECT doc_id, text_digest::VARCHAR AS text_digest
			FROM (SELECT DISTINCT doc_id, %s AS id_digest FROM corrections) JOIN (%s) USING (id_digest)`, runs.IDDigest, found.BuildDigestQuery()))
	case len(paths) == 0:
		in.Warn(found.Path + " has no digests of its texts, so only the reviewed rows and their sentences are checked; add --documents to check the whole texts")
		return "NULL", nil
	}
	names, err := results.ListPassThroughColumns(ctx, in.Session, o.RowType)
	if err != nil {
		return "", err
	}
	o.DocumentOptions.PrefixRowIDs = found.HasRun
	if err := in.KeepAvailableColumns(ctx, paths, &o.DocumentOptions, slices.DeleteFunc(names, func(name string) bool { return strings.EqualFold(name, "text") })); err != nil {
		return "", err
	}
	if err := in.LoadDocuments(ctx, "documents", paths, o.DocumentOptions); err != nil {
		return "", err
	}
	check := results.OffsetCheck{Documents: "documents", Strict: found.OnlyTables, Quiet: true, Mentions: "mentions"}
	if o.RowType == "relations" {
		check.Mentions, check.Relations = "", "relations"
	}
	if err := found.CheckTexts(ctx, in.Session, check); err != nil {
		return "", err
	}
	columns := []string{"doc_id", "text"}
	for i, name := range o.DocumentOptions.KeptColumns {
		columns = append(columns, input.FormatKeptColumn(i)+" AS "+sql.Name(name))
	}
	return "'texts'", in.Exec(ctx, "CREATE TEMP VIEW texts AS SELECT "+strings.Join(columns, ", ")+" FROM documents")
}

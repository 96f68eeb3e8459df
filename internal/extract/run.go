package extract

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/engine"
	"github.com/lamella-sql/lamella/internal/input"
	"github.com/lamella-sql/lamella/internal/runs"
	"github.com/lamella-sql/lamella/internal/session"
)

// writeRun extracts into a run directory, which can be resumed and updated.
func (o *Options) writeRun(ctx context.Context, in *input.Reader, paths []string) error {
	if o.Output.Format != "" && !strings.EqualFold(o.Output.Format, "parquet") {
		return errors.New("a directory holds Parquet parts; leave out --format, or give -o a file")
	}
	job := runs.Job{Directory: o.Output.Path, Session: in.Session}
	// Each pass over the files would repeat the warnings of the last.
	in.DeduplicateWarnings()
	o.DocumentOptions.PrefixRowIDs = true
	var err error
	if job.Files, err = o.listRunInputs(in, paths); err != nil {
		return err
	}
	job.Documents = func(readFirst []string) (string, error) {
		// Each pass expands the paths again, and the run has written files since the last.
		remaining, err := excludeDirectory(paths, o.Output.Path)
		if err != nil {
			return "", err
		}
		return in.BuildDocumentQuery(ctx, slices.Concat(readFirst, remaining), o.DocumentOptions)
	}
	if job.Rows, err = o.prepareRowQuery(ctx, in.Session); err != nil {
		return err
	}
	if job.CopyRows, err = o.Output.PrepareCopy(ctx, in.Session, "parquet"); err != nil {
		return err
	}
	if job.Kept, err = describeKeptColumns(ctx, in.Session, job.Documents); err != nil {
		return err
	}
	if job.Settings, err = o.buildSettings(ctx, in.Session, job.Kept); err != nil {
		return err
	}
	summary, err := job.Run(ctx)
	if err != nil {
		return err
	}
	in.EraseProgress()
	printSummary(in.Session, summary)
	if summary.Failed > 0 {
		return fmt.Errorf("%d documents could not be processed; %s has their ids and the causes", summary.Failed, summary.Errors)
	}
	return nil
}

func describeKeptColumns(ctx context.Context, s *session.Session, documents func([]string) (string, error)) (kept []runs.Column, err error) {
	query, err := documents(nil)
	if err != nil {
		return nil, err
	}
	_, columns, err := s.QueryStrings(ctx, "FROM (DESCRIBE "+query+") WHERE starts_with(column_name, '_kept')")
	for _, column := range columns {
		kept = append(kept, runs.Column{Name: column[0].String, Type: column[1].String})
	}
	return kept, err
}

// buildSettings identifies the model and the ontology by hash, so that another path to the same content is not a change.
func (o *Options) buildSettings(ctx context.Context, s *session.Session, kept []runs.Column) (map[string]string, error) {
	fingerprint, err := s.Engine.ComputeFingerprint(o.Function, o.Model, o.Ontology)
	if err != nil {
		return nil, err
	}
	var schema string
	err = s.QueryRowContext(ctx, "SELECT string_agg(column_name || ' ' || column_type, ', ') FROM (DESCRIBE "+o.buildEmptyResultQuery()+")").Scan(&schema)
	var types []string
	for _, column := range kept {
		types = append(types, column.Type)
	}
	settings := map[string]string{
		runs.ReleaseSetting: engine.Version, "function": o.Function, "result schema": schema, "types of --keep": strings.Join(types, ", "),
		"model": fingerprint.ModelHash, "ontology": fingerprint.OntologyHash, "ontology release": fingerprint.OntologyRelease,
	}
	maps.Copy(settings, o.FlagSettings)
	return settings, err
}

func printSummary(s *session.Session, summary runs.Summary) {
	fmt.Fprintf(os.Stderr, "%d documents done (%d of them revised), %d unchanged, %d deleted\n", summary.Done, summary.Revised, summary.Unchanged, summary.Deleted)
	if summary.Elsewhere > 0 {
		s.Warn(fmt.Sprintf("%d documents from files that were not given this time keep their rows", summary.Elsewhere))
	}
	if summary.Repeated > 0 {
		s.Warn(fmt.Sprintf("%d ids are in more than one file, and each is extracted once", summary.Repeated))
	}
	if summary.Superseded > 0 {
		s.Warn(fmt.Sprintf("skipped %d PubMed records that a later file has already revised or deleted", summary.Superseded))
	}
}

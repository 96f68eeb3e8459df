// Package extract applies an extraction function to every document in a set of files.
package extract

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/index/concept"
	"github.com/lamella-sql/lamella/internal/input"
	"github.com/lamella-sql/lamella/internal/output"
	"github.com/lamella-sql/lamella/internal/results"
	"github.com/lamella-sql/lamella/internal/session"
	"github.com/lamella-sql/lamella/sql"
)

// Options are the arguments and flags of lamella extract.
type Options struct {
	Function string
	// NamedArguments is the SQL of Function's optional arguments, each preceded by a comma.
	NamedArguments string
	// Model and Ontology repeat those arguments' values, or are "" for the defaults.
	Model, Ontology string
	// FlagSettings maps each flag that affects the rows to its value, for a run's manifest.
	FlagSettings    map[string]string
	DocumentOptions input.DocumentOptions
	Output          output.Options
}

// Run applies o.Function to each document in the files at paths, and writes a file or a run directory.
func Run(ctx context.Context, s *session.Session, o Options, paths []string) error {
	write := o.writeRun
	if !o.Output.IsDirectory() {
		write = o.writeFile
		if _, err := o.Output.ResolveFormat(); err != nil {
			return err
		}
	}
	if len(paths) == 0 {
		return fmt.Errorf("name the files to read, or - for stdin: lamella extract %s FILE", o.Function)
	}
	o.Output.Metadata = o.buildMetadata(s)
	return input.Run(ctx, s, o.Output.Path, func(ctx context.Context, in *input.Reader) error { return write(ctx, in, paths) })
}

// buildMetadata returns the provenance that holds even for a file without rows. The query reports an unknown name.
func (o *Options) buildMetadata(s *session.Session) map[string]string {
	metadata := map[string]string{"function": o.Function, "options": strings.TrimPrefix(o.NamedArguments, ", ")}
	if bundle, err := s.Engine.Catalog.Find(o.Model, o.Function); err == nil {
		metadata["model:"+bundle.Name] = bundle.Hash
	}
	for reference := range strings.SplitSeq(o.Ontology, ",") {
		if name, _ := concept.ParseReference(reference); name != "" {
			if vocabulary, err := s.Engine.Vocabulary(name); err == nil {
				metadata["ontology:"+name] = vocabulary.Release
			}
		}
	}
	return metadata
}

func (o *Options) writeFile(ctx context.Context, in *input.Reader, paths []string) error {
	documents, err := in.BuildDocumentQuery(ctx, paths, o.DocumentOptions)
	if err != nil {
		return err
	}
	buildRowQuery, err := o.prepareRowQuery(ctx, in.Session)
	if err != nil {
		return err
	}
	if format, _ := o.Output.ResolveFormat(); format == "parquet" {
		var recorder results.DigestRecorder
		documents, o.Output.Finalize = recorder.WrapQuery(in.Session, documents), recorder.InsertBlock
	}
	return o.Output.Write(ctx, in.Session, buildRowQuery(documents))
}

// buildResultColumns returns the select list of the function's columns, for the text in the column _text.
func (o *Options) buildResultColumns() string {
	return fmt.Sprintf("unnest(%s(_text%s), max_depth := 2)", o.Function, o.NamedArguments)
}

func (o *Options) buildEmptyResultQuery() string {
	return "SELECT " + o.buildResultColumns() + " FROM (SELECT '' AS _text WHERE false)"
}

// prepareRowQuery returns a function that builds the extraction query over a query of documents. A kept column that shares a name with one of the function's gets the prefix input_.
func (o *Options) prepareRowQuery(ctx context.Context, s *session.Session) (func(documents string) string, error) {
	resultColumns, _, err := s.QueryStrings(ctx, o.buildEmptyResultQuery())
	columns := []string{"doc_id"}
	for i, name := range o.DocumentOptions.KeptColumns {
		if name = strings.TrimSpace(name); slices.Contains(resultColumns, strings.ToLower(name)) {
			name = "input_" + name
		}
		if !strings.EqualFold(name, "doc_id") {
			columns = append(columns, input.FormatKeptColumn(i)+" AS "+sql.Name(name))
		}
	}
	return func(documents string) string {
		return fmt.Sprintf("SELECT %s, %s FROM (SELECT * RENAME (text AS _text) FROM (%s))", strings.Join(columns, ", "), o.buildResultColumns(), documents)
	}, err
}

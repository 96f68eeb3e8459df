// Package results reads extraction results and annotation files, and checks them against their documents.
package results

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/corpus"
	"github.com/lamella-sql/lamella/internal/input"
	"github.com/lamella-sql/lamella/internal/runs"
	"github.com/lamella-sql/lamella/internal/schema"
	"github.com/lamella-sql/lamella/sql"
)

// Queries select the rows of result or annotation files. A query is "" if the files have no rows of its type.
type Queries struct {
	Mentions, Relations string
	// DocumentPaths lists the files that hold their texts too.
	DocumentPaths []string
	Provenance
	// onlyTables is whether no file is in an annotation format. hasExtractColumns is whether each also has columns particular to lamella extract.
	OnlyTables, HasExtractColumns bool
}

// resultTypes has the SQL types of the result columns that are not plain text.
var resultTypes = func() map[string]string {
	types := map[string]string{schema.DocID.Name: schema.DocID.Type.SQL}
	for _, column := range schema.All {
		if column.Type.SQL != schema.Varchar.SQL {
			types[column.Name] = column.Type.SQL
		}
	}
	return types
}()

// Open reads annotation files, and the tables that extract writes. documents names the texts of files that lack them.
func Open(ctx context.Context, in *input.Reader, paths, documents []string) (found Queries, err error) {
	// A run that was interrupted before its first part has no file to inspect.
	for _, path := range paths {
		if err := runs.CheckComplete(path); err != nil {
			return found, err
		}
	}
	files, err := in.Inspect(paths, []string{"doc_id"})
	if err != nil {
		return found, err
	}
	var mentions, relations []string
	found.OnlyTables = !slices.ContainsFunc(files, func(f *input.File) bool { return f.Mentions || f.Relations })
	found.HasExtractColumns = found.OnlyTables
	for _, f := range files {
		if f.Table == nil {
			if f.Named && !f.Mentions && !f.Relations {
				return found, fmt.Errorf("%s holds no annotations in a format that Lamella reads", f.DisplayName())
			}
			continue
		}
		query, columns, err := openTable(ctx, in, f)
		if corpus.FindColumn(columns, "score") == "" || corpus.FindColumn(columns, "fragments", "evidence", "concept_name") == "" {
			found.HasExtractColumns = false
		}
		switch {
		case err != nil:
			return found, err
		case len(columns) == 0: // JSON Lines without rows
			mentions, relations = append(mentions, buildEmptyQuery("mention", "label", "concept_id")), append(relations, buildEmptyQuery("subject", "predicate", "object", "subject_label", "object_label"))
		case slices.Contains(columns, "predicate") || slices.Contains(columns, "subject_label"):
			relations = append(relations, query)
		default:
			mentions = append(mentions, query)
		}
	}
	texts, err := selectCorpusFiles(in, documents)
	if err != nil {
		return found, err
	}
	combine := func(queries []string, function string, hasRows func(*input.File) bool) string {
		if slices.ContainsFunc(files, hasRows) {
			queries = append(queries, fmt.Sprintf("FROM %s(%s, documents := %s)", function, input.QuoteList(input.SelectCorpusPaths(paths, files, hasRows)), input.QuoteList(texts)))
		}
		if queries == nil {
			return ""
		}
		return input.UnionByName(queries)
	}
	found.Mentions = combine(mentions, "read_mentions", func(f *input.File) bool { return f.Mentions })
	found.Relations = combine(relations, "read_relations", func(f *input.File) bool { return f.Relations })
	if hasTexts := func(f *input.File) bool { return f.Texts }; slices.ContainsFunc(files, hasTexts) {
		found.DocumentPaths = input.SelectCorpusPaths(paths, files, hasTexts)
	}
	if found.Mentions == "" && found.Relations == "" {
		return found, fmt.Errorf("%s holds no annotations in a format that Lamella reads", paths[0])
	}
	found.Provenance, err = readProvenance(ctx, in.Session, paths[0], files)
	return found, err
}

// selectCorpusFiles keeps those of the paths that read_documents can read.
func selectCorpusFiles(in *input.Reader, paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	files, err := in.Inspect(paths, corpus.TextColumnNames)
	if err != nil || slices.ContainsFunc(files, func(f *input.File) bool { return f.DisplayName() != f.Path }) {
		return nil, err
	}
	return input.SelectCorpusPaths(paths, files, func(f *input.File) bool { return f.Texts }), nil
}

func openTable(ctx context.Context, in *input.Reader, f *input.File) (query string, columns []string, err error) {
	types := map[string]string{}
	for _, column := range f.Table.Columns {
		types[column] = resultTypes[resolveColumnName(column)]
	}
	call, headers, err := in.OpenTable(ctx, f, types)
	for _, column := range headers {
		columns = append(columns, resolveColumnName(column))
	}
	if err != nil || len(columns) == 0 {
		return "", nil, err
	}
	if !slices.Contains(columns, "doc_id") {
		return "", nil, fmt.Errorf("%s: a table of results needs the column doc_id, as lamella extract writes it; %s", f.DisplayName(), corpus.DescribeColumns(headers))
	}
	selected := make([]string, len(columns))
	for i, column := range columns {
		selected[i] = sql.Name(headers[i])
		if f.Table.Kind == "csv" && (resultTypes[column] == "" || column == "doc_id") {
			selected[i] = "_from_spreadsheet(" + selected[i] + ")"
		}
		selected[i] += " AS " + sql.Name(column)
	}
	query = "SELECT " + strings.Join(selected, ", ") + " FROM " + call
	if f.Table.Kind == "csv" {
		query += " WHERE concat(UNPACK(COLUMNS(*)::VARCHAR)) <> ''"
	}
	return query, columns, nil
}

// resolveColumnName returns the result column that header names, ignoring case and spacing, or else header.
func resolveColumnName(header string) string {
	var names []string
	for _, column := range schema.All {
		names = append(names, column.Name)
	}
	return cmp.Or(corpus.FindColumn(names, header), header)
}

func buildEmptyQuery(textColumns ...string) string {
	return "SELECT NULL::VARCHAR AS doc_id, NULL::VARCHAR AS " + strings.Join(textColumns, ", NULL::VARCHAR AS ") + " WHERE false"
}

package input

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/corpus"
	"github.com/lamella-sql/lamella/sql"
)

// DocumentOptions locate the documents in input files.
type DocumentOptions struct {
	Format, IDColumn, Encoding, Sheet string
	TextColumns, KeptColumns          []string
	// PrefixRowIDs puts the file name before a row-number id even if there is only one file.
	PrefixRowIDs bool
}

// documentColumns are the columns of read_documents.
var documentColumns = []string{"doc_id", "text", "title", "year", "journal", "doi", "authors", "publication_types", "mesh", "retracted", "filename", "sections"}

// FormatKeptColumn returns the SQL name of DocumentOptions.KeptColumns[i].
func FormatKeptColumn(i int) string { return fmt.Sprint("_kept", i) }

// InspectDocuments expands paths, and detects the layout of each file of documents.
func (in *Reader) InspectDocuments(paths []string, options DocumentOptions) ([]*File, error) {
	known := corpus.TextColumnNames
	if len(options.TextColumns) > 0 {
		known = options.TextColumns
	}
	return in.inspectWithOptions(paths, corpus.InspectOptions{
		Known: known, Encoding: options.Encoding, Sheet: options.Sheet, IsDelimited: strings.EqualFold(options.Format, "csv"),
	})
}

// BuildDocumentQuery returns a query for doc_id, text, title, _source (the file) and each kept column of files in any format, tables too.
func (in *Reader) BuildDocumentQuery(ctx context.Context, paths []string, options DocumentOptions) (string, error) {
	files, err := in.InspectDocuments(paths, options)
	if err != nil {
		return "", err
	}
	var queries []string
	var counter *documentCounter
	corpusIndex := -1
	for _, f := range files {
		// A table is read as one under its own format's name, so that --keep has its columns.
		if options.Format != "" && (f.Table == nil || !strings.EqualFold(options.Format, f.Table.Kind)) {
			f.Table = nil
		}
		if f.Table == nil && f.Named && f.Empty {
			return "", fmt.Errorf("%s: the file is empty", f.DisplayName())
		}
		if f.Table == nil {
			if corpusIndex < 0 {
				corpusIndex = len(queries)
			}
			continue
		}
		query, err := in.tableDocuments(ctx, f, options, len(files) > 1 || options.PrefixRowIDs)
		if err != nil {
			return "", err
		}
		if counter == nil {
			if counter, err = in.newCounter(paths, len(files) > 1); err != nil {
				return "", err
			}
		}
		queries = append(queries, counter.wrapQuery(query, sql.Quote(f.DisplayName()), `NOT regexp_matches(text, '[^\s\pZ]')`))
	}
	hasTexts := func(f *File) bool { return f.Named || f.Texts && !f.Auxiliary }
	if counter != nil {
		in.reportSkipped(files, hasTexts)
	}
	// One call reads all other files, so that a later PubMed file revises an earlier one.
	if paths = SelectCorpusPaths(paths, files, hasTexts); len(paths) > 0 {
		call := fmt.Sprintf("read_documents(%s, format := %s, encoding := %s)", QuoteList(paths), sql.Quote(options.Format), sql.Quote(options.Encoding))
		selected, _, err := options.selectColumns(documentColumns, nil, "")
		if err != nil {
			return "", fmt.Errorf("%s: %w", paths[0], err)
		}
		query := "SELECT " + selected + ", filename AS _source FROM " + call
		if counter != nil {
			// read_documents counts among its own files, so here they are one file without empty texts.
			query = counter.wrapQuery(query, sql.Quote(strings.Join(paths[:min(len(paths), 3)], " or ")), "false")
		}
		queries = slices.Insert(queries, corpusIndex, query)
	}
	return UnionByName(queries), nil
}

// reportSkipped names the files that are neither tables nor accepted by isRead.
func (in *Reader) reportSkipped(files []*File, isRead func(*File) bool) {
	var skipped []string
	for _, f := range files {
		if f.Table == nil && !isRead(f) {
			skipped = append(skipped, f.Path)
		}
	}
	if skipped != nil {
		in.warnOnce(corpus.DescribeSkippedFiles(skipped, len(files)) + " (give one by name to read it, or to see the cause)")
	}
}

func (in *Reader) tableDocuments(ctx context.Context, f *File, options DocumentOptions, prefixRowIDs bool) (string, error) {
	call, columns, err := in.OpenTable(ctx, f, nil)
	if err != nil {
		return "", err
	}
	if len(columns) == 0 {
		return "", fmt.Errorf("%s: the file has no rows that are JSON objects", f.DisplayName())
	}
	rowID := "(row_number() OVER ())::VARCHAR"
	if prefixRowIDs {
		rowID = sql.Quote(f.DisplayName()+":") + " || " + rowID
	}
	selected, warnings, err := options.selectColumns(columns, f.types, rowID)
	if err != nil {
		return "", fmt.Errorf("%s: %w", f.DisplayName(), err)
	}
	for _, warning := range warnings {
		in.warnOnce(f.DisplayName() + ": " + warning)
	}
	var isNonEmpty []string
	for _, column := range columns {
		isNonEmpty = append(isNonEmpty, "trim("+sql.Name(column)+"::VARCHAR) <> ''")
	}
	// Spreadsheets leave rows of empty fields.
	return fmt.Sprintf("SELECT %s, %s AS _source FROM (FROM %s WHERE %s)", selected, sql.Quote(f.Path), call, strings.Join(isNonEmpty, " OR ")), nil
}

// selectColumns returns the select list for the documents in columns, whose SQL types are in types.
// rowID is the id expression if there is no id column.
func (d DocumentOptions) selectColumns(columns []string, types map[string]string, rowID string) (list string, warnings []string, err error) {
	selection, err := corpus.Columns{ID: d.IDColumn, Text: d.TextColumns}.Resolve(columns, d.KeptColumns)
	if err != nil {
		return "", nil, err
	}
	castColumn := func(name string) string { return castToText(sql.Name(name), types[name]) }
	castScalar := func(name string) string { return castScalarToText(sql.Name(name), types[name]) }
	id, title := rowID, "NULL::VARCHAR"
	if selection.ID != "" {
		id = "coalesce(nullif(trim(" + castScalar(selection.ID) + "), ''), error('lamella: a row has no id; fill it in, or name another column with --id-column'))"
	}
	if len(selection.Text) > 1 {
		title = "nullif(" + castColumn(selection.Title) + ", '')"
	} else if selection.Title != "" {
		title = "nullif(" + castScalar(selection.Title) + ", '')"
	}
	var texts []string
	for _, name := range selection.Text {
		texts = append(texts, "nullif("+castColumn(name)+", '')")
	}
	selected := []string{id + " AS doc_id", "concat_ws(chr(10), " + strings.Join(texts, ", ") + ") AS text", title + " AS title"}
	for i, name := range d.KeptColumns {
		if !strings.EqualFold(name, "doc_id") {
			column, err := corpus.RequireColumn(columns, name, "--keep")
			if err != nil {
				return "", nil, err
			}
			selected = append(selected, sql.Name(column)+" AS "+FormatKeptColumn(i))
		}
	}
	return strings.Join(selected, ", "), selection.Warnings, nil
}

// LoadDocuments creates a table with a row for each doc_id, in the order of the files.
func (in *Reader) LoadDocuments(ctx context.Context, table string, paths []string, options DocumentOptions) (err error) {
	query := "SELECT NULL::VARCHAR AS doc_id, NULL::VARCHAR AS text, NULL::VARCHAR AS title WHERE false"
	if len(paths) > 0 {
		if query, err = in.BuildDocumentQuery(ctx, paths, options); err != nil {
			return err
		}
	}
	var keptColumns string
	for i, name := range options.KeptColumns {
		if len(paths) > 0 && !strings.EqualFold(name, "doc_id") {
			keptColumns += fmt.Sprintf(", any_value(%s) AS %[1]s", FormatKeptColumn(i))
		}
	}
	return in.Exec(ctx, "CREATE TEMP TABLE "+table+` AS
		SELECT doc_id, CASE WHEN min(text) <> max(text) THEN error('lamella: two different documents have the same doc_id; give each its own')
		                    ELSE min(text) END AS text, min(title) AS title`+keptColumns+`
		FROM (SELECT *, row_number() OVER () AS row_index FROM (`+query+`)) GROUP BY doc_id ORDER BY min(row_index)`)
}

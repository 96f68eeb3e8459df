package input

import (
	"context"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/corpus"
)

// ListDocumentColumns returns the column names of each table among paths, without reading its rows. hasOtherFiles is whether
// there are documents in another format, which have the columns of read_documents.
func (in *Reader) ListDocumentColumns(ctx context.Context, paths []string, options DocumentOptions) (tables [][]string, hasOtherFiles bool, err error) {
	if len(paths) == 0 {
		return nil, false, nil
	}
	files, err := in.InspectDocuments(paths, options)
	if err != nil {
		return nil, false, err
	}
	for _, f := range files {
		switch {
		case f.Table == nil:
			hasOtherFiles = hasOtherFiles || f.Named || f.Texts && !f.Auxiliary
		case f.Table.Kind == "parquet":
			_, columns, err := in.OpenTable(ctx, f, nil)
			if err != nil {
				return nil, false, err
			}
			tables = append(tables, columns)
		default:
			tables = append(tables, corpus.UniqueColumnNames(f.Table.Columns))
		}
	}
	return tables, hasOtherFiles || options.Format != "" && len(files) > 0 && !slices.ContainsFunc(files, options.isTableFormat), nil
}

func (d DocumentOptions) isTableFormat(f *File) bool {
	return f.Table != nil && strings.EqualFold(d.Format, f.Table.Kind)
}

// KeepAvailableColumns appends to options.KeptColumns those of names that every file of documents has.
func (in *Reader) KeepAvailableColumns(ctx context.Context, paths []string, options *DocumentOptions, names []string) error {
	tables, hasOtherFiles, err := in.ListDocumentColumns(ctx, paths, *options)
	if hasOtherFiles {
		tables = append(tables, documentColumns)
	}
	for _, name := range names {
		isMissing := slices.ContainsFunc(tables, func(columns []string) bool { return corpus.FindColumn(columns, name) == "" })
		if len(tables) > 0 && !isMissing && corpus.FindColumn(options.KeptColumns, name) == "" {
			options.KeptColumns = append(options.KeptColumns, name)
		}
	}
	return err
}

package viewer

import (
	"context"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/corpus"
	"github.com/lamella-sql/lamella/internal/input"
	"github.com/lamella-sql/lamella/internal/results"
)

// loadDocuments creates the table documents, with the columns of --keep, patient_id, and the pass-through columns of resultTables.
func (o *Options) loadDocuments(ctx context.Context, in *input.Reader, resultTables ...string) error {
	var names []string
	for _, table := range resultTables {
		columns, err := results.ListPassThroughColumns(ctx, in.Session, table)
		if err != nil {
			return err
		}
		names = append(names, columns...)
	}
	if o.Function != "" {
		names = append(names, "patient_id")
	}
	if err := in.KeepAvailableColumns(ctx, o.DocumentPaths, &o.DocumentOptions, names); err != nil {
		return err
	}
	return in.LoadDocuments(ctx, "documents", o.DocumentPaths, o.DocumentOptions)
}

// buildPMIDCondition returns the SQL for whether a document's numeric id is a PMID: that of an article with a title in a
// literature format, or of a table whose id column says so. Any other number may be a patient's id.
func (o *Options) buildPMIDCondition(ctx context.Context, in *input.Reader) (string, error) {
	tables, hasOtherFiles, err := in.ListDocumentColumns(ctx, o.DocumentPaths, o.DocumentOptions)
	lacksPMIDs := func(columns []string) bool {
		selection, _ := corpus.Columns{ID: o.DocumentOptions.IDColumn, Text: o.DocumentOptions.TextColumns}.Resolve(columns, nil)
		return !strings.EqualFold(selection.ID, "pmid")
	}
	switch {
	case slices.ContainsFunc(tables, lacksPMIDs):
		return "false", err
	case hasOtherFiles || len(tables) == 0:
		return "title IS NOT NULL", err
	}
	return "true", err
}

package cli

import (
	"github.com/spf13/cobra"

	"github.com/lamella-sql/lamella/internal/review"
	"github.com/lamella-sql/lamella/internal/session"
)

func newReviewCommand(s *session.Session) *cobra.Command {
	var options review.Options
	// A file after --corrections is a file of corrections too, so that a shell glob works there.
	var resultCount int
	cmd := &cobra.Command{
		Use:   "review RESULTS... --corrections FILE...",
		Short: "Apply the corrections that were saved from a page of lamella view",
		Long: "Apply the corrections that were saved from a page of lamella view, and add the columns reviewed and disputed.\n" +
			"A correction whose text has changed is an error. Decisions on which reviewers disagree are reported and not applied.",
		Example: "  lamella review findings.parquet --corrections corrections.jsonl -o reviewed.parquet\n" +
			"  lamella review findings.csv --corrections first.jsonl second.jsonl --documents notes.csv --conflicts conflicts.csv -o reviewed.csv",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if resultCount > 0 {
				paths, options.CorrectionPaths = paths[:resultCount], append(options.CorrectionPaths, paths[resultCount:]...)
			}
			return review.Run(cmd.Context(), s, options, paths)
		},
	}
	cmd.Flags().Func("corrections", "the `files` that the page saved", func(path string) error {
		if options.CorrectionPaths == nil {
			resultCount = cmd.Flags().NArg()
		}
		options.CorrectionPaths = append(options.CorrectionPaths, path)
		return nil
	})
	cmd.Flags().StringArrayVar(&options.DocumentPaths, "documents", nil, "the file, directory or glob that the results were extracted from; may be repeated")
	cmd.Flags().StringVar(&options.RowType, "rows", "", "mentions or relations, if the results have both")
	cmd.Flags().StringVar(&options.Conflicts.Path, "conflicts", "", "write the decisions on which reviewers disagree to this file")
	addDocumentFlags(cmd, &options.DocumentOptions)
	addOutputFlags(cmd, &options.Output)
	return cmd
}

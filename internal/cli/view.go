package cli

import (
	"github.com/spf13/cobra"

	"github.com/lamella-sql/lamella/internal/session"
	"github.com/lamella-sql/lamella/internal/viewer"
)

func newViewCommand(s *session.Session) *cobra.Command {
	var options viewer.Options
	cmd := &cobra.Command{
		Use:   "view FILE... -o page.html",
		Short: "Write an HTML page for reading and reviewing results",
		Long: "Write one self-contained HTML page of documents with their mentions, findings and relations.\n" +
			"FILE is the output of lamella extract, or annotations in any format that Lamella reads; with --extract, it is the documents.",
		Example: "  lamella view --extract phenotypes notes.csv -o findings.html\n" +
			"  lamella view entities.parquet relations.parquet --documents search.nbib -o page.html\n" +
			"  lamella view entities.parquet --gold dev.json -o errors.html",
		RunE: func(cmd *cobra.Command, paths []string) error { return viewer.Run(cmd.Context(), s, options, paths) },
	}
	cmd.Flags().StringVarP(&options.Path, "output", "o", "", "the HTML file to write")
	cmd.Flags().StringVar(&options.Title, "title", "", "the page's heading")
	cmd.Flags().StringVar(&options.Function, "extract", "", "run ner, relations, disc_spans or phenotypes on the files, and show what it finds")
	cmd.Flags().StringVar(&options.Model, "model", "", "the model for --extract")
	cmd.Flags().BoolVar(&options.AllDocuments, "all-documents", false, "also show those of --documents that have no results")
	cmd.Flags().StringSliceVar(&options.DocumentOptions.KeptColumns, "keep", nil, "more columns of the documents to show and search, such as date")
	addGoldFlags(cmd, &options.Scorer)
	return cmd
}

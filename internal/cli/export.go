package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/lamella-sql/lamella/internal/export"
	"github.com/lamella-sql/lamella/internal/session"
)

func newExportCommand(s *session.Session) *cobra.Command {
	var options export.Options
	cmd := &cobra.Command{
		Use:   "export FORMAT FILE...",
		Short: "Write results in another tool's format",
		Long: "Write results in another tool's format: " + export.FormatList + ".\n" +
			"FILE is the output of lamella extract, or annotations in any format that Lamella reads.",
		Example: "  lamella export brat entities.parquet relations.parquet --documents search.nbib -o brat/\n" +
			"  lamella export gutbrainie --task 6.2.3 relations.parquet --documents articles_test.csv -o run1.json\n" +
			"  lamella export phenopackets findings.parquet --patient-column patient_id -o packets/\n" +
			"  lamella export graph relations.parquet -o graph/",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) < 2 {
				return errors.New("give a format and the files to export; the formats are " + export.FormatList)
			}
			options.Format = args[0]
			return export.Run(cmd.Context(), s, options, args[1:])
		},
	}
	cmd.Flags().StringVarP(&options.Path, "output", "o", "", "the file to write, or the new directory for brat, phenopackets and graph")
	cmd.Flags().StringArrayVar(&options.DocumentPaths, "documents", nil, "the file, directory or glob that the results were extracted from; may be repeated")
	cmd.Flags().StringVar(&options.Task, "task", "", "the GutBrainIE task: 6.1, 6.2.1, 6.2.2 or 6.2.3; for 2026: 6.1.1, 6.1.2, 6.2.1 or 6.2.2")
	cmd.Flags().IntVar(&options.Year, "year", 2025, "the year of the GutBrainIE task: 2025 or 2026")
	cmd.Flags().StringVar(&options.PatientColumn, "patient-column", "", "the column that identifies a patient (default patient_id, or else doc_id)")
	cmd.Flags().StringVar(&options.Ontology, "ontology", "", "the added ontology that the findings were coded with")
	addDocumentFlags(cmd, &options.DocumentOptions)
	return cmd
}

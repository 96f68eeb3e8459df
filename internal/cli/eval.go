package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lamella-sql/lamella/internal/evaluation"
	"github.com/lamella-sql/lamella/internal/session"
)

func newEvalCommand(s *session.Session) *cobra.Command {
	var options evaluation.Options
	cmd := &cobra.Command{
		Use:   "eval --gold FILE --predicted FILE",
		Short: "Score predictions against gold annotations",
		Long:  "Score predictions against gold annotations. Either may be the output of lamella extract, or in any format that Lamella reads.",
		Example: "  lamella eval --gold dev.json --predicted entities.parquet\n" +
			"  lamella eval --gold dev.tsv --predicted findings.parquet --report errors -o errors.csv\n" +
			"  lamella eval --gold tuning.json --predicted low-threshold.parquet --model gutbrain --save-thresholds tuned/",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if options.ThresholdDirectory != "" && !cmd.Flag("report").Changed {
				options.Report = "thresholds"
			}
			return evaluation.Evaluate(cmd.Context(), s, options)
		},
	}
	cmd.Flags().StringArrayVar(&options.PredictedPaths, "predicted", nil, "the file, directory or glob of predictions; may be repeated")
	cmd.Flags().StringVar(&options.Report, "report", "scores", "what to print: "+strings.Join(evaluation.ListReports(), ", "))
	cmd.Flags().StringVar(&options.ThresholdDirectory, "save-thresholds", "", "a new directory for a copy of the model with the best threshold for each class")
	cmd.Flags().StringVar(&options.Model, "model", "", "the model that made the predictions, for --save-thresholds to copy")
	addScoringFlags(cmd, &options.Scorer)
	addBootstrapFlags(cmd, &options.Bootstrap)
	cmd.Flag("samples").Usage += "; 0 leaves out the intervals"
	addOutputFlags(cmd, &options.Output)
	return cmd
}

func newCompareCommand(s *session.Session) *cobra.Command {
	var options evaluation.Options
	cmd := &cobra.Command{
		Use:   "compare A B --gold FILE",
		Short: "Test whether predictions B are really better than A",
		Long: "Test whether predictions B are really better than A, by the paired bootstrap over documents and McNemar's test.\n" +
			"difference is B's F1 minus A's, and low and high are its 95% interval.",
		Example: "  lamella compare fast.parquet default.parquet --gold dev.tsv",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) != 2 {
				return errors.New("name two files of predictions: lamella compare A B --gold FILE")
			}
			return evaluation.Compare(cmd.Context(), s, options, paths[0], paths[1])
		},
	}
	addScoringFlags(cmd, &options.Scorer)
	addBootstrapFlags(cmd, &options.Bootstrap)
	addOutputFlags(cmd, &options.Output)
	return cmd
}

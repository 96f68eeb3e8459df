package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/lamella-sql/lamella/corpus"
	"github.com/lamella-sql/lamella/internal/evaluation"
	"github.com/lamella-sql/lamella/internal/input"
	"github.com/lamella-sql/lamella/internal/output"
	"github.com/lamella-sql/lamella/internal/session"
)

func addDatabaseFlags(cmd *cobra.Command, options *session.DatabaseOptions) {
	cmd.Flags().StringVar(&options.Path, "db", "", "a DuckDB database file to open or create")
	cmd.Flags().BoolVar(&options.ReadOnly, "readonly", false, "open --db without writing to it")
}

func addOutputFlags(cmd *cobra.Command, options *output.Options) {
	cmd.Flags().StringVar(&options.Format, "format", "", "table (the default on screen), csv, tsv, jsonl or parquet")
	cmd.Flags().StringVarP(&options.Path, "output", "o", "", "write to this file, in the format of its extension")
}

func addDocumentFlags(cmd *cobra.Command, options *input.DocumentOptions) {
	cmd.Flags().StringSliceVar(&options.TextColumns, "text-column", nil, "a table's column of text; several are joined with a newline")
	cmd.Flags().StringVar(&options.IDColumn, "id-column", "", "a table's column of document ids")
	cmd.Flags().StringVar(&options.Format, "input-format", "", "overrides what the files show: "+strings.Join(corpus.Formats(), ", "))
	cmd.Flags().StringVar(&options.Encoding, "encoding", "", "the documents' encoding if it is not UTF-8, such as windows-1252")
	cmd.Flags().StringVar(&options.Sheet, "sheet", "", "an Excel workbook's sheet, by name or by number from 1")
}

func addGoldFlags(cmd *cobra.Command, scorer *evaluation.Scorer) {
	cmd.Flags().StringArrayVar(&scorer.GoldPaths, "gold", nil, "the file, directory or glob of gold annotations; may be repeated")
	cmd.Flags().StringArrayVar(&scorer.DocumentPaths, "documents", nil, "the documents that were extracted, to which scoring is limited; may be repeated")
	cmd.Flags().StringVar(&scorer.Ontology, "ontology", "", "the added ontology that the findings were coded with")
	addDocumentFlags(cmd, &scorer.DocumentOptions)
}

func addScoringFlags(cmd *cobra.Command, scorer *evaluation.Scorer) {
	addGoldFlags(cmd, scorer)
	cmd.Flags().StringVar(&scorer.Task, "task", "", "entities, relations or phenotypes; by default, what the files hold")
	cmd.Flags().StringVar(&scorer.Level, "level", "", "entities: exact, overlap, linked or document; "+
		"relations: mention, concept, triple, pair, id_pair, id_triple, ordered_id_pair or ordered_id_triple; phenotypes: concept, document, overlap or exact")
	cmd.Flags().BoolVar(&scorer.Official, "official", false, "score as the shared task's script does")
	cmd.Flags().IntVar(&scorer.Year, "year", 0, "the year of GutBrainIE's script for --official: 2025 (the default) or 2026")
	cmd.Flags().StringToStringVar(&scorer.LabelMap, "label-map", nil, "rename labels on both sides, as in Disease=DDF,OTHER=; an empty value excludes the label")
}

func addBootstrapFlags(cmd *cobra.Command, bootstrap *evaluation.Bootstrap) {
	cmd.Flags().IntVar(&bootstrap.SampleCount, "samples", 1000, "how many times the bootstrap resamples the documents")
	cmd.Flags().IntVar(&bootstrap.Seed, "seed", 1, "the bootstrap's seed")
}

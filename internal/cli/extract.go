package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lamella-sql/lamella/internal/extract"
	"github.com/lamella-sql/lamella/internal/input"
	"github.com/lamella-sql/lamella/internal/session"
	"github.com/lamella-sql/lamella/sql"
	"github.com/lamella-sql/lamella/udf"
)

func newExtractCommand(s *session.Session) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "extract ner|relations|disc_spans|phenotypes FILE...",
		Short: "Run a function over every document in some files",
		Example: "  lamella extract relations pubmed-export.nbib -o relations.parquet\n" +
			"  lamella extract phenotypes notes.csv --keep patient_id,date -o findings.csv\n" +
			"  echo 'No ptosis.' | lamella extract phenotypes -",
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(*cobra.Command, []string) error {
			return errors.New("name the function: ner, relations, disc_spans or phenotypes, and then the files")
		},
	}
	for name, summary := range map[string]string{
		"ner": "Entities", "relations": "Relations between entities",
		"disc_spans": "Findings as spans, discontinuous ones too", "phenotypes": "Findings as HPO terms, with their status",
	} {
		cmd.AddCommand(newFunctionCommand(s, name, summary))
	}
	return cmd
}

func newFunctionCommand(s *session.Session, function, summary string) *cobra.Command {
	extraction := extract.Options{Function: function}
	options, _ := udf.OptionsOf(function)
	cmd := &cobra.Command{
		Use:   function + " FILE...",
		Short: summary,
		Long:  summary + ". FILE is a file, directory or glob in any format that Lamella reads, a CSV, TSV, JSON Lines or Parquet table, or - for stdin.",
		RunE: func(cmd *cobra.Command, paths []string) error {
			flags := cmd.Flags()
			extraction.NamedArguments, extraction.FlagSettings = formatNamedArguments(flags, options), collectFlagSettings(flags, options)
			// A function without the flag uses the default.
			extraction.Model, _ = flags.GetString("model")
			extraction.Ontology, _ = flags.GetString("ontology")
			return extract.Run(cmd.Context(), s, extraction, paths)
		},
	}
	addDocumentFlags(cmd, &extraction.DocumentOptions)
	cmd.Flags().StringSliceVar(&extraction.DocumentOptions.KeptColumns, "keep", nil, "columns of the input to carry along, such as patient_id,date or year,journal")
	addOutputFlags(cmd, &extraction.Output)
	cmd.Flag("output").Usage += "; or to a directory/ of Parquet parts, which the same command resumes"
	for _, option := range options {
		usage := strings.ReplaceAll(option.Doc, "`", "")
		switch option.Type.SQL {
		case "BOOLEAN":
			cmd.Flags().Bool(option.Name, false, usage)
		case "DOUBLE":
			cmd.Flags().Float64(option.Name, 0, usage)
		case "VARCHAR[]":
			cmd.Flags().StringSlice(option.Name, nil, usage)
		default:
			cmd.Flags().String(option.Name, "", usage)
		}
	}
	return cmd
}

// formatNamedArguments returns the SQL of the options that the user gave, each after a comma.
func formatNamedArguments(flags *pflag.FlagSet, options []udf.Field) (arguments string) {
	for _, option := range options {
		flag := flags.Lookup(option.Name)
		if !flag.Changed {
			continue
		}
		value := flag.Value.String()
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			items := list.GetSlice()
			for i := range items {
				items[i] = strings.TrimSpace(items[i])
			}
			value = input.QuoteList(items)
		} else if flag.Value.Type() == "string" {
			value = sql.Quote(value)
		}
		arguments += fmt.Sprintf(", %s := %s", option.Name, value)
	}
	return arguments
}

// collectFlagSettings returns the flags that affect a run's rows, with "" for those not given.
func collectFlagSettings(flags *pflag.FlagSet, options []udf.Field) map[string]string {
	settings := map[string]string{}
	names := []string{"keep", "text-column", "id-column"}
	for _, option := range options {
		// A run identifies these two by their content.
		if option.Name != "model" && option.Name != "ontology" {
			names = append(names, option.Name)
		}
	}
	for _, name := range names {
		flag := flags.Lookup(name)
		if settings["--"+name] = ""; flag.Changed {
			settings["--"+name] = strings.Trim(flag.Value.String(), "[]")
		}
	}
	return settings
}

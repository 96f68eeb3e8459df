package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lamella-sql/lamella/engine"
	"github.com/lamella-sql/lamella/internal/session"
)

func newOntologyCommand(s *session.Session) *cobra.Command {
	cmd := &cobra.Command{Use: "ontology", Short: "Add, list and remove the ontologies that ontology := takes"}
	cmd.AddCommand(newOntologyAddCommand(s), newListCommand(s, "List the built-in and added ontologies", "FROM lamella_ontologies()"), &cobra.Command{
		Use:   "remove NAME",
		Short: "Remove an added ontology",
		Args:  cobra.ExactArgs(1),
		RunE:  func(_ *cobra.Command, args []string) error { return s.Engine.RemoveOntology(args[0]) },
	})
	return cmd
}

func newOntologyAddCommand(s *session.Session) *cobra.Command {
	var source engine.OntologySource
	var replace bool
	cmd := &cobra.Command{
		Use:   "add NAME [hp.obo|hp.json|names.tsv] [phenotype.hpoa]",
		Short: "Index a release, with local synonyms or newer disease annotations, under a name",
		Long: "Index OBO, OBO Graphs JSON or a table of ids and names, gzipped or not, for use as ontology := 'NAME'.\n" +
			"Without such a file, the synonyms or annotations are added to a copy of the built-in HPO release.",
		Example: "  lamella ontology add clinic hp.obo --synonyms synonyms.csv --block ignored.txt\n" +
			"  lamella ontology add latest hp.obo phenotype.hpoa --genes genes_to_disease.txt",
		Args: cobra.RangeArgs(1, 3),
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, path := range args[1:] {
				field := &source.Release
				if strings.Contains(strings.ToLower(filepath.Base(path)), ".hpoa") {
					field = &source.Annotations
				}
				if *field != "" {
					return fmt.Errorf("%s and %s are both ontologies or both annotations; pass one of each, or use --annotations and --genes", *field, path)
				}
				*field = path
			}
			if source.Release+source.Annotations+source.Genes == "" && len(source.Synonyms)+len(source.Blocks) == 0 {
				return cobra.ExactArgs(2)(cmd, args)
			}
			return s.RunInterruptibly(cmd.Context(), func(ctx context.Context) error {
				o, err := s.Engine.AddOntology(ctx, args[0], source, replace)
				if err != nil {
					return err
				}
				for _, problem := range o.Problems {
					cmd.PrintErrln("warning:", problem)
				}
				added := fmt.Sprintf("%d terms (release %s)", len(o.Terms), cmp.Or(o.Release, "not stated"))
				if source.Annotations+source.Genes != "" {
					index, err := s.Engine.LoadDiseaseIndex(ctx, args[0])
					if err != nil {
						return err
					}
					added += fmt.Sprintf(" and %d diseases (release %s)", len(index.Annotations.Diseases), cmp.Or(index.Annotations.Release, "not stated"))
				}
				cmd.PrintErrf("Added %s. Use them with ontology := '%s'.\n", added, args[0])
				return nil
			})
		},
	}
	cmd.Flags().StringArrayVar(&source.Synonyms, "synonyms", nil, "a `file` with an id and a phrase on each line")
	cmd.Flags().StringArrayVar(&source.Blocks, "block", nil, "a `file` with a phrase, an id or both on each line, never to be reported")
	cmd.Flags().StringVar(&source.Annotations, "annotations", "", "a phenotype.hpoa `file`, for ranking diseases")
	cmd.Flags().StringVar(&source.Genes, "genes", "", "a genes_to_disease.txt `file`, in place of the built-in one")
	cmd.Flags().BoolVar(&replace, "replace", false, "replace an ontology of the same name")
	return cmd
}

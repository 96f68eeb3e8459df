package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lamella-sql/lamella/engine"
	"github.com/lamella-sql/lamella/internal/output"
	"github.com/lamella-sql/lamella/internal/session"
	"github.com/lamella-sql/lamella/models"
	"github.com/lamella-sql/lamella/models/convert"
)

func newModelsCommand(s *session.Session) *cobra.Command {
	cmd := &cobra.Command{Use: "models", Short: "List, add and remove the models that model := takes"}
	cmd.AddCommand(newListCommand(s, "List the built-in and installed models",
		"SELECT name, tasks, built_in, hash[:12] AS hash, description FROM lamella_models()"),
		newInstallCommand(s, "add DIRECTORY", "Install a bundle, or a token classifier, GLiNER model or sentence embedder in ONNX", (*engine.Engine).AddModel),
		newPullCommand(s),
		&cobra.Command{
			Use: "show NAME", Short: "Print a model's tasks, labels and card", Args: cobra.ExactArgs(1),
			RunE: func(_ *cobra.Command, args []string) error { return showModel(s, args[0]) },
		},
		&cobra.Command{
			Use: "remove NAME", Short: "Remove an installed model", Args: cobra.ExactArgs(1),
			RunE: func(_ *cobra.Command, args []string) error { return s.Engine.RemoveModel(args[0]) },
		})
	return cmd
}

func newPullCommand(s *session.Session) *cobra.Command {
	cmd := newInstallCommand(s, "pull OWNER/NAME", "Install a token classifier, GLiNER model or sentence embedder in ONNX from Hugging Face, or $HF_ENDPOINT",
		func(e *engine.Engine, ctx context.Context, name, repository string, options convert.Options) error {
			return e.PullModel(ctx, name, repository, s.Config.Hub, options)
		})
	cmd.Flags().StringVar(&s.Config.Hub.Revision, "revision", "", "a branch, tag or commit, by default main")
	return cmd
}

func newInstallCommand(s *session.Session, use, summary string, install func(e *engine.Engine, ctx context.Context, name, source string, options convert.Options) error) *cobra.Command {
	var name string
	var options convert.Options
	cmd := &cobra.Command{
		Use: use, Short: summary, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			name = cmp.Or(name, filepath.Base(args[0]))
			cmd.PrintErrf("Installing %s. A large model, or one that must index HPO, takes minutes.\n", name)
			if err := s.RunInterruptibly(cmd.Context(), func(ctx context.Context) error { return install(s.Engine, ctx, name, args[0], options) }); err != nil {
				return err
			}
			bundle, err := s.Engine.Catalog.Find(name, "")
			if err == nil {
				cmd.PrintErrf("%s: %s\nUse it with model := '%s'.\n", name, bundle.Description, name)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&name, "name", "", "its name in SQL, by default the last part of what you gave")
	cmd.Flags().StringVar(&options.GraphPath, "onnx", "", "the graph's file, if it is not model.onnx or onnx/model.onnx")
	cmd.Flags().StringVar(&options.Pooling, "pooling", "", "a sentence embedder's pooling, cls or mean, by default what its files name")
	return cmd
}

func showModel(s *session.Session, name string) error {
	b, err := s.Engine.Catalog.Find(name, "")
	if err != nil {
		return err
	}
	// A model need not have a card.
	card, _ := b.Card()
	_, err = fmt.Fprintf(s.Stdout(), "%s: %s\ntasks: %s\nmethod: %s\nlabels: %s\ndirectory: %s\nhash: %s\n\n%s", b.Name, b.Description,
		strings.Join(b.Tasks, ", "), b.Method, strings.Join(models.Names(b.Labels), ", "), b.Directory, b.Hash, card)
	return err
}

// newListCommand returns a subcommand named list that writes the rows of query.
func newListCommand(s *session.Session, summary, query string) *cobra.Command {
	var destination output.Options
	cmd := &cobra.Command{
		Use: "list", Short: summary, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return s.RunInMemory(cmd.Context(), func(ctx context.Context) error { return destination.Write(ctx, s, query) })
		},
	}
	addOutputFlags(cmd, &destination)
	return cmd
}

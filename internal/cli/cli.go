// Package cli defines lamella's commands: their flags, help and printing.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/lamella-sql/lamella/engine"
	"github.com/lamella-sql/lamella/internal/session"
	"github.com/lamella-sql/lamella/udf"
)

// Run executes the command in os.Args, and returns its exit status. getenv reads the environment.
func Run(ctx context.Context, getenv func(name string) string) int {
	startTime := time.Now()
	s := &session.Session{}
	root := newShellCommand(s)
	root.Version, root.SilenceUsage, root.SilenceErrors = engine.Version, true, true
	root.PersistentFlags().String("device", "auto", "where models run: auto, cpu or cuda (or LAMELLA_DEVICE)")
	root.PersistentFlags().Int("threads", 0, "cores to use, by default all (or LAMELLA_THREADS)")
	showStats := root.PersistentFlags().Bool("stats", false, "end with documents read, time and memory on stderr")
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		config, err := readEngineConfig(cmd, getenv)
		if err != nil {
			return err
		}
		s.Config.Hub.Endpoint, s.Config.Hub.Token = getenv("HF_ENDPOINT"), getenv("HF_TOKEN")
		return s.Start(config)
	}
	root.AddCommand(newQueryCommand(s), newExtractCommand(s), newEvalCommand(s), newCompareCommand(s),
		newExportCommand(s), newViewCommand(s), newReviewCommand(s), newModelsCommand(s), newOntologyCommand(s))
	err := root.ExecuteContext(ctx)
	if *showStats && s.Engine != nil {
		printStats(s.Engine, startTime)
	}
	return reportError(s.Redactor(), err)
}

// readEngineConfig reads the environment. A global flag overrides its variable.
func readEngineConfig(cmd *cobra.Command, getenv func(name string) string) (engine.Config, error) {
	flags := map[string]string{"LAMELLA_DEVICE": "device", "LAMELLA_THREADS": "threads"}
	return engine.ReadConfig(func(variable string) string {
		if flag := cmd.Flag(flags[variable]); flag != nil && flag.Changed {
			return flag.Value.String()
		}
		return getenv(variable)
	})
}

// reportError prints err, without any document's text, and returns the exit status for it.
func reportError(redactor udf.Redactor, err error) int {
	switch {
	case err == nil, errors.Is(err, syscall.EPIPE):
		return 0
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(os.Stderr, "lamella: interrupted")
		return 130
	}
	fmt.Fprintln(os.Stderr, "lamella:", redactor.Redact(err))
	return 1
}

// Lamella is biomedical information extraction as SQL.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/lamella-sql/lamella/internal/cli"
)

func main() {
	// Ignoring SIGPIPE turns a closed pipe into a write error, so that the command still cleans up.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGHUP)
	status := cli.Run(ctx, os.Getenv)
	stop()
	os.Exit(status)
}

// Package session holds what one command shares: its configuration, database connection, warning sink and progress line.
package session

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync"

	"github.com/lamella-sql/lamella/corpus"
	"github.com/lamella-sql/lamella/engine"
	"github.com/lamella-sql/lamella/models/hub"
	"github.com/lamella-sql/lamella/udf"
)

// Config holds the flags and environment variables that are not the engine's.
type Config struct {
	Hub      hub.Config
	Database DatabaseOptions
}

// A Session is the state of one command. Its Connection is nil except between Open and Close.
type Session struct {
	*Connection
	Config Config
	// Engine is nil before Start.
	Engine *engine.Engine
	// Pipes is shared by corpus.Inspect and the SQL readers of every connection.
	Pipes corpus.PipeCache

	progress     progressLine
	warningMutex sync.Mutex
	// seenWarnings is nil until DeduplicateWarnings is called.
	seenWarnings map[string]bool
}

// Start creates the engine, with s.Warn as its warning sink. It precedes all other methods but Redactor.
func (s *Session) Start(config engine.Config) (err error) {
	config.Warn = s.Warn
	s.Engine, err = engine.New(config)
	s.progress.engine = s.Engine
	return err
}

// Redactor returns the redactor for errors that are printed.
func (s *Session) Redactor() udf.Redactor {
	return udf.Redactor{Disabled: s.Engine != nil && s.Engine.Config.UnredactedErrors}
}

// Warn prints message on stderr. It is safe for concurrent use.
func (s *Session) Warn(message string) {
	s.warningMutex.Lock()
	defer s.warningMutex.Unlock()
	if s.seenWarnings[message] {
		return
	}
	if s.seenWarnings != nil {
		s.seenWarnings[message] = true
	}
	fmt.Fprintln(os.Stderr, "lamella:", message)
}

// DeduplicateWarnings makes Warn print each distinct message once from now on.
func (s *Session) DeduplicateWarnings() {
	s.warningMutex.Lock()
	defer s.warningMutex.Unlock()
	s.seenWarnings = map[string]bool{}
}

// Open connects to s.Config.Database. The caller must call Close.
func (s *Session) Open(ctx context.Context) (err error) {
	s.Connection, err = s.Connect(ctx, s.Config.Database)
	return err
}

// Run calls work between Open and Close, as RunInterruptibly does.
func (s *Session) Run(ctx context.Context, work func(context.Context) error) error {
	return s.RunInterruptibly(ctx, func(ctx context.Context) error {
		if err := s.Open(ctx); err != nil {
			return err
		}
		return errors.Join(work(ctx), s.Close())
	})
}

// RunInMemory is Run on an in-memory database without the scoring macros.
func (s *Session) RunInMemory(ctx context.Context, work func(context.Context) error) error {
	s.Config.Database = DatabaseOptions{SkipScoring: true}
	return s.Run(ctx, work)
}

// RunInterruptibly reports progress while work runs. SIGINT cancels work's context, and the result is then context.Canceled.
func (s *Session) RunInterruptibly(ctx context.Context, work func(context.Context) error) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	defer s.progress.start()()
	err := work(ctx)
	if err != nil && ctx.Err() != nil {
		return context.Canceled
	}
	return err
}

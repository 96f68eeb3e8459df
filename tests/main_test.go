// Package tests drives Lamella as users do: through SQL, and through the built binary.
package tests

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lamella-sql/lamella/engine"
)

// repository is the root of the checkout, where make has built bin/lamella.
var repository, _ = filepath.Abs("..")

// sharedEngine serves every in-process database, so that each model loads once.
var sharedEngine *engine.Engine

var sharedCacheDirectory string

// newEngine returns an engine that the environment configures.
func newEngine() *engine.Engine {
	config, _ := engine.ReadConfig(os.Getenv)
	created, err := engine.New(config)
	if err != nil {
		panic(err)
	}
	return created
}

func TestMain(m *testing.M) {
	cache, err := os.MkdirTemp("", "lamella-cache-")
	err = errors.Join(err, os.Setenv("LAMELLA_CACHE", cache), os.Setenv("LAMELLA_HOME", filepath.Join(repository, "lib", "lamella")))
	if err != nil {
		panic(err)
	}
	sharedEngine, sharedCacheDirectory = newEngine(), cache
	status := m.Run()
	_ = os.RemoveAll(cache)
	os.Exit(status)
}

// outcome is how a run of the binary ended.
type outcome struct {
	stdout, stderr string
	status         int
}

// command prepares a run of the binary in dir.
func command(t *testing.T, dir string, args ...string) *exec.Cmd {
	t.Helper()
	binary := filepath.Join(repository, "bin", "lamella")
	// Reading its details also tells go test that a new binary outdates a cached result.
	if _, err := os.Stat(binary); err != nil {
		t.Fatalf("%v; run make first", err)
	}
	cmd := exec.CommandContext(t.Context(), binary, args...)
	cmd.Dir = dir
	return cmd
}

// finish runs cmd to its end.
func finish(t *testing.T, cmd *exec.Cmd) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// lamella runs the binary in dir, requires success and returns stdout.
func lamella(t *testing.T, dir string, args ...string) string {
	t.Helper()
	got := finish(t, command(t, dir, args...))
	if got.status != 0 {
		t.Fatalf("lamella %s: status %d: %s", strings.Join(args, " "), got.status, got.stderr)
	}
	return got.stdout
}

// refusal runs the binary in dir, requires an error that holds each of expected, and returns it.
func refusal(t *testing.T, dir string, args []string, expected ...string) string {
	t.Helper()
	got := finish(t, command(t, dir, args...))
	if got.status != 1 {
		t.Fatalf("lamella %s: status %d, expected 1: %s", strings.Join(args, " "), got.status, got.stderr)
	}
	for _, part := range expected {
		if !strings.Contains(got.stderr, part) {
			t.Errorf("lamella %s: error lacks %q: %s", strings.Join(args, " "), part, got.stderr)
		}
	}
	return got.stderr
}

// publicData returns a path under ../shared/data, and skips the test if it is not there.
func publicData(t *testing.T, path string) string {
	t.Helper()
	root := filepath.Join(repository, "..", "shared", "data")
	if _, err := os.Stat(root); err != nil {
		t.Skip("the public data sets are not in ../shared/data")
	}
	return filepath.Join(root, path)
}

// save writes a file into dir and returns its path.
func save(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// load returns a file's content.
func load(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

package atomicfs

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"testing"
)

func writeFile(name string) func(string) error {
	return func(directory string) error { return os.WriteFile(filepath.Join(directory, name), nil, 0o644) }
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func assertEntries(t *testing.T, directory string, expected ...string) {
	t.Helper()
	entries, err := os.ReadDir(directory)
	requireNoError(t, err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if !slices.Equal(names, expected) {
		t.Errorf("%s has %q, expected %q", directory, names, expected)
	}
}

func TestOnlyReplaceDirectoryOverwrites(t *testing.T) {
	parent := t.TempDir()
	path := filepath.Join(parent, "out")
	requireNoError(t, os.Mkdir(path, 0o710))
	requireNoError(t, WriteDirectory(path, writeFile("first")))
	if WriteDirectory(path, writeFile("second")) == nil {
		t.Error("WriteDirectory accepted a non-empty directory")
	}
	failure := errors.New("write failed")
	if err := ReplaceDirectory(path, func(string) error { return failure }); !errors.Is(err, failure) {
		t.Errorf("got %v, expected %v", err, failure)
	}
	assertEntries(t, path, "first")
	requireNoError(t, ReplaceDirectory(path, writeFile("third")))
	assertEntries(t, path, "third")
	assertEntries(t, parent, "out")
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o710 {
		t.Errorf("the mode 0710 was not kept: %v, %v", info, err)
	}
}

func TestKilledWriterLeavesPrivateStagingUntilNextWrite(t *testing.T) {
	if path := os.Getenv("ATOMICFS_TEST_PATH"); path != "" {
		requireNoError(t, WriteDirectory(path, func(directory string) error {
			requireNoError(t, errors.Join(writeFile("note")(directory), syscall.Kill(os.Getpid(), syscall.SIGKILL)))
			select {}
		}))
	}
	parent := t.TempDir()
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "ATOMICFS_TEST_PATH="+filepath.Join(parent, "killed"))
	_ = child.Run()
	stale, _ := filepath.Glob(filepath.Join(parent, "*"))
	if len(stale) != 1 {
		t.Fatalf("got %q, expected one staging directory", stale)
	}
	assertEntries(t, filepath.Join(stale[0], contentName), "note")
	if info, err := os.Stat(stale[0]); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the staging directory is not private: %v, %v", info, err)
	}
	requireNoError(t, WriteDirectory(filepath.Join(parent, "next"), writeFile("file")))
	assertEntries(t, parent, "next")
}

func TestInterruptedReplacementIsRolledBack(t *testing.T) {
	parent := t.TempDir()
	path := filepath.Join(parent, "out")
	requireNoError(t, WriteDirectory(path, writeFile("original")))
	staging, err := createStaging(parent)
	requireNoError(t, err)
	requireNoError(t, errors.Join(os.Mkdir(filepath.Join(staging.path, contentName), 0o700), staging.backUp(path), staging.lock.Close()))
	requireNoError(t, WriteDirectory(filepath.Join(parent, "next"), writeFile("file")))
	assertEntries(t, parent, "next", "out")
	assertEntries(t, path, "original")
}

func TestConcurrentWritersKeepEachOthersStaging(t *testing.T) {
	parent := t.TempDir()
	var writers sync.WaitGroup
	for i := range 4 {
		writers.Go(func() {
			for range 50 {
				if err := ReplaceDirectory(filepath.Join(parent, strconv.Itoa(i)), writeFile("file")); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	assertEntries(t, parent, "0", "1", "2", "3")
}

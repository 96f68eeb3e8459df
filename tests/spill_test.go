package tests

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestSpillIsPrivateAndTheNextRunRemovesItAfterAKill(t *testing.T) {
	directory, temp := t.TempDir(), t.TempDir()
	t.Setenv("TMPDIR", temp)
	cmd := command(t, directory, "--format", "csv", "--threads", "1")
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = io.WriteString(stdin, "SET memory_limit = '30MB'; CREATE TABLE t AS SELECT repeat(md5(range::VARCHAR), 2) FROM range(700000); SELECT 1 AS ready;\n")
	if line, err := bufio.NewReader(stdout).ReadString('\n'); line != "ready\n" {
		t.Fatalf("got %q, %v", line, err)
	}

	lamella(t, directory, "query", "SELECT 1")
	files, _ := filepath.Glob(filepath.Join(temp, "*", "*"))
	if len(files) == 0 {
		t.Fatal("the running process has no spill file after another run")
	}
	if info, err := os.Stat(filepath.Dir(files[0])); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the spill directory is not private: %v, %v", info, err)
	}

	if err := cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = cmd.Wait()
	if _, err := os.Stat(files[0]); err != nil {
		t.Fatalf("the killed process left nothing to remove: %v", err)
	}
	lamella(t, directory, "query", "SELECT 1")
	if entries, _ := os.ReadDir(temp); len(entries) > 0 {
		t.Errorf("the next run left %v", entries)
	}
}

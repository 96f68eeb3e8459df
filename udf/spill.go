package udf

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
)

const spillPrefix = "lamella-spill-"

// SpillDirectory is a temporary directory of mode 0700 for DuckDB's spill files. Its process holds
// a lock on it, which the kernel releases even after SIGKILL, so an unlocked one is stale.
type SpillDirectory struct {
	Path    string
	lock    *os.File
	cleanup sync.WaitGroup
}

// CreateSpillDirectory creates a spill directory, and starts to remove the user's stale ones in the background.
func CreateSpillDirectory() (*SpillDirectory, error) {
	for {
		path, err := os.MkdirTemp("", spillPrefix)
		if err != nil {
			return nil, fmt.Errorf("cannot create a spill directory; set TMPDIR to a writable directory: %w", err)
		}
		lock, err := lockDirectory(path)
		if errors.Is(err, os.ErrNotExist) || errors.Is(err, syscall.EWOULDBLOCK) {
			// Another process took it for stale before it was locked, and removes it.
			continue
		}
		// On a file system without locks, no other process can lock the directory either, so none removes it.
		spill := &SpillDirectory{Path: path, lock: lock}
		spill.cleanup.Go(func() { removeStaleSpills(filepath.Dir(path)) })
		return spill, nil
	}
}

// Remove deletes the directory and its files, and waits for the removal of stale directories.
func (d *SpillDirectory) Remove() error {
	d.cleanup.Wait()
	err := os.RemoveAll(d.Path)
	if d.lock != nil {
		_ = d.lock.Close()
	}
	return err
}

// lockDirectory takes an exclusive lock, without blocking, on a directory that the user owns. It follows no link.
func lockDirectory(path string) (*os.File, error) {
	directory, err := os.OpenFile(path, os.O_RDONLY|syscall.O_DIRECTORY|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	var status syscall.Stat_t
	if err = syscall.Flock(int(directory.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err == nil {
		// This fails if the previous holder of the lock removed the directory.
		err = syscall.Lstat(path, &status)
	}
	if err == nil && int(status.Uid) != os.Geteuid() {
		err = os.ErrPermission
	}
	if err != nil {
		return nil, errors.Join(err, directory.Close())
	}
	return directory, nil
}

// removeStaleSpills ignores errors: the next run tries again.
func removeStaleSpills(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		suffix, isSpill := strings.CutPrefix(entry.Name(), spillPrefix)
		if !isSpill || suffix == "" || strings.Trim(suffix, "0123456789") != "" {
			continue
		}
		path := filepath.Join(parent, entry.Name())
		if lock, err := lockDirectory(path); err == nil {
			_ = os.RemoveAll(path)
			_ = lock.Close()
		}
	}
}

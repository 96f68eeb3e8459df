package atomicfs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

const (
	stagingPrefix = ".lamella-staging-"
	// The entries of a staging directory.
	lockName, contentName, backupName = "lock", "content", "backup"
)

// A stagingDirectory has mode 0700 and is a sibling of the destination. Its writer holds an flock
// on its lock file, which the kernel releases when the process dies.
type stagingDirectory struct {
	path string
	lock *os.File
}

func createStaging(parent string) (*stagingDirectory, error) {
	for {
		path, err := os.MkdirTemp(parent, stagingPrefix)
		if err != nil {
			return nil, err
		}
		staging, err := openStaging(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue // Another writer removed it as stale before it was locked.
		} else if err != nil {
			return nil, errors.Join(err, os.Remove(path))
		}
		// On a file system without locks, no other writer can lock it either, so none removes it.
		if err := staging.tryLock(); !errors.Is(err, syscall.EWOULDBLOCK) && !errors.Is(err, fs.ErrNotExist) {
			return staging, nil
		}
		_ = staging.lock.Close()
	}
}

func openStaging(path string) (*stagingDirectory, error) {
	lock, err := os.OpenFile(filepath.Join(path, lockName), os.O_RDWR|os.O_CREATE, 0o600)
	return &stagingDirectory{path, lock}, err
}

// tryLock returns EWOULDBLOCK if another writer holds the lock, and fs.ErrNotExist if one has unlinked the lock file.
func (s *stagingDirectory) tryLock() error {
	if err := syscall.Flock(int(s.lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		return err
	}
	locked, lockedErr := s.lock.Stat()
	linked, linkedErr := os.Stat(s.lock.Name())
	if lockedErr != nil || linkedErr != nil || !os.SameFile(locked, linked) {
		return fs.ErrNotExist
	}
	return nil
}

// backUp moves path, if it exists, into the staging directory.
func (s *stagingDirectory) backUp(path string) error {
	backup := filepath.Join(s.path, backupName)
	if err := os.Mkdir(backup, 0o700); err != nil {
		return err
	}
	if err := os.Rename(path, filepath.Join(backup, filepath.Base(path))); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// restoreBackup moves the backup to its original path, if the new content was never committed and that path is free.
func (s *stagingDirectory) restoreBackup() error {
	if _, err := os.Lstat(filepath.Join(s.path, contentName)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	entries, _ := os.ReadDir(filepath.Join(s.path, backupName))
	for _, entry := range entries {
		original := filepath.Join(filepath.Dir(s.path), entry.Name())
		if _, err := os.Lstat(original); errors.Is(err, fs.ErrNotExist) {
			return os.Rename(filepath.Join(s.path, backupName, entry.Name()), original)
		}
	}
	return nil
}

// remove deletes the staging directory and releases its lock. A backup that cannot be restored is kept.
func (s *stagingDirectory) remove() error {
	err := s.restoreBackup()
	for _, name := range []string{backupName, contentName, lockName} {
		if err == nil {
			err = os.RemoveAll(filepath.Join(s.path, name))
		}
	}
	err = errors.Join(err, s.lock.Close())
	// This fails if another writer has just created a new lock file. That writer then removes the directory.
	_ = os.Remove(s.path)
	return err
}

// removeStaleStaging removes the current user's unlocked staging directories in parent. A failure is left to the next write.
func removeStaleStaging(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), stagingPrefix) {
			continue
		}
		if info, err := entry.Info(); err != nil || int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() {
			continue
		}
		staging, err := openStaging(filepath.Join(parent, entry.Name()))
		if err != nil {
			continue
		}
		if staging.tryLock() == nil {
			_ = staging.remove()
		} else {
			_ = staging.lock.Close()
		}
	}
}

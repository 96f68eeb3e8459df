// Package atomicfs writes directories atomically: a reader sees all of the new content or none of it.
package atomicfs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// WriteDirectory creates the directory path with the files that write puts in the directory that it is given.
// path must be absent or an empty directory, whose mode is kept; its parent must exist. On error, path is unchanged.
//
// Until write returns, only the owner can reach the files. If the process is killed, the next
// write in the same parent directory deletes them. A symbolic link at path is followed.
func WriteDirectory(path string, write func(directory string) error) error {
	if entries, err := os.ReadDir(path); len(entries) > 0 || errors.Is(err, syscall.ENOTDIR) {
		return fmt.Errorf("%s already exists and is not an empty directory; remove it, or name a new directory", path)
	}
	return writeStaged(path, write, false)
}

// ReplaceDirectory is WriteDirectory, except that it replaces whatever is at path. path is absent between two
// renames; if the process is killed there, the next write in the same parent directory restores the previous content.
func ReplaceDirectory(path string, write func(directory string) error) error {
	return writeStaged(path, write, true)
}

func writeStaged(path string, write func(directory string) error, replace bool) (err error) {
	path = filepath.Clean(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	removeStaleStaging(filepath.Dir(path))
	staging, err := createStaging(filepath.Dir(path))
	if err != nil {
		return describeFailure(path, err)
	}
	defer func() { err = errors.Join(err, staging.remove()) }()

	directory := filepath.Join(staging.path, contentName)
	err = os.Mkdir(directory, 0o777)
	existing, statErr := os.Stat(path)
	if err == nil && statErr == nil && existing.IsDir() {
		err = os.Chmod(directory, existing.Mode())
	}
	if err != nil {
		return describeFailure(path, err)
	}
	if err := write(directory); err != nil {
		return err
	}
	if replace {
		if err := staging.backUp(path); err != nil {
			return describeFailure(path, err)
		}
	}
	// Unlike os.Rename, the system call replaces an empty directory.
	return describeFailure(path, syscall.Rename(directory, path))
}

// describeFailure names path in place of the staging directory. It returns nil if cause is nil.
func describeFailure(path string, cause error) error {
	if cause == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](cause); ok {
		cause = pathErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, cause)
}

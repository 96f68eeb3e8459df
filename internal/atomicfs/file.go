package atomicfs

import (
	"errors"
	"os"
	"path/filepath"
)

// WriteFile creates or replaces the regular file path with what write puts in the file that it is given, which is
// open for reading and writing. An existing file's permissions are kept. On error, path is unchanged.
//
// Until write returns, only the owner can reach the content. If the process is killed, the next
// write in the same parent directory deletes it. A symbolic link at path is followed.
func WriteFile(path string, write func(file *os.File) error) (err error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	removeStaleStaging(filepath.Dir(path))
	staging, err := createStaging(filepath.Dir(path))
	if err != nil {
		return describeFailure(path, err)
	}
	defer func() { err = errors.Join(err, staging.remove()) }()

	file, err := os.OpenFile(filepath.Join(staging.path, contentName), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return describeFailure(path, err)
	}
	defer func() { err = errors.Join(err, describeFailure(path, file.Close())) }()
	// A new file's permissions are those that the umask left.
	final, err := os.Stat(path)
	if err != nil {
		if final, err = file.Stat(); err != nil {
			return describeFailure(path, err)
		}
	}
	// A file system without permissions rejects both calls to Chmod.
	_ = file.Chmod(0o600)
	if err := write(file); err != nil {
		return err
	}
	_ = file.Chmod(final.Mode().Perm())
	if err := file.Sync(); err != nil {
		return describeFailure(path, err)
	}
	return describeFailure(path, os.Rename(file.Name(), path))
}

package models

import (
	"errors"
	"os"
	"path/filepath"
)

// builtHome is set by the linker, so that a copy of the binary still finds its files.
var builtHome string

// FindHome returns the home directory of the executable or shared library at programPath:
// lib/lamella beside its directory, or else the one that make built it with. It returns "" if neither exists.
func FindHome(programPath string) string {
	// A path that cannot be resolved finds no home.
	programPath, _ = filepath.Abs(programPath)
	programPath, _ = filepath.EvalSymlinks(programPath)
	for _, home := range []string{filepath.Join(filepath.Dir(programPath), "..", "lib", "lamella"), builtHome} {
		if isHome(home) {
			return home
		}
	}
	return ""
}

func isHome(directory string) bool {
	_, err := os.Stat(filepath.Join(directory, "models"))
	return err == nil && directory != ""
}

// Home returns the directory of onnxruntime, the built-in bundles (models/) and the other files that make prepares.
func (c *Catalog) Home() (string, error) {
	if !isHome(c.home) {
		return "", errors.New("cannot find Lamella's models and libraries; run make, or set LAMELLA_HOME to its lib/lamella directory")
	}
	return c.home, nil
}

// CachePath returns a subdirectory of the cache directory, such as "models" or "ontologies". It does not create it.
func (c *Catalog) CachePath(subdirectory string) (string, error) {
	if c.cacheDirectory == "" {
		return "", errors.New("the user has no cache directory; set LAMELLA_CACHE to a directory")
	}
	return filepath.Join(c.cacheDirectory, subdirectory), nil
}

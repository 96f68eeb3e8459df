package extract

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/lamella-sql/lamella/corpus"
	"github.com/lamella-sql/lamella/internal/input"
	"github.com/lamella-sql/lamella/internal/runs"
)

// listRunInputs returns the files that a run reads, with their formats.
func (o *Options) listRunInputs(in *input.Reader, paths []string) (files []runs.InputFile, err error) {
	if paths, err = excludeDirectory(paths, o.Output.Path); err != nil {
		return nil, err
	}
	inspected, err := in.InspectDocuments(paths, o.DocumentOptions)
	for _, f := range inspected {
		files = append(files, runs.InputFile{File: f.File, Format: cmp.Or(strings.ToLower(o.DocumentOptions.Format), f.Format)})
	}
	return files, err
}

var globMetacharacter = regexp.MustCompile(`[*?\[\]{}\\]`)

// excludeDirectory returns paths that expand to the same files, except those under outputDirectory.
func excludeDirectory(paths []string, outputDirectory string) ([]string, error) {
	output, err := os.Stat(outputDirectory)
	if err != nil {
		return paths, nil //nolint:nilerr // A directory that does not exist holds no input.
	}
	files, err := corpus.Files(paths)
	if err != nil {
		return nil, err
	}
	var remaining []string
	isOutput := map[string]bool{}
	for _, file := range files {
		switch absolute, _ := filepath.Abs(file.Path); {
		case file.Named:
			remaining = append(remaining, file.Path)
		case !isUnder(filepath.Dir(absolute), output, isOutput):
			// The empty alternation makes it a glob, whose files are skipped if they hold no documents; a named file would be an error.
			remaining = append(remaining, globMetacharacter.ReplaceAllString(file.Path, `\$0`)+"{}")
		}
	}
	switch len(remaining) {
	case len(files):
		return paths, nil
	case 0:
		return nil, fmt.Errorf("%s is both read and written; choose a directory for -o that does not contain the input", outputDirectory)
	}
	return remaining, nil
}

// isUnder reports whether the absolute path directory is ancestor or one of its descendants. cache holds earlier results.
func isUnder(directory string, ancestor os.FileInfo, cache map[string]bool) bool {
	result, cached := cache[directory]
	if !cached {
		info, err := os.Stat(directory)
		parent := filepath.Dir(directory)
		result = err == nil && os.SameFile(info, ancestor) || parent != directory && isUnder(parent, ancestor, cache)
		cache[directory] = result
	}
	return result
}

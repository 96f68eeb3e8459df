package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// File is one file of a list of paths.
type File struct {
	Path  string
	Named bool // given by name, not found in a directory or by a glob
}

// Source returns the Filename of f's documents, which for standoff annotations is the text file.
func (f File) Source() string { return resolveTextFile(f.Path) }

// RunManifest identifies a run directory. There, files whose names start with an underscore contain no results.
const RunManifest = "_manifest.json"

// Files expands globs and directories in name order, without duplicates, hidden files or settingsFiles.
func Files(paths []string) ([]File, error) {
	if len(paths) == 0 || slices.Contains(paths, "") {
		return nil, errors.New("the path is empty")
	}
	var files []File
	seen := map[string]bool{}
	for _, path := range paths {
		found, err := expand(path)
		if err != nil {
			return nil, err
		}
		for _, f := range found {
			key, _ := filepath.Abs(resolveTextFile(f.Path))
			if !seen[key] {
				seen[key] = true
				files = append(files, f)
			}
		}
	}
	return files, nil
}

func expand(path string) ([]File, error) {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		path = filepath.Join(home, path[2:])
	}
	info, err := os.Stat(path)
	if path == Stdin || err == nil && !info.IsDir() {
		return []File{{path, true}}, nil
	}
	roots := []string{path}
	if err != nil {
		if !strings.ContainsAny(path, "*?[{") {
			return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
		}
		if roots, err = doublestar.FilepathGlob(path, doublestar.WithNoHidden()); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		slices.Sort(roots)
	}
	var files []File
	for _, root := range roots {
		if files, err = walk(files, root, nil); err != nil {
			return nil, err
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s: no files found", path)
	}
	return files, nil
}

// settingsFiles are the configuration and metadata files of brat and operating systems.
var settingsFiles = []string{"annotation.conf", "visual.conf", "tools.conf", "kb_shortcuts.conf", "__MACOSX", "Thumbs.db", "desktop.ini"}

// walk appends the files under path. It follows symbolic links, except those that form a cycle.
func walk(files []File, path string, parents []fs.FileInfo) ([]File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return append(files, File{Path: path}), nil
	}
	if slices.ContainsFunc(parents, func(p fs.FileInfo) bool { return os.SameFile(p, info) }) {
		return files, nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	hidden := "."
	if findExistingFile(filepath.Join(path, RunManifest)) != "" {
		hidden += "_"
	}
	for _, entry := range entries {
		if name := entry.Name(); !strings.Contains(hidden, name[:1]) && !slices.Contains(settingsFiles, name) {
			if files, err = walk(files, filepath.Join(path, name), append(parents, info)); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

// splitName returns the base name without extension, and the lower-case extension. It ignores a compression suffix.
func splitName(path string) (stem, ext string) {
	name := filepath.Base(path)
	if suffix := filepath.Ext(name); slices.Contains(compressionExtensions, strings.ToLower(suffix)) {
		name = strings.TrimSuffix(name, suffix)
	}
	ext = filepath.Ext(name)
	if strings.Trim(ext, ".0123456789") == "" {
		return name, ""
	}
	return strings.TrimSuffix(name, ext), strings.ToLower(ext)
}

// findExistingFile returns the first of paths that is a file, with or without a compression suffix, or "".
func findExistingFile(paths ...string) string {
	for _, path := range paths {
		for _, suffix := range append([]string{""}, compressionExtensions...) {
			if info, err := os.Stat(path + suffix); err == nil && !info.IsDir() {
				return path + suffix
			}
		}
	}
	return ""
}

// findWithExtension returns the file with path's stem and the extension ext, or "".
func findWithExtension(path, ext string) string {
	stem, _ := splitName(path)
	stem = filepath.Join(filepath.Dir(path), stem)
	return findExistingFile(stem+ext, stem+strings.ToUpper(ext))
}

// findInSiblingDirectory returns PARENT/to/NAME if path is PARENT/from/NAME and that file exists, or "".
func findInSiblingDirectory(path, from, to string) string {
	if dir := filepath.Dir(path); filepath.Base(dir) == from {
		return findExistingFile(filepath.Join(filepath.Dir(dir), to, filepath.Base(path)))
	}
	return ""
}

// resolveTextFile returns the text file of a standoff annotation file, or else path.
func resolveTextFile(path string) string {
	text := findInSiblingDirectory(path, "ann", "corpus")
	if _, ext := splitName(path); ext == ".ann" {
		text = findWithExtension(path, ".txt")
	}
	return cmp.Or(text, path)
}

// disambiguateStems maps each file whose stem is not unique to its path relative to the common directory,
// so that the note.txt files of two patients get different ids.
func disambiguateStems(files []File) map[string]string {
	pathsByStem := map[[2]string][]string{}
	for _, file := range files {
		path := resolveTextFile(file.Path)
		stem, ext := splitName(path)
		if slices.Contains(textExtensions, ext) {
			ext = ""
		}
		pathsByStem[[2]string{stem, ext}] = append(pathsByStem[[2]string{stem, ext}], path)
	}
	names := map[string]string{}
	root := findCommonDirectory(files)
	for _, paths := range pathsByStem {
		for i := 0; len(paths) > 1 && i < len(paths); i++ {
			absolutePath, _ := filepath.Abs(paths[i])
			name, _ := filepath.Rel(root, absolutePath)
			names[paths[i]] = strings.TrimSuffix(filepath.ToSlash(name), ".txt")
		}
	}
	return names
}

func findCommonDirectory(files []File) string {
	var root string
	for _, file := range files {
		directory, _ := filepath.Abs(filepath.Dir(file.Path))
		if root == "" {
			root = directory
		}
		for filepath.Dir(root) != root && !strings.HasPrefix(directory+"/", root+"/") {
			root = filepath.Dir(root)
		}
	}
	return root
}

// stem returns the id for a document that has none in the file.
func (s *source) stem() string {
	if name, isDuplicate := s.names[s.path]; isDuplicate {
		return name
	}
	stem, _ := splitName(s.name())
	return stem
}

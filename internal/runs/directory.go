// Package runs extracts into a directory that survives a crash, and that a later run updates incrementally.
//
// A part is a Parquet file of rows and a document index (.ledger) of the documents that they came from. Both are written
// under _work, and are committed once the manifest lists their number.
package runs

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"

	"github.com/lamella-sql/lamella/corpus"
)

// Format is the version of the directory's layout. Format 1 lacks the settings release, result schema and ontology release,
// the document index columns text_digest, sequence and modified, and the history of PubMed files.
const Format = 2

// ReleaseSetting is the key of Lamella's version in Job.Settings.
const ReleaseSetting = "release"

const (
	workDirectory  = "_work"
	indexDirectory = "_documents"
	errorsFile     = "_errors.jsonl"
)

type manifest struct {
	Format int `json:"format"`
	// Settings holds everything that a row depends on, except its document.
	Settings map[string]string `json:"settings"`
	// Complete is whether the last command finished.
	Complete bool  `json:"complete"`
	Parts    []int `json:"parts"`
}

// runDirectory is a run directory that this process has locked. root prevents symbolic links from escaping it.
type runDirectory struct {
	manifest
	path     string
	root     *os.Root
	lock     *os.File
	nextPart int
}

func formatRowsPath(part int) string { return fmt.Sprintf("part-%06d.parquet", part) }
func formatIndexPath(part int) string {
	return fmt.Sprintf("%s/part-%06d.ledger", indexDirectory, part)
}
func formatStagedPath(file string) string { return filepath.Join(workDirectory, filepath.Base(file)) }

func (d *runDirectory) joinPath(file string) string { return filepath.Join(d.path, file) }

// openDirectory creates or locks a run directory, and completes any interrupted commit.
func openDirectory(path string, settings map[string]string) (_ *runDirectory, err error) {
	d := &runDirectory{path: path}
	defer func() {
		if err != nil {
			err = errors.Join(fmt.Errorf("%s: %w", path, err), d.close())
		}
	}()
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, err
	}
	if d.root, err = os.OpenRoot(path); err != nil {
		return nil, err
	}
	if d.lock, err = d.root.Open("."); err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(d.lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, errors.New("another lamella is writing to this directory; wait for it, or choose another")
	} else if err != nil {
		return nil, fmt.Errorf("cannot lock the directory: %w", err)
	}
	if err := d.readManifest(settings); err != nil {
		return nil, err
	}
	if err := d.moveCommittedParts(d.Parts); err != nil {
		return nil, err
	}
	if err := errors.Join(d.root.RemoveAll(workDirectory), d.root.Mkdir(workDirectory, 0o700)); err != nil {
		return nil, err
	}
	d.nextPart = slices.Max(append([]int{0}, d.Parts...)) + 1
	if !d.Complete {
		if err := d.writeManifest(); err != nil {
			return nil, err
		}
	}
	return d, errors.Join(d.root.MkdirAll(indexDirectory, 0o777), d.removeUnlisted())
}

// markIncomplete must precede any change to the parts.
func (d *runDirectory) markIncomplete() error {
	d.Complete = false
	return d.writeManifest()
}

// discardPlan removes the temporary files of a command that failed before markIncomplete.
func (d *runDirectory) discardPlan() error {
	if !d.Complete {
		return nil
	}
	return d.root.RemoveAll(workDirectory)
}

func (d *runDirectory) close() (err error) {
	if d.lock != nil {
		err = d.lock.Close()
	}
	if d.root != nil {
		err = errors.Join(err, d.root.Close())
	}
	return err
}

func (d *runDirectory) readManifest(settings map[string]string) error {
	data, err := d.root.ReadFile(corpus.RunManifest)
	if errors.Is(err, fs.ErrNotExist) {
		d.manifest = manifest{Format: Format, Settings: settings, Parts: []int{}}
		entries, err := fs.ReadDir(d.root.FS(), ".")
		if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() != workDirectory && e.Name()[0] != '.' }) {
			return errors.New("the directory holds other files, and no run; choose a new or empty one")
		}
		return err
	}
	if d.manifest, err = parseManifest(data, err); err != nil {
		return err
	}
	var differences []string
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		// An older release did not record every setting, and differs in the setting release.
		if recordedValue, recorded := d.Settings[name]; recordedValue != settings[name] && (recorded || d.Format == Format) {
			differences = append(differences, fmt.Sprintf("%s was [%s] and is now [%s]", name, recordedValue, settings[name]))
		}
	}
	if len(differences) > 0 {
		return fmt.Errorf("the run was made with other settings: %s; use the same ones, or extract into another directory", strings.Join(differences, ", "))
	}
	return nil
}

// parseManifest takes the results of reading a manifest of any format up to Format.
func parseManifest(data []byte, readErr error) (m manifest, err error) {
	if err = readErr; err == nil {
		err = json.Unmarshal(data, &m)
	}
	switch {
	case m.Format > Format:
		return m, fmt.Errorf("the run has format %d, and this Lamella reads up to %d; upgrade Lamella", m.Format, Format)
	case err != nil || m.Format < 1 || m.Parts == nil || m.Settings == nil:
		return m, fmt.Errorf("%s is corrupt; restore it, or choose another directory", corpus.RunManifest)
	case m.Format == 1:
		m.Settings[ReleaseSetting] = "0.4.0 or earlier"
	}
	return m, nil
}

func (d *runDirectory) writeManifest() error { return d.writeJSON(corpus.RunManifest, d.manifest) }

// writeJSON replaces file atomically and durably.
func (d *runDirectory) writeJSON(file string, value any) error {
	data, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		return err
	}
	err = renameio.WriteFile(d.joinPath(file), append(data, '\n'), 0o666, renameio.WithTempDir(d.joinPath(workDirectory)))
	return errors.Join(err, d.sync(filepath.Dir(file)))
}

func (d *runDirectory) sync(names ...string) error {
	for _, name := range names {
		file, err := d.root.Open(name)
		if err != nil {
			return err
		}
		if err := errors.Join(file.Sync(), file.Close()); err != nil {
			return err
		}
	}
	return nil
}

// addPart calls write to create a part's two files, and commits it. It removes the part numbered replaced, unless that is 0.
func (d *runDirectory) addPart(replaced int, write func(rows, indexPath string) error) error {
	part := d.nextPart
	d.nextPart++
	rows, indexPath := formatStagedPath(formatRowsPath(part)), formatStagedPath(formatIndexPath(part))
	if err := write(d.joinPath(rows), d.joinPath(indexPath)); err != nil {
		return err
	}
	if err := d.sync(rows, indexPath, workDirectory); err != nil {
		return err
	}
	d.Parts = append(d.Parts, part)
	if err := d.removePart(replaced); err != nil {
		return err
	}
	return d.moveCommittedParts([]int{part})
}

// removePart commits the manifest without part, and then deletes its files.
func (d *runDirectory) removePart(part int) error {
	d.Parts = slices.DeleteFunc(d.Parts, func(p int) bool { return p == part })
	if err := d.writeManifest(); err != nil {
		return err
	}
	return errors.Join(d.root.RemoveAll(formatRowsPath(part)), d.root.RemoveAll(formatIndexPath(part)))
}

// moveCommittedParts moves committed parts out of workDirectory, and checks that their files are regular files.
func (d *runDirectory) moveCommittedParts(parts []int) error {
	if info, err := d.root.Lstat(indexDirectory); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is not a directory", indexDirectory)
	}
	for _, part := range parts {
		for _, file := range []string{formatRowsPath(part), formatIndexPath(part)} {
			if err := d.root.Rename(formatStagedPath(file), file); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			if info, err := d.root.Lstat(file); err != nil || !info.Mode().IsRegular() {
				return fmt.Errorf("%s is missing, or is not a regular file; restore it, or choose another directory", file)
			}
		}
	}
	return nil
}

var partNamePattern = regexp.MustCompile(`part-\d{6,}\.(parquet|ledger)$`)

// removeUnlisted deletes the parts that a commit replaced.
func (d *runDirectory) removeUnlisted() error {
	listed := map[string]bool{}
	for _, part := range d.Parts {
		listed[formatRowsPath(part)], listed[formatIndexPath(part)] = true, true
	}
	// The patterns are well formed.
	rows, _ := fs.Glob(d.root.FS(), "part-*")
	indexPaths, _ := fs.Glob(d.root.FS(), indexDirectory+"/part-*")
	for _, file := range append(rows, indexPaths...) {
		if partNamePattern.MatchString(file) && !listed[file] {
			if err := d.root.Remove(file); err != nil {
				return err
			}
		}
	}
	return nil
}

// finish calls write to create errorsFile, and marks the run complete.
func (d *runDirectory) finish(write func(path string) error) error {
	if err := write(d.joinPath(formatStagedPath(errorsFile))); err != nil {
		return err
	}
	if err := d.sync(formatStagedPath(errorsFile), indexDirectory); err != nil {
		return err
	}
	if err := d.root.Rename(formatStagedPath(errorsFile), errorsFile); err != nil {
		return err
	}
	d.Complete = true
	if err := d.writeManifest(); err != nil {
		return err
	}
	return d.root.RemoveAll(workDirectory)
}

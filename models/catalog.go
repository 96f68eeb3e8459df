package models

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// defaults names the built-in bundle that each SQL function uses.
var defaults = map[string]string{
	"ner":           "gutbrain",
	"relations":     "gutbrain",
	"disc_spans":    "findings",
	"hpo_normalize": "hpo-linker",
	"phenotypes":    "phenotypes",
}

// Default returns the name of the bundle that a task uses when the query names none.
func Default(task string) string { return defaults[task] }

// ErrUnknownModel is the error for a name that is neither a bundle's nor a directory's.
var ErrUnknownModel = errors.New("unknown model")

// A Catalog finds the built-in and installed bundles. It is safe for concurrent use.
type Catalog struct {
	home, cacheDirectory string
	// bundles maps a location to the *Bundle that was last opened there.
	bundles sync.Map
}

// NewCatalog reads no file. cacheDirectory holds what the user installs, and is "" if there is none.
func NewCatalog(home, cacheDirectory string) *Catalog {
	return &Catalog{home: home, cacheDirectory: cacheDirectory}
}

type location struct {
	name, directory string
	builtIn         bool
}

// locate looks up a built-in or installed bundle, without listing a directory or treating name as a path.
func (c *Catalog) locate(name string) (found location, ok bool) {
	if name != filepath.Base(name) || name[0] == '.' || name[0] == filepath.Separator {
		return found, false
	}
	found = location{name, filepath.Join(c.home, "models", name), true}
	if _, err := os.Stat(filepath.Join(found.directory, ManifestFile)); err == nil && c.home != "" {
		return found, true
	}
	// An installed directory without a manifest is a corrupt bundle, which must be listed to be removed.
	found = location{name, filepath.Join(c.cacheDirectory, "models", name), false}
	info, err := os.Lstat(found.directory)
	return found, err == nil && !info.Mode().IsRegular() && c.cacheDirectory != ""
}

// Has reports whether name is a built-in or installed bundle.
func (c *Catalog) Has(name string) bool {
	_, ok := c.locate(name)
	return ok
}

// listLocations lists the built-in bundles, then the installed ones.
func (c *Catalog) listLocations() (locations []location) {
	for _, root := range []string{c.home, c.cacheDirectory} {
		entries, _ := os.ReadDir(filepath.Join(root, "models"))
		for _, entry := range entries {
			if found, ok := c.locate(entry.Name()); ok && !slices.Contains(locations, found) {
				locations = append(locations, found)
			}
		}
	}
	return locations
}

// open reads the manifest on every call, so that a replaced bundle is noticed, but decodes it only if it changed.
func (c *Catalog) open(at location) (*Bundle, error) {
	bundle := &Bundle{Name: at.name, Directory: at.directory, BuiltIn: at.builtIn}
	data, err := readInside(at.directory, ManifestFile)
	if err != nil {
		return nil, bundle.WrapCorrupt(ManifestFile, err)
	}
	bundle.Hash = computeDigest(data)
	if cached, ok := c.bundles.Load(at); ok && cached.(*Bundle).Hash == bundle.Hash {
		return cached.(*Bundle), nil
	}
	if err := bundle.decodeManifest(data); err != nil {
		return nil, err
	}
	c.bundles.Store(at, bundle)
	return bundle, nil
}

// An Entry is a built-in or installed bundle. Either Bundle is set, or Err says why its manifest cannot be read.
type Entry struct {
	Name    string
	BuiltIn bool
	Bundle  *Bundle
	Err     error
}

// ListEntries returns the built-in bundles, then the installed ones, including those that are corrupt.
func (c *Catalog) ListEntries() ([]Entry, error) {
	_, err := c.Home()
	all := c.listLocations()
	entries := make([]Entry, len(all))
	for i, p := range all {
		entries[i] = Entry{Name: p.name, BuiltIn: p.builtIn}
		entries[i].Bundle, entries[i].Err = c.open(p)
	}
	return entries, err
}

// List returns the bundles of ListEntries whose manifests can be read.
func (c *Catalog) List() ([]*Bundle, error) {
	entries, err := c.ListEntries()
	var bundles []*Bundle
	for _, entry := range entries {
		if entry.Err == nil {
			bundles = append(bundles, entry.Bundle)
		}
	}
	return bundles, err
}

// Find opens a bundle by its built-in name, its installed name or its directory; an empty name is the
// task's default. Unless task is empty, the bundle must serve it. The caller must not modify the result.
func (c *Catalog) Find(name, task string) (*Bundle, error) {
	name = cmp.Or(name, Default(task))
	at, ok := c.locate(name)
	if !ok {
		if _, err := c.Home(); err != nil {
			return nil, err
		}
		info, err := os.Stat(name)
		if err != nil || !info.IsDir() {
			// The message omits name: a misplaced argument could be a patient's text.
			return nil, fmt.Errorf("%w; %s", ErrUnknownModel, c.formatChoices(task))
		}
		at = location{name, name, c.isBuiltIn(name, info)}
	}
	bundle, err := c.open(at)
	if err == nil && !bundle.serves(task) {
		return nil, fmt.Errorf("model %s is for %s, not %s; %s", name, strings.Join(bundle.Tasks, " and "), task, c.formatChoices(task))
	}
	return bundle, err
}

// isBuiltIn reports whether directory is that of a built-in bundle, which has its shared files under any path.
func (c *Catalog) isBuiltIn(directory string, info os.FileInfo) bool {
	directory, _ = filepath.Abs(directory)
	directory, _ = filepath.EvalSymlinks(directory)
	builtIn, err := os.Stat(filepath.Join(c.home, "models", filepath.Base(directory)))
	return err == nil && os.SameFile(info, builtIn)
}

// OpenComponents opens the bundles that b combines, in order. They are built in or installed, and have no components.
func (c *Catalog) OpenComponents(b *Bundle) (_ []*Bundle, err error) {
	components := make([]*Bundle, len(b.Components))
	for i, component := range b.Components {
		if !c.Has(component.Model) {
			err = fmt.Errorf("it is neither built in nor installed; %s", c.formatChoices(component.Task))
		} else if components[i], err = c.Find(component.Model, component.Task); err == nil && len(components[i].Components) > 0 {
			err = errors.New("it has parts of its own")
		}
		if err != nil {
			return nil, fmt.Errorf("model %s names the model %s: %w", b.Name, component.Model, err)
		}
	}
	return components, nil
}

func (b *Bundle) serves(task string) bool { return task == "" || slices.Contains(b.Tasks, task) }

func (c *Catalog) formatChoices(task string) string {
	var names []string
	bundles, _ := c.List()
	for _, bundle := range bundles {
		if bundle.serves(task) {
			names = append(names, "'"+bundle.Name+"'")
		}
	}
	return "choose " + strings.Join(append(names, "or a bundle's directory"), ", ")
}

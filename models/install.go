package models

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/internal/atomicfs"
)

// CardFile is a bundle's model card.
const CardFile = "README.md"

// Contents is a whole bundle in memory. Files holds all but the manifest.
type Contents struct {
	Manifest Manifest
	Files    map[string][]byte
}

// Contents reads and checks every file of b, those that it shares too.
func (b *Bundle) Contents() (c Contents, err error) {
	c = Contents{b.Manifest, map[string][]byte{}}
	for file := range b.Files {
		if c.Files[file], err = b.Read(file); err != nil {
			return c, err
		}
	}
	if card, err := b.Card(); err == nil {
		c.Files[CardFile] = card
	}
	return c, nil
}

// Card returns the bundle's card, if it has one.
func (b *Bundle) Card() ([]byte, error) { return readInside(b.Directory, CardFile) }

// write creates directory atomically, if validate accepts the staged bundle.
func (c Contents) write(directory string, validate func(staging string) error) (err error) {
	files := maps.Clone(c.Files)
	c.Manifest.Format, c.Manifest.Files = Format, map[string]string{}
	for file, data := range c.Files {
		if file != CardFile {
			c.Manifest.Files[file] = computeDigest(data)
		}
	}
	if files[ManifestFile], err = json.MarshalIndent(c.Manifest, "", " "); err != nil {
		return err
	}
	return atomicfs.WriteDirectory(directory, func(staging string) error {
		root, err := os.OpenRoot(staging)
		if err != nil {
			return err
		}
		defer func() { _ = root.Close() }()
		for file, data := range files {
			if err := errors.Join(root.MkdirAll(filepath.Dir(file), 0o755), root.WriteFile(file, data, 0o644)); err != nil {
				return err
			}
		}
		// A bundle's tables can hold phrases of its training data.
		if err := os.Chmod(staging, 0o700); err != nil {
			return err
		}
		return validate(staging)
	})
}

var installedName = regexp.MustCompile(`^[A-Za-z0-9][\w.-]{0,95}$`)

// GetInstallPath returns the directory for a new model, or an error if name is invalid or in use.
func (c *Catalog) GetInstallPath(name string) (string, error) {
	switch _, err := c.Home(); {
	case err != nil:
		return "", err
	case !installedName.MatchString(name):
		return "", errors.New("a model's name is letters, digits, dots, hyphens and underscores; choose one with --name")
	case slices.ContainsFunc(c.listLocations(), func(p location) bool { return strings.EqualFold(p.name, name) }):
		return "", fmt.Errorf("a model named %s exists; choose another with --name, or remove it first", name)
	}
	parent, err := c.CachePath("models")
	return filepath.Join(parent, name), err
}

// Install adds contents to the user's models, if validate accepts the staged directory.
func (c *Catalog) Install(name string, contents Contents, validate func(staging string) error) error {
	directory, err := c.GetInstallPath(name)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(directory), 0o755); err != nil {
		return err
	}
	return contents.write(directory, validate)
}

// Remove deletes an installed model, even a corrupt one.
func (c *Catalog) Remove(name string) error {
	at, ok := c.locate(name)
	if !ok || at.builtIn {
		return fmt.Errorf("%s is no model that you added or pulled; lamella models list shows them", name)
	}
	return os.RemoveAll(at.directory)
}

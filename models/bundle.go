package models

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"go.yaml.in/yaml/v3"
)

// Bundle is a directory whose manifest has been read. Its files are checked as they are read.
type Bundle struct {
	Manifest
	// Name is what model := takes for this bundle.
	Name      string
	Directory string
	BuiltIn   bool
	// Hash is the SHA-256 of the manifest, and so identifies every file that it lists.
	Hash string
}

// ErrCorrupt is the error for a bundle with a missing, modified or invalid file.
var ErrCorrupt = errors.New("is corrupt")

// sharedDirectory, beside the built-in bundles, holds the files that several of them list.
// Each is named with the first sharedPrefixLength digits of its SHA-256, a hyphen and its base name.
const (
	sharedDirectory    = "shared"
	sharedPrefixLength = 12
)

func (b *Bundle) decodeManifest(data []byte) error {
	switch err := json.Unmarshal(data, &b.Manifest); {
	case err != nil:
		return b.WrapCorrupt(ManifestFile, err)
	case b.Format > Format:
		return fmt.Errorf("model %s has bundle format %d, and this Lamella reads up to %d; upgrade Lamella", b.Name, b.Format, Format)
	case b.Format < 1 || b.Method == "" || len(b.Tasks) == 0:
		return b.WrapCorrupt(ManifestFile, errors.New("format, method and tasks are required"))
	case b.WeightBits != 0 && b.WeightBits != 7 && b.WeightBits != 8:
		return b.WrapCorrupt(ManifestFile, fmt.Errorf("weight_bits=%d must be 7 or 8", b.WeightBits))
	}
	return nil
}

// Read returns a file that the manifest lists, if it has the listed hash. It follows no
// name or link out of the bundle's directory.
func (b *Bundle) Read(file string) ([]byte, error) {
	expectedHash, listed := b.Files[file]
	if !listed {
		return nil, b.WrapCorrupt(ManifestFile, fmt.Errorf("it does not list %s", file))
	}
	data, err := readInside(b.Directory, file)
	if b.BuiltIn && errors.Is(err, fs.ErrNotExist) {
		sharedName := fmt.Sprintf("%.*s-%s", sharedPrefixLength, expectedHash, filepath.Base(file))
		data, err = readInside(filepath.Join(filepath.Dir(filepath.Clean(b.Directory)), sharedDirectory), sharedName)
	}
	if err != nil {
		return nil, b.WrapCorrupt(file, err)
	}
	if computeDigest(data) != expectedHash {
		return nil, b.WrapCorrupt(file, errors.New("its checksum differs from the manifest's"))
	}
	return data, nil
}

// ReadJSON decodes a listed file into value.
func (b *Bundle) ReadJSON(file string, value any) error {
	data, err := b.Read(file)
	if err != nil {
		return err
	}
	return b.WrapCorrupt(file, json.Unmarshal(data, value))
}

// ReadYAML decodes one of the bundle's files into value. An unknown key is an error.
func (b *Bundle) ReadYAML(file string, value any) error {
	data, err := b.Read(file)
	if err != nil {
		return err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	return b.WrapCorrupt(file, decoder.Decode(value))
}

// WrapCorrupt returns an ErrCorrupt that names one of the bundle's files and cause. It returns nil if cause is nil.
func (b *Bundle) WrapCorrupt(file string, cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("model %s %w: %s: %w; restore the file or export the bundle again",
		b.Name, ErrCorrupt, filepath.Join(b.Directory, file), cause)
}

func readInside(directory, file string) ([]byte, error) {
	root, err := os.OpenRoot(directory)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	return root.ReadFile(file)
}

func computeDigest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

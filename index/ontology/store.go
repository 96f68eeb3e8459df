package ontology

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/lamella-sql/lamella/internal/atomicfs"
)

// The directory of an added ontology holds a manifest, the terms, and the files that Save's build callback adds.
const (
	storeFormat  = 1
	manifestFile = "ontology.json"
	termsFile    = "terms.gob"
)

// A Manifest describes a saved ontology without loading it.
type Manifest struct {
	Format    int    `json:"format"`
	Release   string `json:"release"`
	TermCount int    `json:"terms"`
	Hash      string `json:"sha256"` // of the terms file
}

// These types are the wire format of termsFile. gob has no tags and matches fields by name: never rename one.
type (
	storedOntology struct {
		Terms   []storedTerm
		Blocked []struct{ ID, Text string }
	}
	storedTerm struct {
		ID, Name, Definition, Rank                   string
		Synonyms                                     []struct{ Text, Scope, Type string }
		Parents, AltIDs, Xrefs, ReplacedBy, Consider []string
		Obsolete                                     bool
	}
)

func (o *Ontology) toStored() (stored storedOntology) {
	for _, t := range o.Terms {
		term := storedTerm{
			ID: t.ID, Name: t.Name, Definition: t.Definition, Parents: t.Parents, AltIDs: t.AltIDs,
			Xrefs: t.Xrefs, ReplacedBy: t.ReplacedBy, Consider: t.Consider, Obsolete: t.Obsolete, Rank: t.Rank,
		}
		for _, synonym := range t.Synonyms {
			term.Synonyms = append(term.Synonyms, synonym)
		}
		stored.Terms = append(stored.Terms, term)
	}
	for _, rule := range o.Blocked {
		stored.Blocked = append(stored.Blocked, rule)
	}
	return stored
}

func (stored *storedOntology) toTerms() (terms []*Term, blocked []BlockRule) {
	for _, t := range stored.Terms {
		term := &Term{
			ID: t.ID, Name: t.Name, Definition: t.Definition, Parents: t.Parents, AltIDs: t.AltIDs,
			Xrefs: t.Xrefs, ReplacedBy: t.ReplacedBy, Consider: t.Consider, Obsolete: t.Obsolete, Rank: t.Rank,
		}
		for _, synonym := range t.Synonyms {
			term.Synonyms = append(term.Synonyms, synonym)
		}
		terms = append(terms, term)
	}
	for _, rule := range stored.Blocked {
		blocked = append(blocked, rule)
	}
	return terms, blocked
}

// Save atomically replaces the directory dir with o. It calls build, which may add files, with a copy of o whose Dir is the staging
// directory.
func (o *Ontology) Save(dir string, build func(*Ontology) error) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return err
	}
	return atomicfs.ReplaceDirectory(dir, func(stagingDir string) error {
		staged := *o
		staged.Dir = stagingDir
		if err := staged.write(); err != nil {
			return err
		}
		return build(&staged)
	})
}

func (o *Ontology) write() error {
	var terms bytes.Buffer
	if err := gob.NewEncoder(&terms).Encode(o.toStored()); err != nil {
		return err
	}
	o.Hash = digest(terms.Bytes())
	manifest, err := json.MarshalIndent(Manifest{storeFormat, o.Release, len(o.Terms), o.Hash}, "", "  ")
	if err != nil {
		return err
	}
	if err := os.Chmod(o.Dir, 0o700); err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(o.Dir, termsFile), terms.Bytes(), 0o600),
		os.WriteFile(filepath.Join(o.Dir, manifestFile), append(manifest, '\n'), 0o600),
	)
}

// ReadManifest describes the ontology that Save wrote to dir.
func ReadManifest(dir string) (Manifest, error) {
	var m Manifest
	data, err := os.ReadFile(filepath.Join(dir, manifestFile))
	if err == nil {
		err = json.Unmarshal(data, &m)
	}
	if err == nil && m.Format != storeFormat {
		err = fmt.Errorf("it has format %d, and this version of Lamella reads format %d", m.Format, storeFormat)
	}
	return m, wrapReadError(dir, err)
}

// Open loads the ontology that Save wrote to dir.
func Open(dir string) (*Ontology, error) {
	manifest, err := ReadManifest(dir)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(filepath.Join(dir, termsFile))
	if err == nil && digest(data) != manifest.Hash {
		err = fmt.Errorf("the checksum of %s differs from the manifest's", termsFile)
	}
	if err != nil {
		return nil, wrapReadError(dir, err)
	}
	var stored storedOntology
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&stored); err != nil {
		return nil, wrapReadError(dir, err)
	}
	terms, blocked := stored.toTerms()
	o, err := New(manifest.Release, terms, nil)
	if err != nil {
		return nil, wrapReadError(dir, err)
	}
	o.Blocked, o.Dir, o.Hash = blocked, dir, manifest.Hash
	return o, nil
}

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func wrapReadError(dir string, cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("cannot read the ontology in %s: %w; add it again with `lamella ontology add --replace`", dir, cause)
}

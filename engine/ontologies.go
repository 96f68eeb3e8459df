package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/index/concept"
	"github.com/lamella-sql/lamella/index/ontology"
)

// BuiltinOntology is the name of the HPO release that ships with Lamella.
const BuiltinOntology = "hpo"

// ErrUnknownOntology is the error for a name that is neither built in nor added.
var ErrUnknownOntology = errors.New("unknown ontology")

var ontologyNamePattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`)

// Ontology returns the ontology that was added under name, or the built-in one if name is empty.
// The result is the same pointer for as long as the ontology is not replaced.
func (e *Engine) Ontology(name string) (*ontology.Ontology, error) {
	if name == "" || strings.EqualFold(name, BuiltinOntology) {
		return e.ontologies.Get(BuiltinOntology, ontology.ReadBuiltin)
	}
	directory, err := e.findOntologyDirectory(name)
	if err != nil {
		return nil, err
	}
	manifest, err := ontology.ReadManifest(directory)
	if err != nil {
		return nil, err
	}
	return e.ontologies.Get(directory+manifest.Hash, func() (*ontology.Ontology, error) { return ontology.Open(directory) })
}

// OntologyNames lists the built-in ontology, then the added ones.
func (e *Engine) OntologyNames() []string {
	names := []string{BuiltinOntology}
	// Without a cache directory, there are no added ontologies.
	if parent, err := e.Catalog.CachePath("ontologies"); err == nil {
		entries, _ := os.ReadDir(parent)
		for _, entry := range entries {
			if ontologyNamePattern.MatchString(entry.Name()) && !entry.Type().IsRegular() {
				names = append(names, entry.Name())
			}
		}
	}
	return names
}

func (e *Engine) findOntologyDirectory(name string) (string, error) {
	directory, err := e.buildOntologyPath(name)
	if info, statErr := os.Lstat(directory); name == BuiltinOntology || err == nil && statErr == nil && !info.Mode().IsRegular() {
		return directory, err
	}
	// The message omits name: a misplaced argument could be a patient's text.
	return "", fmt.Errorf("%w; choose '%s', or add one with lamella ontology add. The built-in '%s' serve only ner, relations and the concept functions",
		ErrUnknownOntology, strings.Join(e.OntologyNames(), "', '"), strings.Join(concept.ListBuiltinNames(), "', '"))
}

func (e *Engine) buildOntologyPath(name string) (string, error) {
	if strings.EqualFold(name, BuiltinOntology) {
		return "", fmt.Errorf("%s is the built-in ontology, which cannot be changed; choose another name", BuiltinOntology)
	}
	if !ontologyNamePattern.MatchString(name) {
		return "", errors.New("an ontology's name is up to 64 letters, digits, dots, hyphens and underscores, such as hpo-2025")
	}
	parent, err := e.Catalog.CachePath("ontologies")
	return filepath.Join(parent, name), err
}

// OntologySource names the files that an ontology is added from.
type OntologySource struct {
	// Release is OBO, OBO Graphs JSON or a table of ids and names. Without one, the built-in release is used.
	Release  string
	Synonyms []string
	Blocks   []string
	// Annotations is a phenotype.hpoa and Genes a genes_to_disease.txt. Each defaults to the built-in one.
	Annotations, Genes string
}

// AddOntology atomically stores an ontology under name, and returns it with its Problems.
func (e *Engine) AddOntology(ctx context.Context, name string, source OntologySource, replace bool) (*ontology.Ontology, error) {
	directory, err := e.buildOntologyPath(name)
	if err != nil {
		return nil, err
	}
	if !replace && slices.Contains(e.OntologyNames(), name) {
		return nil, fmt.Errorf("an ontology named %s exists; choose another name, or pass --replace", name)
	}
	o, err := source.read()
	if err != nil {
		return nil, err
	}
	return o, o.Save(directory, func(staged *ontology.Ontology) error {
		if err := source.saveAnnotations(staged); err != nil {
			return err
		}
		return e.buildIndexes(ctx, staged)
	})
}

// buildIndexes writes the indexes that are too slow to build at query time into o.Dir. An ontology other than HPO is mostly used by
// ner, which needs no vectors, so those are built on first use.
func (e *Engine) buildIndexes(ctx context.Context, o *ontology.Ontology) error {
	if hasRanks(o) {
		_, err := e.loadTaxonomyIndex(o)
		return err
	}
	if o.Term(ontology.PhenotypicAbnormality) == nil {
		return nil
	}
	return e.indexVectors(ctx, o)
}

func (s OntologySource) read() (o *ontology.Ontology, err error) {
	if s.Release == "" {
		o, err = ontology.ReadBuiltin()
	} else {
		o, err = ontology.ReadFile(s.Release)
	}
	if err != nil {
		return nil, err
	}
	for _, path := range s.Synonyms {
		if err := o.AddSynonyms(path); err != nil {
			return nil, err
		}
	}
	for _, path := range s.Blocks {
		if err := o.AddBlocks(path); err != nil {
			return nil, err
		}
	}
	return o, nil
}

// RemoveOntology deletes an added ontology.
func (e *Engine) RemoveOntology(name string) error {
	directory, err := e.findOntologyDirectory(name)
	if err != nil {
		return err
	}
	return os.RemoveAll(directory)
}

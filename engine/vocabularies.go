package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/lamella-sql/lamella/index/concept"
	"github.com/lamella-sql/lamella/index/ontology"
	"github.com/lamella-sql/lamella/internal/atomicfs"
)

// hpoPrefix starts the ids of BuiltinOntology.
const hpoPrefix = "HP"

// BuiltinVocabulary opens one of concept.ListBuiltinNames.
func (e *Engine) BuiltinVocabulary(name string) (*concept.Vocabulary, error) {
	return e.vocabularies.Get(name, func() (*concept.Vocabulary, error) {
		home, err := e.Catalog.Home()
		if err != nil {
			return nil, err
		}
		path := filepath.Join(home, "models", "vocabularies", name+concept.FileExtension)
		v, err := readIndex(path)
		if err != nil {
			return nil, fmt.Errorf("cannot read the built-in vocabulary %s: %w; install Lamella again", path, err)
		}
		return v, nil
	})
}

func readIndex(path string) (*concept.Vocabulary, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return concept.Open(data)
}

// Vocabulary returns the ontology or built-in vocabulary of that name. An added ontology hides a built-in vocabulary of its name.
func (e *Engine) Vocabulary(name string) (*concept.Vocabulary, error) {
	if _, err := e.findOntologyDirectory(name); err != nil && slices.Contains(concept.ListBuiltinNames(), strings.ToLower(name)) {
		return e.BuiltinVocabulary(strings.ToLower(name))
	}
	o, err := e.Ontology(name)
	if err != nil {
		return nil, err
	}
	return e.vocabularies.Get("ontology "+o.Dir+o.Hash, func() (*concept.Vocabulary, error) {
		if !hasRanks(o) {
			return concept.FromOntology(o, nil), nil
		}
		return concept.FromOntology(o, func() (*concept.Vocabulary, error) { return e.loadTaxonomyIndex(o) }), nil
	})
}

// VocabularyOfID returns the built-in vocabulary that has id's prefix, or nil.
func (e *Engine) VocabularyOfID(id string) (*concept.Vocabulary, error) {
	prefix, _ := concept.SplitID(id)
	if strings.EqualFold(prefix, hpoPrefix) {
		return e.Vocabulary(BuiltinOntology)
	}
	if name := concept.FindBuiltinName(prefix); name != "" {
		return e.BuiltinVocabulary(name)
	}
	return nil, nil
}

// SelectVocabulary is Vocabulary for a query, whose Usage records it.
func (e *Engine) SelectVocabulary(ctx context.Context, name string) (*concept.Vocabulary, error) {
	v, err := e.Vocabulary(name)
	if err == nil {
		recordUsage(ctx, "ontology:"+name, v.Release)
	}
	return v, err
}

func hasRanks(o *ontology.Ontology) bool {
	return slices.ContainsFunc(o.Terms, func(t *ontology.Term) bool { return t.Rank != "" })
}

// loadTaxonomyIndex returns the index of an added taxonomy, from its directory if that has one for the current rules.
func (e *Engine) loadTaxonomyIndex(o *ontology.Ontology) (*concept.Vocabulary, error) {
	template, err := e.BuiltinVocabulary(concept.TaxonomyName)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(o.Dir, "names-"+template.Hash+concept.FileExtension)
	if index, err := readIndex(path); err == nil {
		return index, nil
	}
	data, err := concept.BuildIndex(o, &template.Metadata)
	if err != nil {
		return nil, err
	}
	err = atomicfs.WriteFile(path, func(file *os.File) error {
		_, err := file.Write(data)
		return err
	})
	// In a read-only directory, each process builds the index again.
	if err != nil && !errors.Is(err, os.ErrPermission) && !errors.Is(err, syscall.EROFS) {
		return nil, err
	}
	return concept.Open(data)
}

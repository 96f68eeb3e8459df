// Package concept stores vocabularies as index files that need no parsing, and links mentions to their concepts.
// What is particular to a field, such as rank words, is data in the file's Rules.
package concept

import (
	"iter"
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
)

// A Concept is an entry of a vocabulary. Callers must not modify one that they are given.
type Concept struct {
	ID, Name string
	// Rank is a taxon's rank, such as "genus", or empty.
	Rank              string
	Parents, Synonyms []string
}

// A store is an index file, or a parsed ontology.
type store interface {
	// resolve returns the current concept of id, or nil.
	resolve(id string) *Concept
	scanConcepts() iter.Seq[*Concept]
	newFinder(s *scope) (finder, error)
}

// A Vocabulary is a read-only set of concepts. It is safe for concurrent use.
type Vocabulary struct {
	Metadata
	ConceptCount int
	// Hash identifies the content.
	Hash string

	store    store
	lineages *lru.Cache[string, []*Concept]
	linkers  *lru.Cache[string, *Linker]
	// ancestors maps the id of a parent to its *Concept.
	ancestors sync.Map
}

const (
	lineageCacheSize = 1 << 17
	linkerCacheSize  = 64
)

func newVocabulary(s store, release string, conceptCount int, hash string) *Vocabulary {
	return &Vocabulary{
		Metadata: Metadata{Release: release}, ConceptCount: conceptCount, Hash: hash, store: s,
		lineages: newCache[string, []*Concept](lineageCacheSize), linkers: newCache[string, *Linker](linkerCacheSize),
	}
}

func newCache[K comparable, V any](size int) *lru.Cache[K, V] {
	// New fails only if size is not positive.
	cache, _ := lru.New[K, V](size)
	return cache
}

// Concepts yields the current concepts, sorted by id.
func (v *Vocabulary) Concepts() iter.Seq[*Concept] { return v.store.scanConcepts() }

// Lineage returns the current concept of id and then its ancestors, nearest first. It is nil for an unknown id.
// The caller must not modify it.
func (v *Vocabulary) Lineage(id string) []*Concept {
	if lineage, ok := v.lineages.Get(id); ok {
		return lineage
	}
	c := v.store.resolve(id)
	if c == nil {
		return nil
	}
	lineage := []*Concept{c}
	for i := 0; i < len(lineage); i++ {
		for _, parentID := range lineage[i].Parents {
			if !ContainsID(lineage, parentID) {
				if parent := v.resolveShared(parentID); parent != nil {
					lineage = append(lineage, parent)
				}
			}
		}
	}
	v.lineages.Add(id, lineage)
	return lineage
}

// resolveShared resolves an ancestor once, so that the cached lineages share it.
func (v *Vocabulary) resolveShared(id string) *Concept {
	if c, ok := v.ancestors.Load(id); ok {
		return c.(*Concept)
	}
	c := v.store.resolve(id)
	v.ancestors.Store(id, c)
	return c
}

// ContainsID reports whether one of concepts has exactly that id.
func ContainsID(concepts []*Concept, id string) bool {
	return slices.ContainsFunc(concepts, func(c *Concept) bool { return c.ID == id })
}

package concept

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/lamella-sql/lamella/index/lexical"
	"github.com/lamella-sql/lamella/index/ontology"
)

// An ontologyStore serves a parsed ontology.
type ontologyStore struct {
	ontology *ontology.Ontology
	getNames func() *lexical.NameIndex
	// loadIndex, unless nil, returns the result of BuildIndex, which links in place of getNames.
	loadIndex func() (*Vocabulary, error)
}

// FromOntology returns the vocabulary of o. If loadIndex is nil, a mention links only as a whole name or exact synonym. Otherwise
// it is called once, by the first Linker, and must return the result of BuildIndex for o.
func FromOntology(o *ontology.Ontology, loadIndex func() (*Vocabulary, error)) *Vocabulary {
	s := &ontologyStore{ontology: o, getNames: sync.OnceValue(func() *lexical.NameIndex { return lexical.NewNameIndex(o) })}
	if loadIndex != nil {
		s.loadIndex = sync.OnceValues(loadIndex)
	}
	return newVocabulary(s, o.Release, len(o.Terms), o.Hash)
}

// BuildIndex returns an index file that links to o's terms by the rules of template.
func BuildIndex(o *ontology.Ontology, template *Metadata) ([]byte, error) {
	_, rules := template.getRules("")
	builder := NewBuilder(Metadata{Release: o.Release, Rules: map[string]*Rules{"": rules}})
	for _, t := range o.Terms {
		if t.Obsolete {
			continue
		}
		c := &Concept{ID: t.ID, Name: t.Name, Rank: t.Rank, Parents: t.Parents}
		builder.AddConcept(c)
		for _, s := range t.Synonyms {
			if s.Type == ontology.LocalSynonym {
				builder.AddName(t.ID, Name{Text: s.Text, Priority: Override})
			} else if s.Scope == "EXACT" || slices.Contains(template.SynonymTypes, s.Type[strings.LastIndexAny(s.Type, ":#")+1:]) {
				c.Synonyms = append(c.Synonyms, s.Text)
			}
		}
		for _, name := range rules.ListNames(c) {
			if !o.Blocks(t.ID, name.Text) {
				builder.AddName(t.ID, name)
			}
		}
	}
	return builder.Encode(zstd.SpeedFastest)
}

func convertTerm(t *ontology.Term) *Concept {
	if t == nil {
		return nil
	}
	c := &Concept{ID: t.ID, Name: t.Name, Rank: t.Rank, Parents: t.Parents}
	for _, synonym := range t.Synonyms {
		c.Synonyms = append(c.Synonyms, synonym.Text)
	}
	return c
}

func (s *ontologyStore) resolve(id string) *Concept { return convertTerm(s.ontology.Resolve(id)) }

func (s *ontologyStore) scanConcepts() iter.Seq[*Concept] {
	return func(yield func(*Concept) bool) {
		for _, t := range s.ontology.Terms {
			if !t.Obsolete && !yield(convertTerm(t)) {
				return
			}
		}
	}
}

func (s *ontologyStore) newFinder(sc *scope) (finder, error) {
	f := &ontologyFinder{rules: &Rules{}}
	if s.loadIndex == nil {
		names := s.getNames()
		f.findPhrase = func(phrase string) *Concept {
			if c := convertTerm(names.Find(phrase)); c != nil && (sc.rootIDs == nil || sc.vocabulary.isBelowAny(c.ID, sc.rootIDs)) {
				return c
			}
			return nil
		}
		return f, nil
	}
	index, err := s.loadIndex()
	if err != nil {
		return nil, err
	}
	indexed, err := index.store.newFinder(sc)
	if err != nil {
		return nil, err
	}
	f.rules, f.findPhrase = indexed.getRules(), func(phrase string) *Concept {
		if c := indexed.find(phrase); c != nil && !s.ontology.Blocks(c.ID, phrase) {
			return c
		}
		return nil
	}
	return f, nil
}

type ontologyFinder struct {
	rules      *Rules
	findPhrase func(string) *Concept
}

func (f *ontologyFinder) find(phrase string) *Concept { return f.findPhrase(phrase) }

func (f *ontologyFinder) getRules() *Rules { return f.rules }

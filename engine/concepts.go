package engine

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/engine/entity"
	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/index/concept"
	"github.com/lamella-sql/lamella/index/lexical"
	"github.com/lamella-sql/lamella/index/ontology"
	"github.com/lamella-sql/lamella/models"
)

// conceptsFile holds a bundle's own concepts, for the labels that name no vocabulary.
const conceptsFile = "concepts.obo"

// A conceptLinker links the mentions of one bundle.
type conceptLinker struct {
	// linkers has a list for each label. The first that links a mention wins.
	linkers [][]*concept.Linker
	// vocabularies holds those in use, by name.
	vocabularies map[string]*concept.Vocabulary
	// references repeats what linkers were built from.
	references []string
}

// describe returns each vocabulary's name and a property of it, sorted by name.
func (l *conceptLinker) describe(getProperty func(*concept.Vocabulary) string) string {
	var items []string
	for _, name := range slices.Sorted(maps.Keys(l.vocabularies)) {
		items = append(items, name+" "+getProperty(l.vocabularies[name]))
	}
	return strings.Join(items, ", ")
}

// getCacheKey identifies all that the ids depend on.
func (l *conceptLinker) getCacheKey() string {
	return l.describe(func(v *concept.Vocabulary) string { return v.Hash }) + "; " + strings.Join(l.references, ",")
}

// getFingerprint returns the hash and the release that a run records. For one whole ontology they are its own, whatever its name.
func (l *conceptLinker) getFingerprint(ontologies string) (hash, release string) {
	if v := l.vocabularies[ontologies]; v != nil {
		return v.Hash, v.Release
	}
	if len(l.vocabularies) == 0 {
		return "", ""
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(l.getCacheKey()))), l.describe(func(v *concept.Vocabulary) string { return v.Release })
}

// loadConcepts returns the linker of labels. ontologies, unless empty, lists the references that replace the labels' own, with commas
// between them.
func (e *Engine) loadConcepts(ctx context.Context, bundle *models.Bundle, labels []models.Label, ontologies string) (*conceptLinker, error) {
	l := &conceptLinker{linkers: make([][]*concept.Linker, len(labels)), vocabularies: map[string]*concept.Vocabulary{}}
	for i, label := range labels {
		references, isRequested := label.Vocabularies, ontologies != ""
		if isRequested {
			references = strings.Split(ontologies, ",")
		} else if references == nil && bundle.Files[conceptsFile] != "" {
			v, err := e.loadBundleConcepts(bundle)
			if err != nil {
				return nil, err
			}
			linker, err := v.GetLinker(nil, label.Name)
			if err != nil {
				return nil, err
			}
			l.linkers[i] = []*concept.Linker{linker}
		}
		for _, reference := range references {
			linkers, err := e.resolveReference(ctx, l, label, reference, isRequested)
			if err != nil && !isRequested {
				err = fmt.Errorf("model %s links the label %q to %s: %w", bundle.Name, label.Name, reference, err)
			}
			if err != nil {
				return nil, err
			}
			l.linkers[i], l.references = append(l.linkers[i], linkers...), append(l.references, reference)
		}
	}
	return l, nil
}

// resolveReference returns the linkers of label for one reference, such as "mesh/diseases". If the query requests a whole built-in
// vocabulary that label has references to, it gets those.
func (e *Engine) resolveReference(ctx context.Context, l *conceptLinker, label models.Label, reference string, isRequested bool) (linkers []*concept.Linker, err error) {
	name, parts := concept.ParseReference(reference)
	if name == "" {
		return nil, errors.New("an ontology's name is empty")
	}
	v := l.vocabularies[name]
	if v == nil {
		// An added ontology never changes what a manifest means by a built-in name.
		if !isRequested && slices.Contains(concept.ListBuiltinNames(), name) {
			v, err = e.BuiltinVocabulary(name)
		} else {
			v, err = e.Vocabulary(name)
		}
		if err != nil {
			return nil, err
		}
		l.vocabularies[name] = v
		recordUsage(ctx, "ontology:"+name, v.Release)
	}
	partLists := [][]string{parts}
	if isRequested && parts == nil && v.Subsets != nil {
		var own [][]string
		for _, ownReference := range label.Vocabularies {
			if ownName, ownParts := concept.ParseReference(ownReference); strings.EqualFold(ownName, name) {
				own = append(own, ownParts)
			}
		}
		if own != nil {
			partLists = own
		}
	}
	for _, parts := range partLists {
		linker, err := v.GetLinker(parts, label.Name)
		if err != nil {
			return nil, err
		}
		linkers = append(linkers, linker)
	}
	return linkers, nil
}

func (e *Engine) loadBundleConcepts(bundle *models.Bundle) (*concept.Vocabulary, error) {
	return e.vocabularies.Get("bundle "+bundle.Directory+bundle.Files[conceptsFile], func() (*concept.Vocabulary, error) {
		data, err := bundle.Read(conceptsFile)
		if err != nil {
			return nil, err
		}
		o, err := ontology.Parse(data)
		if err != nil {
			return nil, bundle.WrapCorrupt(conceptsFile, err)
		}
		return concept.FromOntology(o, nil), nil
	})
}

// A SpanConcept is the expansion and the concept of a span.
type SpanConcept struct {
	// Key is the lexical.NameKey of Expanded.
	Expanded, Key string
	// ConceptID is empty if there is none.
	ConceptID string
}

// LinkSpans expands and links spans of code points as ner does its mentions. A span whose label the model lacks gets no id.
// Training builds and scores concept tables with it.
func (e *Engine) LinkSpans(ctx context.Context, model, source string, spans []GivenEntity) ([]SpanConcept, error) {
	bundle, err := e.Catalog.Find(model, "")
	if err != nil {
		return nil, err
	}
	l, err := e.loadConcepts(ctx, bundle, bundle.Labels, "")
	if err != nil {
		return nil, err
	}
	doc, offsets, labelNames := text.Parse(source), text.NewOffsets(source), models.Names(bundle.Labels)
	mentions := make([]entity.Mention, len(spans))
	for i, given := range spans {
		if _, mentions[i].Range, err = given.locate(doc, offsets); err != nil {
			return nil, err
		}
		if mentions[i].Label = slices.Index(labelNames, given.Label); mentions[i].Label < 0 {
			mentions[i].Label = len(labelNames)
		}
	}
	concepts := make([]SpanConcept, len(spans))
	for i, linked := range entity.NewMentionBuilder(entity.NewAbbreviationExpander(doc)).LinkAll(mentions, nil, append(l.linkers, nil)) {
		concepts[i] = SpanConcept{Expanded: linked.Expanded, Key: lexical.NameKey(linked.Expanded)}
		if linked.Concept != nil {
			concepts[i].ConceptID = linked.Concept.ID
		}
	}
	return concepts, nil
}

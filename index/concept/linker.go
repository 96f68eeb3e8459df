package concept

import (
	"fmt"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
)

// A Mention is a phrase to link, with what its document says about it.
type Mention struct {
	// Text has no markup. Expanded is Text with the abbreviations that the document defines written out.
	Text, Expanded string
	// ListCapitalized returns the document's distinct capitalized words that start with initial. It may be nil.
	ListCapitalized func(initial string) []string
}

// A scope is the part of a vocabulary that a Linker uses: the union of some subsets and subtrees, or all of it if there are none.
type scope struct {
	vocabulary *Vocabulary
	subsets    []string
	rootIDs    []string
	// preferred is a subset that is searched before the rest of the vocabulary, or empty.
	preferred string
}

func (v *Vocabulary) isBelowAny(id string, rootIDs []string) bool {
	return slices.ContainsFunc(v.Lineage(id), func(c *Concept) bool { return slices.Contains(rootIDs, c.ID) })
}

// A finder links one phrase, or returns nil.
type finder interface {
	find(phrase string) *Concept
	getRules() *Rules
}

// A Linker links mentions to a part of a vocabulary, and caches the results in memory. It is safe for concurrent use.
type Linker struct {
	finder finder
	cache  *lru.Cache[string, *Concept]
}

const (
	phraseCacheSize = 1 << 15
	// maxPhraseBytes is longer than any name that a text would spell out.
	maxPhraseBytes = 512
)

// ParseReference splits "mesh/diseases+MESH:D001519" into a vocabulary's name and the parts of it that GetLinker takes.
func ParseReference(reference string) (name string, parts []string) {
	name, list, _ := strings.Cut(reference, "/")
	for part := range strings.SplitSeq(list, "+") {
		if part = strings.TrimSpace(part); part != "" {
			parts = append(parts, part)
		}
	}
	return strings.TrimSpace(name), parts
}

// GetLinker returns the Linker that is limited to parts, each the name of a subset or the id at the root of a subtree. Without parts,
// it uses the whole vocabulary, and prefers the subset that is named label, if there is one.
func (v *Vocabulary) GetLinker(parts []string, label string) (*Linker, error) {
	s := &scope{vocabulary: v}
	if len(parts) == 0 && slices.Contains(v.Subsets, label) {
		s.preferred = label
	}
	key := fmt.Sprintf("%q %q", parts, s.preferred)
	if linker, ok := v.linkers.Get(key); ok {
		return linker, nil
	}
	for _, part := range parts {
		if slices.Contains(v.Subsets, part) {
			s.subsets = append(s.subsets, part)
		} else if lineage := v.Lineage(part); lineage != nil {
			s.rootIDs = append(s.rootIDs, lineage[0].ID)
		} else {
			// The message omits part: a misplaced argument could be a patient's text.
			return nil, fmt.Errorf("unknown subtree after the slash; give the id of a concept, or one of the subsets %q", v.Subsets)
		}
	}
	f, err := v.store.newFinder(s)
	if err != nil {
		return nil, err
	}
	linker := &Linker{f, newCache[string, *Concept](phraseCacheSize)}
	v.linkers.Add(key, linker)
	return linker, nil
}

// Link returns the concept of m, or nil if there is none or several fit equally.
func (l *Linker) Link(m Mention) *Concept {
	rules := l.finder.getRules()
	if c := l.findInContext(m, rules); c != nil {
		return c
	}
	if c := l.find(m.Expanded); c != nil {
		return c
	}
	if m.Text != m.Expanded && rules.MinShortFormLength > 0 && len(m.Text) >= rules.MinShortFormLength {
		return l.find(m.Text)
	}
	return nil
}

// findInContext completes the initial in "L. reuteri" with each word of the document, and returns the only concept that results.
func (l *Linker) findInContext(m Mention, rules *Rules) (found *Concept) {
	if rules.AbbreviatedName == nil || m.ListCapitalized == nil {
		return nil
	}
	groups := rules.AbbreviatedName.FindStringSubmatch(m.Expanded)
	if groups == nil {
		return nil
	}
	for _, word := range m.ListCapitalized(groups[1]) {
		if l.find(word) == nil {
			continue
		}
		if c := l.find(word + " " + groups[2]); c != nil {
			if found != nil && found.ID != c.ID {
				return nil
			}
			found = c
		}
	}
	return found
}

func (l *Linker) find(phrase string) *Concept {
	if len(phrase) > maxPhraseBytes {
		return nil
	}
	c, ok := l.cache.Get(phrase)
	if !ok {
		// phrase may share memory with a whole document.
		phrase = strings.Clone(phrase)
		c = l.finder.find(phrase)
		l.cache.Add(phrase, c)
	}
	return c
}

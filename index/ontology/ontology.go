// Package ontology parses, stores and queries ontologies: their terms, synonyms and is-a hierarchy.
package ontology

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// PhenotypicAbnormality is the HPO term under which all findings lie.
const PhenotypicAbnormality = "HP:0000118"

// A Term is one concept of an ontology. Its ids are CURIEs.
type Term struct {
	ID         string
	Name       string
	Definition string
	Synonyms   []Synonym
	Parents    []string
	AltIDs     []string
	Xrefs      []string
	Obsolete   bool
	ReplacedBy []string
	Consider   []string
	// Rank is a taxon's rank, such as "genus" or "species group", or empty.
	Rank string

	parents, children []*Term
	isFinding         bool
}

// A Synonym is an alternative name of a term.
type Synonym struct {
	Text  string
	Scope string // EXACT, BROAD, NARROW or RELATED
	Type  string // such as "abbreviation" or "layperson"; often empty
}

// An Ontology is a set of terms and their is-a hierarchy. It is read-only, and safe for concurrent use.
type Ontology struct {
	// Release is the date or version that the file declares, or empty.
	Release string
	// Terms holds every term, obsolete ones too, sorted by id.
	Terms []*Term
	// Problems describes each stanza that was skipped or repaired.
	Problems []string
	// Blocked holds the user's block list.
	Blocked []BlockRule
	// Dir is the directory of an added ontology. It is empty for the built-in one.
	Dir string
	// Hash is the SHA-256 of an added ontology's terms file. It is empty for the built-in one.
	Hash string

	byID    map[string]*Term
	byAltID map[string]*Term
}

// A BlockRule forbids matching the phrase Text to the term ID. An empty field is a wildcard.
type BlockRule struct{ ID, Text string }

// New builds an ontology, and takes ownership of terms. It skips or repairs malformed terms, and appends a line to problems for each.
func New(release string, terms []*Term, problems []string) (*Ontology, error) {
	o := &Ontology{
		Release: release, Problems: problems,
		byID: make(map[string]*Term, len(terms)), byAltID: map[string]*Term{},
	}
	for _, t := range terms {
		if first := o.byID[t.ID]; first != nil {
			o.mergeDefinition(first, t)
		} else {
			o.byID[t.ID], o.Terms = t, append(o.Terms, t)
		}
	}
	skipped := map[string]*Term{}
	o.Terms = slices.DeleteFunc(o.Terms, func(t *Term) bool {
		if t.Name == "" && !t.Obsolete {
			o.addProblem("%s has no name and is skipped", t.ID)
			skipped[t.ID] = t
			delete(o.byID, t.ID)
		}
		return skipped[t.ID] != nil
	})
	if len(o.Terms) == 0 {
		return nil, errors.New("no terms found; expected an OBO or OBO Graphs JSON file, such as hp.obo or hp.json")
	}
	slices.SortFunc(o.Terms, compareIDs)
	o.linkTerms(skipped)
	o.markFindings()
	return o, nil
}

// mergeDefinition adds a later definition of the same id to t, as OBO specifies for repeated frames.
func (o *Ontology) mergeDefinition(t, later *Term) {
	if t.Name = cmp.Or(t.Name, later.Name); later.Name != "" && later.Name != t.Name {
		o.addProblem("%s has two names; the second becomes a synonym", t.ID)
		t.addSynonym(Synonym{Text: later.Name, Scope: "EXACT"})
	}
	for _, synonym := range later.Synonyms {
		t.addSynonym(synonym)
	}
	t.Rank = cmp.Or(t.Rank, later.Rank)
	t.Definition, t.Obsolete = cmp.Or(t.Definition, later.Definition), t.Obsolete || later.Obsolete
	for ids, added := range map[*[]string][]string{
		&t.Parents: later.Parents, &t.AltIDs: later.AltIDs, &t.Xrefs: later.Xrefs, &t.ReplacedBy: later.ReplacedBy, &t.Consider: later.Consider,
	} {
		for _, id := range added {
			if !slices.Contains(*ids, id) {
				*ids = append(*ids, id)
			}
		}
	}
}

func compareIDs(a, b *Term) int { return strings.Compare(a.ID, b.ID) }

func (o *Ontology) addProblem(format string, args ...any) {
	o.Problems = append(o.Problems, fmt.Sprintf(format, args...))
}

// linkTerms resolves parents, children and alternative ids. The children of a skipped term attach to its parents, so that one invalid
// stanza does not disconnect a subtree.
func (o *Ontology) linkTerms(skipped map[string]*Term) {
	for _, t := range o.Terms {
		if slices.Contains(t.AltIDs, t.ID) {
			o.addProblem("%s lists itself as an alt_id", t.ID)
			t.AltIDs = slices.DeleteFunc(t.AltIDs, func(id string) bool { return id == t.ID })
		}
		for _, id := range t.AltIDs {
			if known := o.byAltID[id]; known == nil || known.Obsolete {
				o.byAltID[id] = t
			}
		}
		declared := t.Parents
		t.Parents = nil
		for i := 0; i < len(declared); i++ {
			switch id, parent := declared[i], o.byID[declared[i]]; {
			case slices.Contains(declared[:i], id):
			case parent == t:
				o.addProblem("%s lists itself as a parent", t.ID)
			case parent != nil:
				t.Parents = append(t.Parents, id)
				t.parents = append(t.parents, parent)
				parent.children = append(parent.children, t)
			case skipped[id] != nil:
				declared = append(declared, skipped[id].Parents...)
			default:
				o.addProblem("%s has the parent %s, which is not in the file", t.ID, id)
			}
		}
	}
}

func (o *Ontology) markFindings() {
	findings := o.Terms
	if root := o.byID[PhenotypicAbnormality]; root != nil {
		findings = root.Descendants()
	}
	for _, t := range findings {
		t.isFinding = !t.Obsolete
	}
}

// IsFinding reports whether t is a current term below "Phenotypic abnormality".
// In an ontology without that term, every current term is a finding.
func (t *Term) IsFinding() bool { return t.isFinding }

// Findings returns the terms for which IsFinding holds, sorted by id.
func (o *Ontology) Findings() []*Term {
	return slices.DeleteFunc(slices.Clone(o.Terms), func(t *Term) bool { return !t.isFinding })
}

// Term returns the term, current or obsolete, whose own id is id in any spelling, or nil.
func (o *Ontology) Term(id string) *Term { return lookupID(o.byID, id) }

// Resolve returns the current term for id, which may be an alternative or obsolete id, in any spelling. It returns nil if id is
// unknown, or is obsolete without exactly one replacement.
func (o *Ontology) Resolve(id string) *Term {
	const maxReplacements = 16 // bounds a replacement cycle
	for range maxReplacements {
		t, owner := lookupID(o.byID, id), (*Term)(nil)
		if t != nil && !t.Obsolete {
			return t
		}
		if t != nil && len(t.ReplacedBy) == 1 {
			id = t.ReplacedBy[0]
		} else if owner = lookupID(o.byAltID, id); owner != nil {
			id = owner.ID
		} else {
			break
		}
	}
	return nil
}

var looseIDPattern = regexp.MustCompile(`(?:^|[/#])([A-Za-z]+)\s*[:_ -]?\s*(\d+)$`)

// lookupID finds id verbatim, or else in a variant spelling such as hp_0002754, HPO:2754 or an OBO IRI.
func lookupID(terms map[string]*Term, id string) *Term {
	if t := terms[id]; t != nil {
		return t
	}
	parts := looseIDPattern.FindStringSubmatch(strings.TrimSpace(id))
	if parts == nil {
		return nil
	}
	prefix, number := parts[1], parts[2]
	if strings.EqualFold(prefix, "HPO") {
		prefix = "HP"
	}
	for _, p := range []string{strings.ToUpper(prefix), prefix, strings.ToLower(prefix)} {
		for _, n := range []string{number, fmt.Sprintf("%07s", number)} {
			if t := terms[p+":"+n]; t != nil {
				return t
			}
		}
	}
	return nil
}

// IsA reports whether t is ancestor or lies below it.
func (t *Term) IsA(ancestor *Term) bool {
	return t == ancestor || slices.Contains(t.Ancestors(), ancestor)
}

// ParentTerms returns the terms that Parents names. The caller must not modify the slice.
func (t *Term) ParentTerms() []*Term { return t.parents }

// Ancestors returns the terms above t, nearest first, without t.
func (t *Term) Ancestors() []*Term { return t.walk(func(t *Term) []*Term { return t.parents }) }

// Descendants returns the terms below t, nearest first, without t.
func (t *Term) Descendants() []*Term { return t.walk(func(t *Term) []*Term { return t.children }) }

// walk does a breadth-first search, and terminates on cycles.
func (t *Term) walk(next func(*Term) []*Term) []*Term {
	queue, seen := []*Term{t}, map[*Term]bool{t: true}
	for i := 0; i < len(queue); i++ {
		for _, n := range next(queue[i]) {
			if !seen[n] {
				seen[n] = true
				queue = append(queue, n)
			}
		}
	}
	return queue[1:]
}

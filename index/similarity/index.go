package similarity

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/lamella-sql/lamella/index/ontology"
)

// A termIndex is a position in the ontology's Terms.
type termIndex = int32

// noTerm stands for an obsolete term without a replacement.
const noTerm termIndex = -1

// An Index joins annotations with an ontology. It is read-only, and safe for concurrent use.
type Index struct {
	Annotations *Annotations

	ontology *ontology.Ontology
	// termIndexes maps the id of each current term.
	termIndexes map[string]termIndex
	// annotatedTerms resolves Annotations.TermIDs.
	annotatedTerms []termIndex
	// ancestors lists each term and its ancestors, by descending information content.
	ancestors          [][]termIndex
	informationContent []float64

	// Ranker builds the ranker on its first call.
	Ranker func() *Ranker
	// termSets pools the *termSet of Compare.
	termSets sync.Pool
}

// NewIndex fails if a has a term that o lacks.
func NewIndex(o *ontology.Ontology, a *Annotations) (*Index, error) {
	x := &Index{Annotations: a, ontology: o, termIndexes: make(map[string]termIndex, len(o.Terms))}
	for i, term := range o.Terms {
		if !term.Obsolete {
			x.termIndexes[term.ID] = termIndex(i)
		}
	}
	for _, id := range a.TermIDs {
		term := x.findTerm(id)
		if term == noTerm && o.Term(id) == nil {
			return nil, fmt.Errorf("the annotations of %s use %s, which is not in this ontology; add it again with its own phenotype.hpoa: "+
				"lamella ontology add NAME hp.obo --annotations phenotype.hpoa --replace", a.Release, id)
		}
		x.annotatedTerms = append(x.annotatedTerms, term)
	}
	x.collectAncestors()
	x.computeInformationContent()
	x.Ranker = sync.OnceValue(func() *Ranker { return newRanker(x, tunedParameters()) })
	x.termSets.New = func() any { return x.newTermSet() }
	return x, nil
}

// collectAncestors lists each term's ancestors breadth-first. It terminates on cycles.
func (x *Index) collectAncestors() {
	parents := make([][]termIndex, len(x.ontology.Terms))
	for i, term := range x.ontology.Terms {
		for _, id := range term.Parents {
			if parent, isCurrent := x.termIndexes[id]; isCurrent {
				parents[i] = append(parents[i], parent)
			}
		}
	}
	x.ancestors = make([][]termIndex, len(parents))
	visited := x.newTermSet()
	var queue []termIndex
	for i := range parents {
		visited.clear()
		queue = append(queue[:0], termIndex(i))
		visited.add(queue[0])
		for next := 0; next < len(queue); next++ {
			for _, parent := range parents[queue[next]] {
				if visited.add(parent) {
					queue = append(queue, parent)
				}
			}
		}
		x.ancestors[i] = slices.Clone(queue)
	}
}

// computeInformationContent sets -ln(fraction of the diseases that have the term or a descendant), and sorts ancestors by it.
// A term that no disease has counts as one disease.
func (x *Index) computeInformationContent() {
	counts, visited := make([]int, len(x.ancestors)), x.newTermSet()
	diseaseCount := 0
	for _, disease := range x.Annotations.Diseases {
		visited.clear()
		hasTerm := false
		for _, row := range disease.Rows {
			term := x.annotatedTerms[row.Term]
			if term == noTerm || row.Excluded || row.Examined > 0 && row.Affected == 0 {
				continue
			}
			hasTerm = true
			for _, ancestor := range x.ancestors[term] {
				if visited.add(ancestor) {
					counts[ancestor]++
				}
			}
		}
		if hasTerm {
			diseaseCount++
		}
	}
	x.informationContent = make([]float64, len(counts))
	for term, count := range counts {
		x.informationContent[term] = math.Log(float64(max(diseaseCount, 1)) / float64(max(count, 1)))
	}
	for _, ancestors := range x.ancestors {
		slices.SortStableFunc(ancestors, func(a, b termIndex) int { return cmp.Compare(counts[a], counts[b]) })
	}
}

// findTerm resolves an id in any spelling, or returns noTerm.
func (x *Index) findTerm(id string) termIndex {
	if term, isCurrent := x.termIndexes[id]; isCurrent {
		return term
	}
	if term := x.ontology.Resolve(id); term != nil {
		return x.termIndexes[term.ID]
	}
	return noTerm
}

// resolveID is findTerm with an error that names id. argument says where id came from.
func (x *Index) resolveID(id, argument string) (termIndex, error) {
	if term := x.findTerm(id); term != noTerm {
		return term, nil
	}
	if term := x.ontology.Term(id); term != nil {
		return noTerm, fmt.Errorf("%s is obsolete and has no single replacement; hpo_terms() lists the candidates under consider", term.ID)
	}
	return noTerm, fmt.Errorf("%s is not a term of the ontology (release %s); hpo_normalize finds the id of a phrase",
		describeID(id, argument), cmp.Or(x.ontology.Release, "not stated"))
}

// describeID returns id if it has the form of an ontology id. Any other value may be a patient's text, so only argument is named.
func describeID(id, argument string) string {
	if id = strings.TrimSpace(id); regexp.MustCompile(`^(?:(?i:HPO?)[:_ -]?\w{1,10}|[A-Za-z]{2,10}[:_][A-Z]?\d{1,9})$`).MatchString(id) {
		return id
	}
	return "a value of " + argument
}

// appendFindings resolves ids and appends each distinct finding to terms. It skips empty ids, and
// the terms outside Phenotypic abnormality. It overwrites visited.
func (x *Index) appendFindings(terms []termIndex, ids []string, argument string, visited *termSet) ([]termIndex, error) {
	visited.clear()
	for _, id := range ids {
		if id == "" {
			continue
		}
		term, err := x.resolveID(id, argument)
		if err != nil {
			return nil, err
		}
		if x.ontology.Terms[term].IsFinding() && visited.add(term) {
			terms = append(terms, term)
		}
	}
	return terms, nil
}

// InformationContent returns -ln of the fraction of diseases that have the term or a descendant.
func (x *Index) InformationContent(id string) (float64, error) {
	term, err := x.resolveID(id, "id")
	if err != nil {
		return 0, err
	}
	return x.informationContent[term], nil
}

// isA reports whether term is ancestor or a descendant of it.
func (x *Index) isA(term, ancestor termIndex) bool {
	return slices.Contains(x.ancestors[term], ancestor)
}

// A termSet is a set of terms that is cleared in constant time.
type termSet struct {
	generations []uint64
	generation  uint64
}

func (x *Index) newTermSet() *termSet { return &termSet{make([]uint64, len(x.ontology.Terms)), 1} }

func (s *termSet) clear() { s.generation++ }

func (s *termSet) has(term termIndex) bool { return s.generations[term] == s.generation }

// add reports whether term is new.
func (s *termSet) add(term termIndex) bool {
	isNew := !s.has(term)
	s.generations[term] = s.generation
	return isNew
}

// setAncestors makes s the union of the terms and their ancestors.
func (x *Index) setAncestors(s *termSet, terms []termIndex) {
	s.clear()
	for _, term := range terms {
		for _, ancestor := range x.ancestors[term] {
			s.generations[ancestor] = s.generation
		}
	}
}

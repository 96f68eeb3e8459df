package similarity

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// A Ranker scores every disease for a patient, by inverted lists. It is safe for concurrent use.
type Ranker struct {
	parameters
	index *Index
	// rows, sizes and relatives are indexed by disease.
	rows      [][]pooledRow
	sizes     []float64
	relatives [][]relative
	// rowPositions, descendants and lists are indexed by term. descendants has only annotated terms, and may include the term itself.
	rowPositions [][]rowPosition
	descendants  [][]termIndex
	lists        []atomic.Pointer[termLists]
	// sources lists the distinct prefixes of the disease ids.
	sources []string
	// getCitations indexes the references on its first call.
	getCitations func() *citations
	// buffers pools *scoreBuffers.
	buffers sync.Pool
}

type scoreBuffers struct {
	support, penalties []int64
	best               []int32
	terms              *termSet
}

// A rowPosition indexes Ranker.rows.
type rowPosition struct{ disease, row int32 }

func newRanker(x *Index, p parameters) *Ranker {
	diseases, termCount := x.Annotations.Diseases, len(x.ancestors)
	r := &Ranker{
		parameters: p, index: x, relatives: findRelatives(diseases, &p),
		rowPositions: make([][]rowPosition, termCount), descendants: make([][]termIndex, termCount), lists: make([]atomic.Pointer[termLists], termCount),
	}
	for i := range diseases {
		rows := x.poolRows(&diseases[i], nil)
		r.rows, r.sizes = append(r.rows, rows), append(r.sizes, r.computeSize(rows))
		for j, row := range rows {
			r.rowPositions[row.term] = append(r.rowPositions[row.term], rowPosition{int32(i), int32(j)})
		}
		if source := diseases[i].source(); !slices.Contains(r.sources, source) {
			r.sources = append(r.sources, source)
		}
	}
	for term, positions := range r.rowPositions {
		if len(positions) > 0 {
			for _, ancestor := range x.ancestors[term] {
				r.descendants[ancestor] = append(r.descendants[ancestor], termIndex(term))
			}
		}
	}
	r.getCitations = sync.OnceValue(func() *citations { return indexCitations(x.Annotations) })
	r.buffers.New = func() any {
		return &scoreBuffers{make([]int64, len(diseases)), make([]int64, len(diseases)), make([]int32, len(diseases)), x.newTermSet()}
	}
	return r
}

// A Query describes one patient.
type Query struct {
	// Present and Absent hold HPO ids.
	Present, Absent []string
	// K is the maximum number of results. It must be positive.
	K int
	// Source restricts the diseases to one id prefix, such as OMIM, unless it is empty.
	Source string
	// OmitReferences lists publications, such as PMID:123, whose annotations are ignored.
	OmitReferences []string
}

// A scoredDisease has a score in units of 1/unit².
type scoredDisease struct {
	disease int32
	score   int64
}

func toFloat(score int64) float64 { return float64(score) / (unit * unit) }

// compareScored orders by descending score, then by disease id.
func compareScored(a, b scoredDisease) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return cmp.Compare(a.disease, b.disease)
}

// A scoring is the state of one query.
type scoring struct {
	*Ranker
	present, absent []termIndex
	evidence        []evidence
	omission        omission
	// candidates holds the diseases that a present term supports, in order of id.
	candidates []scoredDisease
}

func (r *Ranker) scoreDiseases(q *Query) (s *scoring, err error) {
	if q.K < 1 {
		return nil, fmt.Errorf("k must be 1 or more, not %d", q.K)
	}
	source := slices.IndexFunc(r.sources, func(source string) bool { return strings.EqualFold(source, q.Source) })
	if q.Source != "" && source < 0 {
		return nil, fmt.Errorf("unknown source; choose '%s'", strings.Join(r.sources, "', '"))
	}
	buffers := r.buffers.Get().(*scoreBuffers)
	defer r.buffers.Put(buffers)
	s = &scoring{Ranker: r}
	if s.present, err = r.index.appendFindings(nil, q.Present, "present", buffers.terms); err != nil {
		return nil, err
	}
	if s.absent, err = r.index.appendFindings(nil, q.Absent, "absent", buffers.terms); err != nil {
		return nil, err
	}
	if s.omission, err = r.omitReferences(q.OmitReferences); err != nil {
		return nil, err
	}
	s.evidence = r.buildEvidence(s.present, s.absent, buffers.terms)
	support, penalties := buffers.support, buffers.penalties
	clear(support)
	clear(penalties)
	addScores := func(getLists listSource) {
		for i := range s.evidence {
			if e := &s.evidence[i]; e.kind == supportList {
				e.addScores(getLists, support, buffers.best)
			} else {
				e.addScores(getLists, penalties, buffers.best)
			}
		}
	}
	addScores(r.getLists)
	if s.omission.rows != nil {
		for disease := range s.omission.rows {
			support[disease], penalties[disease] = 0, 0
		}
		addScores(s.omission.getLists)
	}
	start, stop := 0, len(support)
	if source >= 0 {
		// Sorted ids with one prefix are contiguous, and ';' follows ':'.
		start, stop = r.findDisease(r.sources[source]+":"), r.findDisease(r.sources[source]+";")
	}
	s.candidates = make([]scoredDisease, 0, stop-start)
	for disease := start; disease < stop; disease++ {
		if support[disease] > 0 {
			s.candidates = append(s.candidates, scoredDisease{int32(disease), support[disease] + penalties[disease]})
		}
	}
	return s, nil
}

// findDisease returns the index of the first disease whose id is not less than id.
func (r *Ranker) findDisease(id string) int {
	i, _ := slices.BinarySearchFunc(r.index.Annotations.Diseases, id, func(d Disease, id string) int { return strings.Compare(d.ID, id) })
	return i
}

// selectTop returns the best k of candidates in order, and overwrites candidates. It takes O(n log k) time.
func selectTop(candidates []scoredDisease, k int) []scoredDisease {
	k = min(k, len(candidates))
	top, threshold := candidates[:0], scoredDisease{score: math.MinInt64}
	for _, candidate := range candidates {
		if compareScored(candidate, threshold) < 0 {
			if top = append(top, candidate); len(top) == 2*k {
				slices.SortFunc(top, compareScored)
				top, threshold = top[:k], top[k-1]
			}
		}
	}
	slices.SortFunc(top, compareScored)
	return top[:k]
}

// A RankedDisease is one result of RankDiseases.
type RankedDisease struct {
	*Disease
	// Score is the sum of the matches' scores.
	Score float64

	index      int32
	getMatcher func() *matcher
}

// ListMatches returns a Match for each distinct input finding: the present ones, then the absent ones. It is computed on demand,
// to bound the memory of a batch. The results of one query share scratch space, so they must not call it concurrently.
func (d *RankedDisease) ListMatches() []Match { return d.getMatcher().matchTerms(d.index) }

// RankDiseases returns the best q.K diseases that a present term supports, best first. Equal scores are in order of id.
func (r *Ranker) RankDiseases(q Query) ([]RankedDisease, error) {
	s, err := r.scoreDiseases(&q)
	if err != nil {
		return nil, err
	}
	top := selectTop(s.candidates, q.K)
	s.candidates = nil
	ranked, getMatcher := make([]RankedDisease, len(top)), sync.OnceValue(s.newMatcher)
	for i, candidate := range top {
		ranked[i] = RankedDisease{&r.index.Annotations.Diseases[candidate.disease], toFloat(candidate.score), candidate.disease, getMatcher}
	}
	return ranked, nil
}

// A RankedGene has the score of its best disease.
type RankedGene struct {
	Gene
	Disease *Disease
	Score   float64
}

// RankGenes returns the best q.K genes, best first. The genes of one disease are in order of symbol.
func (r *Ranker) RankGenes(q Query) ([]RankedGene, error) {
	s, err := r.scoreDiseases(&q)
	if err != nil {
		return nil, err
	}
	var ranked []RankedGene
	seen := map[string]bool{}
	// Diseases share genes, and some have none, so the number that yields K genes is found by doubling.
	for done, count := 0, min(q.K, len(s.candidates)); done < len(s.candidates); done, count = count, min(2*count, len(s.candidates)) {
		for _, candidate := range selectTop(slices.Clone(s.candidates), count)[done:] {
			disease := &r.index.Annotations.Diseases[candidate.disease]
			for _, gene := range disease.Genes {
				if !seen[gene.ID] {
					seen[gene.ID] = true
					if ranked = append(ranked, RankedGene{gene, disease, toFloat(candidate.score)}); len(ranked) == q.K {
						return ranked, nil
					}
				}
			}
		}
	}
	return ranked, nil
}

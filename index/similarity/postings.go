package similarity

import (
	"iter"
	"maps"
	"math"
	"slices"
	"sort"
)

// unit is the fixed-point value of 1. Integer sums make a score independent of the order of the input terms.
const unit = 1000

func toFixedPoint(value float64) int32 { return int32(math.Round(value * unit)) }

// A posting is one disease's value for a term, in fixed point.
type posting struct{ disease, value int32 }

type listKind int

const (
	supportList   listKind = iota // the log likelihood ratio of a present term
	absenceList                   // the penalty for an absent term
	exclusionList                 // the penalty for a present term that the disease excludes
	listKindCount
)

// termLists holds one term's inverted lists, each sorted by disease.
type termLists struct {
	postings [listKindCount][]posting
	// logBackground is ln of the term's mean frequency over diseases.
	logBackground float64
}

// A termProfile accumulates one disease's annotations at and below a term.
type termProfile struct {
	// isDirect is false if only descendants of the term are annotated.
	isDirect bool
	// maxOwn and union are the maximum and the noisy-or of the disease's own frequencies.
	maxOwn, union, maxInherited float64
	// exclusion is the confidence, in [0, 1], that the disease lacks the term.
	exclusion float64
}

// buildProfiles accumulates rows, which yields a disease with each of its rows at or below term.
func (r *Ranker) buildProfiles(term termIndex, rows iter.Seq2[int32, *pooledRow]) map[int32]termProfile {
	profiles := map[int32]termProfile{}
	for disease, row := range rows {
		p := profiles[disease]
		switch {
		case !row.isExcluded():
			frequency := r.estimateFrequency(row)
			p.isDirect, p.maxOwn, p.union = p.isDirect || row.term == term, max(p.maxOwn, frequency), p.union+frequency*(1-p.union)
		case row.term != term:
			continue
		case row.isNegated:
			p.exclusion = 1
		default:
			p.exclusion = float64(row.examined) / (float64(row.examined) + r.PriorCount)
		}
		profiles[disease] = p
	}
	for _, disease := range slices.Collect(maps.Keys(profiles)) {
		if frequency := profiles[disease].maxOwn; frequency > 0 {
			for _, relative := range r.relatives[disease] {
				p := profiles[relative.disease]
				p.maxInherited = max(p.maxInherited, relative.weight*frequency)
				profiles[relative.disease] = p
			}
		}
	}
	return profiles
}

func (r *Ranker) computeOwnFrequency(p termProfile) float64 {
	return p.maxOwn + r.UnionWeight*(p.union-p.maxOwn)
}

// computeSize sums the frequencies of a disease's terms.
func (r *Ranker) computeSize(rows []pooledRow) (size float64) {
	for i := range rows {
		if !rows[i].isExcluded() {
			size += r.estimateFrequency(&rows[i])
		}
	}
	return size
}

// add appends a disease's postings. A disease of size 0 has no term of its own, and gets none.
func (l *termLists) add(r *Ranker, disease int32, size float64, p termProfile) {
	if size == 0 {
		return
	}
	appendPosting := func(kind listKind, value float64) {
		l.postings[kind] = append(l.postings[kind], posting{disease, toFixedPoint(value)})
	}
	own := r.computeOwnFrequency(p)
	if frequency := max(own, p.maxInherited); frequency > 0 {
		support := r.Bias + r.FrequencyWeight*math.Log(frequency) - l.logBackground - r.SizeWeight*math.Log1p(size)
		if !p.isDirect {
			support -= r.IndirectPenalty
		}
		appendPosting(supportList, support)
	}
	if own > 0 {
		appendPosting(absenceList, r.AbsentPenalty*math.Pow(own, r.AbsentExponent))
	} else if p.exclusion > 0 {
		appendPosting(exclusionList, r.ExcludedPenalty*p.exclusion)
	}
}

// getLists builds a term's lists on first use, so that a first query pays only for its own terms.
func (r *Ranker) getLists(term termIndex) *termLists {
	if lists := r.lists[term].Load(); lists != nil {
		return lists
	}
	profiles := r.buildProfiles(term, func(yield func(int32, *pooledRow) bool) {
		for _, descendant := range r.descendants[term] {
			for _, position := range r.rowPositions[descendant] {
				if !yield(position.disease, &r.rows[position.disease][position.row]) {
					return
				}
			}
		}
	})
	diseases, frequencySum := slices.Sorted(maps.Keys(profiles)), r.BackgroundCount
	for _, disease := range diseases {
		p := profiles[disease]
		frequencySum += max(r.computeOwnFrequency(p), p.maxInherited)
	}
	// The denominator's floor keeps the ratio of a small annotation file's terms above 1.
	const minDiseaseCount = 1000
	lists := &termLists{logBackground: math.Log(frequencySum / float64(max(len(r.rows), minDiseaseCount)))}
	for _, disease := range diseases {
		lists.add(r, disease, r.sizes[disease], profiles[disease])
	}
	r.lists[term].Store(lists) // concurrent builders store equal lists
	return lists
}

// An evidence adds weight * max(0, the largest value + offset among its probes) to each disease's score.
type evidence struct {
	term   termIndex
	kind   listKind
	weight int32
	probes []probe
}

type probe struct {
	term   termIndex
	offset int32
}

// A listSource returns a term's lists.
type listSource func(termIndex) *termLists

// addScores adds e to every disease's score. best is scratch space of the same length as scores.
func (e *evidence) addScores(getLists listSource, scores []int64, best []int32) {
	clear(best)
	weight := int64(e.weight)
	for _, probe := range e.probes {
		for _, p := range getLists(probe.term).postings[e.kind] {
			gain := max(0, p.value+probe.offset-best[p.disease])
			best[p.disease] += gain
			scores[p.disease] += weight * int64(gain)
		}
	}
}

// computeScore returns what addScores adds to one disease's score.
func (e *evidence) computeScore(getLists listSource, disease int32) int64 {
	best := int32(0)
	for _, probe := range e.probes {
		postings := getLists(probe.term).postings[e.kind]
		i := sort.Search(len(postings), func(i int) bool { return postings[i].disease >= disease })
		if i < len(postings) && postings[i].disease == disease {
			best = max(best, postings[i].value+probe.offset)
		}
	}
	return int64(e.weight) * int64(best)
}

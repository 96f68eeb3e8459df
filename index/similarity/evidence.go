package similarity

import "slices"

// buildEvidence converts a patient's distinct findings. An input term that another implies adds nothing: the
// ancestor of a present term, whether it is listed as present or as absent, and the descendant of an absent term.
func (r *Ranker) buildEvidence(present, absent []termIndex, implied *termSet) (result []evidence) {
	x := r.index
	implied.clear()
	for _, term := range present {
		for _, ancestor := range x.ancestors[term] {
			if ancestor != term {
				implied.add(ancestor)
			}
		}
	}
	specific := slices.DeleteFunc(slices.Clone(present), implied.has)
	descendantCounts := map[termIndex]int{}
	for _, term := range specific {
		for _, ancestor := range x.ancestors[term] {
			descendantCounts[ancestor]++
		}
	}
	for _, term := range specific {
		weight := toFixedPoint(1 / (1 + r.RedundancyWeight*x.sumOverlap(term, descendantCounts)))
		support, exclusion := evidence{term, supportList, weight, nil}, evidence{term, exclusionList, -weight, nil}
		for _, ancestor := range x.ancestors[term] {
			if !x.ontology.Terms[ancestor].IsFinding() {
				continue
			}
			penalty := 0.0
			if ancestor != term {
				penalty = r.InexactPenalty + r.DistancePenalty*(x.informationContent[term]-x.informationContent[ancestor])
			}
			support.probes = append(support.probes, probe{ancestor, -toFixedPoint(penalty)})
			exclusion.probes = append(exclusion.probes, probe{term: ancestor})
		}
		result = append(result, support, exclusion)
	}
	absent = slices.DeleteFunc(slices.Clone(absent), func(term termIndex) bool { return descendantCounts[term] > 0 })
	implied.clear()
	for _, term := range absent {
		implied.add(term)
	}
	for _, term := range absent {
		if !slices.ContainsFunc(x.ancestors[term], func(ancestor termIndex) bool { return ancestor != term && implied.has(ancestor) }) {
			result = append(result, evidence{term, absenceList, -unit, []probe{{term: term}}})
		}
	}
	return result
}

// sumOverlap estimates the sum, over the other input terms, of the fraction of term's information content that each
// shares. descendantCounts holds the number of input terms at or below each ancestor.
func (x *Index) sumOverlap(term termIndex, descendantCounts map[termIndex]int) float64 {
	shared, counted := 0.0, 1
	for _, ancestor := range x.ancestors[term] {
		if count := descendantCounts[ancestor]; count > counted {
			shared, counted = shared+float64(count-counted)*x.informationContent[ancestor], count
		}
	}
	if shared == 0 {
		return 0
	}
	return shared / x.informationContent[term]
}

package similarity

import "slices"

// Compare returns the symmetric Resnik best-match similarity of two lists of ids, divided by its maximum: each term
// contributes the information content of its most informative ancestor in common with the other list, out of its own.
// The result is in [0, 1]. isDefined is false if a list has no finding.
func (x *Index) Compare(a, b []string) (similarity float64, isDefined bool, err error) {
	set := x.termSets.Get().(*termSet)
	defer x.termSets.Put(set)
	const stackTermCount = 64
	aTerms, err := x.appendFindings(make([]termIndex, 0, stackTermCount), a, "a", set)
	if err != nil {
		return 0, false, err
	}
	bTerms, err := x.appendFindings(make([]termIndex, 0, stackTermCount), b, "b", set)
	if err != nil || len(aTerms) == 0 || len(bTerms) == 0 {
		return 0, false, err
	}
	// Sorting makes the floating-point sums independent of the input order.
	slices.Sort(aTerms)
	slices.Sort(bTerms)
	aShared, aTotal := x.sumSharedInformation(aTerms, bTerms, set)
	bShared, bTotal := x.sumSharedInformation(bTerms, aTerms, set)
	if aTotal+bTotal == 0 { // every disease has every one of the terms
		return 1, true, nil
	}
	return (aShared + bShared) / (aTotal + bTotal), true, nil
}

// sumSharedInformation overwrites set.
func (x *Index) sumSharedInformation(terms, others []termIndex, set *termSet) (shared, total float64) {
	x.setAncestors(set, others)
	for _, term := range terms {
		total += x.informationContent[term]
		for _, ancestor := range x.ancestors[term] {
			if set.has(ancestor) {
				shared += x.informationContent[ancestor]
				break
			}
		}
	}
	return shared, total
}

package similarity

import (
	"errors"
	"iter"
	"maps"
	"slices"
	"strings"
)

// citations is the inverse of Annotations.References.
type citations struct {
	// references maps an upper-cased publication id to the indexes of the References that hold it.
	references map[string][]int32
	// diseases lists the diseases that have a row with each of References.
	diseases [][]int32
}

func indexCitations(a *Annotations) *citations {
	c := &citations{map[string][]int32{}, make([][]int32, len(a.References))}
	for i, references := range a.References {
		for _, publication := range splitReferences(strings.ToUpper(references)) {
			c.references[publication] = append(c.references[publication], int32(i))
		}
	}
	for i, disease := range a.Diseases {
		for _, row := range disease.Rows {
			if citing := c.diseases[row.Reference]; len(citing) == 0 || citing[len(citing)-1] != int32(i) {
				c.diseases[row.Reference] = append(citing, int32(i))
			}
		}
	}
	return c
}

// An omission replaces the rows and postings of the diseases that change when some publications are ignored.
// The zero value changes nothing.
type omission struct {
	rows     map[int32][]pooledRow
	getLists listSource
}

// omitReferences drops every row that cites one of publications. Background frequencies do not change.
func (r *Ranker) omitReferences(publications []string) (o omission, err error) {
	omitted := map[int32]bool{}
	for _, publication := range publications {
		if publication == "" {
			continue
		}
		if !isCURIE(publication) {
			return o, errors.New("omit_references must hold ids with their prefix, such as PMID:31675180")
		}
		for _, reference := range r.getCitations().references[strings.ToUpper(publication)] {
			omitted[reference] = true
		}
	}
	if len(omitted) == 0 {
		return o, nil
	}
	o.rows = map[int32][]pooledRow{}
	for reference := range omitted {
		for _, disease := range r.getCitations().diseases[reference] {
			o.rows[disease] = nil
			for _, relative := range r.relatives[disease] {
				o.rows[relative.disease] = nil
			}
		}
	}
	diseases := slices.Sorted(maps.Keys(o.rows))
	for _, disease := range diseases {
		o.rows[disease] = r.index.poolRows(&r.index.Annotations.Diseases[disease], omitted)
	}
	// The changed diseases inherit from their relatives, so those are read too.
	contributors := maps.Clone(o.rows)
	for _, disease := range diseases {
		for _, relative := range r.relatives[disease] {
			contributors[relative.disease], _ = o.getDisease(r, relative.disease)
		}
	}
	cache := map[termIndex]*termLists{}
	o.getLists = func(term termIndex) *termLists {
		if cache[term] == nil {
			profiles := r.buildProfiles(term, r.filterRows(contributors, term))
			cache[term] = &termLists{logBackground: r.getLists(term).logBackground}
			for _, disease := range diseases {
				cache[term].add(r, disease, r.computeSize(o.rows[disease]), profiles[disease])
			}
		}
		return cache[term]
	}
	return o, nil
}

// filterRows yields each disease with its rows at or below term.
func (r *Ranker) filterRows(rowsByDisease map[int32][]pooledRow, term termIndex) iter.Seq2[int32, *pooledRow] {
	return func(yield func(int32, *pooledRow) bool) {
		for disease, rows := range rowsByDisease {
			for i := range rows {
				if r.index.isA(rows[i].term, term) && !yield(disease, &rows[i]) {
					return
				}
			}
		}
	}
}

// getDisease returns a disease's rows, and the source of its postings.
func (o *omission) getDisease(r *Ranker, disease int32) ([]pooledRow, listSource) {
	if rows, isChanged := o.rows[disease]; isChanged {
		return rows, o.getLists
	}
	return r.rows[disease], r.getLists
}

package similarity

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/index/ontology"
)

// A pooledRow is the merger of one disease's rows for one term.
type pooledRow struct {
	term               termIndex
	affected, examined int64
	// stated is the largest percentage or frequency class, or 0.
	stated float64
	// isUnquantified and isNegated report a row without a frequency, and an Excluded row.
	isUnquantified, isNegated bool
}

// isExcluded reports whether no row says that a patient had the term.
func (p *pooledRow) isExcluded() bool { return p.affected == 0 && p.stated == 0 && !p.isUnquantified }

// poolRows returns a disease's rows, merged by term and sorted by it. It omits the rows whose Reference is in omitted.
func (x *Index) poolRows(disease *Disease, omitted map[int32]bool) []pooledRow {
	pooled := make([]pooledRow, 0, len(disease.Rows))
	for _, row := range disease.Rows {
		if term := x.annotatedTerms[row.Term]; term != noTerm && !omitted[row.Reference] {
			isUnquantified := !row.Excluded && row.Examined == 0 && row.Frequency == 0
			pooled = append(pooled, pooledRow{term, int64(row.Affected), int64(row.Examined), row.Frequency, isUnquantified, row.Excluded})
		}
	}
	slices.SortFunc(pooled, func(a, b pooledRow) int { return cmp.Compare(a.term, b.term) })
	merged := pooled[:0]
	for _, row := range pooled {
		if len(merged) == 0 || merged[len(merged)-1].term != row.term {
			merged = append(merged, row)
			continue
		}
		last := &merged[len(merged)-1]
		last.affected, last.examined, last.stated = last.affected+row.affected, last.examined+row.examined, max(last.stated, row.stated)
		last.isUnquantified, last.isNegated = last.isUnquantified || row.isUnquantified, last.isNegated || row.isNegated
	}
	return merged
}

// estimateFrequency smooths the frequency of a row that is not excluded.
func (p *parameters) estimateFrequency(row *pooledRow) float64 {
	switch {
	case row.affected > 0:
		return (float64(row.affected) + p.PriorCount*p.PriorFrequency) / (float64(row.examined) + p.PriorCount)
	case row.stated > 0:
		return row.stated
	}
	return p.DefaultFrequency * p.PriorCount / (float64(row.examined) + p.PriorCount)
}

// An Annotation is what a disease's rows say of one term.
type Annotation struct {
	Term *ontology.Term
	// Frequency is the pooled ratio, or else the stated percentage or class. It is 0 if the term is
	// excluded, and nil if it is unknown.
	Frequency *float64
	// Affected of Examined patients had the term, over all rows with counts.
	Affected, Examined int64
}

func (x *Index) toAnnotation(row *pooledRow) *Annotation {
	annotation := &Annotation{Term: x.ontology.Terms[row.term], Affected: row.affected, Examined: row.examined}
	if row.affected > 0 {
		annotation.Frequency = new(float64(row.affected) / float64(row.examined))
	} else if row.stated > 0 || row.isExcluded() {
		annotation.Frequency = new(row.stated)
	}
	return annotation
}

// ListAnnotations yields a disease's annotations in order of term id, each with its sorted references.
func (x *Index) ListAnnotations(disease *Disease) iter.Seq2[*Annotation, []string] {
	return func(yield func(*Annotation, []string) bool) {
		references := map[termIndex][]string{}
		for _, row := range disease.Rows {
			term := x.annotatedTerms[row.Term]
			references[term] = append(references[term], splitReferences(x.Annotations.References[row.Reference])...)
		}
		for _, row := range x.poolRows(disease, nil) {
			slices.Sort(references[row.term])
			if !yield(x.toAnnotation(&row), slices.Compact(references[row.term])) {
				return
			}
		}
	}
}

func splitReferences(references string) []string {
	return strings.FieldsFunc(references, func(r rune) bool { return r == ';' || r == ' ' })
}

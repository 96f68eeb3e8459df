package linking

import (
	"fmt"

	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/index/ontology"
	"github.com/lamella-sql/lamella/index/vector"
)

// exampleIndex holds the vectors and terms of labelled training mentions. The bundle does not contain their text.
type exampleIndex struct {
	withHeading, withoutHeading exampleSet
	counts                      map[*ontology.Term]float32
}

type exampleSet struct {
	vector.Matrix
	terms []*ontology.Term
}

// loadExamples skips the examples whose terms are not findings of o.
func loadExamples(bundle infer.Bundle, o *ontology.Ontology) (*exampleIndex, error) {
	var rows []struct {
		Term   string  `json:"term"`
		Headed bool    `json:"headed"`
		Count  float32 `json:"count"`
	}
	if err := bundle.ReadJSON("examples.json", &rows); err != nil {
		return nil, err
	}
	table, err := infer.LoadTable(bundle, "examples.bin")
	if err != nil {
		return nil, err
	}
	if table.Rows != len(rows) {
		return nil, bundle.WrapCorrupt("examples.bin", fmt.Errorf("it has %d rows, and examples.json has %d", table.Rows, len(rows)))
	}
	e := &exampleIndex{counts: map[*ontology.Term]float32{}}
	embedding := make([]float32, table.Width)
	for i, row := range rows {
		term := o.Resolve(row.Term)
		if term == nil || !term.IsFinding() {
			continue
		}
		table.CopyRow(embedding, i)
		set := e.selectSet(row.Headed)
		set.Append(vector.NewVector(embedding))
		set.terms = append(set.terms, term)
		if !row.Headed {
			e.counts[term] += row.Count
		}
	}
	return e, nil
}

func (e *exampleIndex) selectSet(hasHeading bool) *exampleSet {
	if hasHeading {
		return &e.withHeading
	}
	return &e.withoutHeading
}

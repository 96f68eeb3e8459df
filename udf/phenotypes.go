package udf

import (
	"context"

	"github.com/lamella-sql/lamella/engine"
	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/internal/schema"
	"github.com/lamella-sql/lamella/models"
)

var phenotypeFuncs = []Func{{
	Name: "phenotypes", Section: "Extraction",
	Doc: "The clinical findings in a text as HPO terms, with whether each is present, whose it is, and its onset, severity and side. " +
		"`model := 'fast'` uses the dictionary alone.",
	Example: "SELECT mention, concept_name, status, experiencer\nFROM phenotypes('Short fingers and toes. No ptosis. Her uncle has epilepsy.')",
	Args:    []Field{{Name: "text", Type: Varchar}},
	Options: []Field{
		modelOption, ontologyOption,
		{Name: "nested", Type: Boolean, Doc: "also report the findings that lie inside more specific ones"},
		thresholdOption,
	},
	Returns: ListOf(StructOf(schema.Phenotype...)),
	Eval:    evalPhenotypes,
}}

func evalPhenotypes(ctx context.Context, calls []Call) (func(int) any, error) {
	texts, call := collectStrings(calls, "text"), calls[0]
	found, err := call.engine.Phenotypes(ctx, texts, engine.PhenotypeOptions{
		Model: call.String("model"), Ontology: call.String("ontology"), Nested: call.Bool("nested"), Threshold: call.Float("threshold"),
	})
	return func(i int) any {
		rows, offsets := make([]any, len(found[i])), text.NewOffsets(texts[i])
		for j, p := range found[i] {
			row := withFragments(map[string]any{
				"concept_id": p.Term.ID, "concept_name": p.Term.Name,
				"score": models.RoundScore(p.Score), "evidence": texts[i][p.Evidence.Start:p.Evidence.Stop],
			}, texts[i], offsets, p.Fragments)
			p.FillRow(row)
			rows[j] = row
		}
		return rows
	}, err
}

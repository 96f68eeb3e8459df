package udf

import (
	"context"

	"github.com/lamella-sql/lamella/engine"
	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/internal/schema"
)

var conceptsOption = Field{
	Name: "ontology", Type: Any,
	Doc: "a name in `lamella_ontologies()`, or a list of them, to link to in place of the model's own vocabularies; the first that links a mention wins",
}

var entityFuncs = []Func{{
	Name: "ner", Section: "Extraction",
	Doc:     "The entities of a text, in text order. They do not overlap.",
	Example: "FROM ner('Lactobacillus rhamnosus reduced anxiety in mice.')",
	Args:    []Field{{Name: "text", Type: Varchar}},
	Options: []Field{
		modelOption,
		{Name: "labels", Type: ListOf(Varchar), Doc: "the only labels to report; `lamella_labels()` lists them, and a GLiNER model takes any"},
		conceptsOption, thresholdOption,
	},
	Returns: ListOf(StructOf(schema.Entity...)),
	Eval:    findEntities,
}}

func findEntities(ctx context.Context, calls []Call) (func(int) any, error) {
	texts, first := collectStrings(calls, "text"), calls[0]
	ontologies, err := joinOntologies(first)
	if err != nil {
		return nil, err
	}
	found, err := first.engine.Entities(ctx, texts, engine.EntityOptions{
		Model: first.String("model"), Ontology: ontologies, Labels: first.Strings("labels"), Threshold: first.Float("threshold"),
	})
	return func(i int) any {
		offsets, rows := text.NewOffsets(texts[i]), make([]any, len(found[i]))
		for j, e := range found[i] {
			rows[j] = map[string]any{
				"start": offsets.Rune(e.Start), "stop": offsets.Rune(e.Stop), "mention": texts[i][e.Start:e.Stop],
				"label": e.Label.Name, "score": e.Score, "concept_id": orNull(e.ConceptID), "concept_name": e.ConceptName,
			}
		}
		return rows
	}, err
}

package udf

import (
	"context"
	"errors"

	"github.com/lamella-sql/lamella/engine"
	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/internal/schema"
)

var relationFuncs = []Func{{
	Name: "relations", Section: "Extraction",
	Doc: "The relations of a text, ordered by subject and then object. They may cross sentences, and keep to the model's allowed triples.",
	Example: "SELECT subject, predicate, object, negated, score\n" +
		"FROM relations('The gut microbiota is altered in patients with depression.')",
	Args: []Field{{Name: "doc", Type: Varchar, Alias: "text", Doc: "also accepted as `text :=`"}},
	Options: []Field{
		modelOption,
		{
			Name: "entities", Type: Any, PerRow: true,
			Doc: "a list of structs with `start`, `stop`, `label` and perhaps `score`, as `ner` returns it, to use in place of the model's own",
		},
		conceptsOption, thresholdOption,
	},
	Returns: ListOf(StructOf(schema.Relation...)),
	Eval:    findRelations,
}}

// argumentColumns names the columns that describe one argument of a relation.
type argumentColumns struct{ mention, label, start, stop, conceptID, conceptName string }

var (
	subjectColumns = newArgumentColumns("subject")
	objectColumns  = newArgumentColumns("object")
)

func newArgumentColumns(role string) argumentColumns {
	return argumentColumns{role, role + "_label", role + "_start", role + "_stop", role + "_concept_id", role + "_concept_name"}
}

func (c argumentColumns) fill(row map[string]any, e *engine.Entity, source string, offsets text.Offsets) {
	row[c.mention], row[c.label] = source[e.Start:e.Stop], e.Label.Name
	row[c.start], row[c.stop] = offsets.Rune(e.Start), offsets.Rune(e.Stop)
	row[c.conceptID], row[c.conceptName] = orNull(e.ConceptID), e.ConceptName
}

func findRelations(ctx context.Context, calls []Call) (_ func(int) any, err error) {
	texts, first := collectStrings(calls, "doc"), calls[0]
	given := make([][]engine.GivenEntity, len(calls))
	for i, call := range calls {
		if given[i], err = parseGivenEntities(call.Value("entities")); err != nil {
			return nil, err
		}
	}
	ontologies, err := joinOntologies(first)
	if err != nil {
		return nil, err
	}
	found, err := first.engine.Relations(ctx, texts, engine.RelationOptions{
		Model: first.String("model"), Ontology: ontologies, Entities: given, Threshold: first.Float("threshold"),
	})
	return func(i int) any {
		offsets, rows := text.NewOffsets(texts[i]), make([]any, len(found[i]))
		for j, r := range found[i] {
			row := make(map[string]any, len(schema.Relation))
			row["predicate"], row["score"], row["negated"] = r.Predicate.Name, r.Score, r.Negated
			row["evidence"] = texts[i][r.Evidence.Start:r.Evidence.Stop]
			r.FillRow(row)
			subjectColumns.fill(row, r.Subject, texts[i], offsets)
			objectColumns.fill(row, r.Object, texts[i], offsets)
			rows[j] = row
		}
		return rows
	}, err
}

var errEntitiesShape = errors.New("entities must be a list of structs with whole numbers start and stop, a label, and perhaps a score from 0 to 1, as ner returns it")

// parseGivenEntities reads the entities option. NULL gives nil.
func parseGivenEntities(value any) ([]engine.GivenEntity, error) {
	if value == nil {
		return nil, nil
	}
	list, ok := value.([]any)
	if !ok {
		return nil, errEntitiesShape
	}
	given := make([]engine.GivenEntity, len(list))
	for i, element := range list {
		fields, _ := element.(map[string]any)
		start, hasStart := toFloat(fields["start"])
		stop, hasStop := toFloat(fields["stop"])
		label, hasLabel := fields["label"].(string)
		score, hasScore := toFloat(fields["score"])
		if !hasScore {
			score = 1
		}
		given[i] = engine.GivenEntity{Start: int(start), Stop: int(stop), Label: label, Score: score}
		if !hasStart || !hasStop || !hasLabel || float64(given[i].Start) != start || float64(given[i].Stop) != stop || !(score >= 0 && score <= 1) {
			return nil, errEntitiesShape
		}
	}
	return given, nil
}

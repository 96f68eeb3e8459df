package udf

import (
	"context"

	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/internal/schema"
)

var spanFuncs = []Func{{
	Name: "disc_spans", Section: "Extraction",
	Doc:     "The clinical findings of a text, in text order. They may be discontinuous, overlapping or nested.",
	Example: "SELECT mention, fragments, label FROM disc_spans('EARS: Small and low set. No pits.')",
	Args:    []Field{{Name: "text", Type: Varchar}},
	Options: []Field{modelOption, thresholdOption},
	Returns: ListOf(StructOf(schema.DiscSpan...)),
	Eval:    findSpans,
}}

func findSpans(ctx context.Context, calls []Call) (func(int) any, error) {
	texts := collectStrings(calls, "text")
	found, err := calls[0].engine.DiscSpans(ctx, texts, calls[0].String("model"), calls[0].Float("threshold"))
	return func(i int) any {
		offsets, rows := text.NewOffsets(texts[i]), make([]any, len(found[i]))
		for j, s := range found[i] {
			rows[j] = withFragments(map[string]any{"label": s.Label.Name, "score": s.Score}, texts[i], offsets, s.Fragments)
		}
		return rows
	}, err
}

package udf

import (
	"context"

	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/internal/schema"
)

// _sentences(text) gives error rows and analyses the sentences that the extractors see.
var sentenceFuncs = []Func{{
	Name: "sentences", Args: []Field{{Name: "text", Type: Varchar}},
	Returns:  ListOf(StructOf(schema.Start, Field{Name: "sentence", Type: Varchar})),
	Internal: true,
	Eval: func(_ context.Context, calls []Call) (func(int) any, error) {
		return func(call int) any { return buildSentenceRows(calls[call].String("text")) }, nil
	},
}}

func buildSentenceRows(s string) []any {
	doc, offsets := text.Parse(s), text.NewOffsets(s)
	rows := make([]any, len(doc.Sentences))
	for i, sentence := range doc.Sentences {
		span := doc.Span(sentence)
		rows[i] = map[string]any{"start": offsets.Rune(span.Start), "sentence": s[span.Start:span.Stop]}
	}
	return rows
}

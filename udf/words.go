package udf

import (
	"context"

	"github.com/lamella-sql/lamella/engine/text"
)

// _words(text) shows train/ a text as the models see it, so that words are split in one rankSection.
var wordFuncs = []Func{{
	Name: "words", Args: []Field{{Name: "text", Type: Varchar}},
	Internal: true,
	Returns: StructOf(
		Field{Name: "sentences", Type: ListOf(Integer)},
		Field{Name: "starts", Type: ListOf(Integer)},
		Field{Name: "stops", Type: ListOf(Integer)},
		Field{Name: "forms", Type: ListOf(Varchar)},
		Field{Name: "keys", Type: ListOf(Varchar)},
		Field{Name: "shapes", Type: ListOf(Integer)},
	),
	Eval: func(_ context.Context, calls []Call) (func(int) any, error) {
		return func(i int) any { return describeWords(calls[i].String("text")) }, nil
	},
}}

func describeWords(s string) map[string]any {
	doc, offsets := text.Parse(s), text.NewOffsets(s)
	var sentences, starts, stops, forms, keys, shapes []any
	for _, sentence := range doc.Sentences {
		sentences = append(sentences, sentence.Start)
	}
	for i, word := range doc.Words {
		starts, stops = append(starts, offsets.Rune(word.Start)), append(stops, offsets.Rune(word.Stop))
		forms, keys, shapes = append(forms, word.Form), append(keys, word.Key), append(shapes, doc.Shape(i))
	}
	return map[string]any{"sentences": sentences, "starts": starts, "stops": stops, "forms": forms, "keys": keys, "shapes": shapes}
}

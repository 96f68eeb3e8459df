package udf

import (
	"context"

	"github.com/lamella-sql/lamella/engine"
	"github.com/lamella-sql/lamella/engine/linking"
	"github.com/lamella-sql/lamella/internal/schema"
	"github.com/lamella-sql/lamella/models"
)

var spanArgument = Field{Name: "span", Type: Varchar, Doc: "one finding in a few words, perhaps after a heading and a colon"}

var normalizeFuncs = []Func{{
	Name: "hpo_normalize", Section: "Extraction",
	Doc: "The HPO term that a phrase means. The scalar form gives the best one, or NULL if nothing fits or the phrase " +
		"negates the finding or calls it normal. The table form gives the best `k`, best first.",
	Example: "FROM hpo_normalize('ears are set low', k := 3)",
	Args:    []Field{spanArgument},
	Options: []Field{
		{Name: "k", Type: Bigint, Doc: "the most rows of the table form, from 1 (the default) to 30"},
		modelOption, ontologyOption, thresholdOption,
	},
	Returns: ListOf(StructOf(schema.Link...)),
	Ranked:  true,
	Eval:    normalize,
}, {
	// _link_evidence and _link_features show train/ the linker's features, so that they are computed in one rankSection.
	Name: "link_evidence", Args: []Field{spanArgument}, Options: []Field{
		modelOption, {Name: "unseen", Type: Boolean}, {Name: "k", Type: Bigint},
	},
	Internal: true,
	Returns: ListOf(StructOf(
		Field{Name: "term", Type: Varchar},
		Field{Name: "wording", Type: ListOf(Varchar)},
		Field{Name: "features", Type: ListOf(Double)},
		Field{Name: "reranked", Type: Boolean},
	)),
	Eval: computeLinkFeatures,
}, {
	Name:     "link_features",
	Internal: true,
	Returns:  ListOf(Varchar),
	Eval: func(context.Context, []Call) (func(int) any, error) {
		return func(int) any { return linking.FeatureNames[:] }, nil
	},
}}

func getLinkCount(call Call) int64 {
	if k, ok := call.Value("k").(int64); ok {
		return k
	}
	return 1
}

func normalize(ctx context.Context, calls []Call) (func(int) any, error) {
	first := calls[0]
	lists, err := first.engine.Normalize(ctx, collectStrings(calls, "span"), engine.NormalizeOptions{
		Model: first.String("model"), Ontology: first.String("ontology"), K: getLinkCount(first), Threshold: first.Float("threshold"),
	})
	return func(call int) any {
		rows := make([]any, len(lists[call]))
		for i, link := range lists[call] {
			rows[i] = map[string]any{"concept_id": link.Term.ID, "concept_name": link.Term.Name, "score": models.RoundScore(link.Score)}
		}
		return rows
	}, err
}

func computeLinkFeatures(ctx context.Context, calls []Call) (func(int) any, error) {
	evidence, err := calls[0].engine.ComputeLinkFeatures(ctx, collectStrings(calls, "span"), calls[0].String("model"), calls[0].Bool("unseen"))
	return func(call int) any {
		rows := []any{}
		for _, e := range evidence[call][:min(int(getLinkCount(calls[call])), len(evidence[call]))] {
			rows = append(rows, map[string]any{"term": e.TermID, "wording": e.SurfaceForm, "features": e.Features, "reranked": e.Reranked})
		}
		return rows
	}, err
}

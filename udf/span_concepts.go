package udf

import "context"

// _namings(text, entities, model) shows train/ how gold spans are expanded and linked.
var spanConceptFuncs = []Func{{
	Name: "namings", Args: []Field{{Name: "text", Type: Varchar}, {Name: "entities", Type: Any}, modelOption},
	Internal: true,
	Returns:  ListOf(StructOf(Field{Name: "spelled", Type: Varchar}, Field{Name: "key", Type: Varchar}, Field{Name: "linked", Type: Varchar})),
	Eval: func(ctx context.Context, calls []Call) (func(int) any, error) {
		lists := make([][]any, len(calls))
		for i, call := range calls {
			spans, err := parseGivenEntities(call.Value("entities"))
			if err != nil {
				return nil, err
			}
			concepts, err := call.engine.LinkSpans(ctx, call.String("model"), call.String("text"), spans)
			if err != nil {
				return nil, err
			}
			for _, n := range concepts {
				lists[i] = append(lists[i], map[string]any{"spelled": n.Expanded, "key": n.Key, "linked": orNull(n.ConceptID)})
			}
		}
		return func(i int) any { return lists[i] }, nil
	},
}}

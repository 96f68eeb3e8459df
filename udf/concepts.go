package udf

import (
	"context"
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/index/concept"
)

var (
	conceptIDArgument = Field{Name: "id", Type: Varchar, Doc: "a concept's id, current or merged"}
	hierarchyOption   = Field{Name: "ontology", Type: Varchar, Doc: "a name given to `lamella ontology add`, in place of the built-in vocabulary of the id's prefix"}
)

var conceptFuncs = []Func{{
	Name: "concept_is_a", Section: "Ontology",
	Doc: "Whether a concept is `ancestor` or lies below it, in the vocabulary of its prefix. It is false for concepts of two " +
		"vocabularies, and NULL if either id is unknown.",
	Example: "SELECT concept_is_a('MESH:D010300', 'MESH:D019636') AS parkinson_disease_is_neurodegenerative",
	Args:    []Field{conceptIDArgument, {Name: "ancestor", Type: Varchar, Doc: "another id"}},
	Options: []Field{hierarchyOption},
	Returns: Boolean,
	Eval: withLineages(func(call Call, getLineage lineageFunc) any {
		lineage, ancestor := getLineage(call.String("id")), getLineage(call.String("ancestor"))
		if lineage == nil || ancestor == nil {
			return nil
		}
		return concept.ContainsID(lineage, ancestor[0].ID)
	}),
}, {
	Name: "concept_ancestors", Section: "Ontology",
	Doc:     "The ids of all concepts above a concept, nearest first and without the concept itself. NULL for an unknown id.",
	Example: "SELECT concept_ancestors('NCBITaxon:239935') AS above_akkermansia_muciniphila",
	Args:    []Field{conceptIDArgument},
	Options: []Field{hierarchyOption},
	Returns: ListOf(Varchar),
	Eval: withLineages(func(call Call, getLineage lineageFunc) any {
		lineage := getLineage(call.String("id"))
		if lineage == nil {
			return nil
		}
		ids := make([]string, len(lineage)-1)
		for i := range ids {
			ids[i] = lineage[i+1].ID
		}
		return ids
	}),
}, {
	Name: "taxon_at_rank", Section: "Ontology",
	Doc:     "The taxon itself or its ancestor at a rank. NULL if the taxon is above that rank, has no ancestor at it, or is unknown.",
	Example: "SELECT taxon_at_rank('NCBITaxon:47715', 'genus').concept_name AS genus, taxon_at_rank('NCBITaxon:47715', 'phylum') AS phylum",
	Args:    []Field{conceptIDArgument, {Name: "rank", Type: Varchar, Doc: "`species`, `genus`, `family`, `order`, `class`, `phylum`, `domain` or another of NCBI's ranks"}},
	Options: []Field{hierarchyOption},
	Returns: StructOf(Field{Name: "concept_id", Type: Varchar}, Field{Name: "concept_name", Type: Varchar}),
	Eval:    findTaxaAtRank,
}}

var conceptTableFuncs = []TableFunc{{
	Name: "concepts", Section: "Ontology",
	Doc:     "A row for each current concept of a built-in vocabulary or an added ontology, in order of id.",
	Example: "SELECT concept_id, concept_name, rank, parents FROM concepts('ncbitaxon') WHERE list_contains(synonyms, 'Prevotella copri')",
	Args:    []Field{{Name: "ontology", Type: Varchar, Doc: "a name in `lamella_ontologies()`"}},
	Columns: []Field{
		{Name: "concept_id", Type: Varchar},
		{Name: "concept_name", Type: Varchar},
		{Name: "synonyms", Type: ListOf(Varchar), Doc: "former names, and those learned from corpora, too"},
		{Name: "parents", Type: ListOf(Varchar), Doc: "the ids of the concepts directly above"},
		{Name: "rank", Type: Varchar, Doc: "a taxon's rank, or NULL"},
	},
	Rows: scanConcepts,
}}

// A lineageFunc returns concept.Vocabulary.Lineage in the vocabulary that the call selects for id.
type lineageFunc func(id string) []*concept.Concept

// withLineages makes an Eval from a function of one call. It resolves each distinct id of a chunk once.
func withLineages(getValue func(Call, lineageFunc) any) func(context.Context, []Call) (func(int) any, error) {
	return func(ctx context.Context, calls []Call) (func(int) any, error) {
		first := calls[0]
		selectVocabulary := first.engine.VocabularyOfID
		if name := first.String("ontology"); name != "" {
			v, err := first.engine.SelectVocabulary(ctx, name)
			if err != nil {
				return nil, err
			}
			selectVocabulary = func(string) (*concept.Vocabulary, error) { return v, nil }
		}
		var loadErr error
		lineages := map[string][]*concept.Concept{}
		getLineage := func(id string) []*concept.Concept {
			lineage, ok := lineages[id]
			if !ok && loadErr == nil {
				var v *concept.Vocabulary
				if v, loadErr = selectVocabulary(id); v != nil {
					lineage = v.Lineage(id)
				}
				lineages[id] = lineage
			}
			return lineage
		}
		values := make([]any, len(calls))
		for i, call := range calls {
			values[i] = getValue(call, getLineage)
		}
		return func(i int) any { return values[i] }, loadErr
	}
}

func findTaxaAtRank(ctx context.Context, calls []Call) (func(int) any, error) {
	taxonomy, err := calls[0].engine.BuiltinVocabulary(concept.TaxonomyName)
	if err != nil {
		return nil, err
	}
	var rankErr error
	// ranks maps the argument to its normal form.
	ranks, rows := map[string]string{}, map[*concept.Concept]any{}
	getValue, err := withLineages(func(call Call, getLineage lineageFunc) any {
		rank, ok := ranks[call.String("rank")]
		if !ok {
			rank = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(call.String("rank"))), "_", " ")
			if ranks[call.String("rank")] = rank; !slices.Contains(taxonomy.Ranks, rank) {
				// The message omits rank: a misplaced argument could be a patient's text.
				rankErr = errors.New("unknown rank; choose from '" + strings.Join(taxonomy.Ranks, "', '") + "'")
			}
		}
		for _, c := range getLineage(call.String("id")) {
			if c.Rank == rank {
				if rows[c] == nil {
					rows[c] = map[string]any{"concept_id": c.ID, "concept_name": c.Name}
				}
				return rows[c]
			}
		}
		return nil
	})(ctx, calls)
	return getValue, errors.Join(err, rankErr)
}

func scanConcepts(_ context.Context, call Call) iter.Seq2[[]any, error] {
	return func(yield func([]any, error) bool) {
		v, err := call.engine.Vocabulary(call.String("ontology"))
		if err != nil {
			yield(nil, err)
			return
		}
		for c := range v.Concepts() {
			if !yield([]any{c.ID, c.Name, c.Synonyms, c.Parents, orNull(c.Rank)}, nil) {
				return
			}
		}
	}
}

// joinOntologies returns the option ontology of ner or relations in the form that the engine takes.
func joinOntologies(call Call) (string, error) {
	items, isList := call.Value("ontology").([]any)
	if !isList && call.Value("ontology") != nil {
		items = []any{call.Value("ontology")}
	}
	names := make([]string, len(items))
	for i, item := range items {
		var isString bool
		if names[i], isString = item.(string); !isString {
			return "", errors.New("ontology must be a name or a list of names without NULL, such as ['ncbitaxon', 'mesh']")
		}
	}
	return strings.Join(names, ","), nil
}

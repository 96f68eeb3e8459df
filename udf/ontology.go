package udf

import (
	"context"
	"iter"
	"slices"

	"github.com/lamella-sql/lamella/index/concept"
	"github.com/lamella-sql/lamella/index/ontology"
)

var (
	ontologyOption = Field{Name: "ontology", Type: Varchar, Doc: "a name given to `lamella ontology add`, in place of the built-in HPO release"}
	idArgument     = Field{Name: "id", Type: Varchar, Doc: "a term's id: current, alternative or retired, in any spelling"}
)

var ontologyFuncs = []Func{
	declareTermFunc("hpo_name", Varchar, termName,
		"The name of the term that an id stands for, or NULL for an unknown id.",
		"SELECT hpo_name('HP:0001250')"),
	declareTermFunc("hpo_resolve", Varchar, resolved(func(t *ontology.Term) any { return t.ID }),
		"The current id for a retired, alternative or oddly spelled one. NULL if it is unknown, or was retired without a single replacement.",
		"SELECT hpo_resolve('HP:0002755'), hpo_resolve('hp_0002754')"),
	declareTermFunc("hpo_ancestors", ListOf(Varchar), resolved(func(t *ontology.Term) any { return termIDs(t.Ancestors()) }),
		"The ids of all terms above a term, nearest first and without the term itself. NULL for an unknown id.",
		"SELECT [hpo_name(a) FOR a IN hpo_ancestors('HP:0001250')] AS ancestors"),
	declareTermFunc("hpo_descendants", ListOf(Varchar), resolved(func(t *ontology.Term) any { return termIDs(t.Descendants()) }),
		"The ids of all terms below a term, nearest first and without the term itself. NULL for an unknown id.",
		"SELECT len(hpo_descendants('HP:0001250')) AS kinds_of_seizure"),
	{
		Name: "hpo_is_a", Section: "Ontology",
		Doc:     "Whether a term is `ancestor` or lies below it. NULL if either id is unknown.",
		Example: "SELECT hpo_is_a('HP:0008936', 'HP:0001252') AS axial_hypotonia_is_hypotonia",
		Args:    []Field{idArgument, {Name: "ancestor", Type: Varchar, Doc: "another id"}},
		Options: []Field{ontologyOption},
		Returns: Boolean,
		Eval:    withOntology(isA),
	}}

var ontologyTableFuncs = []TableFunc{{
	Name: "_hpo_terms", Args: []Field{ontologyOption},
	Columns: []Field{
		{Name: "id", Type: Varchar},
		{Name: "name", Type: Varchar},
		{Name: "synonyms", Type: ListOf(Varchar)},
		{Name: "definition", Type: Varchar},
		{Name: "parents", Type: ListOf(Varchar), Doc: "the ids of the terms directly above"},
		{Name: "obsolete", Type: Boolean},
		{Name: "finding", Type: Boolean, Doc: "whether `phenotypes` can report it: it is current and under Phenotypic abnormality"},
		{Name: "replaced_by", Type: ListOf(Varchar)},
		{Name: "consider", Type: ListOf(Varchar), Doc: "terms that may stand in for an obsolete one"},
		{Name: "alt_ids", Type: ListOf(Varchar)},
		{Name: "xrefs", Type: ListOf(Varchar), Doc: "the same concept in other vocabularies"},
		{Name: "synonym_scopes", Type: ListOf(Varchar), Doc: "for each synonym: `EXACT`, `BROAD`, `NARROW` or `RELATED`"},
		{Name: "synonym_types", Type: ListOf(Varchar), Doc: "for each synonym: such as `abbreviation`, `layperson` or `local`, or empty"},
	},
	Rows: termRows,
}, {
	Name: "lamella_ontologies", Section: "Ontology",
	Doc:     "The ontologies that `ontology :=` takes by name.",
	Example: "FROM lamella_ontologies() WHERE built_in",
	Columns: []Field{
		{Name: "name", Type: Varchar},
		{Name: "release", Type: Varchar, Doc: "the date or version that its file states"},
		{Name: "terms", Type: Integer},
		{Name: "built_in", Type: Boolean},
		{Name: "folder", Type: Varchar},
	},
	Rows: allRows(listOntologies),
}}

// withOntology makes an Eval from a function of the chosen ontology and one call.
func withOntology(value func(*ontology.Ontology, Call) any) func(context.Context, []Call) (func(int) any, error) {
	return func(ctx context.Context, calls []Call) (func(int) any, error) {
		o, err := calls[0].engine.SelectOntology(ctx, calls[0].String("ontology"))
		return func(i int) any { return value(o, calls[i]) }, err
	}
}

func declareTermFunc(name string, returns Type, value func(*ontology.Ontology, Call) any, doc, example string) Func {
	return Func{
		Name: name, Section: "Ontology", Doc: doc, Example: example, Args: []Field{idArgument}, Options: []Field{ontologyOption},
		Returns: returns,
		Eval:    withOntology(value),
	}
}

// resolved applies value to the current term for a call's id, and gives NULL if there is none.
func resolved(value func(*ontology.Term) any) func(*ontology.Ontology, Call) any {
	return func(o *ontology.Ontology, call Call) any {
		if t := o.Resolve(call.String("id")); t != nil {
			return value(t)
		}
		return nil
	}
}

func termName(o *ontology.Ontology, call Call) any {
	for _, t := range []*ontology.Term{o.Resolve(call.String("id")), o.Term(call.String("id"))} {
		if t != nil {
			return orNull(t.Name)
		}
	}
	return nil
}

func isA(o *ontology.Ontology, call Call) any {
	term, ancestor := o.Resolve(call.String("id")), o.Resolve(call.String("ancestor"))
	if term == nil || ancestor == nil {
		return nil
	}
	return term.IsA(ancestor)
}

func termIDs(terms []*ontology.Term) []string {
	ids := make([]string, len(terms))
	for i, t := range terms {
		ids[i] = t.ID
	}
	return ids
}

func termRows(_ context.Context, call Call) iter.Seq2[[]any, error] {
	return func(yield func([]any, error) bool) {
		o, err := call.engine.Ontology(call.String("ontology"))
		if err != nil {
			yield(nil, err)
			return
		}
		for _, t := range o.Terms {
			var synonyms, scopes, types []string
			for _, s := range t.Synonyms {
				synonyms, scopes, types = append(synonyms, s.Text), append(scopes, s.Scope), append(types, s.Type)
			}
			row := []any{
				t.ID, orNull(t.Name), synonyms, orNull(t.Definition), t.Parents, t.Obsolete, t.IsFinding(),
				t.ReplacedBy, t.Consider, t.AltIDs, t.Xrefs, scopes, types,
			}
			if !yield(row, nil) {
				return
			}
		}
	}
}

func listOntologies(_ context.Context, call Call) ([][]any, error) {
	var rows [][]any
	for _, name := range call.engine.OntologyNames() {
		o, err := call.engine.Ontology(name)
		if err != nil {
			return nil, err
		}
		rows = append(rows, []any{name, orNull(o.Release), len(o.Terms), o.Dir == "", orNull(o.Dir)})
	}
	for i, name := range concept.ListBuiltinNames() {
		v, err := call.engine.BuiltinVocabulary(name)
		if err != nil {
			return nil, err
		}
		rows = slices.Insert(rows, 1+i, []any{name, v.Release, v.ConceptCount, true, nil})
	}
	return rows, nil
}

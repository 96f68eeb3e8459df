package udf

import (
	"context"
	"fmt"
	"iter"

	"github.com/lamella-sql/lamella/index/similarity"
	"github.com/lamella-sql/lamella/internal/schema"
)

const (
	defaultRankCount = 10
	// maxBatchMatches bounds the memory of one chunk's result, which DuckDB holds whole.
	maxBatchMatches = 30_000_000
)

var (
	presentArgument = []Field{{Name: "present", Type: ListOf(Varchar), Doc: "the HPO ids of the patient's findings"}}
	rankOptions     = []Field{
		{Name: "absent", Type: ListOf(Varchar), PerRow: true, Doc: "the HPO ids of the findings that were ruled out"},
		{Name: "k", Type: Bigint, PerRow: true, Doc: "the maximum number of results, 10 by default"},
		{Name: "source", Type: Varchar, Doc: "only the diseases with this id prefix: `OMIM`, `ORPHA` or `DECIPHER`"},
		{Name: "omit_references", Type: ListOf(Varchar), PerRow: true, Doc: "ignore the annotations that cite these ids, such as `PMID:31675180`"},
		ontologyOption,
	}
)

var diagnosisFuncs = []Func{{
	Name: "rank_diseases", Section: "Diagnosis",
	Doc: "The diseases that best fit a patient's findings, best first. They are hypotheses for research. " +
		"An unknown id is an error, and an empty list gives no rows. See [Diagnosis](diagnosis.md).",
	Example: "SELECT rank, disease_id, disease_name, genes\nFROM rank_diseases(['HP:0001083', 'HP:0002616', 'HP:0001166'], ['HP:0001249'], 3)",
	Args:    presentArgument, Options: rankOptions,
	Returns: ListOf(StructOf(schema.RankedDisease...)),
	Eval:    evalRankDiseases,
}, {
	Name: "rank_genes", Section: "Diagnosis",
	Doc:     "The genes of the diseases that `rank_diseases` gives, each once, with its best disease.",
	Example: "SELECT rank, gene, disease_id FROM rank_genes(['HP:0001083', 'HP:0002616', 'HP:0001166'], k := 3)",
	Args:    presentArgument, Options: rankOptions,
	Returns: ListOf(StructOf(schema.RankedGene...)),
	Eval:    evalRankGenes,
}, {
	Name: "hpo_similarity", Section: "Diagnosis",
	Doc: "The fraction of their information content that two lists of findings share: 1 for the same terms, and 0 for different " +
		"organ systems. NULL if a list has no finding. An unknown id is an error.",
	Example: "SELECT round(hpo_similarity(['HP:0007359', 'HP:0000252'], ['HP:0002121', 'HP:0000252']), 2) AS similarity",
	Args: []Field{
		{Name: "a", Type: ListOf(Varchar), Joined: true, Doc: "HPO ids"}, {Name: "b", Type: ListOf(Varchar), Joined: true, Doc: "HPO ids"},
	},
	Options: []Field{ontologyOption},
	Returns: Double,
	Eval:    evalSimilarity,
}, {
	Name: "hpo_information_content", Section: "Diagnosis",
	Doc: "How specific a term is: the negative natural logarithm of the fraction of diseases that have it or a term below it. " +
		"An unknown id is an error.",
	Example: "SELECT round(hpo_information_content('HP:0001250'), 1) AS seizure, round(hpo_information_content('HP:0001083'), 1) AS ectopia_lentis",
	Args:    []Field{idArgument}, Options: []Field{ontologyOption},
	Returns: Double,
	Eval:    evalInformationContent,
}}

var diagnosisTableFuncs = []TableFunc{{
	Name: "_hpo_annotations", Args: []Field{ontologyOption}, Columns: schema.DiseaseAnnotation, Rows: listAnnotations,
}}

func buildQueries(calls []Call) []similarity.Query {
	queries := make([]similarity.Query, len(calls))
	for i, call := range calls {
		queries[i] = similarity.Query{
			Present: call.Strings("present"), Absent: call.Strings("absent"), K: defaultRankCount,
			Source: call.String("source"), OmitReferences: call.Strings("omit_references"),
		}
		if k, isSet := call.Value("k").(int64); isSet {
			queries[i].K = int(k)
		}
	}
	return queries
}

func evalRankDiseases(ctx context.Context, calls []Call) (func(int) any, error) {
	queries := buildQueries(calls)
	rankings, err := calls[0].engine.RankDiseases(ctx, calls[0].String("ontology"), queries)
	if err != nil {
		return nil, err
	}
	matchCount := 0
	for i, ranking := range rankings {
		matchCount += len(ranking) * (len(queries[i].Present) + len(queries[i].Absent))
	}
	if matchCount > maxBatchMatches {
		return nil, fmt.Errorf("%d patients would give %d matches at once, and the limit is %d; lower k, or rank fewer patients in a query",
			len(calls), matchCount, maxBatchMatches)
	}
	return func(call int) any {
		rows := make([]any, len(rankings[call]))
		for i, disease := range rankings[call] {
			rows[i] = map[string]any{
				"rank": i + 1, "disease_id": disease.ID, "disease_name": disease.Name, "score": disease.Score,
				"genes": listGeneSymbols(disease.Disease), "matches": buildMatchRows(disease.ListMatches()),
			}
		}
		rankings[call] = nil
		return rows
	}, nil
}

func buildMatchRows(matches []similarity.Match) []any {
	rows := make([]any, len(matches))
	for i, match := range matches {
		row := map[string]any{
			"concept_id": match.Term.ID, "concept_name": match.Term.Name, "status": "present",
			"matched_id": nil, "matched_name": nil, "relation": nil, "frequency": nil, "score": match.Score,
		}
		if match.IsAbsent {
			row["status"] = "absent"
		}
		if nearest := match.Nearest; nearest != nil {
			row["matched_id"], row["matched_name"] = nearest.Term.ID, nearest.Term.Name
			row["relation"], row["frequency"] = string(match.Relation), getFrequency(nearest)
		}
		rows[i] = row
	}
	return rows
}

func getFrequency(annotation *similarity.Annotation) any {
	if annotation.Frequency == nil {
		return nil
	}
	return *annotation.Frequency
}

func listGeneSymbols(disease *similarity.Disease) []string {
	symbols := make([]string, 0, len(disease.Genes))
	for _, gene := range disease.Genes {
		if gene.Symbol != "" {
			symbols = append(symbols, gene.Symbol)
		}
	}
	return symbols
}

func evalRankGenes(ctx context.Context, calls []Call) (func(int) any, error) {
	rankings, err := calls[0].engine.RankGenes(ctx, calls[0].String("ontology"), buildQueries(calls))
	return func(call int) any {
		rows := make([]any, len(rankings[call]))
		for i, gene := range rankings[call] {
			rows[i] = map[string]any{"rank": i + 1, "gene": orNull(gene.Symbol), "gene_id": gene.ID, "score": gene.Score, "disease_id": gene.Disease.ID}
		}
		return rows
	}, err
}

func evalSimilarity(ctx context.Context, calls []Call) (func(int) any, error) {
	e := calls[0].engine
	index, err := e.LoadDiseaseIndex(ctx, calls[0].String("ontology"))
	if err != nil {
		return nil, err
	}
	// One pair takes about as long as starting a task.
	const pairsPerTask = 256
	values := make([]any, len(calls))
	err = e.Runtime.ParallelFor(ctx, (len(calls)+pairsPerTask-1)/pairsPerTask, func(_ context.Context, task int) error {
		for i := task * pairsPerTask; i < min(len(calls), (task+1)*pairsPerTask); i++ {
			value, isDefined, err := index.Compare(calls[i].Strings("a"), calls[i].Strings("b"))
			if err != nil {
				return err
			}
			if isDefined {
				values[i] = value
			}
		}
		return nil
	})
	return func(call int) any { return values[call] }, err
}

func evalInformationContent(ctx context.Context, calls []Call) (func(int) any, error) {
	index, err := calls[0].engine.LoadDiseaseIndex(ctx, calls[0].String("ontology"))
	values := make([]float64, len(calls))
	for i := 0; i < len(calls) && err == nil; i++ {
		values[i], err = index.InformationContent(calls[i].String("id"))
	}
	return func(call int) any { return values[call] }, err
}

func listAnnotations(ctx context.Context, call Call) iter.Seq2[[]any, error] {
	return func(yield func([]any, error) bool) {
		index, err := call.engine.LoadDiseaseIndex(ctx, call.String("ontology"))
		if err != nil {
			yield(nil, err)
			return
		}
		release := orNull(index.Annotations.Release)
		for _, disease := range index.Annotations.Diseases {
			genes := listGeneSymbols(&disease)
			for annotation, references := range index.ListAnnotations(&disease) {
				var affected, examined any
				if annotation.Examined > 0 {
					affected, examined = annotation.Affected, annotation.Examined
				}
				term := annotation.Term
				if !yield([]any{disease.ID, disease.Name, term.ID, term.Name, getFrequency(annotation), affected, examined, references, genes, release}, nil) {
					return
				}
			}
		}
	}
}

package schema

var (
	rank        = Field{Name: "rank", Type: Integer, Doc: "the position, from 1; equal scores are in order of disease id"}
	diseaseID   = Field{Name: "disease_id", Type: Varchar, Doc: "as in phenotype.hpoa, such as `OMIM:154700`"}
	diseaseName = Field{Name: "disease_name", Type: Varchar}
	genes       = Field{Name: "genes", Type: ListOf(Varchar), Doc: "the symbols of the disease's genes"}
	frequency   = Field{Name: "frequency", Type: Double, Doc: "the fraction of patients with the term: 0 if the disease excludes it, NULL if unknown"}

	termMatch = []Field{
		conceptID, conceptName, {Name: "status", Type: Varchar},
		{Name: "matched_id", Type: Varchar}, {Name: "matched_name", Type: Varchar}, {Name: "relation", Type: Varchar}, frequency, Score,
	}
)

// The result columns of rank_diseases, rank_genes and hpo_annotations.
var (
	RankedDisease = []Field{
		rank, diseaseID, diseaseName, Score.withDoc("the sum of the matches' scores; higher is better, and it is not a probability"), genes,
		{Name: "matches", Type: ListOf(StructOf(termMatch...)), Doc: "each input term with the disease's nearest term, and its part of the score"},
	}
	RankedGene = []Field{
		rank, {Name: "gene", Type: Varchar, Doc: "the symbol, or NULL if the gene has none"}, {Name: "gene_id", Type: Varchar, Doc: "an `NCBIGene:` id"},
		Score.withDoc("the score of the gene's best disease"), diseaseID.withDoc("that disease"),
	}
	DiseaseAnnotation = []Field{
		diseaseID, diseaseName, conceptID, conceptName, frequency,
		{Name: "affected", Type: Bigint, Doc: "the patients with the term, out of `examined`; NULL if no source gives counts"},
		{Name: "examined", Type: Bigint},
		{Name: "citations", Type: ListOf(Varchar), Doc: "the file's references, such as `PMID:31675180`"},
		genes,
		{Name: "release", Type: Varchar, Doc: "the version that phenotype.hpoa states"},
	}
)

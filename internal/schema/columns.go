package schema

import "slices"

// Columns that mean the same in every function.
var (
	DocID = Field{Name: "doc_id", Type: Varchar}
	Start = Field{Name: "start", Type: Integer, Doc: "the first code point, counted from 0"}
	Stop  = Field{Name: "stop", Type: Integer, Doc: "the code point after the last"}
	Score = Field{Name: "score", Type: Double, Doc: "the model's confidence, from 0 to 1"}

	fragments   = Field{Name: "fragments", Type: ListOf(StructOf(Start, Stop)), Doc: "the stretches of text that make up the mention"}
	mention     = Field{Name: "mention", Type: Varchar}
	label       = Field{Name: "label", Type: Varchar}
	conceptID   = Field{Name: "concept_id", Type: Varchar}
	conceptName = Field{Name: "concept_name", Type: Varchar}
	evidence    = Field{Name: "evidence", Type: Varchar}

	discontinuousMention = []Field{Start, Stop, fragments, mention.withDoc("the fragments' text, joined with a space")}
)

// The result columns of ner, relations, disc_spans, hpo_normalize and phenotypes. A new column goes last.
var (
	Entity = []Field{
		Start, Stop, mention.withDoc("`text[start + 1 : stop]`"), label, Score,
		conceptID.withDoc("a CURIE, or NULL when unsure"),
		conceptName.withDoc("the concept's name, or else the mention with its abbreviations written out"),
	}
	Relation = slices.Concat([]Field{
		{Name: "subject", Type: Varchar, Doc: "the subject's mention"},
		{Name: "predicate", Type: Varchar},
		{Name: "object", Type: Varchar, Doc: "the object's mention"},
		Score,
		{Name: "negated", Type: Boolean, Doc: "whether the text negates the relation"},
		evidence.withDoc("the sentence, or run of sentences, that holds both arguments"),
	}, listArgumentColumns("subject"), listArgumentColumns("object"), relationAttributeColumns)
	DiscSpan = slices.Concat(discontinuousMention, []Field{
		label.withDoc("`KEYF` for an abnormal finding, `NORMF` for a normal or negated one"), Score,
	})
	Link = []Field{
		conceptID.withDoc("the term's id"), conceptName.withDoc("the term's name"), Score.withDoc("the probability that this is the term meant"),
	}
	Phenotype = slices.Concat(
		discontinuousMention, []Field{conceptID, conceptName}, AttributeColumns[:leadingAttributeCount],
		[]Field{Score, evidence.withDoc("the sentence, or sentences, that the row rests on")}, AttributeColumns[leadingAttributeCount:],
	)
)

// leadingAttributeCount covers status and experiencer, whose released position is before score.
const leadingAttributeCount = 2

// OptionalAttributeColumns are the attributes that annotation files carry as name and value.
var OptionalAttributeColumns = AttributeColumns[leadingAttributeCount:]

// Mention has every column that a row of entities, spans or findings can have, each once.
var Mention = union(Phenotype, Entity, DiscSpan)

// All has every column that lamella extract writes, each once.
var All = union([]Field{DocID}, Mention, Relation)

// The result columns of read_documents, read_mentions and read_relations.
var (
	FileDocument = []Field{
		DocID,
		{Name: "text", Type: Varchar},
		{Name: "title", Type: Varchar},
		{Name: "year", Type: Integer},
		{Name: "journal", Type: Varchar},
		{Name: "doi", Type: Varchar},
		{Name: "authors", Type: ListOf(Varchar)},
		{Name: "publication_types", Type: ListOf(Varchar)},
		{Name: "mesh", Type: ListOf(Varchar)},
		{Name: "retracted", Type: Boolean},
		{Name: "filename", Type: Varchar},
		{Name: "sections", Type: ListOf(StructOf(removeDocs(Field{Name: "name", Type: Varchar}, Start, Stop)...))},
	}
	FileMention = removeDocs(append([]Field{DocID, Start, Stop, fragments, mention, label, conceptID, AttributeColumns[0], Score, AttributeColumns[1]},
		OptionalAttributeColumns...)...)
	FileRelation = removeDocs(append([]Field{DocID}, Relation...)...)
)

func (f Field) withDoc(doc string) Field {
	f.Doc = doc
	return f
}

// listArgumentColumns returns the columns that describe a relation's subject or object.
func listArgumentColumns(role string) []Field {
	columns := removeDocs(label, Start, Stop, conceptID, conceptName)
	for i := range columns {
		columns[i].Name = role + "_" + columns[i].Name
	}
	columns[0].Doc = "this and the next four describe the " + role + ", as in `ner`"
	return columns
}

func removeDocs(columns ...Field) []Field {
	for i := range columns {
		columns[i].Doc = ""
	}
	return columns
}

func union(lists ...[]Field) (columns []Field) {
	for _, column := range slices.Concat(lists...) {
		if !slices.ContainsFunc(columns, func(other Field) bool { return other.Name == column.Name }) {
			columns = append(columns, column)
		}
	}
	return columns
}

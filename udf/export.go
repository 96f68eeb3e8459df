package udf

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/lamella-sql/lamella/corpus"
)

var exportFuncs = []Func{{
	Name: "export_record", Args: []Field{
		{Name: "format", Type: Varchar}, {Name: "record", Type: Varchar}, {Name: "first", Type: Boolean}, {Name: "last", Type: Boolean},
	},
	Internal: true,
	Returns:  ListOf(StructOf(Field{Name: "filename", Type: Varchar}, Field{Name: "content", Type: Varchar})),
	Eval:     exportRecords,
}, {
	Name: "file_stem", Args: []Field{{Name: "id", Type: Varchar}},
	Internal: true,
	Returns:  Varchar,
	Eval: func(_ context.Context, calls []Call) (func(int) any, error) {
		return func(i int) any { return corpus.FileStem(calls[i].String("id")) }, nil
	},
}, {
	Name: "normalize_concept_ids", Args: []Field{{Name: "id", Type: Varchar}, {Name: "label", Type: Varchar}},
	Internal: true,
	Returns:  ListOf(Varchar),
	Eval: func(_ context.Context, calls []Call) (func(int) any, error) {
		return func(i int) any {
			return listOrNull(corpus.NormalizeConceptIDs(calls[i].String("id"), calls[i].String("label")))
		}, nil
	},
}}

// exportedRecord is a document's row and its annotations' rows as JSON, which lets any column be missing.
type exportedRecord struct {
	ID       string `json:"id"`
	Document struct {
		Text, Journal, DOI string
		Title              json.RawMessage
		Year               json.Number
	}
	Mentions []struct {
		Start, Stop                           *int
		Fragments                             []corpus.Span
		Mention, Label, Status, Experiencer   string
		Onset, Severity, Laterality, Relative string
		// Resolved is a boolean, or its text if it was read from a table without types.
		Resolved    any
		ConceptID   string `json:"concept_id"`
		ConceptName string `json:"concept_name"`
		Score       *float64
	}
	Relations []struct {
		Subject, Predicate, Object string
		Score                      *float64
		Negated, Speculative       *bool
		Direction                  string
		SubjectLabel               string `json:"subject_label"`
		SubjectStart               *int   `json:"subject_start"`
		SubjectStop                *int   `json:"subject_stop"`
		SubjectID                  string `json:"subject_concept_id"`
		SubjectName                string `json:"subject_concept_name"`
		ObjectLabel                string `json:"object_label"`
		ObjectStart                *int   `json:"object_start"`
		ObjectStop                 *int   `json:"object_stop"`
		ObjectID                   string `json:"object_concept_id"`
		ObjectName                 string `json:"object_concept_name"`
	}
}

func exportRecords(_ context.Context, calls []Call) (func(int) any, error) {
	results := make([][]any, len(calls))
	for i, call := range calls {
		record, err := decodeRecord(call.String("record"))
		if err != nil {
			return nil, err
		}
		pieces, err := corpus.Export(call.String("format"), record, call.Bool("first"), call.Bool("last"))
		if err != nil {
			return nil, err
		}
		for _, piece := range pieces {
			results[i] = append(results[i], map[string]any{"filename": orNull(piece.Filename), "content": piece.Content})
		}
	}
	return func(i int) any { return results[i] }, nil
}

func decodeRecord(data string) (*corpus.Record, error) {
	var in exportedRecord
	if err := json.Unmarshal([]byte(data), &in); err != nil {
		if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return nil, errors.New("the column " + mistyped.Field + " has the wrong type; cast it to the type that extraction gives it")
		}
		return nil, errors.New("a year or a score is not a number")
	}
	year, _ := in.Document.Year.Int64()
	r := &corpus.Record{ID: in.ID, Text: in.Document.Text, Journal: in.Document.Journal, DOI: in.Document.DOI, Year: int(year)}
	// A title that is missing or no text leaves the document untitled.
	r.TitleUnknown = json.Unmarshal(in.Document.Title, &r.Title) != nil
	for _, m := range in.Mentions {
		if len(m.Fragments) == 0 {
			m.Fragments = buildFragments(m.Start, m.Stop)
		}
		mention := corpus.Mention{
			Fragments: m.Fragments, Text: m.Mention, Label: m.Label, ConceptID: m.ConceptID, ConceptName: m.ConceptName,
			Status: m.Status, Experiencer: m.Experiencer, Score: m.Score,
		}
		for name, value := range map[string]string{
			"onset": m.Onset, "resolved": fmt.Sprint(m.Resolved == true || m.Resolved == "true"), "severity": m.Severity, "laterality": m.Laterality, "relative": m.Relative,
		} {
			mention.SetAttribute(name, value)
		}
		r.Mentions = append(r.Mentions, mention)
	}
	for _, l := range in.Relations {
		r.Relations = append(r.Relations, corpus.Relation{
			Predicate: l.Predicate, Score: l.Score, Negated: l.Negated, Direction: l.Direction, Speculative: l.Speculative,
			Subject: corpus.Mention{Fragments: buildFragments(l.SubjectStart, l.SubjectStop), Text: l.Subject, Label: l.SubjectLabel, ConceptID: l.SubjectID, ConceptName: l.SubjectName},
			Object:  corpus.Mention{Fragments: buildFragments(l.ObjectStart, l.ObjectStop), Text: l.Object, Label: l.ObjectLabel, ConceptID: l.ObjectID, ConceptName: l.ObjectName},
		})
	}
	return r, nil
}

func buildFragments(start, stop *int) []corpus.Span {
	if start == nil || stop == nil {
		return nil
	}
	return []corpus.Span{{Start: *start, Stop: *stop}}
}

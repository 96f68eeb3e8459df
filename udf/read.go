package udf

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"slices"

	"github.com/lamella-sql/lamella/corpus"
	"github.com/lamella-sql/lamella/internal/schema"
)

// sql/read.sql has the public forms, and passes paths as JSON: the driver takes no list here.
var readArgs = []Field{{Name: "path", Type: Varchar}, {Name: "documents", Type: Varchar}, {Name: "format", Type: Varchar}, {Name: "encoding", Type: Varchar}}

var readTableFuncs = []TableFunc{{
	Name: "_read_documents", Args: slices.Concat(readArgs, []Field{{Name: "text_column", Type: Varchar}, {Name: "id_column", Type: Varchar}, {Name: "sheet", Type: Varchar}}),
	Columns: schema.FileDocument,
	Rows:    readRows(corpus.Documents, buildDocumentRow),
}, {
	Name: "_read_mentions", Args: readArgs,
	Columns: schema.FileMention,
	Rows:    readRows(corpus.Mentions, buildMentionRow),
}, {
	Name: "_read_relations", Args: readArgs,
	Columns: schema.FileRelation,
	Rows:    readRows(corpus.Relations, buildRelationRow),
}}

func readRows[T any](read func([]string, corpus.Options) iter.Seq2[T, error], row func(*T) []any) func(context.Context, Call) iter.Seq2[[]any, error] {
	return func(ctx context.Context, call Call) iter.Seq2[[]any, error] {
		return func(yield func([]any, error) bool) {
			opts := corpus.Options{Context: ctx, Format: call.String("format"), Encoding: call.String("encoding"), Pipes: call.pipes, Warn: call.engine.Config.Warn}
			var paths []string
			if json.Unmarshal([]byte(call.String("path")), &paths) != nil || json.Unmarshal([]byte(call.String("documents")), &opts.Documents) != nil {
				yield(nil, errors.New("path and documents each take a path or a list of paths"))
				return
			}
			if _, isDocument := any(new(T)).(*corpus.Document); isDocument {
				opts.Columns.ID, opts.Sheet = call.String("id_column"), call.String("sheet")
				if json.Unmarshal([]byte(call.String("text_column")), &opts.Columns.Text) != nil {
					yield(nil, errors.New("text_column takes a column's name or a list of names"))
					return
				}
			}
			for item, err := range read(paths, opts) {
				if !yield(row(&item), err) {
					return
				}
			}
		}
	}
}

func buildDocumentRow(d *corpus.Document) []any {
	var sections []any
	for _, s := range d.Sections {
		sections = append(sections, map[string]any{"name": s.Name, "start": s.Start, "stop": s.Stop})
	}
	return []any{
		d.ID, orNull(d.Text), orNull(d.Title), yearOrNull(d.Year), orNull(d.Journal), orNull(d.DOI),
		listOrNull(d.Authors), listOrNull(d.PublicationTypes), listOrNull(d.MeSH), d.Retracted, d.Filename, listOrNull(sections),
	}
}

func buildMentionRow(m *corpus.Mention) []any {
	var fragments []any
	for _, f := range m.Fragments {
		fragments = append(fragments, map[string]any{"start": f.Start, "stop": f.Stop})
	}
	start, stop := extentOrNull(m)
	row := []any{
		m.DocID, start, stop, listOrNull(fragments), orNull(m.Text), orNull(m.Label), orNull(m.ConceptID),
		orNull(m.Status), valueOrNull(m.Score), orNull(m.Experiencer),
	}
	for _, column := range schema.OptionalAttributeColumns {
		value := orNull(m.Attributes[column.Name])
		if column.Type.SQL == schema.Boolean.SQL && value != nil {
			value = value == "true"
		}
		row = append(row, value)
	}
	return row
}

func buildRelationRow(r *corpus.Relation) []any {
	row := []any{r.Subject.DocID, orNull(r.Subject.Text), orNull(r.Predicate), orNull(r.Object.Text), valueOrNull(r.Score), valueOrNull(r.Negated), nil}
	for _, end := range []*corpus.Mention{&r.Subject, &r.Object} {
		start, stop := extentOrNull(end)
		row = append(row, orNull(end.Label), start, stop, orNull(end.ConceptID), orNull(end.ConceptName))
	}
	return append(row, orNull(r.Direction), valueOrNull(r.Speculative))
}

func extentOrNull(m *corpus.Mention) (start, stop any) {
	if extent, ok := m.Extent(); ok {
		return extent.Start, extent.Stop
	}
	return nil, nil
}

func yearOrNull(year int) any {
	if year == 0 {
		return nil
	}
	return year
}

func listOrNull[T any](list []T) any {
	if len(list) == 0 {
		return nil
	}
	return list
}

func valueOrNull[T any](value *T) any {
	if value == nil {
		return nil
	}
	return *value
}

// OptionsOf returns the named arguments of a scalar function that hold for a whole query.
func OptionsOf(name string) (options []Field, declared bool) {
	for _, f := range funcs {
		if f.Name == name {
			return slices.DeleteFunc(slices.Clone(f.Options), func(option Field) bool { return option.PerRow }), true
		}
	}
	return nil, false
}

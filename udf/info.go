package udf

import (
	"context"
	"strconv"

	"github.com/lamella-sql/lamella/engine"
	"github.com/lamella-sql/lamella/models"
)

var infoTableFuncs = []TableFunc{{
	Name:    "lamella_info",
	Section: "About",
	Doc:     "What produced a result: the version, each model's hash, the HPO release and the device.",
	Example: "FROM lamella_info() WHERE name = 'version'",
	Columns: []Field{
		{Name: "name", Type: Varchar, Doc: "`version`, `model:` and a bundle's name, `hpo_release`, `device` or `threads`"},
		{Name: "value", Type: Varchar},
	},
	Rows: allRows(listInfo),
}, {
	Name:    "lamella_models",
	Section: "About",
	Doc:     "The bundles that `model :=` takes by name.",
	Example: "SELECT name, tasks FROM lamella_models() WHERE name = 'gutbrain'",
	Columns: []Field{
		{Name: "name", Type: Varchar},
		{Name: "tasks", Type: ListOf(Varchar), Doc: "the functions that accept it"},
		{Name: "method", Type: Varchar},
		{Name: "built_in", Type: Boolean},
		{Name: "hash", Type: Varchar, Doc: "SHA-256 of its manifest, which holds the hash of each file"},
		{Name: "description", Type: Varchar},
	},
	Rows: allRows(listModels),
}}

var infoFuncs = []Func{{
	Name:    "lamella_labels",
	Section: "About",
	Doc:     "The labels and predicates that a model gives, with what each means.",
	Example: "SELECT name, description FROM lamella_labels() WHERE kind = 'label' LIMIT 3",
	Options: []Field{modelOption},
	Returns: ListOf(StructOf(
		Field{Name: "kind", Type: Varchar, Doc: "`label` or `predicate`"},
		Field{Name: "name", Type: Varchar},
		Field{Name: "description", Type: Varchar},
		Field{Name: "threshold", Type: Double, Doc: "the lowest score reported by default"},
		Field{Name: "allowed", Type: ListOf(Varchar), Doc: "for a predicate, each `subject label -> object label` that it may join"},
	)),
	Eval: listLabels,
}}

func listInfo(_ context.Context, call Call) ([][]any, error) {
	bundles, err := call.engine.Catalog.List()
	if err != nil {
		return nil, err
	}
	rows := [][]any{{"version", engine.Version}}
	for _, bundle := range bundles {
		rows = append(rows, []any{"model:" + bundle.Name, bundle.Hash})
	}
	hpo, err := call.engine.Ontology("")
	if err != nil {
		return nil, err
	}
	rows = append(rows, []any{"hpo_release", hpo.Release})
	device, err := call.engine.Runtime.Device()
	if err != nil {
		return nil, err
	}
	return append(rows, []any{"device", string(device)}, []any{"threads", strconv.Itoa(call.engine.Runtime.Threads)}), nil
}

func listModels(_ context.Context, call Call) ([][]any, error) {
	entries, err := call.engine.Catalog.ListEntries()
	var rows [][]any
	for _, entry := range entries {
		if b := entry.Bundle; entry.Err == nil {
			rows = append(rows, []any{b.Name, b.Tasks, b.Method, b.BuiltIn, b.Hash, b.Description})
		} else {
			rows = append(rows, []any{entry.Name, nil, nil, entry.BuiltIn, nil, entry.Err.Error()})
		}
	}
	return rows, err
}

func listLabels(_ context.Context, calls []Call) (func(int) any, error) {
	name := calls[0].String("model")
	if name == "" {
		name = models.Default("ner")
	}
	bundle, err := calls[0].engine.Catalog.Find(name, "")
	if err != nil {
		return nil, err
	}
	row := func(kind string, label models.Label, allowed any) map[string]any {
		return map[string]any{"kind": kind, "name": label.Name, "description": label.Description, "threshold": label.Threshold, "allowed": allowed}
	}
	rows := []any{}
	for _, label := range bundle.Labels {
		rows = append(rows, row("label", label, nil))
	}
	for _, predicate := range bundle.Predicates {
		var allowed []string
		for _, triple := range bundle.Triples {
			if triple[1] == predicate.Name {
				allowed = append(allowed, triple[0]+" -> "+triple[2])
			}
		}
		rows = append(rows, row("predicate", predicate, allowed))
	}
	return func(int) any { return rows }, nil
}

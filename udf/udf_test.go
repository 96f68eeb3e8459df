package udf

import (
	"slices"
	"testing"

	"github.com/lamella-sql/lamella/engine"
)

func TestProvenanceRecordsTheCallsThatRan(t *testing.T) {
	e, err := engine.New(engine.Config{Home: "../lib/lamella", CacheDirectory: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	db, err := Open(t.Context(), e, Options{SkipScoring: true})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	_, err = db.ExecContext(t.Context(), `CREATE MACRO find(t, minimum) AS phenotypes(t, model := 'fa' || 'st', ontology := 'hpo', threshold := minimum);
		SELECT find('ner(x, labels := [1])', i / 20) FROM range(20) t(i)`)
	actual := db.Provenance()
	if err != nil || actual["function"] != "phenotypes" || actual["options"] != "model := 'fast', ontology := 'hpo'" ||
		len(actual["model:fast"]) != 64 || actual["ontology:hpo"] == "" {
		t.Errorf("got %v, %v", actual, err)
	}
}

func TestDeclarationsHaveDistinctNames(t *testing.T) {
	seen := map[string]bool{}
	checkNames := func(function string, lists ...[]Field) {
		if seen[function] {
			t.Errorf("%s is declared twice", function)
		}
		seen[function] = true
		for _, fields := range lists {
			for i, field := range fields {
				if slices.ContainsFunc(fields[:i], func(other Field) bool { return other.Name == field.Name }) {
					t.Errorf("%s declares %s twice", function, field.Name)
				}
			}
		}
	}
	for _, f := range funcs {
		checkNames("_"+f.Name, slices.Concat(f.Args, f.Options, f.aliasFields()), f.Returns.Fields)
	}
	for _, f := range tableFuncs {
		checkNames(f.Name, f.Args, f.Columns)
	}
}

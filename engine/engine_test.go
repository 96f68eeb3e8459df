package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lamella-sql/lamella/models"
)

func newTestEngine(t *testing.T) *Engine {
	t.Helper()
	e, err := New(Config{Home: "../lib/lamella", CacheDirectory: t.TempDir(), Threads: 2})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(e.Close)
	return e
}

func TestInvalidSettingsAreRejected(t *testing.T) {
	for _, variable := range []string{"LAMELLA_THREADS=0", "LAMELLA_THREADS=many", "LAMELLA_DEVICE=tpu"} {
		name, value, _ := strings.Cut(variable, "=")
		config, err := ReadConfig(func(requested string) string { return map[string]string{name: value}[requested] })
		if err == nil {
			_, err = New(config)
		}
		if err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v", variable, err)
		}
	}
}

func TestCheckMethodEnforcesTheDeclaration(t *testing.T) {
	e := newTestEngine(t)
	for _, c := range []struct{ method, task, components, expected string }{
		{"merge", taskPhenotypes, "findings hpo-linker fast", "<nil>"},
		{"merge", taskPhenotypes, "hpo-linker findings fast", "requires parts for the tasks [disc_spans hpo_normalize phenotypes]"},
		{"pipeline", taskPhenotypes, "findings", "requires parts"},
		{"vote", taskNER, "gutbrain gutbrain gutbrain", "<nil>"},
		{"vote", taskNER, "", "requires parts for the tasks [ner]"},
		{"vote", taskNER, "gutbrain fast", "requires parts"},
		{"grid", taskNER, "", "is for disc_spans, not ner"},
		{"future", taskNER, "", "upgrade Lamella"},
	} {
		bundle := &models.Bundle{Method: c.method}
		for name := range strings.FieldsSeq(c.components) {
			bundle.Components = append(bundle.Components, models.Component{Model: name})
		}
		if _, err := e.checkMethod(bundle, c.task); !strings.Contains(fmt.Sprint(err), c.expected) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

type textLength int

func (textLength) Size() int { return 8 }

func TestExtractRunsEachDistinctTextOncePerVariant(t *testing.T) {
	e := newTestEngine(t)
	measure := func(_ context.Context, texts []string) (lengths []textLength, _ error) {
		for _, s := range texts {
			lengths = append(lengths, textLength(len(s)))
		}
		return lengths, nil
	}
	for _, c := range []struct {
		variant       string
		documentsDone int64
	}{{"a", 3}, {"a", 3}, {"b", 6}} {
		lengths, err := extract(t.Context(), e, c.variant, []string{"xx", "", "xx", "xxx"}, measure)
		if err != nil || !slices.Equal(lengths, []textLength{2, 0, 2, 3}) || e.DocumentsDone() != c.documentsDone {
			t.Errorf("%+v: got %v, %v after %d documents", c, lengths, err, e.DocumentsDone())
		}
	}
}

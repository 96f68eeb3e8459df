package engine

import (
	"context"
	"sync"

	"github.com/lamella-sql/lamella/index/ontology"
)

// A Usage records the models and ontologies that calls select. The zero value is ready, and it is safe for concurrent use.
type Usage struct{ entries sync.Map }

type usageKey struct{}

// WithUsage returns a context whose calls are recorded in usage.
func WithUsage(ctx context.Context, usage *Usage) context.Context {
	return context.WithValue(ctx, usageKey{}, usage)
}

// List maps "model:" and a name to the bundle's hash, and "ontology:" and a name to its release.
func (u *Usage) List() map[string]string {
	entries := map[string]string{}
	for key, value := range u.entries.Range {
		entries[key.(string)] = value.(string)
	}
	return entries
}

func recordUsage(ctx context.Context, key, value string) {
	if usage, ok := ctx.Value(usageKey{}).(*Usage); ok {
		usage.entries.Store(key, value)
	}
}

// SelectOntology is Ontology for a query, whose Usage records a named one.
func (e *Engine) SelectOntology(ctx context.Context, name string) (*ontology.Ontology, error) {
	o, err := e.Ontology(name)
	if err == nil && name != "" {
		recordUsage(ctx, "ontology:"+name, o.Release)
	}
	return o, err
}

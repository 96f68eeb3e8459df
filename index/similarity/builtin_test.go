package similarity

import (
	"sync"
	"testing"

	"github.com/lamella-sql/lamella/index/ontology"
)

var buildBuiltinIndex = sync.OnceValues(func() (*Index, error) {
	o, err := ontology.ReadBuiltin()
	if err != nil {
		return nil, err
	}
	a, err := ReadBuiltin()
	if err != nil {
		return nil, err
	}
	return NewIndex(o, a)
})

func loadBuiltinIndex(t testing.TB) *Index {
	t.Helper()
	x, err := buildBuiltinIndex()
	if err != nil {
		t.Fatal(err)
	}
	return x
}

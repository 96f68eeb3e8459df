package vector

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
)

// generateClusteredVectors returns tight clusters, which defeat a graph that has no links between clusters.
func generateClusteredVectors(rng *rand.Rand, n int) []Vector {
	const width, groups = 48, 40
	centres := rand.New(rand.NewPCG(1, 1))
	var centre [groups][width]float32
	for g := range centre {
		for i := range width {
			centre[g][i] = float32(centres.NormFloat64())
		}
	}
	vectors := make([]Vector, n)
	for v := range vectors {
		direction := centre[rng.IntN(groups)]
		for i := range direction {
			direction[i] += 0.3 * float32(rng.NormFloat64())
		}
		vectors[v] = NewVector(direction[:])
	}
	return vectors
}

func buildIndex(t *testing.T, vectors []Vector) *Index {
	t.Helper()
	e, keys := &Index{}, make([]uint64, len(vectors))
	for i := range keys {
		keys[i] = uint64(7 * i)
	}
	if err := e.Add(t.Context(), keys, vectors); err != nil {
		t.Fatal(err)
	}
	return e
}

func TestSearchRecall(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, size := range []int{0, 1, 2, 40, 3000} {
		graph := buildIndex(t, generateClusteredVectors(rng, size))
		foundCount, expectedCount := 0, 0
		for _, query := range generateClusteredVectors(rng, 100) {
			got := graph.Search(query, 30)
			if len(got) != min(size, 30) {
				t.Fatalf("%d rows: %d results", size, len(got))
			}
			for _, n := range graph.SearchExact(query, 30) {
				if expectedCount++; slices.Contains(got, n) {
					foundCount++
				}
			}
		}
		if 100*foundCount < 99*expectedCount {
			t.Errorf("%d rows: found %d of %d", size, foundCount, expectedCount)
		}
	}
}

func TestExactSortsByCosineThenRow(t *testing.T) {
	var set Matrix
	for _, direction := range [][]float32{{0, 1}, {2, 0}, {-1, 0}, {1, 0}, {0, 0}, {1, 1}} {
		set.Append(NewVector(direction))
	}
	var rows []int32
	for _, n := range set.SearchExact(NewVector([]float32{3, 0}), 5) {
		rows = append(rows, n.Row)
	}
	if expected := []int32{1, 3, 5, 0, 4}; !slices.Equal(rows, expected) {
		t.Errorf("got rows %v, expected %v", rows, expected)
	}
}

func TestIndexRoundTripsAndRejectsCorruption(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	saved, path, encoder := buildIndex(t, generateClusteredVectors(rng, 300)), filepath.Join(t.TempDir(), "new", "vectors"), [32]byte{1}
	if err := saved.Save(path, encoder); err != nil {
		t.Fatal(err)
	}
	opened, err := OpenIndex(path, encoder)
	if err != nil || !reflect.DeepEqual(opened.arrays(), saved.arrays()) || opened.entry != saved.entry {
		t.Fatalf("the opened vectors differ from the saved ones; error %v", err)
	}
	if _, err := OpenIndex(path, [32]byte{2}); err == nil {
		t.Error("another encoder's vectors were accepted")
	}
	valid, _ := os.ReadFile(path)
	for trial := range 60 {
		at, corrupt := rng.IntN(len(valid)>>(trial%12)), slices.Clone(valid)
		if corrupt[at] ^= 0x10; trial%5 == 0 {
			corrupt = valid[:at]
		}
		if err := os.WriteFile(path, corrupt, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := OpenIndex(path, encoder); err == nil {
			t.Fatalf("corruption at byte %d was not detected", at)
		}
	}
}

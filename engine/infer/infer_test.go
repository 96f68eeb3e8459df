package infer

import (
	"context"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lamella-sql/lamella/engine/text"
)

func TestTheProbeRunsOnACPU(t *testing.T) {
	libraries, _ := filepath.Glob("../../lib/lamella/libonnxruntime.*")
	if err := NewRuntime(1, CPU, func() (string, error) { return libraries[0], nil }).probe(CPU); err != nil {
		t.Fatal(err)
	}
}

func TestWindowsCoverEachWordOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var b strings.Builder
		for range 1 + random.IntN(30) {
			b.WriteString("Word" + strings.Repeat(" word", random.IntN(1+random.IntN(150))) + ". ")
		}
		doc, next := text.Parse(b.String()), 0
		for _, passage := range Passages(doc, 500) {
			subwords := make([][]int64, passage.Len())
			for w := range subwords {
				subwords[w] = make([]int64, 1+random.IntN(4))
			}
			for _, w := range SplitWindows(passage, subwords, 96) {
				if passage.Start+w.Start != next || w.Len() < 1 || len(slices.Concat(subwords[w.Start:w.Stop]...)) > 96 {
					t.Fatalf("window %+v follows word %d", w, next)
				}
				next += w.Len()
			}
		}
		if next != len(doc.Words) {
			t.Fatalf("%d of %d words", next, len(doc.Words))
		}
	}
}

func TestBatchesStayWithinLimits(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	sequences := make([]Sequence, 3000)
	for i := range sequences {
		sequences[i].IDs = make([]int64, 3+random.IntN(96))
	}
	for device, limits := range limitsByDevice {
		batches := fillBatches(sequences, limits)
		for _, batch := range batches {
			longest, shortest := len(sequences[batch[0]].IDs), len(sequences[batch[len(batch)-1]].IDs)
			if len(batch)*longest > limits.tokens || longest-shortest > limits.padding {
				t.Errorf("%s: %d rows of %d to %d tokens", device, len(batch), shortest, longest)
			}
		}
		all := slices.Sorted(slices.Values(slices.Concat(batches...)))
		if len(all) != len(sequences) || len(slices.Compact(all)) != len(sequences) {
			t.Errorf("%s: some sequence is not in exactly one batch", device)
		}
	}
}

func TestAPanicBecomesAnErrorWithoutItsText(t *testing.T) {
	err := NewRuntime(2, CPU, nil).ParallelFor(t.Context(), 3, func(context.Context, int) error { panic("a patient's note") })
	if err == nil || strings.Contains(err.Error(), "patient") {
		t.Errorf("got %v", err)
	}
}

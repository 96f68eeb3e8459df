package linking

import (
	"context"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/index/lexical"
	"github.com/lamella-sql/lamella/index/ontology"
	"github.com/lamella-sql/lamella/index/vector"
	"github.com/lamella-sql/lamella/models"
)

// loadBuiltinLinker loads the shipped bundle with the vectors that make built.
func loadBuiltinLinker(t testing.TB) *RankingLinker {
	t.Helper()
	home, _ := filepath.Abs("../../lib/lamella")
	bundle, err := models.NewCatalog(home, "").Find("", "hpo_normalize")
	if err != nil {
		t.Fatal(err)
	}
	hpo, err := ontology.ReadBuiltin()
	if err != nil {
		t.Fatal(err)
	}
	libraries, _ := filepath.Glob(filepath.Join(home, "libonnxruntime.*"))
	runtime := infer.NewRuntime(2, infer.CPU, func() (string, error) { return libraries[0], nil })
	l, err := LoadRankingLinker(context.Background(), infer.Bundle{Bundle: bundle, Runtime: runtime}, hpo, VectorStore{Directories: []string{filepath.Join(home, "vectors")}})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// buildUnseenQueries returns phrases that are similar to indexed ones but not indexed: reversed names, and prefixes of definitions.
func buildUnseenQueries(l *RankingLinker, stride int) []Query {
	var queries []Query
	for i, term := range l.Ontology.Findings() {
		if i%stride == 0 {
			name, definition := text.Parse("mild "+term.Name).Words, text.Parse(term.Definition+" seen").Words
			slices.Reverse(name)
			queries = append(queries, Query{Words: name}, Query{Words: definition[:min(7, len(definition))]})
		}
	}
	return queries
}

func TestSearchRecallOnHPO(t *testing.T) {
	const k = 30
	l := loadBuiltinLinker(t)
	var sequences []infer.Sequence
	for _, query := range buildUnseenQueries(l, 60) {
		sequences = append(sequences, infer.Sequence{IDs: l.encoder.buildSequence(nil, lexical.PhraseWords(query.Words))})
	}
	var found atomic.Int64
	err := l.encoder.embed(t.Context(), sequences, func(_ int, v vector.Vector, _ float32) {
		got := l.vectors.Search(v, k)
		for _, n := range l.vectors.SearchExact(v, k) {
			if slices.Contains(got, n) {
				found.Add(1)
			}
		}
	})
	recall := float64(found.Load()) / float64(k*len(sequences))
	t.Logf("recall@%d of %d queries among %d vectors: %.4f", k, len(sequences), l.vectors.Len(), recall)
	if err != nil || recall < 0.99 {
		t.Errorf("recall %.4f, error %v", recall, err)
	}
}

func TestLinksAreRankedProbabilitiesInAnyBatch(t *testing.T) {
	l := loadBuiltinLinker(t)
	queries := buildUnseenQueries(l, 300)
	batched, err := l.Link(t.Context(), queries, MaxLinks)
	if err != nil {
		t.Fatal(err)
	}
	for i, links := range batched {
		single, err := l.Link(t.Context(), queries[i:i+1], MaxLinks)
		if err != nil || !slices.Equal(single[0], links) {
			t.Errorf("query %d: alone %v, among others %v, error %v", i, single, links, err)
		}
		// A filtered link leaves its rank empty, so the top three may be fewer.
		if top, err := l.Link(t.Context(), queries[i:i+1], 3); err != nil || !slices.Equal(top[0], links[:len(top[0])]) {
			t.Errorf("query %d: top three %v, all %v, error %v", i, top, links, err)
		}
		var total float32
		for j, link := range links {
			if total += link.Score; !(link.Score >= 0) || j > 0 && link.Score > links[j-1].Score {
				t.Errorf("query %d: link %d scores %g", i, j, link.Score)
			}
		}
		if total > 1.0001 {
			t.Errorf("query %d: the scores sum to %g", i, total)
		}
	}
}

func TestLinkAcceptsNegatedAndNormalMentions(t *testing.T) {
	l := loadBuiltinLinker(t)
	for _, c := range []struct{ heading, mention, expected string }{
		{"EYES", "no ptosis", "HP:0000508"},
		{"NOSE", "normal nasal bridge", "HP:0000422"},
		{"EARS", "posteriorly rotated", "HP:0000358"},
	} {
		links, err := l.Link(t.Context(), []Query{{text.Parse(c.mention).Words, text.Parse(c.heading).Words}}, 1)
		if err != nil {
			t.Fatal(err)
		}
		if got := links[0][0].Term; got.ID != c.expected {
			t.Errorf("%s: got %s %s, expected %s", c.mention, got.ID, got.Name, c.expected)
		}
	}
}

func BenchmarkLink(b *testing.B) {
	l := loadBuiltinLinker(b)
	queries := buildUnseenQueries(l, 30)
	for b.Loop() {
		if _, err := l.Link(b.Context(), queries, 1); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.N*len(queries))/b.Elapsed().Seconds(), "phrases/s")
}

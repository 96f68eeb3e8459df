package concept

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

func generateConcepts(count int) []*Concept {
	random := rand.New(rand.NewPCG(1, 2))
	concepts := make([]*Concept, count)
	for i := range concepts {
		// Long shared prefixes and multi-byte letters exercise the prefix compression.
		name := strings.Repeat("жa", random.IntN(40)) + fmt.Sprintf("name %d", i)
		concepts[i] = &Concept{ID: fmt.Sprintf("X:%05d", i), Name: name, Synonyms: []string{"other " + name}}
		if i > 0 {
			concepts[i].Parents = []string{concepts[random.IntN(i)].ID}
		}
	}
	return concepts
}

func encodeConcepts(t *testing.T, concepts []*Concept) []byte {
	t.Helper()
	builder := NewBuilder(Metadata{Prefix: "X:"})
	for _, c := range concepts {
		builder.AddConcept(c)
		for _, name := range new(Rules).ListNames(c) {
			builder.AddName(c.ID, name)
		}
	}
	builder.AddMergedID("X:old", concepts[0].ID)
	data, err := builder.Encode(zstd.SpeedFastest)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func openLinker(t *testing.T, data []byte) (*Vocabulary, *Linker) {
	t.Helper()
	v, err := Open(data)
	if err != nil {
		t.Fatal(err)
	}
	linker, err := v.GetLinker(nil, "")
	if err != nil {
		t.Fatal(err)
	}
	return v, linker
}

func TestIndexRoundTripsAcrossBlocks(t *testing.T) {
	concepts := generateConcepts(3000)
	data := encodeConcepts(t, concepts)
	if !bytes.Equal(data, encodeConcepts(t, concepts)) {
		t.Error("two builds of one input differ")
	}
	v, linker := openLinker(t, data)
	if blockCount := len(v.store.(*header).Concepts.FirstKeys); blockCount < 2 {
		t.Fatalf("got %d blocks, expected several", blockCount)
	}
	if !slices.EqualFunc(slices.Collect(v.Concepts()), concepts, func(a, b *Concept) bool { return fmt.Sprint(a) == fmt.Sprint(b) }) {
		t.Error("Concepts differs from the input")
	}
	for _, c := range concepts {
		if linked := linker.Link(Mention{Expanded: strings.ToUpper(c.Synonyms[0])}); linked == nil || linked.ID != c.ID {
			t.Fatalf("the synonym of %s links to %v", c.ID, linked)
		}
		if lineage := v.Lineage(c.ID); lineage[0].ID != c.ID || lineage[len(lineage)-1].ID != concepts[0].ID {
			t.Fatalf("the lineage of %s does not reach the root", c.ID)
		}
	}
	if lineage := v.Lineage("x_old"); len(lineage) != 1 || lineage[0].ID != concepts[0].ID {
		t.Errorf("the merged id resolves to %v", lineage)
	}
}

func TestSharedSynonymLinksToNeitherConcept(t *testing.T) {
	_, linker := openLinker(t, encodeConcepts(t, []*Concept{
		{ID: "X:1", Name: "first", Synonyms: []string{"shared", "second"}},
		{ID: "X:2", Name: "second", Synonyms: []string{"shared"}},
	}))
	if c := linker.Link(Mention{Expanded: "shared"}); c != nil {
		t.Errorf("the shared synonym links to %s", c.ID)
	}
	if c := linker.Link(Mention{Expanded: "second"}); c == nil || c.ID != "X:2" {
		t.Errorf("the name links to %v", c)
	}
}

func TestOpenRejectsCorruptFiles(t *testing.T) {
	data := encodeConcepts(t, generateConcepts(5))
	for i := range data {
		corrupt := bytes.Clone(data)
		corrupt[i] ^= 1
		for _, input := range [][]byte{corrupt, data[:i]} {
			if _, err := Open(input); err == nil {
				t.Fatalf("Open accepted a file that is changed or cut at byte %d", i)
			}
		}
	}
}

package entity

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/models"
)

func mention(start, stop, label int) Mention {
	return Mention{text.Range{Start: start, Stop: stop}, label, 0.5}
}

var paperRules = models.Manifest{
	Labels: []models.Label{{Name: "drug"}, {Name: "food"}},
	Rules: models.Rules{Join: true, Extend: []models.Extension{
		{Labels: []string{"drug"}, Words: []string{"treatment"}}, {Words: []string{"intervention"}},
	}},
}

func TestRules(t *testing.T) {
	doc := text.Parse("Aspirin Treatment, kefir treatment, rye intervention, oat/rye milk, tea, jam\n\nsoy")
	given := []Mention{mention(0, 1, 0), mention(3, 4, 1), mention(6, 7, 1), mention(9, 10, 1), mention(11, 12, 1), mention(12, 13, 1), mention(14, 15, 1), mention(16, 17, 1), mention(17, 18, 1)}
	var got []string
	for _, m := range ApplyRules(doc, given, &paperRules) {
		got = append(got, doc.Plain(m.Range))
	}
	if expected := []string{"Aspirin Treatment", "kefir", "rye intervention", "oat/rye milk", "tea", "jam", "soy"}; !slices.Equal(got, expected) {
		t.Errorf("got %q", got)
	}
}

func TestAnEnsembleReplacesAndOverlays(t *testing.T) {
	base, other := []Mention{mention(0, 1, 0), mention(2, 4, 1), mention(6, 7, 1)}, []Mention{mention(3, 5, 1), mention(8, 9, 0)}
	got := Ensemble{{component: 1, labels: []int{0, 1}, replaced: []int{0}}}.Combine([][]Mention{base, other})
	if expected := []Mention{mention(3, 5, 1), mention(6, 7, 1), mention(8, 9, 0)}; !slices.Equal(got, expected) {
		t.Errorf("got %v", got)
	}
}

func TestCombinedMentionsStayOrderedAndDisjoint(t *testing.T) {
	random, doc := rand.New(rand.NewPCG(3, 4)), text.Parse("a treatment b intervention c-d treatment e. F intervention g h")
	for range 2000 {
		parts := make([][]Mention, 3)
		for p := range parts {
			for at := random.IntN(2); at+2 <= len(doc.Words); at += 2 + random.IntN(2) {
				parts[p] = append(parts[p], mention(at, at+1+random.IntN(2), random.IntN(2)))
			}
		}
		ensemble := Ensemble{{1, []int{0}, []int{0}}, {2, []int{1}, nil}}
		for _, found := range [][]Mention{Vote(parts), ApplyRules(doc, ensemble.Combine(parts), &paperRules)} {
			for i := 1; i < len(found); i++ {
				if found[i].Start < found[i-1].Stop {
					t.Fatalf("%v give %v", parts, found)
				}
			}
		}
	}
}

package phenotype

import (
	"maps"
	"math/rand/v2"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/lamella-sql/lamella/engine/assertion"
	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/index/ontology"
	"github.com/lamella-sql/lamella/models"
)

// loadRulesAndPhrases returns the built-in rules, and groups of phrases to recombine: a group for each cue list, and others.
func loadRulesAndPhrases(t *testing.T) (*Rules, [][]string) {
	home, _ := filepath.Abs("../../lib/lamella")
	requireNoError := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	bundle, err := models.NewCatalog(home, "").Find("fast", "phenotypes")
	requireNoError(err)
	hpo, err := ontology.ReadBuiltin()
	requireNoError(err)
	rules, err := LoadRules(bundle, hpo)
	requireNoError(err)
	var cueLists map[string]string
	requireNoError(bundle.ReadYAML("cues.yaml", &cueLists))

	groups := slices.Concat(
		slices.Repeat([][]string{strings.Split("seizures|ptosis|short fingers|toes|absent speech|maternal diabetes|ears|low set|ASD|atrial septal defect (ASD)|normal lips|EYES:|CT", "|")}, 12),
		slices.Repeat([][]string{strings.Split(",|,|,|.|:|;|(|)|[|]|?|-|/|'|=|—|\n|\n\n|and|or|of|in|2", "|")}, 12),
		slices.Repeat([][]string{strings.Split("mother|mother's|patient's|boy's|sisters'|her|his|the|son|in her|in the|one of", "|")}, 8),
		slices.Repeat([][]string{strings.Split("sodium|CK|(CK)|OFC|weight|BP|temperature|CSF|urine|raised|low|normal|was|level|respectively|122|4,500|38.5|80/50|-3 SD|"+
			"<3rd centile|mmol/L|(mmol/L)|(H)|(|)|()|(135-145)|<|z =|at|since|age|4 months|two|birth|40-year-old|and|,", "|")}, 16),
	)
	for _, name := range slices.Sorted(maps.Keys(cueLists)) {
		groups = append(groups, strings.Split(cueLists[name], ", "))
	}
	return rules, groups
}

// The rules must accept any text, and any spans in it: a span model's findings may include cues and punctuation.
func TestRulesAcceptRecombinedPhrases(t *testing.T) {
	rules, groups := loadRulesAndPhrases(t)
	random := rand.New(rand.NewPCG(1, 2))
	var source string
	defer func() {
		if cause := recover(); cause != nil {
			t.Fatalf("input %q: %v\n%s", source, cause, debug.Stack())
		}
	}()
	term := rules.Matcher.Lookup("absent speech")
	outcomes := map[string]bool{}
	for range 40_000 {
		source = ""
		// Sampling from a few groups makes long runs of one construction likely.
		chosenGroups := make([][]string, 2+random.IntN(10))
		for i := range chosenGroups {
			chosenGroups[i] = groups[random.IntN(len(groups))]
		}
		for range 1 + random.IntN(16) {
			group := chosenGroups[random.IntN(len(chosenGroups))]
			source += []string{" ", " ", " ", " ", " ", " ", "", "\n"}[random.IntN(8)] + group[random.IntN(len(group))]
		}
		doc := text.Parse(source)
		var found []*assertion.Finding
		for _, p := range rules.findByRules(doc).found {
			found = append(found, &p.Finding)
		}
		for i := random.IntN(3); i > 0 && len(doc.Words) > 0; i-- {
			start := random.IntN(len(doc.Words))
			fragments := []text.Range{{Start: start, Stop: min(len(doc.Words), start+1+random.IntN(4))}}
			if fragments = rules.Classifier.TrimNegation(doc, fragments); fragments != nil {
				found = append(found, &assertion.Finding{Fragments: fragments, Term: term})
			}
		}
		rules.Classifier.Classify(doc, found)
		rules.Classifier.IsNegatedPhrase(source)
		for _, p := range found {
			outcomes[p.Status.String()+" "+p.Experiencer.String()] = true
			stop := 0
			for _, fragment := range p.Fragments {
				if fragment.Start < stop || fragment.Len() < 1 || fragment.Stop > len(doc.Words) || p.Term == nil {
					t.Fatalf("input %q: invalid finding %+v", source, p)
				}
				stop = fragment.Stop
			}
		}
	}
	if len(outcomes) != 8 {
		t.Errorf("the inputs reach only %v, expected every status with every experiencer", outcomes)
	}
}

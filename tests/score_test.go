package tests

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lamella-sql/lamella/sql"
)

// The figures are those that the GutBrainIE script gives the organisers' baseline: micro, then macro.
func TestOfficialGutBrainIEScores(t *testing.T) {
	data, conn := publicData(t, "gutbrainie"), connect(t)
	for _, c := range []struct{ read, file, score, level, expected string }{
		{"read_mentions", "T61_BaselineRun_NuNerZero", "score_entities", "exact", "0.7561 0.8272 0.7901\n0.6627 0.7473 0.6917"},
		{"read_relations", "T621_BaselineRun_ATLOP", "score_relations", "pair", "0.6585 0.4909 0.5625\n0.5181 0.4330 0.4404"},
		{"read_relations", "T622_BaselineRun_ATLOP", "score_relations", "triple", "0.6585 0.4696 0.5482\n0.4875 0.4231 0.4270"},
		{"read_relations", "T623_BaselineRun_ATLOP", "score_relations", "mention", "0.4574 0.2875 0.3531\n0.2746 0.1906 0.2111"},
	} {
		got := answer(t, conn, fmt.Sprintf(`WITH gold AS (FROM %[1]s(%[2]s)), predicted AS (FROM %[1]s(%[3]s, documents := %[2]s))
			SELECT format('{:.4f} {:.4f} {:.4f}', precision, recall, f1)
			FROM %[4]s('gold', 'predicted', level := '%[5]s', official := true) WHERE class IN ('micro', 'macro')`,
			c.read, sql.Quote(data+"/json/dev.json"), sql.Quote(data+"/baseline-dev/org_"+c.file+".json"), c.score, c.level))
		if got != c.expected {
			t.Errorf("%s: got\n%s\nexpected\n%s", c.file, got, c.expected)
		}
	}
}

// The figures are those that the BioCreative VIII script gives a perturbed copy of the gold.
func TestOfficialBioCreativeScores(t *testing.T) {
	data, conn := publicData(t, "physical-exam"), connect(t)
	for level, expected := range map[string]string{
		"concept": "446\t148\t161\t0.7427", "exact": "301\t148\t306\t0.5701", "overlap": "405\t148\t202\t0.6983",
	} {
		got := answer(t, conn, fmt.Sprintf(`WITH gold AS (FROM read_mentions(%s)), predicted AS (FROM read_mentions(%s))
			SELECT tp, fp, fn, round(f1, 4) FROM score_phenotypes('gold', 'predicted', level := '%s', official := true) WHERE class = 'micro'`,
			sql.Quote(data+"/dev.tsv"), sql.Quote(data+"/scorer-check.tsv"), level))
		if got != expected {
			t.Errorf("%s: got %s, expected %s", level, got, expected)
		}
	}
}

// After the equal spans, overlap must pair as many as a search of every assignment can.
func TestOverlapMatchingIsMaximum(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var rows, expected []string
	for doc := range 300 {
		var sides [2][][2]int
		for side := range sides {
			for range 1 + random.IntN(6) {
				start := random.IntN(20)
				span := [2]int{start, start + 1 + random.IntN(7)}
				rows = append(rows, fmt.Sprintf("(%d, %d, %d, %d)", side, doc, span[0], span[1]))
				if !slices.Contains(sides[side], span) {
					sides[side] = append(sides[side], span)
				}
			}
		}
		gold, predicted := subtractSpans(sides[0], sides[1]), subtractSpans(sides[1], sides[0])
		expected = append(expected, strconv.Itoa(len(sides[0])-len(gold)+countMaxPairs(gold, predicted)))
	}
	random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	got := answer(t, connect(t), `WITH spans(side, doc_id, start, stop) AS (VALUES `+strings.Join(rows, ", ")+`),
		gold AS (SELECT *, 'x' AS label FROM spans WHERE side = 0), predicted AS (SELECT *, 'x' AS label FROM spans WHERE side = 1)
		SELECT countif(outcome = 'tp') FROM match_entities('gold', 'predicted', level := 'overlap') GROUP BY doc_id ORDER BY doc_id::INTEGER`)
	if truePositives := strings.Split(got, "\n"); !slices.Equal(truePositives, expected) {
		t.Errorf("true positives per document:\ngot  %v\nexpected %v", truePositives, expected)
	}
}

func subtractSpans(spans, others [][2]int) [][2]int {
	return slices.DeleteFunc(slices.Clone(spans), func(s [2]int) bool { return slices.Contains(others, s) })
}

func countMaxPairs(gold, predicted [][2]int) int {
	if len(gold) == 0 {
		return 0
	}
	maxCount := countMaxPairs(gold[1:], predicted)
	for i, p := range predicted {
		if p[0] < gold[0][1] && gold[0][0] < p[1] {
			maxCount = max(maxCount, 1+countMaxPairs(gold[1:], subtractSpans(predicted, predicted[i:i+1])))
		}
	}
	return maxCount
}

// lamella query creates the scoring macros only for SQL that may call one.
func TestScoringMacrosExistWhenCalled(t *testing.T) {
	directory := t.TempDir()
	lamella(t, directory, "query", "--db", "saved.db", `CREATE VIEW report AS
		WITH m AS (SELECT 'x' AS class, 'tp' AS outcome) SELECT f1 FROM score_matches('m') WHERE class = 'micro'`)
	for _, args := range [][]string{{"--db", "saved.db", "FROM report"}, {"ATTACH 'saved.db'; FROM saved.report"}} {
		if got := lamella(t, directory, append([]string{"query", "--format", "csv"}, args...)...); got != "f1\n1.0\n" {
			t.Errorf("%q: a saved view gave %q", args, got)
		}
	}
}

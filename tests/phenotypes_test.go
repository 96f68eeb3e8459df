package tests

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

var phenotypeModels = []string{"fast", "phenotypes"}

// formatFindingsSQL formats the findings of the column t as testdata/findings.txt does.
const formatFindingsSQL = `coalesce(array_to_string([p.concept_name || coalesce(
	' [' || nullif(concat_ws(' ', nullif(p.status, 'present'), nullif(p.experiencer, 'patient')), '') || ']', '')
	FOR p IN phenotypes(t, model := $model)], '; '), '')`

// forEachModel runs test for each built-in model. runQuery replaces $model with the name of that model.
func forEachModel(t *testing.T, test func(t *testing.T, runQuery func(query string, args ...any) string)) {
	conn := connect(t)
	for _, model := range phenotypeModels {
		t.Run(model, func(t *testing.T) {
			test(t, func(query string, args ...any) string {
				return answer(t, conn, strings.ReplaceAll(query, "$model", "'"+model+"'"), args...)
			})
		})
	}
}

func loadFindingCases(t *testing.T, filename string) (texts, expectedFindings []string) {
	for line := range strings.Lines(load(t, "testdata", filename)) {
		if text, expected, ok := strings.Cut(line, " =>"); ok {
			texts, expectedFindings = append(texts, strings.ReplaceAll(text, `\n`, "\n")), append(expectedFindings, strings.TrimSpace(expected))
		}
	}
	return texts, expectedFindings
}

func TestFindings(t *testing.T) {
	texts, expectedFindings := loadFindingCases(t, "findings.txt")
	variants := map[string]*strings.Replacer{
		"plain":           strings.NewReplacer(),
		"CRLF and spaces": strings.NewReplacer("\n", "\r\n", " ", "\u00a0"),
		"markup":          strings.NewReplacer("eizure", "<i>eizure</i>", "no ", "<b>no</b> "),
	}
	forEachModel(t, func(t *testing.T, runQuery func(string, ...any) string) {
		for name, variant := range variants {
			variantTexts := make([]string, len(texts))
			for i, text := range texts {
				variantTexts[i] = variant.Replace(text)
			}
			rows := strings.Split(runQuery("SELECT "+formatFindingsSQL+" FROM unnest($1::VARCHAR[]) texts(t)", variantTexts), "\n")
			for i, expected := range expectedFindings {
				if got := strings.TrimPrefix(rows[i], "(empty)"); got != expected {
					t.Errorf("%s: %q\n     got %s\nexpected %s", name, texts[i], got, expected)
				}
			}
		}
	})
}

// generateRandomTexts recombines the words of the test cases with punctuation and markup.
func generateRandomTexts(t *testing.T, count int) []string {
	texts, _ := loadFindingCases(t, "findings.txt")
	fragments := append(strings.Fields(strings.Join(texts, " ")), strings.Split("\n|\n\n|(|)|:|?|-|,|/|'|İ|β|e\u0301|🙂|<i>|</i>|&amp;|and|or|no|not", "|")...)
	random := rand.New(rand.NewPCG(1, 2))
	randomTexts := make([]string, count)
	for i := range randomTexts {
		for range random.IntN(25) {
			randomTexts[i] += fragments[len(fragments)-1-random.IntN(1+random.IntN(len(fragments)))] + []string{" ", " ", " ", ""}[random.IntN(4)]
		}
	}
	return randomTexts
}

func TestFindingsAreSlicesOfAnyText(t *testing.T) {
	randomTexts := generateRandomTexts(t, 400)
	forEachModel(t, func(t *testing.T, runQuery func(string, ...any) string) {
		got := runQuery(`WITH lists AS (SELECT t, phenotypes(t, model := $model, nested := true, threshold := 0) AS found FROM unnest($1::VARCHAR[]) texts(t))
			SELECT count(*) > 300, bool_and(p.mention = array_to_string([t[f.start + 1:f.stop] FOR f IN p.fragments], ' ')),
				bool_and(p.start = p.fragments[1].start AND p.stop = p.fragments[-1].stop AND p.start < p.stop),
				bool_and(contains(t, p.evidence) AND p.score BETWEEN 0 AND 1),
				bool_and([f.start FOR f IN p.fragments] = list_sort([f.start FOR f IN p.fragments])),
				bool_and(len(found) = list_unique([(f.fragments, f.concept_id) FOR f IN found]))
			FROM lists, unnest(found) rows(p)`, randomTexts)
		if expected := "true\ttrue\ttrue\ttrue\ttrue\ttrue"; got != expected {
			t.Errorf("got %s, expected %s", got, expected)
		}
	})
}

func TestThresholdAppliesToTheShownScore(t *testing.T) {
	const source = "Small nose and mouth, ears look big, toes that overlap, odd gait, thin upper and lower lips, myotonic dystrophy, hypotonic posture, " +
		"small ear canals, sparse outer dark eyebrows and the eyes are set rather deep."
	forEachModel(t, func(t *testing.T, runQuery func(string, ...any) string) {
		const query = "SELECT fragments, concept_id, score FROM phenotypes($1::VARCHAR, model := $model, nested := true, threshold := $2::DOUBLE)"
		rows := strings.Split(runQuery(query, source, 0), "\n")
		if len(rows) < 8 {
			t.Fatalf("got %d rows, expected at least 8", len(rows))
		}
		for _, row := range rows {
			_, scoreText, _ := strings.CutLast(row, "\t")
			score, _ := strconv.ParseFloat(scoreText, 64)
			if !strings.Contains(runQuery(query, source, score), row) || score < 1 && strings.Contains(runQuery(query, source, score+1e-9), row) {
				t.Errorf("%s: expected the row at threshold %g, and not above it", row, score)
			}
		}
	})
}

func TestFindingsDoNotDependOnTheBatch(t *testing.T) {
	texts, _ := loadFindingCases(t, "findings.txt")
	forEachModel(t, func(t *testing.T, runQuery func(string, ...any) string) {
		// Trailing spaces change no row, and bypass the result cache.
		batched := strings.Split(runQuery("SELECT phenotypes(t || ' ', model := $model) FROM unnest($1::VARCHAR[]) texts(t)", texts), "\n")
		for i := 0; i < len(texts); i += 5 {
			if single := runQuery("SELECT phenotypes($1::VARCHAR || '  ', model := $model)", texts[i]); single != batched[i] {
				t.Errorf("%q\n single %s\nbatched %s", texts[i], single, batched[i])
			}
		}
	})
}

func TestFindingsInLongTexts(t *testing.T) {
	forEachModel(t, func(t *testing.T, runQuery func(string, ...any) string) {
		for _, prefix := range []string{strings.Repeat("Samples were stored. ", 400), strings.Repeat("sample ", 5000), strings.Repeat("x", 100_000) + " "} {
			expected := fmt.Sprintf("%d\t%d\tHP:0001251", len(prefix)+9, len(prefix)+15)
			if got := runQuery("SELECT start, stop, concept_id FROM phenotypes($1::VARCHAR, model := $model)", prefix+"Mice had ataxia."); got != expected {
				t.Errorf("after %.20q: got %s, expected %s", prefix, got, expected)
			}
		}
	})
}

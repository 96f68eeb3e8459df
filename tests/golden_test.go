package tests

import (
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// goldenScoreTolerance covers the differences between int8 kernels with and without VNNI.
const goldenScoreTolerance = 0.02

// TestGoldenRows compares the rows of each function with testdata/golden/NAME.tsv, which -update rewrites.
// An input file has one text per line, with \n for a newline. A row is the input's line number, the columns, and the score.
func TestGoldenRows(t *testing.T) {
	const phenotypeColumns = "mention, fragments, concept_id, concept_name, status, experiencer, evidence"
	conn, goldenDir := connect(t), filepath.Join("testdata", "golden")
	for _, c := range []struct{ name, input, call, columns string }{
		{"ner", "abstracts", "ner(input)", "mention, start, stop, label, concept_id, concept_name"},
		{"relations", "abstracts", "relations(input)", "subject, subject_start, predicate, object, object_start, negated, direction, speculative, evidence"},
		{"disc_spans", "notes", "disc_spans(input)", "mention, fragments, label"},
		{"phenotypes", "notes", "phenotypes(input, nested := true)", phenotypeColumns},
		{"phenotypes_fast", "notes", "phenotypes(input, model := 'fast', nested := true)", phenotypeColumns},
		{"hpo_normalize", "phrases", "[hpo_normalize(input)]", "concept_id, concept_name"},
	} {
		t.Run(c.name, func(t *testing.T) {
			inputs := strings.Split(strings.TrimSpace(load(t, goldenDir, c.input+".txt")), "\n")
			actual := answer(t, conn, `WITH inputs AS (SELECT line, replace(escaped, '\n', chr(10)) AS input FROM unnest($1::VARCHAR[]) WITH ORDINALITY t(escaped, line)),
				results AS (SELECT line, `+c.call+` AS list FROM inputs)
				SELECT line, `+c.columns+`, score
				FROM (SELECT line, generate_subscripts(list, 1) AS position, unnest(list, max_depth := 2) FROM results) ORDER BY line, position`, inputs)
			if *update {
				save(t, goldenDir, c.name+".tsv", actual+"\n")
			}
			actualRows, expectedRows := strings.Split(actual, "\n"), strings.Split(strings.TrimSpace(load(t, goldenDir, c.name+".tsv")), "\n")
			if len(actualRows) != len(expectedRows) {
				t.Fatalf("got %d rows, expected %d:\n%s", len(actualRows), len(expectedRows), actual)
			}
			for i, expected := range expectedRows {
				if !matchesGoldenRow(actualRows[i], expected) {
					t.Errorf("row %d\n     got %s\nexpected %s", i+1, actualRows[i], expected)
				}
			}
		})
	}
}

// matchesGoldenRow compares the last field, a score or NULL, within goldenScoreTolerance, and the other fields exactly.
func matchesGoldenRow(actual, expected string) bool {
	actualFields, actualText, _ := strings.CutLast(actual, "\t")
	expectedFields, expectedText, _ := strings.CutLast(expected, "\t")
	actualScore, actualErr := strconv.ParseFloat(actualText, 64)
	expectedScore, expectedErr := strconv.ParseFloat(expectedText, 64)
	return actual == expected ||
		actualFields == expectedFields && actualErr == nil && expectedErr == nil && math.Abs(actualScore-expectedScore) <= goldenScoreTolerance
}

package tests

import (
	"strings"
	"testing"
)

// formatAttributesSQL formats the findings of the column t as testdata/clinical_findings.txt does.
const formatAttributesSQL = `coalesce(array_to_string([p.concept_name || coalesce(' [' || nullif(concat_ws(' ', nullif(p.status, 'present'),
	nullif(p.experiencer, 'patient'), if(p.resolved, 'resolved', NULL), p.severity, p.laterality, p.onset, p.relative), '') || ']', '')
	FOR p IN phenotypes(t, model := $model)], '; '), '')`

func TestClinicalFindings(t *testing.T) {
	texts, expectedFindings := loadFindingCases(t, "clinical_findings.txt")
	forEachModel(t, func(t *testing.T, runQuery func(string, ...any) string) {
		rows := strings.Split(runQuery("SELECT "+formatAttributesSQL+" FROM unnest($1::VARCHAR[]) texts(t)", texts), "\n")
		for i, expected := range expectedFindings {
			if got := strings.TrimPrefix(rows[i], "(empty)"); got != expected {
				t.Errorf("%q\n     got %s\nexpected %s", texts[i], got, expected)
			}
		}
	})
}

func TestLinksAreNoNarrowerThanTheText(t *testing.T) {
	forEachModel(t, func(t *testing.T, runQuery func(string, ...any) string) {
		for source, term := range map[string]string{"a nodule beside the ovary": "Skin nodule", "hemophilia": "Hemoptysis"} {
			if got := runQuery("SELECT "+formatAttributesSQL+" FROM (SELECT $1::VARCHAR AS t)", source); strings.Contains(got, term) {
				t.Errorf("%q: got %s", source, got)
			}
		}
	})
}

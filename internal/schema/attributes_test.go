package schema

import (
	"maps"
	"testing"
)

func TestAFieldDeclaresItsColumnAndValue(t *testing.T) {
	type attributes struct {
		Status   Status `column:"status"`
		Onset    string `column:"onset" doc:"such as 'P4M'"`
		Relative string `column:"relative"`
		Resolved bool   `column:"resolved"`
	}
	columns, row := listColumns[attributes](), map[string]any{}
	if got := StructOf(columns...).SQL; got != "STRUCT(status VARCHAR, onset VARCHAR, relative VARCHAR, resolved BOOLEAN)" || columns[1].Doc != "such as `P4M`" {
		t.Errorf("got %s with the doc %q", got, columns[1].Doc)
	}
	fillRow(row, columns, &attributes{Status: Absent, Onset: "P0D"})
	if expected := (map[string]any{"status": "absent", "onset": "P0D", "relative": nil, "resolved": false}); !maps.Equal(row, expected) {
		t.Errorf("got %v, expected %v", row, expected)
	}
}

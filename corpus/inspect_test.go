package corpus

import (
	"reflect"
	"strings"
	"testing"
)

func TestInspectDistinguishesTablesFromProse(t *testing.T) {
	for _, c := range []struct {
		name, content string
		expected      *Table
	}{
		{"a.csv", "Ward 3\n\nID;Note\n1;x\n", &Table{Kind: "csv", Columns: []string{"ID", "Note"}, Separator: ";", Quoted: true, Skip: 2}},
		{"a.csv", "note\nShort fingers\n", &Table{Kind: "csv", Columns: []string{"note"}, Separator: ",", Quoted: true}},
		{"a.csv", "id, note\n1, x\n", &Table{Kind: "csv", Columns: []string{"id", "note"}, Separator: ",", Padded: true, Streamed: true, Quoted: true}},
		{"a.txt", "id\tnote\n1\t\"big\" ears\n", &Table{Kind: "csv", Columns: []string{"id", "note"}, Separator: "\t"}},
		{"a.tsv", "id\tnote\n1\t\"\"\"big\"\" ears\"\n", &Table{Kind: "csv", Columns: []string{"id", "note"}, Separator: "\t", Quoted: true}},
		{"a", `{"id": 1, "x": NaN, "note": "a"}` + "\n", &Table{Kind: "jsonl", Columns: []string{"id", "x", "note"}, NotText: []string{"id", "x"}}},
		{"a.txt", "Seen today, note\nPtosis, ataxia\n", nil},
		{"a", "Note\nShe has ptosis.\n", nil},
	} {
		layout, err := Inspect(writeFiles(t, c.name, c.content)[0], InspectOptions{Known: []string{"note"}})
		if err != nil || !reflect.DeepEqual(layout.Table, c.expected) {
			t.Errorf("%q: got %+v, %v; expected %+v", c.content, layout.Table, err, c.expected)
		}
	}
}

func TestCopyNormalizesLinesAndPreservesFields(t *testing.T) {
	path := writeFiles(t, "a.csv", "id,note\r\n1,\"a\r\n  \r\n\"\"b\"\"\"\r\n  \n2,5\" tall\r\n3,c")[0]
	layout, err := Inspect(path, InspectOptions{Known: []string{"note"}})
	if err != nil || !layout.Table.Streamed {
		t.Fatalf("got %+v, %v", layout.Table, err)
	}
	var out strings.Builder
	if err := layout.Table.Copy(&out, path); err != nil || out.String() != "id,note\n1,\"a\r\n  \r\n\"\"b\"\"\"\n\n2,5\" tall\n3,c" {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

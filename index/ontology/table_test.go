package ontology

import (
	"slices"
	"strings"
	"testing"
)

func TestTableDialects(t *testing.T) {
	for _, content := range []string{
		"id\tkind\tname\nX:1\tdrug\taspirin\nX:1\tdrug\tASA, \"plain\"\nX:2\tfood\tkefir\n",
		"\ufeffMy vocabulary\r\n\r\nName;ID;Synonyms\r\naspirin;X:1;ASA, \"plain\"\r\n;;\r\nkefir;X:2;\r\n",
		"X:1,aspirin\rX:1,\"ASA, \"\"plain\"\"\"\rX:2, kefir ",
		"CURIE\tkind\tname\nX:1\tdrug\taspirin\nX:1\tdrug\tASA, \"plain\"\nX:2\tfood\tkefir\n",
		"parent_id|id|label\nX:0|X:1|aspirin\nX:0|X:1|ASA, \"plain\"\nX:0|X:2|kefir",
	} {
		o, err := Parse([]byte(content))
		if err != nil {
			t.Fatalf("%q: %v", content, err)
		}
		if len(o.Terms) != 2 || o.Problems != nil || o.Terms[1].Name != "kefir" || !slices.Equal(o.Terms[0].Synonyms, []Synonym{{Text: `ASA, "plain"`, Scope: "EXACT"}}) {
			t.Errorf("%q gives %+v and %v", content, o.Terms[0], o.Problems)
		}
	}
	for content, cause := range map[string]string{
		"id,name\nX:1,cysts, renal\n":     "line 2 has 3 fields",
		"old_id,new_id,name\nX:1,X:2,a\n": "one column headed id",
		"id,name\nX:1,caf\xe9\n":          "not UTF-8",
	} {
		if _, err := Parse([]byte(content)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, expected %s", content, err, cause)
		}
	}
}

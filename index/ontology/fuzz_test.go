package ontology

import (
	"strings"
	"testing"
)

// FuzzParse checks that Parse returns an error, or terms that can be resolved and traversed.
func FuzzParse(f *testing.F) {
	f.Add("format-version: 1.2\n[Term]\nid: X:1\nname: Cyst\nsynonym: \"Sac \\\"a\\\"\" EXACT []\nalt_id: X:9\n\n[Term]\nid: X:2\nname: Renal cyst\nis_a: X:1 ! Cyst\n\n[Term]\nid: X:3\nname: Old\nis_obsolete: true\nreplaced_by: X:2\n")
	f.Add(`{"graphs": [{"nodes": [{"id": "http://purl.obolibrary.org/obo/X_1", "lbl": "Cyst", "type": "CLASS"}, {"id": "X:2", "lbl": "Sac"}], "edges": [{"sub": "X:2", "pred": "is_a", "obj": "X:1"}]}]}`)
	f.Add("Title\nid;name;synonyms\nX:1;\"Cyst; small\";Sac|Bag\nX:1;Pouch\n")
	f.Fuzz(func(t *testing.T, content string) {
		o, err := Parse([]byte(content))
		if err != nil {
			return
		}
		for _, term := range o.Terms {
			if found := o.Resolve(term.ID); !term.Obsolete && (found != term || !term.IsA(term)) {
				t.Errorf("%q does not resolve to itself", term.ID)
			}
		}
	})
}

// FuzzParsePhraseLine checks that a line gives an error, or a trimmed phrase.
func FuzzParsePhraseLine(f *testing.F) {
	o, _ := Parse([]byte("HP:0000001,cyst"))
	for _, seed := range []string{"HP:0000001,sac", `"sac, small";hp_1`, "sac\tHP:9\t"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		if _, phrase, err := o.parsePhraseLine(line); err == nil && phrase != strings.TrimSpace(phrase) {
			t.Errorf("%q gives %q", line, phrase)
		}
	})
}

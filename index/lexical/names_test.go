package lexical

import (
	"strings"
	"testing"

	"github.com/lamella-sql/lamella/index/ontology"
)

func TestNameIndexFind(t *testing.T) {
	term := func(id, name string, synonyms ...ontology.Synonym) *ontology.Term {
		return &ontology.Term{ID: id, Name: name, Synonyms: synonyms}
	}
	o, err := ontology.New("", []*ontology.Term{
		term("X:1", "Parkinson's disease"), term("X:2", "Lactobacillus reuteri"), term("X:3", "CAT"), term("X:4", "interleukin-6"),
		term("X:5", "type 1 diabetes", ontology.Synonym{Text: "sugar", Scope: "EXACT"}, ontology.Synonym{Text: "diabetes", Scope: "BROAD"}),
		term("X:6", "glucose", ontology.Synonym{Text: "sugar", Scope: "EXACT"}), term("X:7", "fecal tumor"), term("X:8", "CD4+ cell"),
		term("X:9", "mice", ontology.Synonym{Text: "mice", Scope: "EXACT", Type: headSynonym}), term("X:10", "TNF-α"), term("X:11", "IL-10"),
	}, nil)
	if err != nil {
		t.Fatal(err)
	}
	names := NewNameIndex(o)
	for phrase, expected := range map[string]string{
		"Parkinson disease": "X:1", "PARKINSON’S DISEASE": "X:1", "L. reuteri": "X:2", "CAT": "X:3", "Interleukin 6": "X:4", "faecal tumours": "X:7",
		"CD4+ cells": "X:8", "CD4 cells": "", "cat": "", "L. casei": "", "type 2 diabetes": "", "sugar": "", "diabetes": "", "": "",
		"TNFα": "X:10", "IL10": "X:11", "IL1": "",
		"TNF alpha": "X:10", "germ-free mouse": "X:9", "mice with colitis": "X:9", "rats and mice": "", "colitis in mice": "", "type 1 diabetic mice": "",
	} {
		got := ""
		if found := names.Find(phrase); found != nil {
			got = found.ID
		}
		if got != expected {
			t.Errorf("%q: got %q, expected %q", phrase, got, expected)
		}
	}
}

func FuzzNames(f *testing.F) {
	f.Add("Lactobacillus reuteri", "IL-1,2+")
	f.Fuzz(func(t *testing.T, name, synonym string) {
		term := &ontology.Term{ID: "X:1", Name: strings.ToValidUTF8(name, "?"), Synonyms: []ontology.Synonym{{Text: strings.ToValidUTF8(synonym, "?"), Scope: "EXACT"}}}
		if o, err := ontology.New("", []*ontology.Term{term}, nil); err == nil && NameKey(term.Name) != "" && NewNameIndex(o).Find(term.Name) != term {
			t.Errorf("%q does not find its term", name)
		}
	})
}

package corpus

import (
	"os"
	"path/filepath"
	"testing"
	"unicode/utf8"
)

// FuzzRead checks that every reader returns an error or valid UTF-8 for any input.
func FuzzRead(f *testing.F) {
	for _, c := range documentCases {
		f.Add(c.content)
	}
	samples, _ := filepath.Glob("../docs/samples/*")
	for _, path := range samples {
		data, _ := os.ReadFile(path)
		f.Add(string(data))
	}
	record := &Record{ID: "1", Text: "Short β toes.", Mentions: []Mention{{Fragments: []Span{{0, 5}, {8, 12}}, Label: "Sign"}}}
	for _, format := range []string{"bioc_xml", "bioc_json", "pubtator"} {
		files, err := Export(format, record, true, true)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(files[0].Content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		paths := writeFiles(t, "file", content)
		for doc, err := range Documents(paths, Options{}) {
			if err == nil && !utf8.ValidString(doc.ID+doc.Text+doc.Journal) {
				t.Errorf("a document is not UTF-8: %+v", doc)
			}
		}
		for mention, err := range Mentions(paths, Options{}) {
			if err == nil && !utf8.ValidString(mention.Text+mention.Label) {
				t.Errorf("a mention is not UTF-8: %+v", mention)
			}
		}
		for relation, err := range Relations(paths, Options{}) {
			if err == nil && !utf8.ValidString(relation.Subject.Text+relation.Object.Text+relation.Predicate) {
				t.Errorf("a relation is not UTF-8: %+v", relation)
			}
		}
	})
}

package corpus

import (
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func getPublicDataDirectory(t testing.TB) string {
	const dir = "../../shared/data"
	if _, err := os.Stat(dir); err != nil {
		t.Skip("the public data is not in ../shared")
	}
	return dir
}

func collect[T any](t testing.TB, rows iter.Seq2[T, error]) []T {
	t.Helper()
	var all []T
	for row, err := range rows {
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, row)
	}
	return all
}

func TestPublicData(t *testing.T) {
	data := getPublicDataDirectory(t)
	for _, c := range []struct {
		path      string
		requested rowTypes
		rows      int
		warning   string
	}{
		{"gutbrainie/articles", documents, 1647, ""},
		{"gutbrainie/annotations/dev_entities.csv", mentions, 1117, ""},
		{"gutbrainie/annotations/train_{platinum,gold,silver}_entities.csv", mentions, 3638 + 5192 + 15275, ""},
		{"gutbrainie/annotations/train_bronze_entities.csv", mentions, 21357, ""},
		{"gutbrainie/annotations/*_relations.csv", relations, 1455 + 1994 + 10616 + 8165 + 623, ""},
		{"gutbrainie/json", documents, 120, "40 ids occur"},
		{"gutbrainie/json/dev*", mentions, 2 * 1117, ""},
		{"gutbrainie/json/dev*", relations, 2 * 623, ""},
		{"gutbrainie/baseline-dev", mentions, 1222, "2 of 1222"},
		{"gutbrainie/baseline-dev", relations, 680, ""},
		{"physical-exam/dev.tsv", documents, 454, ""},
		{"physical-exam/train.tsv", documents, 1573, ""},
		{"physical-exam/dev.tsv", mentions, 685, ""},
		{"physical-exam/scorer-check.tsv", mentions, 594, ""},
		{"gsc-plus", documents, 228, ""},
		{"gsc-plus", mentions, 2122, ""},
		{"omim", documents, 30, ""},
		{"omim", mentions, 569, "3 of 32"},
		{"bc5cdr/*.gz", documents, 1500, ""},
		{"bc5cdr/*.gz", mentions, 28785, ""},
		{"bc5cdr/*.gz", relations, 3116, ""},
		{"other-entities/*.pubtator.gz", mentions, 27802 + 16840 + 3792 + 10542, "11 of"},
		{"formats/pubtator", mentions, 674, "skipped 1 "},
		{"formats/pubmed-xml", documents, 11, ""},
		{"formats/medline", documents, 81, ""},
		{"formats/ris", documents, 18, ""},
		{"formats/jats", documents, 4, ""},
		{"formats/bioc", documents, 69, "3 ids occur"},
		{"formats/bioc", mentions, 1047, "1 of 945"},
		{"formats/bioc", relations, 127, "skipped 1 "},
		{"formats/brat", mentions, 49, ""},
		{"formats/phenopackets", mentions, 36, ""},
	} {
		t.Run(c.path+"/"+c.requested.String(), func(t *testing.T) {
			var warnings string
			opts := Options{Warn: func(w string) { warnings += w + "\n" }}
			if strings.HasPrefix(c.path, "gutbrainie") && c.requested != documents {
				opts.Documents = []string{filepath.Join(data, "gutbrainie/articles")}
			}
			paths := []string{filepath.Join(data, c.path)}
			var rows int
			switch c.requested {
			case documents:
				rows = len(collect(t, Documents(paths, opts)))
			case mentions:
				rows = len(collect(t, Mentions(paths, opts)))
			case relations:
				rows = len(collect(t, Relations(paths, opts)))
			}
			if rows != c.rows || !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
				t.Errorf("got %d rows and warnings %q, expected %d and %q", rows, warnings, c.rows, c.warning)
			}
		})
	}
}

func BenchmarkPubMed(b *testing.B) {
	paths := []string{getPublicDataDirectory(b) + "/formats/pubmed-xml"}
	for b.Loop() {
		collect(b, Documents(paths, Options{}))
	}
}

package corpus

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// randomRecords generates records with special characters in ids and texts, and mentions in the title or the body.
func randomRecords(seed uint64, discontinuous bool) (records []*Record) {
	random := rand.New(rand.NewPCG(seed, 0))
	words := []string{"ataxia", "β-cell", "😀", "<b>&amp;", `"quoted"`, "a|b", "=1+1", "it's", "İzmir", "aaa"}
	gaps := []string{" ", " ", " ", "\t", "\n", "\r\n", "\u00a0"}
	for n := range 30 {
		r := &Record{ID: fmt.Sprint([]string{"00", "../x", "a b%", ".é"}[n%4], n)}
		var text []rune
		passage := func(gaps []string) {
			var spans []Span
			for i := range 2 + random.IntN(6) {
				if i > 0 {
					text = append(text, []rune(gaps[random.IntN(len(gaps))])...)
				}
				word := []rune(words[random.IntN(len(words))])
				spans = append(spans, Span{len(text), len(text) + len(word)})
				text = append(text, word...)
			}
			for i := 0; i+2 < len(spans); i += 2 {
				fragments := []Span{{spans[i].Start, spans[i+random.IntN(2)].Stop}}
				if discontinuous && random.IntN(3) == 0 {
					fragments = append(fragments, spans[i+2])
				}
				mention, _ := joinSpans(text, fragments)
				r.Mentions = append(r.Mentions, Mention{
					DocID: r.ID, Fragments: fragments, Text: mention, Label: []string{"anatomical location", "Gene_product"}[random.IntN(2)],
					ConceptID: []string{"", "HP:0001251"}[random.IntN(2)], Status: []string{"present", "normal"}[random.IntN(2)], Score: new(0.25),
				})
			}
		}
		if n%3 > 0 {
			passage(gaps[:1])
			r.Title, text = string(text), append(text, '\n')
		}
		passage(gaps)
		r.Text = string(text)
		if len(r.Mentions) > 1 {
			r.Relations = []Relation{{Subject: r.Mentions[1], Object: r.Mentions[0], Predicate: "is linked to", Negated: new(n%2 == 0), Score: new(0.5), Direction: []string{"", "negative"}[n%2], Speculative: new(n%3 == 0)}}
		}
		records = append(records, r)
	}
	return records
}

func exportAll(t *testing.T, format string, records []*Record) []string {
	t.Helper()
	var single strings.Builder
	var files []string
	for i, r := range records {
		pieces, err := Export(format, r, i == 0, i == len(records)-1)
		if err != nil {
			t.Fatal(err)
		}
		for _, piece := range pieces {
			if piece.Filename == "" {
				single.WriteString(piece.Content + "\n")
			} else if files = append(files, piece.Filename, piece.Content); !filepath.IsLocal(piece.Filename) || strings.Contains(piece.Filename, "/") {
				t.Fatalf("%q escapes the output directory", piece.Filename)
			}
		}
	}
	if files == nil {
		files = []string{"exported", single.String()}
	}
	return writeFiles(t, files...)
}

func TestRoundTrips(t *testing.T) {
	formatAllFields := func(m Mention) string { return formatMention(m) + formatOptional(m.Score) }
	for format, formatRow := range map[string]func(Mention) string{
		"brat": formatAllFields, "bioc_xml": formatAllFields, "bioc_json": formatAllFields,
		"pubtator":         func(m Mention) string { return replaceLineBreaks(formatMention(m)) },
		"biocreative_gold": func(m Mention) string { m.Label = ""; return formatMention(m) },
	} {
		t.Run(format, func(t *testing.T) {
			records := randomRecords(1, true)
			paths := exportAll(t, format, records)
			opts := Options{Warn: func(w string) { t.Error(w) }}
			var expected, actual []string
			formatRelation := func(r Relation) string {
				return fmt.Sprint(formatAllFields(r.Subject), r.Predicate, formatAllFields(r.Object), formatOptional(r.Score), formatOptional(r.Negated), r.Direction, formatOptional(r.Speculative))
			}
			text := func(d Document) string {
				if format == "pubtator" {
					return d.ID + d.Title + replaceLineBreaks(d.Text)
				}
				return d.ID + d.Text
			}
			linksMentions := format == "brat" || strings.HasPrefix(format, "bioc_")
			for _, r := range records {
				expected = append(expected, text(r.Document))
				for _, m := range r.Mentions {
					expected = append(expected, formatRow(m))
				}
				if linksMentions && r.Relations != nil {
					expected = append(expected, formatRelation(r.Relations[0]))
				}
			}
			for _, d := range collect(t, Documents(paths, opts)) {
				actual = append(actual, text(d))
			}
			for _, m := range collect(t, Mentions(paths, opts)) {
				actual = append(actual, formatRow(m))
			}
			if linksMentions {
				for _, r := range collect(t, Relations(paths, opts)) {
					actual = append(actual, formatRelation(r))
				}
			}
			assertSameRows(t, actual, expected)
		})
	}
}

func assertSameRows(t *testing.T, actual, expected []string) {
	t.Helper()
	slices.Sort(actual)
	slices.Sort(expected)
	if len(actual) != len(expected) {
		t.Fatalf("got %d rows, expected %d", len(actual), len(expected))
	}
	for i := range expected {
		if actual[i] != expected[i] {
			t.Fatalf("got %q, expected %q", actual[i], expected[i])
		}
	}
}

func TestGutbrainieEntitiesRoundTrip(t *testing.T) {
	records := randomRecords(2, false)
	formatRow := func(m Mention) string { return fmt.Sprint(m.DocID, m.Fragments, m.Text, m.Label) }
	var expected, actual []string
	for _, r := range records {
		for _, m := range r.Mentions {
			expected = append(expected, formatRow(m))
		}
		r.Mentions = append(r.Mentions, r.Mentions...)
	}
	for _, m := range collect(t, Mentions(exportAll(t, "gutbrainie_6.1", records), Options{Documents: exportAll(t, "bioc_json", records)})) {
		actual = append(actual, formatRow(m))
	}
	assertSameRows(t, actual, expected)
}

func TestExportRejectsMismatchedText(t *testing.T) {
	for name, mentions := range map[string][]Mention{
		"outside":      {{Fragments: []Span{{2, 40}}}},
		"one of three": {{Fragments: []Span{{0, 4}}, Text: "Both"}, {Fragments: []Span{{6, 9}}, Text: "had"}, {Fragments: []Span{{9, 15}}, Text: "ataxia"}},
	} {
		if _, err := Export("brat", &Record{ID: "1", Text: "Both had ataxia.", Mentions: mentions}, true, true); !errors.Is(err, errTextMismatch) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

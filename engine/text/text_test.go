package text

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

var testFragments = []string{
	"mice", "B", ".", " ", " ", "\n", "\r\n", "β", "İ", "e\u0301", "🧬", "<i>", "</i>", "<sub>", "<", ">", "&amp;", "&", "(", ")",
	"\x00", "\u00a0", "\u00ad", "12", "PD", "’", "-", "<p>", "?", strings.Repeat("x", 70),
}

func randomText(random *rand.Rand) string {
	var b strings.Builder
	for range random.IntN(300) {
		b.WriteString(testFragments[random.IntN(len(testFragments))])
	}
	return b.String()
}

func checkDoc(t *testing.T, s string) {
	doc, stop := Parse(s), 0
	for _, w := range doc.Words {
		if w.Start < stop || w.Stop <= w.Start || !utf8.ValidString(s[w.Start:w.Stop]) || w.Form == "" || w.Key == "" || strings.Contains(w.Form, "\x00") {
			t.Fatalf("%q has the word %+v", s, w)
		}
		stop = w.Stop
	}
	stop = 0
	for i, sentence := range doc.Sentences {
		span := doc.Span(sentence)
		if sentence.Start != stop || sentence.Len() < 1 || sentence.Len() > MaxSentenceWords || int(doc.Words[stop].Sentence) != i || doc.Cover(span) != sentence {
			t.Fatalf("%q has the sentence %+v", s, sentence)
		}
		stop = sentence.Stop
	}
	if stop != len(doc.Words) {
		t.Fatalf("%q has words outside its sentences", s)
	}
	for _, a := range doc.Abbreviations() {
		if a.Long.Len() < 1 || a.Short.Len() < 1 || a.Long.Stop+1 != a.Short.Start {
			t.Fatalf("%q has the abbreviation %+v", s, a)
		}
	}
	offsets, runes := NewOffsets(s), 0
	for at := range s + "." {
		if offsets.Rune(at) != runes || offsets.Byte(runes) != at {
			t.Fatalf("%q: byte %d is not code point %d", s, at, runes)
		}
		runes++
	}
}

func TestWordsAndSentencesTileAnyText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		checkDoc(t, randomText(random))
	}
}

func FuzzParse(f *testing.F) {
	f.Add(strings.Join(testFragments, ""))
	f.Fuzz(func(t *testing.T, s string) { checkDoc(t, strings.ToValidUTF8(s, "?")) })
}

func TestSentences(t *testing.T) {
	for _, marked := range []string{
		"B. longum subsp. infantis eased colic.",
		"Mice lacked vitamin D. |Rats did not.",
		"Levels rose (P < 0.05, e.g. in Fig. 2). |They fell later.",
		"Smith et al. found it. |Is it true? |Yes.",
		"A title without a stop\n|The abstract.",
		"There was no sign of\nptosis.",
		"EYES: ptosis\n|EARS: pits",
	} {
		doc := Parse(strings.ReplaceAll(marked, "|", ""))
		var got []string
		for _, sentence := range doc.Sentences {
			span := doc.Span(sentence)
			got = append(got, doc.Text[span.Start:span.Stop])
		}
		if !slices.EqualFunc(got, strings.Split(marked, "|"), func(a, b string) bool { return a == strings.TrimSpace(b) }) {
			t.Errorf("%q gives %q", marked, got)
		}
	}
}

func TestMarkupStaysOutOfWordsAndInsideSpans(t *testing.T) {
	doc := Parse("<i>Vitamin</i> B<sub>12</sub> &lt; 5 and a<b")
	if got := doc.Plain(Range{0, len(doc.Words)}); got != "Vitamin B12 < 5 and a<b" {
		t.Errorf("plain text is %q", got)
	}
	if span := doc.Span(Range{1, 2}); doc.Text[span.Start:span.Stop] != "B<sub>12</sub>" {
		t.Errorf("span is %q", doc.Text[span.Start:span.Stop])
	}
}

package corpus

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func formatSections(text string, sections []Section) (formatted []string) {
	for _, s := range sections {
		formatted = append(formatted, s.Name+"="+string([]rune(text)[s.Start:s.Stop]))
	}
	return formatted
}

func TestEveryFormatGivesTheSameSections(t *testing.T) {
	const title, abstract = "β-cells: a trial.", "BACKGROUND: Café use is common. RESULTS: It fell (β = 2). TRIAL REGISTRY: None."
	passage := func(sectionType, passageType, text string) string {
		return fmt.Sprintf(`{"infons": {"section_type": %q, "type": %q}, "text": %q}`, sectionType, passageType, text)
	}
	expected := []string{"BACKGROUND=Café use is common.", "RESULTS=It fell (β = 2).", "TRIAL REGISTRY=None."}
	for name, content := range map[string]string{
		"a.xml": buildArticleSet(buildArticle(1, "<ArticleTitle>"+title+`</ArticleTitle><Abstract><AbstractText Label="Background">Café use is common.</AbstractText>`+
			`<AbstractText Label="METHODS"/><AbstractText Label="RESULTS:">It fell (β = 2).</AbstractText><AbstractText Label="TRIAL REGISTRY">None.</AbstractText></Abstract>`)),
		"a.nbib":     "PMID- 1\nTI  - " + title + "\nAB  - " + abstract + "\n",
		"a.ris":      "TY  - JOUR\nTI  - " + title + "\nAB  - " + abstract + "\nER  - \n",
		"a.pubtator": "1|t|" + title + "\n1|a|" + abstract + "\n",
		"a.csv":      "id,title,abstract\n1," + title + "," + abstract + "\n",
		"a.json":     `{"1": {"title": "` + title + `", "abstract": "` + abstract + `"}}`,
		"bioc.json":  `{"id": "1", "passages": [` + passage("", "title", title) + "," + passage("", "abstract", abstract) + "]}",
		"pmc.json": `{"id": "1", "passages": [` + strings.Join([]string{
			passage("TITLE", "front", title), passage("ABSTRACT", "abstract_title_1", "Background"), passage("ABSTRACT", "abstract", "Café use is common."),
			passage("RESULTS", "title_1", "3. Results"), passage("RESULTS", "paragraph", "It fell (β = 2)."), passage("TRIAL REGISTRY", "paragraph", "None."),
		}, ",") + "]}",
		"a.nxml": "<article><front><article-meta><title-group><article-title>" + title + "</article-title></title-group><abstract><sec><title>Background:</title>" +
			"<p>Café use is common.</p></sec></abstract></article-meta></front><body><p>Unlabelled.</p><sec><label>3</label><title>Results</title>" +
			"<sec><p>It fell (β = 2).</p></sec></sec><sec><title>4. Trial registry</title><p>None.</p></sec></body></article>",
	} {
		d := collect(t, Documents(writeFiles(t, name, content), Options{}))[0]
		if actual := formatSections(d.Text, d.Sections); !slices.Equal(actual, expected) {
			t.Errorf("%s: got %q, expected %q", name, actual, expected)
		}
	}
}

func TestInlineLabels(t *testing.T) {
	for text, expected := range map[string][]string{
		"Background and Purpose- A. Results- B.":                      {"BACKGROUND AND PURPOSE=A.", "RESULTS=B."},
		"AIM(S). A.Main outcome measures: B":                          {"AIM(S)=A.", "MAIN OUTCOME MEASURES=B"},
		"Text. <b>Methods:</b> A. <b>Results</b>: B.":                 {"METHODS=A.", "RESULTS=B."},
		"METHODS: A. ADHD: none. Patients improved. RESULTS: B.":      {"METHODS=A. ADHD: none. Patients improved.", "RESULTS=B."},
		"METHODS: A. Case-control data: none. RESULTS: B. Study 2: C": {"METHODS=A. Case-control data: none.", "RESULTS=B. Study 2: C"},
		"METHODS: A (n = 2) Patients. RESULTS: B.":                    {"METHODS=A (n = 2) Patients.", "RESULTS=B."},
		"(1) Background: A. (2) Results: B.":                          {"BACKGROUND=A.", "RESULTS=B."},
		"It had two results: A. Conclusion: B.":                       nil,
		"ABDOMEN: Soft. EXTREMITIES: Warm.":                           nil,
	} {
		if actual := formatSections(text, findInlineSections(text)); !slices.Equal(actual, expected) {
			t.Errorf("%q: got %q, expected %q", text, actual, expected)
		}
	}
}

func TestInlineSectionsAreOrderedAndInRange(t *testing.T) {
	fragments := []string{"RESULTS:", "Methods. ", "<b>", "</b>", " ", "\n", ".", ")", "é😀", "\u00a0", "Aim— ", "UNKNOWN LABEL: ", "x", ":", "(1) "}
	random := rand.New(rand.NewPCG(5, 6))
	sectionCount := 0
	for range 5000 {
		var text string
		for range random.IntN(14) {
			text += fragments[random.IntN(len(fragments))]
		}
		previousStop := 0
		for _, s := range findInlineSections(text) {
			if s.Start <= previousStop || s.Stop <= s.Start || s.Stop > len([]rune(text)) {
				t.Fatalf("%q: invalid section %+v", text, s)
			}
			previousStop, sectionCount = s.Stop, sectionCount+1
		}
	}
	if sectionCount == 0 {
		t.Error("no generated text had a section")
	}
}

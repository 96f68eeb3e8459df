package corpus

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

// writeFiles writes files, given as alternating names and contents, to a temporary directory and returns their paths.
func writeFiles(t testing.TB, files ...string) (paths []string) {
	t.Helper()
	dir := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		path := filepath.Join(dir, file[0])
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(file[1]), 0o600); err != nil {
			t.Fatal(err)
		}
		paths = append(paths, path)
	}
	return paths
}

func gzipString(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.String()
}

func buildArticle(pmid int, inside string) string {
	return fmt.Sprintf(`<PubmedArticle><MedlineCitation><PMID Version="1">%d</PMID><Article>%s</Article></MedlineCitation></PubmedArticle>`, pmid, inside)
}

func buildArticleSet(records ...string) string {
	return "<?xml version=\"1.0\"?>\n<!DOCTYPE PubmedArticleSet SYSTEM \"x.dtd\">\n<PubmedArticleSet>\n" + strings.Join(records, "\n") + "\n</PubmedArticleSet>\n"
}

var documentCases = []struct {
	name, content string
	expected      Document
}{
	{"pubmed.xml", buildArticleSet(`<PubmedArticle><MedlineCitation><PMID>7</PMID><Article>
<Journal><JournalIssue><PubDate><MedlineDate>2019 Nov-Dec</MedlineDate></PubDate></JournalIssue><Title>Gut &amp; Mind</Title></Journal>
<ArticleTitle>&#946;-cells</ArticleTitle><ELocationID EIdType="doi" ValidYN="Y">10.5555/a</ELocationID>
<Abstract><AbstractText>Oral <i>L. reuteri</i> raised B<sub>12</sub>.</AbstractText><AbstractText Label="RESULTS">p
  &lt; 0.05</AbstractText><CopyrightInformation>Ours</CopyrightInformation></Abstract>
<AuthorList><Author><LastName>Example</LastName><ForeName>Ann</ForeName></Author><Author><CollectiveName>The Group</CollectiveName></Author></AuthorList>
<PublicationTypeList><PublicationType>Retracted Publication</PublicationType></PublicationTypeList></Article>
<MeshHeadingList><MeshHeading><DescriptorName>Mice</DescriptorName><QualifierName>x</QualifierName></MeshHeading></MeshHeadingList></MedlineCitation>
<PubmedData><ReferenceList><Reference><ArticleIdList><ArticleId IdType="doi">10.5555/cited</ArticleId></ArticleIdList></Reference></ReferenceList></PubmedData></PubmedArticle>`),
		Document{ID: "7", Title: "β-cells", Text: "β-cells\nOral L. reuteri raised B12. RESULTS: p < 0.05", Year: 2019, Journal: "Gut & Mind", DOI: "10.5555/a",
			Authors: []string{"Ann Example", "The Group"}, PublicationTypes: []string{"Retracted Publication"}, MeSH: []string{"Mice"}, Retracted: true,
			Sections: []Section{{"RESULTS", Span{45, 53}}}}},
	{"book.xml", buildArticleSet(`<PubmedBookArticle><BookDocument><PMID>8</PMID><Book><BookTitle>Reviews</BookTitle><PubDate><Year>1993</Year></PubDate>
<AuthorList Type="editors"><Author><LastName>Editor</LastName></Author></AuthorList></Book><ArticleTitle>Ataxia</ArticleTitle>
<PublicationType>Review</PublicationType><Abstract><AbstractText>Rare.</AbstractText></Abstract></BookDocument></PubmedBookArticle>`),
		Document{ID: "8", Title: "Ataxia", Text: "Ataxia\nRare.", Year: 1993, Journal: "Reviews", PublicationTypes: []string{"Review"}}},
	{"export.nbib", "\nPMID- 9\nDP  - 2020 Spring\nTI  - A long \n      title.\nAB  - Text.\nFAU - Example, Ann\nAU  - Example A\nMH  - *Colitis/*therapy\nAID - 10.5555/b [doi]\nRIN - J. 2021\n",
		Document{ID: "9", Title: "A long title.", Text: "A long title.\nText.", Year: 2020, DOI: "10.5555/b", Authors: []string{"Ann Example"}, MeSH: []string{"Colitis"}, Retracted: true}},
	{"export.txt", "Provider: a library\n\nTY  - JOUR\nT1  - Title\nN2  - One\nMS - multiple sclerosis\nY1  - 2018/03//\nJF  - Journal\nDO  - https://doi.org/10.5555/c\nID  - 1\nER  -\n",
		Document{ID: "10.5555/c", Title: "Title", Text: "Title\nOne MS - multiple sclerosis", Year: 2018, Journal: "Journal", DOI: "10.5555/c"}},
	{"paper.nxml", `<article><front><article-meta><article-id pub-id-type="pmc">12</article-id><title-group><article-title>A <italic>case</italic></article-title></title-group>
<abstract><p>Short.</p></abstract></article-meta></front><body><sec><title>Findings</title><p>She had
ataxia<sup><xref>3</xref></sup>.</p><table-wrap><table><tr><td>Ptosis</td><td><p>yes</p></td></tr></table></table-wrap></sec></body><back><ref-list>Cited</ref-list></back></article>`,
		Document{ID: "PMC12", Title: "A case", Text: "A case\nShort.\nFindings\nShe had ataxia 3.\nPtosis | yes",
			Sections: []Section{{"ABSTRACT", Span{7, 13}}, {"FINDINGS", Span{23, 53}}}}},
	{"articles.csv", "pmid|title|authors|journal|year|abstract\n5|\"Quoted\" title|A B; C D|J|2022|The EE|MH group said \"no.\n",
		Document{ID: "5", Title: `"Quoted" title`, Text: "\"Quoted\" title\nThe EE|MH group said \"no.", Year: 2022, Journal: "J", Authors: []string{"A B", "C D"}}},
	{"saved.csv", "My export\n\nPMID;Title;Abstract\n5;T;\"a;b\"\n;;\n", Document{ID: "5", Title: "T", Text: "T\na;b"}},
}

func TestDocumentsInEachEncoding(t *testing.T) {
	encoders := map[string]func(string) string{
		"plain": func(s string) string { return s },
		"crlf":  func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"bom":   func(s string) string { return "\ufeff" + s },
		"gzip":  gzipString,
		"utf16": func(s string) string {
			var out []byte
			for _, unit := range utf16.Encode([]rune("\ufeff" + s)) {
				out = append(out, byte(unit), byte(unit>>8))
			}
			return string(out)
		},
	}
	for _, c := range documentCases {
		for encoderName, encode := range encoders {
			t.Run(c.name+"/"+encoderName, func(t *testing.T) {
				paths := writeFiles(t, c.name, encode(c.content))
				c.expected.Filename = paths[0]
				if actual := collect(t, Documents(paths, Options{})); !reflect.DeepEqual(actual, []Document{c.expected}) {
					t.Errorf("got  %+v\n expected %+v", actual, c.expected)
				}
			})
		}
	}
}

func TestLaterPubMedFilesReviseAndDelete(t *testing.T) {
	title := func(s string) string { return "<ArticleTitle>" + s + "</ArticleTitle>" }
	paths := writeFiles(t,
		"n1.xml", buildArticleSet(buildArticle(1, title("old")), buildArticle(2, title("old")), buildArticle(3, title("old")), buildArticle(4, title("kept"))),
		"n2.xml.gz", gzipString(buildArticleSet(buildArticle(1, title("new")), buildArticle(2, title("new")), "<DeleteCitation><PMID>3</PMID></DeleteCitation>")),
		"n3.xml", buildArticleSet(buildArticle(3, title("back")), "<DeleteCitation><PMID>2</PMID><PMID>99</PMID></DeleteCitation>"))
	var actual []string
	for _, d := range collect(t, Documents([]string{filepath.Dir(paths[0])}, Options{})) {
		actual = append(actual, d.ID+" "+d.Text)
	}
	if expected := []string{"4 kept", "1 new", "3 back"}; !slices.Equal(actual, expected) {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func formatMention(m Mention) string {
	return joinWords(m.DocID, formatFragments(m.Fragments, ",", "-"), m.Text, m.Label, m.ConceptID, m.Status)
}

func TestMentions(t *testing.T) {
	const bioc = `<collection><document><id>d</id><passage><infon key="type">title</infon><offset>0</offset><text>β test</text></passage>
<passage><offset>%d</offset><text>é ataxia</text><annotation><infon key="type">Sign</infon><location offset="%d" length="6"/><text>ataxia</text></annotation></passage></document></collection>`
	for _, c := range []struct {
		name              string
		files             []string
		expected, warning string
	}{
		{"passage offsets", []string{"a.json", `{"1": {"metadata": {"title": "Two siblings.", "abstract": "Both had ataxia."},
			"entities": [{"start_idx": 9, "end_idx": 14, "location": "abstract", "text_span": "ataxia", "label": "DDF", "uri": "http://purl.obolibrary.org/obo/HP_0001251"}]}}`},
			"1 23-29 ataxia DDF HP:0001251", ""},
		{"discontinuous", []string{"a.ann", "A1\tNegation T1\nT1\tSign 0 5;18 22\tshort toes\n", "a.txt", "short fingers and toes"}, "a 0-5,18-22 short toes Sign absent", ""},
		{"CRLF counted as one", []string{"a.ann", "T1\tSign 3 9\tataxia\n", "a.txt", "Hi\r\nataxia"}, "a 4-10 ataxia Sign", ""},
		{"UTF-16 offsets", []string{"a.ann", "T1\tSign 3 9\tataxia\n", "a.txt", "😀 ataxia"}, "a 2-8 ataxia Sign", ""},
		{"BioC with a gap", []string{"a.xml", fmt.Sprintf(bioc, 50, 52)}, "d 9-15 ataxia Sign", ""},
		{"BioC in bytes", []string{"a.xml", fmt.Sprintf(bioc, 8, 11)}, "d 9-15 ataxia Sign", ""},
		{"gold that disagrees", []string{"a.txt", "1|t|Title\n1|a|ataxia\n1\t7\t13\tataxia\tSign\t-1\n"}, "1 7-13 ataxia Sign", "1 of 1 spans"},
		{"normal finding", []string{"a.tsv", "StringID\tText\tTerm\tNegated\tSpans\nx\tNormal lips and tongue\tHP:0030809\tX\t0-6,16-22\ny\tAsleep\tNA\tNA\tNA\n"},
			"x 0-6,16-22 Normal tongue NORMF HP:0030809 normal", ""},
		{"GSC+", []string{"a.tsv", "1\r\nNothing.\r\n\r\n2\r\nHas ataxia\r\n4\t10\tataxia\tHP:0001251\r\n"}, "2 4-10 ataxia HP:0001251", ""},
		{"OMIM", []string{"ann/1", "4\t10\tataxia\tHP:0001251\n", "corpus/1", "Has ataxia"}, "1 4-10 ataxia HP:0001251", ""},
		{"cohort", []string{"a.json", `{"id": "c", "members": [{"id": "p", "phenotypicFeatures": [{"type": {"id": "HP:0001250", "label": "Seizure"}, "excluded": true}]}]}`},
			"p Seizure HP:0001250 absent", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			var warning string
			actual := collect(t, Mentions(writeFiles(t, c.files...), Options{Warn: func(w string) { warning = w }}))
			if len(actual) != 1 || formatMention(actual[0]) != c.expected || !strings.Contains(warning, c.warning) || c.warning == "" && warning != "" {
				t.Errorf("got %+v and warning %q, expected %s and %q", actual, warning, c.expected, c.warning)
			}
		})
	}
}

func TestErrorsNameTheCauseAndQuoteNoText(t *testing.T) {
	const marker = "Zebulon"
	var many []string
	for i := range 3000 {
		many = append(many, buildArticle(i+1, fmt.Sprintf("<ArticleTitle>%s %d</ArticleTitle>", marker, i*7919)))
	}
	compressed := gzipString(buildArticleSet(many...))
	for _, c := range []struct {
		name, content string
		read          rowTypes
		expected      string
	}{
		{"half.xml.gz", compressed[:len(compressed)/2], documents, "truncated"},
		{"open.xml", strings.TrimSuffix(buildArticleSet(many[0]), "</PubmedArticleSet>\n"), documents, "line 5: the file is truncated"},
		{"tags.xml", buildArticleSet(many[0], buildArticle(2, "<i>"+marker+"</b>")), documents, "line 5: the XML is not valid"},
		{"deep.xml", buildArticleSet(buildArticle(2, strings.Repeat("<i>", 5000))), documents, "1000 elements deep"},
		{"page.xml", "<!DOCTYPE html><html>" + marker, documents, "web page"},
		{"empty.ris", "", documents, "empty"},
		{"cut.ris", "TY  - JOUR\nTI  - " + marker, documents, "truncated"},
		{"cut.nbib", "PMID- 1\nTI  - A\nEDAT- 2020\n\nPMID- 2\nTI  - " + marker, documents, "truncated"},
		{"latin.nbib", "PMID- 1\nTI  - " + marker + "\xe9\n", documents, "line 2: the text is not UTF-8"},
		{"cut.json", `{"1": {"title": "` + marker, documents, "truncated"},
		{"bad.json", `{"1": {"title": ` + marker + `}}`, documents, "not valid"},
		{"pubmed.csv", "PMID,Title,Authors,Citation,First Author\n1," + marker + ",a,b,c\n", documents, "no abstracts; in PubMed, save"},
		{"entities.csv", "pmid|start_idx|end_idx|location|text_span|label\n1|0|3|abstract|" + marker + "|DDF\n", mentions, "documents := "},
		{"span.pubtator", "1|t|" + marker + "\n1\t5\t2\t" + marker + "\tSign\n", mentions, "line 2: offsets"},
		{"alone.ann", "T1\tSign 0 7\t" + marker, mentions, ".txt file"},
		{"note.txt", marker, mentions, "holds no mentions"},
	} {
		t.Run(c.name, func(t *testing.T) {
			err := (&job{requested: c.read}).run(writeFiles(t, c.name, c.content), func(*Record) error { return nil })
			if err == nil || !strings.Contains(err.Error(), c.expected) || !strings.Contains(err.Error(), c.name) || strings.Contains(err.Error(), marker) {
				t.Errorf("got %v, expected the file's name and %q", err, c.expected)
			}
		})
	}
}

func TestDirectoriesSkipAuxiliaryFiles(t *testing.T) {
	paths := writeFiles(t, "b.txt", "B", "b.ann", "", "a/x.txt", "A\r\n", "LICENSE", "MIT", "annotation.conf", "[entities]", "scan.pdf", "%PDF", ".hidden.txt", "H")
	var warning string
	var texts []string
	for _, d := range collect(t, Documents([]string{filepath.Dir(paths[0]), paths[0]}, Options{Warn: func(w string) { warning = w }})) {
		texts = append(texts, d.Text)
	}
	if !slices.Equal(texts, []string{"A\r\n", "B"}) || !strings.Contains(warning, "skipped 2 of 4") {
		t.Errorf("got %q and %q", texts, warning)
	}
}

// A corrupt file must not cause a panic or an infinite loop.
func TestTruncatedAndCorruptFiles(t *testing.T) {
	for _, c := range documentCases {
		path := writeFiles(t, c.name, "")[0]
		for index := 0; index < len(c.content); index += 11 {
			for _, content := range []string{c.content[:index], c.content[:index] + `<"&` + c.content[index:], c.content[:index] + c.content[index+1:]} {
				if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
					t.Fatal(err)
				}
				for _, err := range Documents([]string{path}, Options{}) {
					if err != nil && !strings.Contains(err.Error(), c.name) {
						t.Errorf("the error does not name %s: %v", c.name, err)
					}
				}
			}
		}
	}
}

func TestOnlyTheNewestVersionIsRead(t *testing.T) {
	versioned := func(pmid, version int, title string) string {
		return strings.Replace(buildArticle(pmid, "<ArticleTitle>"+title+"</ArticleTitle>"), `Version="1"`, fmt.Sprintf(`Version="%d"`, version), 1)
	}
	paths := writeFiles(t,
		"n1.xml", buildArticleSet(versioned(1, 1, "first"), versioned(1, 3, "third"), versioned(2, 2, "second")),
		"n2.xml", buildArticleSet(versioned(1, 3, "third, indexed"), versioned(1, 2, "second"), "<DeleteCitation><PMID>2</PMID></DeleteCitation>"))
	if actual := collect(t, Documents(paths, Options{})); len(actual) != 1 || actual[0].Text != "third, indexed" {
		t.Errorf("got %+v", actual)
	}
}

func TestDuplicateFileNamesGetDistinctIDs(t *testing.T) {
	paths := writeFiles(t, "p1/note.txt", "A", "p1/note.md", "B", "p2/note.txt", "C", "p2/note.ann", "", "p2/letter.txt", "D")
	var ids []string
	for _, d := range collect(t, Documents(paths, Options{})) {
		ids = append(ids, d.ID)
	}
	if expected := []string{"p1/note", "p1/note.md", "p2/note", "letter"}; !slices.Equal(ids, expected) {
		t.Errorf("got %q, expected %q", ids, expected)
	}
}

func TestNormalizePMID(t *testing.T) {
	for cell, expected := range map[string]string{"35,654,142": "35654142", "35.654.142": "35654142", "35654142.0": "35654142", "3.57E+07": ""} {
		if actual, err := normalizePMID(cell); actual != expected || (err != nil) != (expected == "") {
			t.Errorf("%s: got %q, %v", cell, actual, err)
		}
	}
}

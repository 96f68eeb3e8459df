package corpus

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/xuri/excelize/v2"
)

// readSummaries returns "id=text" for each document, then the warnings or the error.
func readSummaries(paths []string, opts Options) (summaries []string, messages string) {
	opts.Warn = func(warning string) { messages += warning + "\n" }
	for d, err := range Documents(paths, opts) {
		if err != nil {
			return nil, err.Error()
		}
		summaries = append(summaries, d.ID+"="+d.Text)
	}
	return summaries, messages
}

// buildWorkbook returns an .xlsx file with the given sheets, named Sheet1, Sheet2 and so on.
func buildWorkbook(t *testing.T, sheets ...[][]any) string {
	t.Helper()
	workbook := excelize.NewFile()
	for i, rows := range sheets {
		name := fmt.Sprint("Sheet", i+1)
		if _, err := workbook.NewSheet(name); err != nil {
			t.Fatal(err)
		}
		for j, cells := range rows {
			if err := workbook.SetSheetRow(name, fmt.Sprint("A", j+1), &cells); err != nil {
				t.Fatal(err)
			}
		}
		// A style with the General format displays a long number in scientific notation.
		style, err := workbook.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
		if err != nil || workbook.SetCellStyle(name, "A1", "A9", style) != nil {
			t.Fatal("cannot set a style", err)
		}
	}
	buffer, err := workbook.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return buffer.String()
}

// truncateSheet returns workbook with the XML of its first sheet cut before the second row.
func truncateSheet(t *testing.T, workbook string) string {
	t.Helper()
	in, err := zip.NewReader(strings.NewReader(workbook), int64(len(workbook)))
	if err != nil {
		t.Fatal(err)
	}
	var buffer bytes.Buffer
	out := zip.NewWriter(&buffer)
	for _, file := range in.File {
		r, _ := file.Open()
		content, _ := io.ReadAll(r)
		content, _, _ = bytes.Cut(content, []byte(`<row r="2"`))
		w, _ := out.Create(file.Name)
		_, _ = w.Write(content)
	}
	if err := out.Close(); err != nil {
		t.Fatal(err)
	}
	return buffer.String()
}

func TestDocumentsAndMessages(t *testing.T) {
	notes := [][]any{{"Notes"}, {}, {"Note ID", "Note"}, {"007", "Seizures.\nNo ptosis."}, {}, {123456789012345, "Ataxia."}}
	other := [][]any{{"id", "note"}, {"b", "Tremor."}}
	encoder, _ := zstd.NewWriter(nil)
	bzipped, _ := base64.StdEncoding.DecodeString("QlpoOTFBWSZTWevWME8AAACVgAABIAAgIARAIAAiGGgwBqUDC7kinChIdesYJ4A=")
	jats := `<article><front><article-meta><article-id pub-id-type="pmid">5</article-id><title-group><article-title>Ataxia</article-title>` +
		`<subtitle>a case</subtitle></title-group></article-meta></front><body><p>Ptosis<sup>a</sup> at 10<sup>−3</sup> or ` +
		`<mml:math><mml:msup> <mml:mn>10</mml:mn> <mml:mn>9</mml:mn> </mml:msup></mml:math>.</p></body></article>`
	const jatsText = "5=Ataxia: a case\nPtosis^a at 10^−3 or 10^9."
	const ris = "TY  - JOUR\nTI  - T\nAB  - A\nC5  - 7\nDB  - %s\nDO  - 10.5555/x\nER  - \n"
	for _, c := range []struct {
		name     string
		files    []string
		opts     Options
		expected []string
		message  string
	}{
		{"workbook", []string{"a.xlsx", buildWorkbook(t, notes, nil)}, Options{}, []string{"007=Seizures.\nNo ptosis.", "123456789012345=Ataxia."}, ""},
		{"workbook with an encoding", []string{"a", buildWorkbook(t, other)}, Options{Encoding: "latin1"}, []string{"b=Tremor."}, ""},
		{"cover sheet", []string{"a.xlsx", buildWorkbook(t, [][]any{{"Cover"}}, other)}, Options{}, []string{"b=Tremor."}, "only sheet 2 is read"},
		{"two sheets", []string{"a.xlsx", buildWorkbook(t, notes, other)}, Options{}, nil, "sheets 1, 2 hold data"},
		{"sheet by name", []string{"a.xlsx", buildWorkbook(t, notes, other)}, Options{Sheet: "sheet2"}, []string{"b=Tremor."}, ""},
		{"missing sheet", []string{"a.xlsx", buildWorkbook(t, other)}, Options{Sheet: "2"}, nil, "there is no sheet 2"},
		{"malformed sheet", []string{"a.xlsx", truncateSheet(t, buildWorkbook(t, other))}, Options{}, nil, "corrupt"},
		{"unnamed encoding", []string{"a.txt", "Caf\xe9"}, Options{}, nil, "--encoding windows-1252"},
		{"named encoding", []string{"a.csv", "id,text\n1,Caf\xe9 \x96\n"}, Options{Encoding: "Windows-1252"}, []string{"1=Café –"}, ""},
		{"declared encoding", []string{"a.xml", `<?xml version="1.0" encoding="ISO-8859-1"?>` + buildArticle(1, "<ArticleTitle>\xe9</ArticleTitle>")}, Options{Encoding: "latin1"}, []string{"1=é"}, ""},
		{"unknown encoding", []string{"a.txt", "A"}, Options{Encoding: "ansi"}, nil, `unknown encoding "ansi"`},
		{"zstd", []string{"a.txt.zst", string(encoder.EncodeAll([]byte("Ataxia."), nil))}, Options{}, []string{"a=Ataxia."}, ""},
		{"bzip2", []string{"a.txt.bz2", string(bzipped)}, Options{}, []string{"a=Ataxia."}, ""},
		{"zip", []string{"a.csv", zipMagic + "a.txt"}, Options{}, nil, "a zip archive"},
		{"tar", []string{"a.tgz", gzipString(strings.Repeat("\x00", 257) + "ustar\x0000")}, Options{}, nil, "a tar archive"},
		{"superscripts", []string{"a.xml", buildArticle(3, "<ArticleTitle>10<sup>9</sup> ptosis<sup>2</sup> 1<sup>st</sup> Ca<sup>2+</sup> CD4<sup>+</sup> <sup>18</sup>F</ArticleTitle>")},
			Options{}, []string{"3=10^9 ptosis^2 1st Ca2+ CD4+ 18F"}, ""},
		{"JATS subtitle", []string{"a.nxml", jats}, Options{}, []string{jatsText}, ""},
		{"OAI-PMH", []string{"a.xml", "<OAI-PMH><GetRecord><record><metadata>" + jats + "</metadata></record></GetRecord></OAI-PMH>"}, Options{}, []string{jatsText}, ""},
		{"OAI-PMH error", []string{"a.xml", `<OAI-PMH><error code="idDoesNotExist"/></OAI-PMH>`}, Options{}, nil, "holds no article"},
		{"C5 outside Embase", []string{"a.ris", fmt.Sprintf(ris, "Scopus")}, Options{}, []string{"10.5555/x=T\nA"}, ""},
		{"one paper in two exports", []string{"a.xml", buildArticle(7, "<ArticleTitle>T</ArticleTitle>"), "b.ris", fmt.Sprintf(ris, "Embase")},
			Options{}, []string{"7=T", "7=T\nA"}, "1 id occurs in more than one file"},
		{"empty texts", []string{"a.tsv", "id\ttext\n1\t\n2\t\"A\nB\"\n"}, Options{}, []string{"1=", "2=A\nB"}, "1 of 2 documents have an empty text"},
		{"named columns", []string{"a.csv", "Ward 3\nkey;x;y\nk;A;B\n"}, Options{Columns: Columns{ID: "key", Text: []string{"x", "y"}}}, []string{"k=A\nB"}, ""},
		{"named column of an articles table", []string{"a.csv", "pmid,title,abstract\n1,T,A\n"}, Options{Columns: Columns{Text: []string{"abstract"}}}, []string{"1=A"}, ""},
		{"NUL in a text", []string{"a.csv", "id,text\n1,A\x00\n"}, Options{}, []string{"1=A\x00"}, ""},
		{"empty workbook", []string{"a.xlsx", ""}, Options{}, nil, "the file is empty"},
		{"stray quote", []string{"a.csv", "id,text\nv1,\"Floppy\nv2,Ataxia.\nv3,2\"\n"}, Options{}, nil, "line 2: a double quote"},
	} {
		t.Run(c.name, func(t *testing.T) {
			actual, messages := readSummaries(writeFiles(t, c.files...), c.opts)
			if !slices.Equal(actual, c.expected) || !strings.Contains(messages, c.message) || c.message == "" && messages != "" {
				t.Errorf("got %q and %q, expected %q and %q", actual, messages, c.expected, c.message)
			}
		})
	}
}

func TestResolveInfersTheTextColumn(t *testing.T) {
	for _, c := range []struct{ header, expected, alternative string }{
		{"id,description,note_body", "note_body", "description"},
		{"id,Description,Transcription", "Transcription", "Description"},
		{"id,description,hpi", "description", "hpi"},
		{"id,text,examNotes,ward", "text", "examNotes"},
		{"note_id,note_type,visit_date,note", "note", ""},
		{"id,has_note,Discharge summary", "Discharge summary", "has_note"},
		{"id,note,report", "", ""},
		{"id,exam_text,history_text,description", "", ""},
		{"Zebulon,see letter", "", ""},
	} {
		selection, _ := Columns{}.Resolve(strings.Split(c.header, ","), nil)
		_, alternative, _ := strings.Cut(strings.Join(selection.Warnings, ""), "not from ")
		alternative, _, _ = strings.Cut(alternative, ";")
		if strings.Join(selection.Text, ",") != c.expected || alternative != c.alternative {
			t.Errorf("%s: got %+v, expected %q beside %q", c.header, selection, c.expected, c.alternative)
		}
	}
}

func TestStrayQuotesAreRejectedAndQuotedProseIsNot(t *testing.T) {
	prose := []string{"No fever, no rash.", "BP\t120/80", "Plan:", "ataxia, ptosis; tremor", `Height 5" at 2`, "", "1. Review, then refer"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		separator := []rune{',', ';', '\t'}[random.IntN(3)]
		header := []string{"id", "text", "date"}[:2+random.IntN(2)]
		var valid strings.Builder
		writer := csv.NewWriter(&valid)
		writer.Comma = separator
		rows, strayLines := [][]string{header}, []string{strings.Join(header, string(separator))}
		rowCount := 2 + random.IntN(4)
		for i := range rowCount {
			var lines []string
			for range 1 + random.IntN(4) {
				lines = append(lines, prose[random.IntN(len(prose))])
			}
			rows = append(rows, []string{fmt.Sprint("p", i), strings.Join(lines, "\n"), "2024-01-02"}[:len(header)])
			text := map[int]string{0: `"Floppy baby`, rowCount - 1: `Ptosis of 2"`}[i]
			strayLines = append(strayLines, strings.Join([]string{fmt.Sprint("p", i), text, "2024-01-02"}[:len(header)], string(separator)))
		}
		if err := writer.WriteAll(rows); err != nil {
			t.Fatal(err)
		}
		for content, isStray := range map[string]bool{valid.String(): false, strings.Join(strayLines, "\n"): true} {
			path := writeFiles(t, "a.csv", content)[0]
			layout, err := Inspect(path, InspectOptions{Known: TextColumnNames})
			if err == nil {
				err = layout.Table.Copy(io.Discard, path)
			}
			if (err != nil) != isStray || isStray && !strings.Contains(err.Error(), "line 2: a double quote") {
				t.Fatalf("%q: got %v", content, err)
			}
		}
	}
}

func TestKeyScannerFindsTopLevelKeysInAnyChunks(t *testing.T) {
	values := []any{"a", `x\":{"y":[`, `\`, nil, 1.5, []any{map[string]any{"inner": "}"}}, map[string]any{"nested": 1}}
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		var records []map[string]any
		expected := map[string]bool{}
		for range 1 + random.IntN(5) {
			record := map[string]any{}
			for _, i := range random.Perm(4)[:random.IntN(4)] {
				key, value := []string{"id", `a"b`, "é<", "text"}[i], values[random.IntN(len(values))]
				_, isString := value.(string)
				record[key], expected[key] = value, expected[key] || !isString && value != nil
			}
			records = append(records, record)
		}
		data, _ := json.MarshalIndent(records, "", " ")
		scanner := newKeyScanner(true)
		for chunk := range slices.Chunk(data, 1+random.IntN(9)) {
			if _, err := scanner.Write(chunk); err != nil {
				t.Fatal(err)
			}
		}
		actual := map[string]bool{}
		for _, key := range scanner.keys {
			actual[key.name] = key.notText
		}
		if !reflect.DeepEqual(actual, expected) {
			t.Fatalf("%s: got %v, expected %v", data, actual, expected)
		}
	}
}

func TestPubTator3Relations(t *testing.T) {
	paths := writeFiles(t, "relation2pubtator3.gz", gzipString("7\ttreat\tChemical|MESH:D008687\tDisease|MESH:D003924\n8\tassociate\tGene|672\tSNP|RS#:1|x\n"))
	var actual []string
	for _, r := range collect(t, Relations(paths, Options{})) {
		actual = append(actual, formatMention(r.Subject)+" "+r.Predicate+" "+formatMention(r.Object))
	}
	if expected := []string{"7 Chemical MESH:D008687 treat 7 Disease MESH:D003924", "8 Gene 672 associate 8 SNP RS#:1|x"}; !slices.Equal(actual, expected) {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

// brat's server/src/annotation.py requires a T line's text to equal its fragments joined with a space,
// and an N line's reference to have the form DATABASE:ID.
func TestBratExportSplitsLinesAndQualifiesIDs(t *testing.T) {
	record := &Record{ID: "a", Text: "BRCA1 short\r\nbig\ttoes", Mentions: []Mention{
		{Fragments: []Span{{0, 5}}, Label: "Gene", ConceptID: "672", ConceptName: "A\u2028B"}, {Fragments: []Span{{6, 21}}, Label: "Sign"},
	}}
	files, err := Export("brat", record, true, true)
	if err != nil {
		t.Fatal(err)
	}
	const expected = "T1\tGene 0 5\tBRCA1\nN1\tReference T1 ID:672\tA B\nT2\tSign 6 11;13 21\tshort big\ttoes\n#1\tAnnotatorNotes T2\t{\"wrapped\":[13]}\n"
	if files[1].Content != expected {
		t.Errorf("got %q, expected %q", files[1].Content, expected)
	}
	paths := writeFiles(t, files[0].Filename, files[0].Content, files[1].Filename, files[1].Content)
	actual := collect(t, Mentions([]string{filepath.Dir(paths[0])}, Options{}))
	if len(actual) != 2 || formatMention(actual[0]) != "a 0-5 BRCA1 Gene 672" || formatMention(actual[1]) != "a 6-21 short\r\nbig\ttoes Sign" {
		t.Errorf("the round trip gave %+v", actual)
	}
}

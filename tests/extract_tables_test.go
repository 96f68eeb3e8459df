package tests

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

// checkFindings runs extract in directory, and requires the rows "doc_id,mention,status" and each of messages on stderr.
func checkFindings(t *testing.T, directory string, args []string, expected []string, messages ...string) {
	t.Helper()
	output := filepath.Join(t.TempDir(), "out.parquet")
	actual := finish(t, command(t, directory, append(buildExtractArgs(args...), "-o", output)...))
	if actual.status != 0 || len(messages) == 0 && actual.stderr != "" {
		t.Fatalf("%q: got %+v", args, actual)
	}
	for _, message := range messages {
		if strings.Count(actual.stderr, message) != 1 {
			t.Errorf("%q: stderr is %q, expected %q once", args, actual.stderr, message)
		}
	}
	assertRows(t, directory, "SELECT doc_id, mention, status FROM '"+output+"' ORDER BY ALL", expected...)
}

func TestExtractReportsWhatItChoseAndSkipped(t *testing.T) {
	directory := t.TempDir()
	if err := os.Mkdir(filepath.Join(directory, "mixed"), 0o700); err != nil {
		t.Fatal(err)
	}
	save(t, directory, "mixed/a.csv", "id,text\n1,Seizures.\n2, \n")
	save(t, directory, "mixed/b.note", "Ataxia.")
	save(t, directory, "mixed/README.md", "Ptosis.")
	checkFindings(t, directory, []string{"mixed"}, []string{"1,Seizures,present"},
		"skipped 2 of 3 files: mixed/README.md, mixed/b.note", "1 of 2 documents have an empty text")

	lamella(t, directory, buildExtractArgs("mixed/a.csv", "-o", "mixed/a.jsonl")...)
	if actual := finish(t, command(t, directory, "eval", "--gold", "mixed/a.jsonl", "--predicted", "mixed/{a.jsonl,b.note}")); !strings.Contains(actual.stderr, "skipped 1 of 2 files: mixed/b.note") {
		t.Errorf("got %+v", actual)
	}

	save(t, directory, "two.csv", "id,description,note_body\n1,Clinic visit,Ptosis.\n")
	checkFindings(t, directory, []string{"two.csv"}, []string{"1,Ptosis,present"}, "from the column note_body, not from description")
	checkFindings(t, directory, []string{"two.csv", "--text-column", "note_body"}, []string{"1,Ptosis,present"})

	save(t, directory, "1.txt", "Ataxia.")
	both := []string{"1,Ataxia,present", "1,Seizures,present"}
	checkFindings(t, directory, []string{"mixed/a.csv", "1.txt"}, both, "1 id occurs in more than one file")
	save(t, directory, "b.dat", "id,text\n1,Ataxia.\n")
	checkFindings(t, directory, []string{"mixed/a.csv", "b.dat", "--input-format", "csv"}, both, "1 id occurs in more than one file, such as")
}

func TestExtractReadsEveryJSONKey(t *testing.T) {
	directory := t.TempDir()
	save(t, directory, "case.jsonl", `{"_id":"x","id":1,"text":"Seizures."}`+"\n"+`{"_id":"y","id":2,"Text":"Ataxia."}`+"\n")
	checkFindings(t, directory, []string{"case.jsonl"}, []string{"1,Seizures,present", "2,Ataxia,present"})

	buildLateKey := func(paddingBytes int) string {
		return `{"id":1,"text":"Well.","padding":"` + strings.Repeat("x", paddingBytes) + `"}` + "\n" + `{"id":2,"text":"Ataxia.","ward":"b"}` + "\n"
	}
	save(t, directory, "late.jsonl", buildLateKey(100_000))
	lamella(t, directory, buildExtractArgs("late.jsonl", "--keep", "ward", "-o", "late.parquet")...)
	assertRows(t, directory, "SELECT doc_id, ward FROM 'late.parquet'", "2,b")

	cmd := command(t, directory, buildExtractArgs("-")...)
	cmd.Stdin = strings.NewReader(buildLateKey(17 << 20))
	if actual := finish(t, cmd); actual.status == 0 || !strings.Contains(actual.stderr, "give the file by name") {
		t.Errorf("got %+v", actual)
	}
}

func TestExtractReadsListsAndBlobs(t *testing.T) {
	directory := t.TempDir()
	expected := []string{"1,Ptosis,present", "1,fever,absent"}
	save(t, directory, "list.jsonl", `{"id":1,"text":["No fever.",null,"Ptosis."]}`+"\n")
	checkFindings(t, directory, []string{"list.jsonl"}, expected)
	for _, value := range []string{"['No fever.', 'Ptosis.']", "encode('No fever.' || chr(10) || 'Ptosis.')", "[[encode('No fever.')], [encode('Ptosis.')]]"} {
		lamella(t, directory, "query", "SELECT 1 AS id, "+value+" AS text", "-o", "a.parquet")
		checkFindings(t, directory, []string{"a.parquet"}, expected)
	}
	save(t, directory, "object.jsonl", `{"id":1,"text":[{"value":"Ptosis."}]}`+"\n")
	refusal(t, directory, buildExtractArgs("object.jsonl"), "a text is an object")
	for value, message := range map[string]string{"{'a': 'Ptosis.'}": "a text is an object", `'\xE9'::BLOB`: "not UTF-8"} {
		lamella(t, directory, "query", "SELECT 1 AS id, "+value+" AS text", "-o", "a.parquet")
		refusal(t, directory, buildExtractArgs("a.parquet"), message)
	}
}

func TestExtractReadsExcel(t *testing.T) {
	directory := t.TempDir()
	workbook := excelize.NewFile()
	dateStyle, err := workbook.NewStyle(&excelize.Style{NumFmt: 14})
	if err := errors.Join(err,
		workbook.SetSheetRow("Sheet1", "A1", &[]any{`Spring, "main" clinic`}),
		workbook.SetSheetRow("Sheet1", "A3", &[]any{"Note ID", "Date", "Note"}),
		workbook.SetSheetRow("Sheet1", "A4", &[]any{"007", time.Date(2025, 3, 4, 0, 0, 0, 0, time.UTC), "Seizures.\r\nNo \"ptosis\"."}),
		workbook.SetSheetRow("Sheet1", "A6", &[]any{8, nil, "Ataxia."}),
		workbook.SetCellStyle("Sheet1", "B4", "B4", dateStyle),
		workbook.SaveAs(filepath.Join(directory, "notes.xlsx")),
	); err != nil {
		t.Fatal(err)
	}
	lamella(t, directory, buildExtractArgs("notes.xlsx", "--keep", "date", "-o", "a.parquet")...)
	assertRows(t, directory, "SELECT doc_id, date, mention, text[start + 1 : stop] FROM 'a.parquet' JOIN read_documents('notes.xlsx', sheet := 1) USING (doc_id) ORDER BY ALL",
		"007,2025-03-04,Seizures,Seizures", "007,2025-03-04,ptosis,ptosis", "8,,Ataxia,Ataxia")
}

func TestExtractDecodesANamedEncoding(t *testing.T) {
	directory := t.TempDir()
	for name, content := range map[string]string{"a.csv": "id,text\n1,Caf\xe9 \x96 ptosis.\n", "a.jsonl": "{\"id\":1,\"text\":\"Caf\xe9 \x96 ptosis.\"}", "1.txt": "Caf\xe9 \x96 ptosis."} {
		save(t, directory, name, content)
		refusal(t, directory, buildExtractArgs(name), name, "--encoding windows-1252")
		checkFindings(t, directory, []string{name, "--encoding", "windows-1252"}, []string{"1,ptosis,present"})
	}
	assertRows(t, directory, "SELECT text FROM read_documents('a.csv', encoding := 'windows-1252')", "Café – ptosis.")
}

func TestExtractRejectsStrayQuotesAndArchives(t *testing.T) {
	directory := t.TempDir()
	const stray = "id\ttext\nv1\t\"Floppy baby, seizures\nv2\tAtaxia.\nv3\tPtosis of 2\"\n"
	for name, c := range map[string][2]string{
		"a.tsv": {stray, "line 2: a double quote"}, "a.tsv.gz": {compressGzip(stray), "line 2: a double quote"}, "a.zip": {"PK\x03\x04a.csv", "a zip archive"},
	} {
		save(t, directory, name, c[0])
		refusal(t, directory, buildExtractArgs(name), name, c[1])
	}
}

func TestExtractFindsAWordBeforeASuperscript(t *testing.T) {
	directory := t.TempDir()
	save(t, directory, "a.xml", "<PubmedArticle><MedlineCitation><PMID>3</PMID><Article><ArticleTitle>She had ptosis<sup>2</sup>.</ArticleTitle></Article></MedlineCitation></PubmedArticle>")
	checkFindings(t, directory, []string{"a.xml"}, []string{"3,ptosis,present"})
}

func TestRetractedIsNeverNull(t *testing.T) {
	directory := t.TempDir()
	save(t, directory, "a.ris", "TY  - JOUR\nTI  - Kept\nAB  - A\nER  - \nTY  - JOUR\nTI  - RETRACTED: Dropped\nER  - \n")
	save(t, directory, "b.nxml", "<article><front><article-meta><title-group><article-title>Also kept</article-title></title-group></article-meta></front></article>")
	assertRows(t, directory, "SELECT title FROM read_documents(['a.ris', 'b.nxml']) WHERE NOT retracted", "Kept", "Also kept")
}

package tests

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// copySamples returns a new copy of docs/samples.
func copySamples(t *testing.T) string {
	t.Helper()
	directory := t.TempDir()
	if err := os.CopyFS(directory, os.DirFS(filepath.Join(repository, "docs", "samples"))); err != nil {
		t.Fatal(err)
	}
	return directory
}

// assertRows requires a query's rows, as CSV without the header.
func assertRows(t *testing.T, directory, query string, expected ...string) {
	t.Helper()
	_, got, _ := strings.Cut(lamella(t, directory, "query", query, "--format", "csv"), "\n")
	if strings.TrimSuffix(got, "\n") != strings.Join(expected, "\n") {
		t.Errorf("%s\ngot\n%sexpected\n%s", query, got, strings.Join(expected, "\n"))
	}
}

func buildExtractArgs(args ...string) []string {
	return append([]string{"extract", "phenotypes", "--model", "fast"}, args...)
}

func compressGzip(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.String()
}

func TestExtractReadsTableDialects(t *testing.T) {
	directory := t.TempDir()
	const plain = "note_id,patient_id,note\n01,007,\"Well, no ptosis.\"\n02,008,Ataxia.\n"
	lamella(t, directory, "query", "FROM read_csv('"+save(t, directory, "plain.csv", plain)+"', all_varchar = true)", "-o", "a.parquet")
	names := []string{"a.parquet", "plain.csv"}
	for name, content := range map[string]string{
		"excel.csv":  "\ufeffClinic list\r\n\r\nNote ID;Patient ID;Note\r\n01;007;Well, no ptosis.\r\n;;\r\n02;008;Ataxia.\r\n",
		"padded.csv": "note_id, patient_id, note\n01, 007,\"Well, no ptosis.\"\n02, 008, Ataxia.\n",
		"b[1].tsv":   "note_id\tpatient_id\tnote\n01\t007\tWell, no ptosis.\n02\t008\tAtaxia.\n",
		"c.csv.gz":   compressGzip(plain),
		"d.jsonl":    `{"id": "01", "patient_id": "007", "text": "Well, no ptosis."}` + "\n" + `{"id": "02", "patient_id": "008", "text": "Ataxia."}`,
	} {
		names = append(names, filepath.Base(save(t, directory, name, content)))
	}
	for i, name := range names {
		lamella(t, directory, buildExtractArgs(name, "--keep", "patient_id", "-o", fmt.Sprintf("out%d.parquet", i))...)
	}
	assertRows(t, directory, "SELECT doc_id, patient_id, start, mention, status, count(*) FROM 'out*.parquet' GROUP BY ALL ORDER BY 1",
		"01,007,9,ptosis,absent,7", "02,008,0,Ataxia,present,7")
}

func TestExtractReadsStdin(t *testing.T) {
	for input, expected := range map[string]string{
		"No ptosis.\n":                              "stdin,3,9,",
		"id,note\nn1,No ptosis.\n":                  "n1,3,9,",
		compressGzip("PMID- 4\nTI  - No ptosis.\n"): "4,3,9,",
	} {
		cmd := command(t, t.TempDir(), buildExtractArgs("-", "--format", "csv")...)
		cmd.Stdin = strings.NewReader(input)
		if got := finish(t, cmd); got.status != 0 || !strings.Contains(got.stdout, "\n"+expected) || !strings.Contains(got.stdout, "HP:0000508") {
			t.Errorf("%q: got %+v", input, got)
		}
	}
}

func TestExtractTakesNamedAndKeptColumns(t *testing.T) {
	directory := copySamples(t)
	save(t, directory, "visits.csv", "visit,status,history,exam\nv1,new,Has a tremor.,Ptosis.\n")
	lamella(t, directory, buildExtractArgs("visits.csv", "--id-column", "visit", "--text-column", "history,exam", "--keep", "status", "-o", "a.jsonl")...)
	assertRows(t, directory, "SELECT doc_id, input_status, start, mention FROM 'a.jsonl'", "v1,new,6,tremor", "v1,new,14,Ptosis")
	lamella(t, directory, buildExtractArgs("search.nbib", "--keep", "year", "-o", "b.jsonl")...)
	assertRows(t, directory, "SELECT doc_id, year, status FROM 'b.jsonl' WHERE mention = 'seizures'", "90000002,2023,absent")
}

func TestBadFilesReportPositionAndWriteNothing(t *testing.T) {
	directory := t.TempDir()
	var records, notes string
	for i := range 500 {
		records += fmt.Sprintf("<PubmedArticle><MedlineCitation><PMID>%d</PMID><Article><ArticleTitle>Zebulon %d</ArticleTitle></Article></MedlineCitation></PubmedArticle>", i+1, i*7919)
		notes += fmt.Sprintf("%d,Zebulon %d\n", i, i*7919)
	}
	half := func(s string) string { return s[:len(s)/2] }
	save(t, directory, "out.csv", "earlier")
	for name, c := range map[string][2]string{
		"half.xml.gz": {half(compressGzip("<PubmedArticleSet>" + records + "</PubmedArticleSet>")), "truncated"},
		"half.csv.gz": {half(compressGzip("id,note\n" + notes)), "truncated"},
		"wide.csv":    {"id,note\n1,a\n2,Zebulon has a cast, gzip\n", "line 3: the row has more or fewer cells"},
		"latin.csv":   {"id,note\n1,Zebulon caf\xe9\n", "not UTF-8"},
		"bad.jsonl":   {"{\"text\": \"a\"}\n{\"text\": Zebulon}\n", "record 2: the JSON is not valid"},
		"bare.csv":    {"Zebulon,has a tremor\nAnn,is well\n", "--text-column"},
		"empty.csv":   {"", "empty"},
		"pubmed.csv":  {"PMID;Title;Authors;Citation;First Author\n1;Zebulon;a;b;c\n", "no abstracts"},
		"library.csv": {"Authors,Title,Year\nA,Zebulon,2020\n", "no abstracts"},
		"scopus.ris":  {"TI  - Zebulon\nER  - \n", "TY  - "},
	} {
		save(t, directory, name, c[0])
		if message := refusal(t, directory, buildExtractArgs(name, "-o", "out.csv"), name, c[1]); strings.Contains(message, "Zebulon") {
			t.Errorf("the error quotes the file: %s", message)
		}
	}
	if temporaryFiles, _ := filepath.Glob(filepath.Join(directory, ".*")); load(t, directory, "out.csv") != "earlier" || temporaryFiles != nil {
		t.Errorf("a failure changed the output, or left %q", temporaryFiles)
	}
	lamella(t, directory, buildExtractArgs("pubmed.csv", "--text-column", "title")...)
	save(t, directory, "titles.ris", "TY  - JOUR\nTI  - Ataxia\nER  - \n")
	if got := finish(t, command(t, directory, buildExtractArgs("titles.ris")...)); got.status != 0 || !strings.Contains(got.stderr, "no record has an abstract") {
		t.Errorf("got %+v", got)
	}
}

func TestReadCSVErrorsKeepPositionAndRedactText(t *testing.T) {
	directory := t.TempDir()
	save(t, directory, "early.csv", "id|note\n1|a\n2|Zebulon|b\n3|c\n")
	save(t, directory, "late.csv", "id,note\n"+strings.Repeat("1,a\n", 30000)+"lamella: Zebulon,b\n")
	for query, expected := range map[string]string{
		"FROM read_csv('early.csv', delim = '|', quote = '')": "early.csv: the rows differ in their number of cells",
		"SELECT sum(id) FROM 'late.csv'":                      "late.csv, line 30002: a value is not of its column's type",
	} {
		if message := refusal(t, directory, []string{"query", query}, expected); strings.Contains(message, "Zebulon") {
			t.Errorf("the error quotes the file: %s", message)
		}
	}
}

func TestCSVHeaderFormulasAreEscaped(t *testing.T) {
	got := lamella(t, t.TempDir(), "query", "PIVOT (VALUES ('=2*3', '@a'), ('-1', '-2')) AS t(k, v) ON k USING min(v)", "--format", "csv")
	if expected := "-1,'=2*3\n-2,'@a\n"; got != expected {
		t.Errorf("got %q, expected %q", got, expected)
	}
}

func TestParquetFooterRecordsProvenance(t *testing.T) {
	directory := copySamples(t)
	if err := os.CopyFS(filepath.Join(directory, "mine"), os.DirFS(filepath.Join(repository, "models", "builtin", "fast"))); err != nil {
		t.Fatal(err)
	}
	lamella(t, directory, "extract", "phenotypes", "clinic.csv", "--model", "./mine", "--threshold", "0.5", "-o", "a.parquet")
	lamella(t, directory, "query", "CREATE TABLE t AS FROM phenotypes('Zebulon: ptosis', model := './mine', threshold := 0.5); SELECT status FROM t", "-o", "b.parquet")
	for _, file := range []string{"a.parquet", "b.parquet"} {
		footer := "WITH footer AS (SELECT decode(key)[9:] AS name, decode(value) AS value FROM parquet_kv_metadata('" + file + "')) "
		assertRows(t, directory, footer+"SELECT count(*) FROM (FROM lamella_info() EXCEPT FROM footer)", "0")
		assertRows(t, directory, footer+"SELECT name, if(name LIKE 'model:%', length(value)::VARCHAR, value) FROM (FROM footer EXCEPT FROM lamella_info()) ORDER BY 1",
			"function,phenotypes", "model:./mine,64", `options,"model := './mine', threshold := 0.5"`)
	}
}

func TestLastRowThatIsTooLongIsNeverDropped(t *testing.T) {
	directory := t.TempDir()
	save(t, directory, "notes.csv", "id,text\n0,Ataxia.\n1,"+strings.Repeat("word ", 15_000_000))
	refusal(t, directory, []string{"extract", "phenotypes", "--model", "fast", "notes.csv"}, "notes.csv", "too long")
}

package tests

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// runMicroCounts runs lamella eval and returns the micro row's tp,fp,fn. By term, exam-tool.csv has 10,3,4.
func runMicroCounts(t *testing.T, directory string, args ...string) string {
	t.Helper()
	out := lamella(t, directory, append([]string{"eval", "--format", "csv", "--samples", "0"}, args...)...)
	_, row, _ := strings.Cut(out, "\nmicro,")
	return strings.Join(strings.SplitN(row, ",", 4)[:3], ",")
}

func TestEvalScoresEveryFormatEqually(t *testing.T) {
	t.Parallel()
	directory := copySamples(t)
	_, rows, _ := strings.Cut(load(t, directory, "exam-tool.csv"), "\n")
	save(t, directory, "spreadsheet.csv", strings.ReplaceAll("\ufeffDoc ID,Start,STOP,Mention,Concept ID,Score\n"+rows+",,,,,\n", ",", ";"))
	files := []string{"spreadsheet.csv"}
	for _, file := range []string{"tool.parquet", "tool.jsonl", "tool.tsv"} {
		lamella(t, directory, "query", "SELECT *, [{start: start, stop: stop}] AS fragments FROM 'exam-tool.csv'", "-o", file)
		files = append(files, file)
	}
	for format, file := range map[string]string{"brat": "brat", "pubtator": "tool.pubtator", "bioc": "tool.xml", "bioc_json": "tool.json", "biocreative": "run.tsv"} {
		lamella(t, directory, "export", format, "exam-tool.csv", "--documents", "exam-gold.tsv", "-o", file)
		files = append(files, file)
	}
	for _, file := range files {
		if got := runMicroCounts(t, directory, "--gold", "exam-gold.tsv", "--predicted", file, "--level", "exact"); got != "9,4,5" {
			t.Errorf("%s: got %s, expected 9,4,5", file, got)
		}
	}
}

func TestEvalChoosesWhatToScore(t *testing.T) {
	t.Parallel()
	directory := copySamples(t)
	save(t, directory, "entities.csv", "doc_id,start,stop,label\n90000001,0,6,Chemical\n90000001,0,6,Chemical\n90000001,13,28,Disease\nother,0,4,Disease\n")
	save(t, directory, "relations.csv", "doc_id,subject_concept_id,subject_label,predicate,object_concept_id,object_label\n"+
		"90000001,MESH:D007444,Chemical,treats,MESH:D003092,Disease\n")
	save(t, directory, "linked.csv", "doc_id,start,stop,label,concept_id,concept_name\no01,16,22,KEYF,HP:0000286,Epicanthus\n")
	save(t, directory, "nothing.csv", "doc_id,start,stop,concept_id\n")
	for args, expected := range map[string]string{
		"gold.pubtator entities.csv":                 "1,1,2",
		"gold.pubtator entities.csv --level overlap": "2,0,1",
		"gold.pubtator relations.csv":                "1,0,0",
		"exam-gold.tsv exam-tool.csv":                "10,3,4",
		"exam-gold.tsv linked.csv":                   "1,0,14",
		"exam-gold.tsv nothing.csv":                  "0,0,14",

		"exam-gold.tsv exam-tool.csv --level exact --official": "9,3,5",
	} {
		words := strings.Fields(args)
		if got := runMicroCounts(t, directory, append([]string{"--gold", words[0], "--predicted"}, words[1:]...)...); got != expected {
			t.Errorf("%s: got %s, expected %s", args, got, expected)
		}
	}
	if got := finish(t, command(t, directory, "eval", "--gold", "gold.pubtator", "--predicted", "entities.csv")); !strings.Contains(got.stderr, "for 1 documents that are not in the gold") {
		t.Errorf("the unannotated document is not counted: %s", got.stderr)
	}
}

func TestEvalRejectsMisleadingScores(t *testing.T) {
	t.Parallel()
	directory := copySamples(t)
	for change, expected := range map[string]string{
		"* REPLACE ('PMID' || doc_id AS doc_id)": "share no doc_id",
		"* REPLACE (stop - 1 AS stop)":           "13 of 13 mentions are not in the text",
		"*, 'negated' AS status":                 "unknown status",
		"* RENAME (stop AS finish)":              "no offsets",
		"* RENAME (doc_id AS paper)":             "needs the column doc_id",
	} {
		lamella(t, directory, "query", "SELECT "+change+" FROM 'exam-tool.csv'", "-o", "bad.parquet")
		message := refusal(t, directory, strings.Fields("eval --gold exam-gold.tsv --predicted bad.parquet --level exact"), expected)
		if strings.Contains(message, "ptosis") {
			t.Errorf("the error quotes a document: %s", message)
		}
	}
	for flags, expected := range map[string]string{
		"--level loose":          "the choices are document, concept",
		"--task relations":       "holds no relations",
		"--report all":           "choose scores, errors",
		"--save-thresholds copy": "--model",
		"-o exam-tool.csv":       "both read and written",
	} {
		refusal(t, directory, strings.Fields("eval --gold exam-gold.tsv --predicted exam-tool.csv "+flags), expected)
	}
}

func TestEvalTakesOnlyTablesFromAPipe(t *testing.T) {
	t.Parallel()
	directory := copySamples(t)
	runWithStdin := func(file, args string) outcome {
		cmd := command(t, directory, strings.Fields("eval --format csv --samples 0 "+args)...)
		cmd.Stdin = strings.NewReader(load(t, directory, file))
		return finish(t, cmd)
	}
	if got := runWithStdin("exam-tool.csv", "--gold exam-gold.tsv --predicted -"); !strings.Contains(got.stdout, "micro,10,3,4,") {
		t.Errorf("got %+v", got)
	}
	if got := runWithStdin("exam-gold.tsv", "--gold - --predicted exam-tool.csv"); got.status != 1 || !strings.Contains(got.stderr, "through a pipe") {
		t.Errorf("got %+v", got)
	}
}

func TestEvalReports(t *testing.T) {
	t.Parallel()
	directory := copySamples(t)
	for report, expected := range map[string]string{
		"scores":     "precision_low,precision_high,recall_low,recall_high,f1_low,f1_high\n",
		"errors":     "o02,parent,7,22,Axial hypotonia,hypotonia,HP:0008936,",
		"slices":     "overlap,left,0,0,1,",
		"sweep":      "0.35,micro,10,2,4,",
		"thresholds": "micro,0.45,10,1,4,",
		"matches":    "o06,HP:0001382,fp,",
	} {
		if got := lamella(t, directory, "eval", "--gold", "exam-gold.tsv", "--predicted", "exam-tool.csv", "--format", "csv", "--report", report); !strings.Contains(got, expected) {
			t.Errorf("%s lacks %q:\n%s", report, expected, got)
		}
	}
}

func TestSavedThresholdsChangeWhatIsExtracted(t *testing.T) {
	t.Parallel()
	directory := copySamples(t)
	// Exact names score above every other synonym, and this gold has only them.
	lamella(t, directory, "query", "SELECT n AS doc_id, 'Scoliosis and a small head.' AS text FROM range(12) AS t(n)", "-o", "notes.csv")
	lamella(t, directory, "extract", "phenotypes", "notes.csv", "--model", "fast", "--threshold", "0", "-o", "all.parquet")
	lamella(t, directory, "query", "FROM 'all.parquet' WHERE start = 0", "-o", "gold.parquet")
	tune := strings.Fields("eval --gold gold.parquet --predicted all.parquet --model fast --save-thresholds tuned")
	lamella(t, directory, tune...)
	for model, expected := range map[string]string{"tuned": "12,0,0", "fast": "12,12,0"} {
		lamella(t, directory, "extract", "phenotypes", "notes.csv", "--model", model, "-o", "again.parquet")
		if got := runMicroCounts(t, directory, "--gold", "gold.parquet", "--predicted", "again.parquet"); got != expected {
			t.Errorf("%s: got %s, expected %s", model, got, expected)
		}
	}
	refusal(t, directory, tune, "tuned already exists")
}

func TestThresholdsAreSavedByLabelAndPredicate(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	save(t, directory, "manifest.json", `{"format": 1, "tasks": ["ner", "relations"], "method": "any",
		"labels": [{"name": "drug", "threshold": 0.5}, {"name": "gene", "threshold": 0.5}], "predicates": [{"name": "binds", "threshold": 0.5}]}`)
	rows := "FROM (SELECT n // 2 AS doc_id, n % 2 = 0 AS right_, if(right_, 0.9, 0.62) AS score FROM range(24) AS t(n))"
	for i, c := range []struct{ columns, expected string }{
		{"0 AS start, if(right_, 4, 9) AS stop, if(doc_id = 0, 'gene', 'drug') AS label", "[{0.65} {0.5}] [{0.5}]"},
		{"'drug' AS subject_label, 'binds' AS predicate, if(right_, 'gene', 'drug') AS object_label", "[{0.5} {0.5}] [{0.65}]"},
	} {
		lamella(t, directory, "query", "SELECT doc_id, score, "+c.columns+" "+rows, "-o", "all.parquet")
		lamella(t, directory, "query", "FROM 'all.parquet' WHERE score > 0.7", "-o", "gold.parquet")
		bundleName := fmt.Sprint("tuned", i)
		lamella(t, directory, "eval", "--gold", "gold.parquet", "--predicted", "all.parquet", "--model", directory, "--save-thresholds", bundleName)
		var saved struct{ Labels, Predicates []struct{ Threshold float64 } }
		if err := json.Unmarshal([]byte(load(t, directory, bundleName, "manifest.json")), &saved); err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(saved.Labels, saved.Predicates); got != c.expected {
			t.Errorf("got %s, expected %s", got, c.expected)
		}
	}
}

func TestCompareIsSeeded(t *testing.T) {
	t.Parallel()
	directory := copySamples(t)
	micro := func(flags ...string) []string {
		out := lamella(t, directory, append(strings.Fields("compare exam-tool.csv exam-gold.tsv --gold exam-gold.tsv --format csv"), flags...)...)
		_, row, _ := strings.Cut(out, "\nmicro,")
		row, _, _ = strings.Cut(row, "\n")
		return strings.Split(row, ",")
	}
	first := micro()
	// A makes seven errors and B none, so McNemar's p is 2 / 2^7.
	if first[1] != "1.0" || first[6] != "7" || first[7] != "0" || !strings.HasPrefix(first[8], "0.01562") {
		t.Errorf("got %q", first)
	}
	if !slices.Equal(first, micro("--threads", "1")) || slices.Equal(first, micro("--seed", "2")) {
		t.Error("the seed, and nothing else, must change the result")
	}
}

func TestEvalReproducesAnOfficialScore(t *testing.T) {
	t.Parallel()
	data := publicData(t, "gutbrainie")
	for _, gold := range []string{"json/dev.json --predicted annotations/train_gold_relations.csv --documents articles/*.csv", "annotations/dev_relations.csv --documents articles/articles_dev.csv"} {
		if got := runMicroCounts(t, data, strings.Fields("--official --predicted baseline-dev/org_T623_BaselineRun_ATLOP.json --gold "+gold)...); got != "161,191,399" {
			t.Errorf("%s: got %s", gold, got)
		}
	}
}

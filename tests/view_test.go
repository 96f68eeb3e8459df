package tests

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

// pageData is the data that a page's script renders. tests/slow/test_viewer.py checks the rendering.
type pageData struct {
	Documents []struct {
		Fields  map[string]string
		HasPMID bool `json:"has_pmid"`
	}
	Mentions  []struct{ Label, Status, Outcome string }
	Relations []struct{ Predicate string }
}

func renderPage(t *testing.T, directory, args string) (page string, data pageData) {
	t.Helper()
	page = lamella(t, directory, strings.Fields("view "+args)...)
	_, embedded, _ := strings.Cut(page, `type="application/json">`)
	embedded, _, _ = strings.Cut(embedded, "</script>")
	if err := json.Unmarshal([]byte(embedded), &data); err != nil {
		t.Fatal(err)
	}
	return page, data
}

func TestViewHoldsOnlyTheDocumentsWithResults(t *testing.T) {
	t.Parallel()
	directory := copySamples(t)
	save(t, directory, "one.csv", "doc_id,start,stop,concept_id\nv6,34,40,HP:0000508\n")
	if page, data := renderPage(t, directory, "one.csv --documents clinic.csv"); len(data.Documents) != 1 || strings.Contains(page, "hypotonia") {
		t.Errorf("the page has %d documents, or another patient's note", len(data.Documents))
	}
	if _, data := renderPage(t, directory, "one.csv --documents clinic.csv --all-documents"); len(data.Documents) != 7 {
		t.Errorf("got %d documents, expected 7", len(data.Documents))
	}
}

func TestViewGivesEntitiesNoStatus(t *testing.T) {
	t.Parallel()
	directory := copySamples(t)
	save(t, directory, "entities.csv", "doc_id,start,stop,label,concept_id,concept_name\nv6,7,15,DDF,HP:0001250,Seizure\n")
	save(t, directory, "findings.csv", "doc_id,start,stop,concept_id,status\nv6,19,27,HP:0002315,absent\n")
	for files, expected := range map[string]string{"entities.csv": "[{DDF  }]", "entities.csv findings.csv": "[{DDF  } { absent }]"} {
		if _, data := renderPage(t, directory, files+" --documents clinic.csv"); fmt.Sprint(data.Mentions) != expected {
			t.Errorf("%s: got %v, expected %s", files, data.Mentions, expected)
		}
	}
}

func TestViewScoresEntitiesAndRelations(t *testing.T) {
	t.Parallel()
	directory := copySamples(t)
	save(t, directory, "entities.csv", "doc_id,start,stop,label\n90000001,0,6,Chemical\n90000001,13,20,Gene\n")
	if _, data := renderPage(t, directory, "entities.csv --gold gold.pubtator"); fmt.Sprint(data.Mentions) != "[{Chemical  correct} {Gene  wrong label} {Chemical  missed}]" {
		t.Errorf("got %v", data.Mentions)
	}
	if _, data := renderPage(t, directory, "gold.pubtator --gold gold.pubtator"); fmt.Sprint(data.Relations) != "[{treats}]" {
		t.Errorf("got %v", data.Relations)
	}
}

func TestViewRejectsInvalidInput(t *testing.T) {
	t.Parallel()
	directory := copySamples(t)
	lamella(t, directory, "query", "SELECT doc_id, 'Seen. ' || text AS text FROM read_documents('exam-gold.tsv')", "-o", "edited.csv")
	lamella(t, directory, "query", "SELECT n AS doc_id, 'Well.' AS text FROM range(20001) AS t(n)", "-o", "many.csv")
	for args, expected := range map[string]string{
		"exam-tool.csv":                        "with --documents",
		"exam-tool.csv --documents clinic.csv": "with --documents",
		"exam-tool.csv --documents edited.csv": "not in the text at their offsets",
		"--extract phenotypes many.csv":        "at most 20000 documents",
	} {
		refusal(t, directory, strings.Fields("view -o page.html "+args), expected)
	}
}

func TestViewShowsOnlyKeptColumnsAndLinksOnlyPMIDs(t *testing.T) {
	t.Parallel()
	directory := copySamples(t)
	save(t, directory, "notes.csv", "id,title,patient_id,name,ward,text\n90000001,Visit,P1,Secretname,east,Ptosis.\n")
	page, data := renderPage(t, directory, "--extract phenotypes --model fast notes.csv --keep ward")
	if actual := fmt.Sprint(data.Documents); actual != "[{map[patient_id:P1 ward:east] false}]" || strings.Contains(page, "Secretname") {
		t.Errorf("got %s, or a column that was not kept", actual)
	}
	if _, data := renderPage(t, directory, "gold.pubtator"); !data.Documents[0].HasPMID {
		t.Error("the id of a PubTator article is not marked as a PMID")
	}
}

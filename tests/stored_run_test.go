package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// copyStoredRun returns a directory with run/, which release 0.4.0 wrote, and the three files that it was extracted from:
//
//	lamella extract phenotypes --model fast notes.csv letters.csv pubmed.xml -o run/
func copyStoredRun(t *testing.T) string {
	t.Helper()
	directory, stored := t.TempDir(), filepath.Join("testdata", "stored", "0.4.0")
	for source, target := range map[string]string{"run": "run", "run-input": "."} {
		if err := os.CopyFS(filepath.Join(directory, target), os.DirFS(filepath.Join(stored, source))); err != nil {
			t.Fatal(err)
		}
	}
	return directory
}

const storedRunDocuments = " --documents notes.csv --documents letters.csv --documents pubmed.xml"

func TestRunDirectoryOfRelease040Opens(t *testing.T) {
	directory := copyStoredRun(t)
	const selectRows = "SELECT doc_id, mention, concept_id, status FROM "
	expected := []string{
		"1,Seizures,HP:0001250,present", "1,ataxia,HP:0001251,absent", "11,Tremor,HP:0001337,present", "12,Cataract,HP:0000518,present",
		"2,ptosis,HP:0000508,present", "letters.csv:1,Scoliosis,HP:0002650,present", "letters.csv:2,Deafness,HP:0000365,present",
	}
	assertRows(t, directory, selectRows+"'run/*.parquet' ORDER BY ALL", expected...)
	lamella(t, directory, strings.Fields("export bioc run/ -o gold.xml"+storedRunDocuments)...)
	assertRows(t, directory, selectRows+"read_mentions('gold.xml') ORDER BY ALL", expected...)
	if _, data := renderPage(t, directory, "run/ --all-documents"+storedRunDocuments); len(data.Documents) != 7 || len(data.Mentions) != 7 {
		t.Errorf("the page has %d documents and %d mentions, expected 7 of each", len(data.Documents), len(data.Mentions))
	}
	if counts := runMicroCounts(t, directory, "--gold", "gold.xml", "--predicted", "run/", "--level", "exact"); counts != "6,0,0" {
		t.Errorf("tp,fp,fn = %s, expected 6,0,0", counts)
	}
}

package tests

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// listConsumers returns each command that reads results together with documents. gold.csv must exist.
func listConsumers(results, documents string) (commands [][]string) {
	for _, command := range []string{
		"export phenopackets -o packets", "export brat -o brat", "view --all-documents -o page.html",
		"eval --gold gold.csv --predicted", "compare --gold gold.csv gold.csv",
	} {
		commands = append(commands, strings.Fields(command+" "+results+" --documents "+documents))
	}
	return commands
}

const seizureGold = "doc_id,concept_id\n1,HP:0001250\n"

func TestIncompleteRunIsRejected(t *testing.T) {
	directory := copyStoredRun(t)
	save(t, directory, "gold.csv", seizureGold)
	manifest := load(t, directory, "run", "_manifest.json")
	save(t, directory, "run/_manifest.json", strings.Replace(manifest, `"complete": true`, `"complete": false`, 1))
	for _, args := range append(listConsumers("run/", "notes.csv"), listConsumers("run/*.parquet", "notes.csv")[0]) {
		refusal(t, directory, args, "the run is incomplete")
	}
	save(t, directory, "run/_manifest.json", strings.Replace(manifest, `"parts": [`, `"parts": [2,`, 1))
	refusal(t, directory, listConsumers("run/", "notes.csv")[0], "part-000002.parquet is missing")
}

func TestFailedDocumentIsNeverAPatientWithoutFindings(t *testing.T) {
	directory := t.TempDir()
	saveFiles(t, directory, map[string]string{"gold.csv": seizureGold, "notes.csv": "id,note\n1,Seizures\n2," + strings.Repeat("Zyxwvut ", 1_400_000) + "\n"})
	refusal(t, directory, buildExtractToArgs("run/", "notes.csv"), "1 documents could not be processed")
	for _, args := range listConsumers("run/", "notes.csv") {
		refusal(t, directory, args, "1 documents could not be processed", "_errors.jsonl")
	}
	const withErrors = "WITH found AS (FROM 'run/*.parquet' UNION ALL BY NAME FROM 'run/_errors.jsonl') "
	for _, macro := range []string{"export_phenopackets('found')", "export_annotations('biocreative', 'found')"} {
		refusal(t, directory, []string{"query", withErrors + "FROM " + macro}, "was not processed")
	}
}

func TestUnprocessedDocumentIsNeverAPatientWithoutFindings(t *testing.T) {
	directory := t.TempDir()
	saveFiles(t, directory, map[string]string{"some.csv": "id,note\n1,Seizures\n2,Well\n", "all.csv": "id,note\n1,Seizures\n2,Well\n3,Ataxia\n"})
	for _, results := range []string{"run/", "found.parquet"} {
		runForStderr(t, directory, buildExtractToArgs(results, "some.csv")...)
		for _, args := range listConsumers(results, "all.csv")[:3] {
			refusal(t, directory, args, "1 of the --documents were never extracted")
		}
		lamella(t, directory, "view", results, "--documents", "all.csv")
	}
}

func TestRunOfATableWithoutIDsIsExported(t *testing.T) {
	directory := t.TempDir()
	save(t, directory, "notes.csv", "note\nSeizures\nWell\n")
	runForStderr(t, directory, buildExtractToArgs("run/", "notes.csv")...)
	lamella(t, directory, strings.Fields("export phenopackets run/ --documents notes.csv -o packets")...)
	assertRows(t, directory, "SELECT doc_id FROM read_documents('packets') ORDER BY ALL", "notes.csv:1", "notes.csv:2")
	lamella(t, directory, "view", "run/", "--documents", "notes.csv")
}

func TestEditedTextsAreRejected(t *testing.T) {
	directory := t.TempDir()
	const unchanged = "id,text\n2,Ataxia.\n3,Ptosis.\n"
	saveFiles(t, directory, map[string]string{
		"gold.csv": seizureGold, "before.csv": unchanged + "1,Seizures today.\n4,Well.\n",
		"replaced.csv": unchanged + "1,All well today.\n4,Well.\n",
		"negated.csv":  unchanged + "1,Seizures denied.\n4,Well.\n",
		"extended.csv": unchanged + "1,Seizures today.\n4,Well. Tremor.\n",
	})
	for results, expected := range map[string]string{
		"run/": "the text of 1 documents differs", "found.parquet": "the text of 1 documents differs",
		"found.csv": "1 of 3 mentions are not in the text", "found.jsonl": "1 of 3 mentions are not in the text",
	} {
		runForStderr(t, directory, buildExtractToArgs(results, "before.csv")...)
		lamella(t, directory, "export", "pubtator", results, "--documents", "before.csv")
		for _, args := range listConsumers(results, "replaced.csv") {
			if message := refusal(t, directory, args, expected); strings.Contains(message, "Seizures") {
				t.Errorf("the error quotes a document: %s", message)
			}
		}
		refusal(t, directory, listConsumers(results, "negated.csv")[0], expected)
		if strings.Contains(expected, "differs") {
			refusal(t, directory, listConsumers(results, "extended.csv")[0], expected)
		}
	}
}

func TestEditedTextsAreRejectedWithoutDigests(t *testing.T) {
	directory := copyStoredRun(t)
	save(t, directory, "notes.csv", strings.Replace(load(t, directory, "notes.csv"), "Seizures", "All well", 1))
	refusal(t, directory, strings.Fields("export brat run/ -o brat"+storedRunDocuments), "1 of 7 mentions are not in the text")
	saveFiles(t, directory, map[string]string{
		"papers.csv":    "id,text\n1,Inulin eased pain.\n",
		"relations.csv": "doc_id,subject,subject_label,subject_start,subject_stop,predicate,object,object_label,object_start,object_stop\n1,Inulin,food,0,6,eases,gout,DDF,13,17\n",
	})
	refusal(t, directory, strings.Fields("view relations.csv --documents papers.csv"), "1 of 2 mentions are not in the text")
}

func TestParquetFromAPipeHasDigests(t *testing.T) {
	directory := t.TempDir()
	cmd := command(t, directory, buildExtractToArgs("found.parquet", "-")...)
	cmd.Stdin = strings.NewReader("id,text\n1,Well.\n")
	if result := finish(t, cmd); result.status != 0 {
		t.Fatal(result.stderr)
	}
	save(t, directory, "edited.csv", "id,text\n1,Ataxia.\n")
	refusal(t, directory, listConsumers("found.parquet", "edited.csv")[0], "the text of 1 documents differs")
}

func TestKilledWriteLeavesOnlyPrivateFilesThatTheNextWriteRemoves(t *testing.T) {
	directory := t.TempDir()
	cmd := command(t, directory, "query", "SELECT 'Seizures ' || range AS note FROM range(1000000000000)", "-o", "out.csv")
	cmd.Env = append(os.Environ(), "TMPDIR="+t.TempDir())
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline, hasText := time.Now().Add(time.Minute), false; !hasText; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("timeout: the command wrote no rows")
		}
		paths, _ := filepath.Glob(filepath.Join(directory, "*", "*"))
		for _, path := range paths {
			info, err := os.Stat(path)
			hasText = hasText || err == nil && info.Size() > 0
		}
	}
	_, _ = cmd.Process.Kill(), cmd.Wait()
	err := filepath.Walk(directory, func(path string, info fs.FileInfo, err error) error {
		if err == nil && path != directory && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	lamella(t, directory, "query", "SELECT 1", "-o", "other.csv")
	if entries, _ := os.ReadDir(directory); len(entries) != 1 {
		t.Errorf("the directory has %v, expected only other.csv", entries)
	}
}

func TestCorruptInstalledBundleDoesNotFailOtherOutputs(t *testing.T) {
	directory, cache := t.TempDir(), t.TempDir()
	t.Setenv("LAMELLA_CACHE", cache)
	saveFiles(t, cache, map[string]string{"models/corrupt/manifest.json": "{"})
	save(t, directory, "notes.csv", "id,note\n1,Seizures\n")
	for _, results := range []string{"run/", "found.parquet"} {
		runForStderr(t, directory, buildExtractToArgs(results, "notes.csv")...)
		lamella(t, directory, "view", results, "--documents", "notes.csv")
	}
	refusal(t, directory, strings.Fields("extract phenotypes notes.csv --model corrupt -o other.parquet"), "manifest.json")
}

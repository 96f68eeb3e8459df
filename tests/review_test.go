package tests

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lamella-sql/lamella/internal/schema"
)

// docs/samples/corrections.jsonl and second-opinion.jsonl were saved by the page. tests/slow/test_viewer.py tests the page.

func runCommandLine(t *testing.T, directory, args string) string {
	t.Helper()
	return lamella(t, directory, strings.Fields(args)...)
}

func expectRows(t *testing.T, directory, query string, expected ...string) {
	t.Helper()
	_, rows, _ := strings.Cut(lamella(t, directory, "query", query, "--format", "csv"), "\n")
	if actual := strings.TrimSpace(rows); actual != strings.Join(expected, "\n") {
		t.Errorf("%s: got\n%s\nexpected\n%s", query, actual, strings.Join(expected, "\n"))
	}
}

// saveCorrections writes corrections.jsonl with a line for each of decisions, a JSON object without its braces, for one document.
func saveCorrections(t *testing.T, directory, docID, text string, decisions ...string) {
	t.Helper()
	digest := strings.Fields(lamella(t, directory, "query", "SELECT text_digest('"+text+"') AS digest", "--format", "csv"))[1]
	var lines strings.Builder
	for _, decision := range decisions {
		fmt.Fprintf(&lines, `{"version": 1, "doc_id": %q, "text_digest": %q, %s}`+"\n", docID, digest, decision)
	}
	save(t, directory, "corrections.jsonl", lines.String())
}

func TestReviewedFindingsFeedExportAndEval(t *testing.T) {
	t.Parallel()
	directory := copySamples(t)
	for _, output := range []string{"reviewed.parquet", "reviewed.csv", "reviewed.jsonl"} {
		runCommandLine(t, directory, "review clinic-findings.csv --corrections corrections.jsonl --documents clinic.csv -o "+output)
		expectRows(t, directory, "SELECT doc_id, patient_id, concept_id, status, reviewed FROM '"+output+"' WHERE doc_id IN ('v2', 'v6', 'v7')",
			"v2,P02,HP:0008936,present,true", "v2,P02,HP:0001508,uncertain,true", "v2,P02,HP:0001250,absent,false",
			"v6,P05,HP:0001250,absent,false", "v6,P05,HP:0000508,present,false", "v7,P06,HP:0000662,present,true")
		runCommandLine(t, directory, "export phenopackets "+output+" --documents clinic.csv -o packets-"+output)
		if packet := load(t, directory, "packets-"+output, "P06.json"); !strings.Contains(packet, "HP:0000662") {
			t.Errorf("%s: the added finding is not in the phenopacket", output)
		}
	}
	runCommandLine(t, directory, "eval --gold reviewed.parquet --predicted clinic-findings.csv --documents clinic.csv --report errors -o errors.csv")
	expectRows(t, directory, "SELECT doc_id, kind FROM 'errors.csv'", "v6,spurious", "v7,missed")
}

func TestReviewReportsDisagreements(t *testing.T) {
	t.Parallel()
	directory := copySamples(t)
	result := finish(t, command(t, directory, strings.Fields("review clinic-findings.csv --corrections corrections.jsonl second-opinion.jsonl --conflicts conflicts.csv -o reviewed.csv")...))
	if result.status != 0 || !strings.Contains(result.stderr, "accept in corrections.jsonl, line 2; reject in second-opinion.jsonl, line 2") || strings.Contains(result.stderr, "small head") {
		t.Errorf("got status %d and %s", result.status, result.stderr)
	}
	expectRows(t, directory, "SELECT mention, reviewed, disputed FROM 'reviewed.csv' WHERE doc_id = 'v1'",
		"focal seizures,true,false", "small head,false,true", "scoliosis,true,false")
	expectRows(t, directory, "SELECT conflict, mention, action, reviewer FROM 'conflicts.csv'", "1,small head,accept,first", "1,small head,reject,second")

	// The same addition is one row, and another term for its span is a disagreement.
	original := load(t, directory, "corrections.jsonl")
	save(t, directory, "same.jsonl", original)
	save(t, directory, "other.jsonl", strings.ReplaceAll(original, "HP:0000662", "HP:0000505"))
	for file, expected := range map[string]string{"same.jsonl": "1", "other.jsonl": "0"} {
		expectRows(t, directory, "SELECT count(*) FROM apply_corrections('clinic-findings.csv', ['corrections.jsonl', '"+file+"']) WHERE doc_id = 'v7'", expected)
	}
}

func TestReviewChecksTheDigestsOfParquetFilesAndRuns(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	const text = "Mild ptosis. Seen in May."
	save(t, directory, "notes.csv", "doc_id,text\n007,"+text+"\n")
	save(t, directory, "edited.csv", "doc_id,text\n007,Mild ptosis. Seen in June.\n")
	saveCorrections(t, directory, "007", text, `"type": "mention", "action": "add", "new_values": {"start": 13, "stop": 17, "mention": "Seen", "concept_id": "HP:0000505", "status": "present"}`)
	for _, output := range []string{".parquet", "-run/"} {
		runCommandLine(t, directory, "extract phenotypes --model fast notes.csv -o original"+output)
		runCommandLine(t, directory, "extract phenotypes --model fast edited.csv -o edited"+output)
		runCommandLine(t, directory, "review original"+output+" --corrections corrections.jsonl -o reviewed.parquet")
		expectRows(t, directory, "SELECT doc_id, concept_name, reviewed FROM 'reviewed.parquet'", "007,Ptosis,false", "007,Visual impairment,true")
		refusal(t, directory, strings.Fields("review edited"+output+" --corrections corrections.jsonl"), "corrections.jsonl, line 1", "has changed")
		// The output keeps the digests.
		refusal(t, directory, strings.Fields("export pubtator reviewed.parquet --documents edited.csv"), "differs from the text that was extracted")
	}
}

func TestReviewRejectsInvalidCorrections(t *testing.T) {
	t.Parallel()
	directory := copySamples(t)
	original := load(t, directory, "corrections.jsonl")
	for _, test := range []struct{ old, new, expected string }{
		{`"version":1`, `"version":2`, "upgrade Lamella"},
		{`"text_digest"`, `"digest"`, "needs version, doc_id, text_digest"},
		{`"reject"`, `"delete"`, "action must be"},
		{`"uncertain"`, `"maybe"`, "status must be"},
		{`{"status":"uncertain"}`, `{"label":"sign"}`, "the column label, which the results lack"},
		{`"evidence_digest":"`, `"evidence_digest":"9`, "has changed"},
		{`"start":49`, `"start":48`, "the results lack the row"},
	} {
		save(t, directory, "invalid.jsonl", strings.ReplaceAll(original, test.old, test.new))
		message := refusal(t, directory, strings.Fields("review clinic-findings.csv --corrections invalid.jsonl -o reviewed.csv"), "invalid.jsonl, line", test.expected)
		if strings.Contains(message, "scoliosis") {
			t.Errorf("the error quotes a note: %s", message)
		}
	}
	save(t, directory, "edited.csv", strings.ReplaceAll(load(t, directory, "clinic.csv"), "after dusk", "after dawn"))
	save(t, directory, "truncated.jsonl", original[:len(original)-40])
	for args, expected := range map[string]string{
		"--corrections corrections.jsonl --documents edited.csv":        "has changed",
		"--corrections clinic.csv":                                      "not a JSON Lines file",
		"--corrections truncated.jsonl":                                 "truncated.jsonl",
		"--corrections corrections.jsonl -o corrections.jsonl":          "both read and written",
		"--corrections corrections.jsonl --conflicts corrections.jsonl": "would overwrite",
	} {
		if message := refusal(t, directory, strings.Fields("review clinic-findings.csv "+args), expected); strings.Contains(message, "bumping") {
			t.Errorf("the error quotes a note: %s", message)
		}
	}
	if matches, _ := filepath.Glob(filepath.Join(directory, "reviewed*")); len(matches) > 0 {
		t.Errorf("a failed command wrote %v", matches)
	}
	save(t, directory, "empty.jsonl", "")
	runCommandLine(t, directory, "review clinic-findings.csv --corrections empty.jsonl -o unchanged.csv")
	expectRows(t, directory, "SELECT count(*), bool_or(reviewed) FROM 'unchanged.csv'", "15,false")
}

// train.joint reads its corpus with read_documents, read_mentions and read_relations.
func TestReviewedRelationsFollowTheirMentionsIntoATrainingCorpus(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	const text = "Kefir eased colitis in mice."
	save(t, directory, "papers.csv", "doc_id,text\na,"+text+"\n")
	save(t, directory, "entities.csv", "doc_id,start,stop,mention,label\na,0,5,Kefir,drug\na,12,19,colitis,DDF\na,23,27,mice,animal\n")
	save(t, directory, "relations.csv", "doc_id,subject,predicate,object,subject_label,subject_start,subject_stop,object_label,object_start,object_stop\n"+
		"a,Kefir,affect,colitis,drug,0,5,DDF,12,19\na,colitis,target,mice,DDF,12,19,animal,23,27\n")
	saveCorrections(t, directory, "a", text,
		`"type": "mention", "action": "change", "key": {"start": 0, "stop": 5, "mention": "Kefir", "label": "drug"}, "new_values": {"label": "food"}`,
		`"type": "mention", "action": "reject", "key": {"start": 23, "stop": 27, "mention": "mice", "label": "animal"}`,
		`"type": "relation", "action": "change", "new_values": {"predicate": "impact"}, "key": {"subject": "Kefir", "predicate": "affect", "object": "colitis", `+
			`"subject_label": "drug", "subject_start": 0, "subject_stop": 5, "object_label": "DDF", "object_start": 12, "object_stop": 19}`)
	for _, name := range []string{"entities", "relations"} {
		runCommandLine(t, directory, "review "+name+".csv --corrections corrections.jsonl --documents papers.csv -o "+name+".parquet")
	}
	refusal(t, directory, strings.Fields("review entities.csv relations.csv --corrections corrections.jsonl"), "--rows")
	runCommandLine(t, directory, "export brat entities.parquet relations.parquet --documents papers.csv -o corpus")
	expectRows(t, directory, "SELECT text, mention, label FROM read_mentions('corpus') JOIN read_documents('corpus') USING (doc_id) ORDER BY start", text+",Kefir,food", text+",colitis,DDF")
	expectRows(t, directory, "SELECT subject_label, predicate, object FROM read_relations('corpus')", "food,impact,colitis")
}

// An added row would otherwise copy a result column from another row of its document.
func TestNoResultColumnIsPassedThrough(t *testing.T) {
	t.Parallel()
	members := []string{`"patient_id": 1`}
	for _, column := range schema.All {
		members = append(members, fmt.Sprintf("%q: 1", column.Name))
	}
	expectRows(t, t.TempDir(), "SELECT unnest(json_keys(_pass_through_fields('{"+strings.Join(members, ", ")+"}')))", "patient_id")
}

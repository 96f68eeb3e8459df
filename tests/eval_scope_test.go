package tests

import (
	"strings"
	"testing"
)

func TestEvalOnASubset(t *testing.T) {
	directory := t.TempDir()
	saveFiles(t, directory, map[string]string{"all.csv": "id,text\n1,Seizures.\n2,Ataxia.\n3,Ptosis.\n", "subset.csv": "id,text\n1,Seizures.\n"})
	runForStderr(t, directory, buildExtractToArgs("gold.csv", "all.csv")...)
	lamella(t, directory, strings.Fields("export pubtator gold.csv --documents all.csv -o gold.pubtator")...)
	for predicted, expected := range map[string]string{"found.parquet": "were never extracted", "found.csv": "have no predictions"} {
		runForStderr(t, directory, buildExtractToArgs(predicted, "subset.csv")...)
		for _, gold := range []string{"gold.csv", "gold.pubtator"} {
			if counts := runMicroCounts(t, directory, "--gold", gold, "--predicted", predicted, "--documents", "subset.csv"); counts != "1,0,0" {
				t.Errorf("%s against %s: tp,fp,fn = %s, expected 1,0,0", predicted, gold, counts)
			}
			assertStderrContains(t, runForStderr(t, directory, "eval", "--samples", "0", "--gold", gold, "--predicted", predicted), "2 of the gold's 3 documents "+expected, "--documents")
		}
	}
}

func TestErrorReportFollowsTheLevel(t *testing.T) {
	directory := t.TempDir()
	saveFiles(t, directory, map[string]string{
		"gold.csv":  "doc_id,start,stop,label,concept_id,status\n1,0,8,sign,HP:0001250,present\n2,0,6,sign,HP:0000508,present\n3,0,6,sign,HP:0001251,present\n",
		"found.csv": "doc_id,start,stop,label,concept_id,status\n1,0,8,sign,HP:0001250,present\n1,20,28,sign,HP:0001250,present\n2,0,9,sign,HP:0000508,present\n3,10,16,sign,HP:0001251,present\n",
	})
	for flags, expected := range map[string]string{
		"--level document":                "",
		"--level concept":                 "1 spurious",
		"--level overlap":                 "1 spurious; 3 missed; 3 spurious",
		"--level exact":                   "1 spurious; 2 wrong boundary; 3 missed; 3 spurious",
		"--level overlap --task entities": "1 spurious; 3 missed; 3 spurious",
	} {
		lamella(t, directory, strings.Fields("eval --gold gold.csv --predicted found.csv --report errors -o errors.parquet "+flags)...)
		assertRows(t, directory, "SELECT concat('[', string_agg(doc_id || ' ' || kind, '; ' ORDER BY doc_id, kind), ']') FROM 'errors.parquet'", "["+expected+"]")
	}
}

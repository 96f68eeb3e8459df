package tests

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestExportsReadBackAsTheSameFindings(t *testing.T) {
	directory := t.TempDir()
	save(t, directory, "notes.csv", "id,note\n../x,\"β: <script>'ptosis'</script>\r\nNo ataxia.\"\n=1+1,Short fingers and toes. Her aunt has epilepsy.\n007,Well.\n")
	const columns = "SELECT doc_id, fragments, mention, concept_id, status, coalesce(experiencer, 'patient') FROM "
	for _, results := range []string{"found.parquet", "found.jsonl", "found.csv"} {
		lamella(t, directory, buildExtractArgs("notes.csv", "-o", results)...)
	}
	for _, c := range [][3]string{
		{"brat", "found.csv", "brat"}, {"pubtator", "found.parquet", "a.pubtator.gz"}, {"bioc", "found.jsonl", "a.xml"}, {"bioc", "found.parquet", "a.json"},
	} {
		lamella(t, directory, "export", c[0], c[1], "--documents", "notes.csv", "-o", c[2])
		assertRows(t, directory, "WITH a AS ("+columns+"'found.parquet'), b AS ("+columns+"read_mentions('"+c[2]+"')) "+
			"SELECT (SELECT count(*) > 3 FROM b), (SELECT count(*) FROM read_documents('"+c[2]+"')), count(*) FROM ((FROM a EXCEPT FROM b) UNION (FROM b EXCEPT FROM a))",
			"true,3,0")
	}
	if outside, _ := filepath.Glob(filepath.Join(directory, "x*")); outside != nil || !strings.Contains(load(t, directory, "brat", "annotation.conf"), "[entities]\nEntity\n") {
		t.Errorf("files outside the directory: %q, or annotation.conf lacks the type", outside)
	}
}

func TestDiscontinuousBratSpanIsWrittenBackTheSame(t *testing.T) {
	directory := t.TempDir()
	const line = "T1\tSign 0 4;16 20\tlong toes\n"
	save(t, directory, "a.txt", "long thumbs and toes")
	lamella(t, directory, "export", "brat", save(t, directory, "a.ann", line), "-o", "out")
	if got := load(t, directory, "out", "a.ann"); got != line {
		t.Errorf("got %q", got)
	}
}

func TestGutbrainieSubmissions(t *testing.T) {
	directory := t.TempDir()
	save(t, directory, "articles.csv", "pmid|title|authors|journal|year|abstract\n1|Three cousins.|A|J|2020|Inulin eased gout.\n2|None.|A|J|2020|None.\n")
	save(t, directory, "entities.csv", "doc_id,start,stop,mention,label\n1,28,32,gout,DDF\n1,28,32,gout,DDF\n")
	save(t, directory, "relations.csv", "doc_id,subject,subject_label,predicate,object,object_label,negated\n"+
		"1,Inulin,food,influence,gout,DDF,false\n1,Inulin,food,administered,cousins,human,true\n")
	for task, expected := range map[string]string{
		"6.1":   `"entities":[{"start_idx":13,"end_idx":16,"location":"abstract","text_span":"gout","label":"DDF"}]`,
		"6.2.1": `"binary_tag_based_relations":[{"subject_label":"food","object_label":"DDF"}]`,
		"6.2.2": `"ternary_tag_based_relations":[{"subject_label":"food","predicate":"influence","object_label":"DDF"}]`,
		"6.2.3": `"ternary_mention_based_relations":[{"subject_text_span":"Inulin","subject_label":"food","predicate":"influence","object_text_span":"gout","object_label":"DDF"}]`,
	} {
		got := lamella(t, directory, "export", "gutbrainie", "--task", task, "entities.csv", "relations.csv", "--documents", "articles.csv")
		key, _, _ := strings.Cut(expected, ":")
		if strings.ReplaceAll(got, "\n", "") != `{"1":{`+expected+`},"2":{`+key+`:[]}}` {
			t.Errorf("%s: got %s", task, got)
		}
	}
}

func TestBioCreativeSubmission(t *testing.T) {
	directory := t.TempDir()
	save(t, directory, "exam.tsv", "ObservationID\tText\no1\tEYES: Ptosis. No cataract.\no2\tAsleep.\n")
	lamella(t, directory, buildExtractArgs("exam.tsv", "-o", "found.parquet")...)
	got := lamella(t, directory, "export", "biocreative", "found.parquet", "--documents", "exam.tsv")
	if expected := "ObservationID\tText\tHPO Term\tSpans\no1\tEYES: Ptosis. No cataract.\tHP:0000508\t6-12\no2\tAsleep.\tNA\tNA\n"; got != expected {
		t.Errorf("got %q", got)
	}
}

func TestPhenopacketsHoldEachPatientsLeastRedundantTerms(t *testing.T) {
	directory := t.TempDir()
	save(t, directory, "notes.csv", "id,patient_id,note\n1,007,Ataxia. No seizures. No cataract.\n2,007,Gait ataxia. No focal seizures. Cataract.\n"+
		"3,../b,Possible ptosis. His father has scoliosis.\n4,c,Well.\n")
	lamella(t, directory, buildExtractArgs("notes.csv", "--keep", "patient_id", "-o", "found.parquet")...)
	lamella(t, directory, "export", "phenopackets", "found.parquet", "--documents", "notes.csv", "-o", "packets")
	assertRows(t, directory, "SELECT doc_id, mention, status FROM read_documents('packets') LEFT JOIN read_mentions('packets') USING (doc_id) ORDER BY ALL",
		"../b,,", "007,Cataract,present", "007,Gait ataxia,present", "007,Seizure,absent", "c,,")
}

func TestGraphCountsPapersAndKeepsEvidence(t *testing.T) {
	directory := t.TempDir()
	save(t, directory, "relations.csv", "doc_id,subject,subject_label,predicate,object,object_label,object_concept_id,score,negated,evidence\n"+
		"1,Inulin,food,eases,gout,DDF,X:1,0.5,false,Weak.\n1,Inulin,food,eases,gout,DDF,X:1,0.9,false,=Strong.\n"+
		"2,inulin,food,eases,podagra,DDF,X:1,0.6,false,Again.\n3,inulin,food,eases,gout,DDF,X:1,0.7,true,Not so.\n")
	lamella(t, directory, "export", "graph", "relations.csv", "-o", "graph")
	for name, expected := range map[string]string{
		"nodes.csv": "id,name,label,concept_id,papers\nX:1,gout,DDF,X:1,2\nfood:inulin,Inulin,food,,2\n",
		"edges.csv": "source,target,predicate,papers,denials,score,doc_ids,evidence,positive,negative\nfood:inulin,X:1,eases,2,1,0.9,1|2,'=Strong. | Again.,0,0\n",
	} {
		if got := load(t, directory, "graph", name); got != expected {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestFailedExportsLeaveNoFiles(t *testing.T) {
	directory := t.TempDir()
	save(t, directory, "notes.csv", "id,note\n1,Ptosis.\n2,Well.\n")
	save(t, directory, "found.csv", "doc_id,start,stop,mention\n1,0,6,Ptosis\n2,40,46,ataxia\n")
	for _, format := range []string{"brat", "pubtator"} {
		refusal(t, directory, []string{"export", format, "found.csv", "--documents", "notes.csv", "-o", "out"}, "not in the text at their offsets")
	}
	save(t, directory, "found.csv", "doc_id,start,stop,mention\n1,0,6,Ptosis\n")
	refusal(t, directory, []string{"export", "brat", "found.csv", "--documents", "notes.csv", "-o", "."}, "not an empty directory")
	refusal(t, directory, []string{"export", "pubtator", "found.csv", "--documents", "notes.csv", "-o", "notes.csv"}, "both read and written")
	if files, _ := filepath.Glob(filepath.Join(directory, "*")); len(files) != 2 {
		t.Errorf("left %q", files)
	}
}

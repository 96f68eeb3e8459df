package tests

import (
	"strings"
	"testing"
)

func TestGutbrainie2026Submissions(t *testing.T) {
	directory := t.TempDir()
	const gout, inulin = "http://id.nlm.nih.gov/mesh/D006073", "http://purl.obolibrary.org/obo/CHEBI_15443"
	save(t, directory, "articles.csv", "pmid|title|authors|journal|year|abstract\n1|Three cousins.|A|J|2020|Inulin eased gout.\n")
	save(t, directory, "entities.csv", "doc_id,start,stop,mention,label,concept_id\n1,6,13,cousins,human,\n1,28,32,gout,DDF,MESH:D006073\n")
	save(t, directory, "relations.csv", "doc_id,subject,subject_label,subject_concept_id,predicate,object,object_label,object_concept_id\n"+
		"1,Inulin,food,CHEBI:15443,influence,gout,DDF,"+gout+"\n1,gout,DDF,MESH:D006073,target,cousins,human,\n")
	for task, expected := range map[string]string{
		"6.1.1": `"entities":[{"start_idx":6,"end_idx":12,"location":"title","text_span":"cousins","label":"human"},` +
			`{"start_idx":13,"end_idx":16,"location":"abstract","text_span":"gout","label":"DDF"}]`,
		"6.1.2": `"entities":[{"start_idx":13,"end_idx":16,"location":"abstract","text_span":"gout","label":"DDF","uri":"` + gout + `"}]`,
		"6.2.1": `"mention_level_relations":[{"subject_text_span":"Inulin","subject_label":"food","predicate":"influence","object_text_span":"gout","object_label":"DDF"},` +
			`{"subject_text_span":"gout","subject_label":"DDF","predicate":"target","object_text_span":"cousins","object_label":"human"}]`,
		"6.2.2": `"concept_level_relations":[{"subject_uri":"` + inulin + `","subject_label":"food","predicate":"influence","object_uri":"` + gout + `","object_label":"DDF"}]`,
	} {
		lamella(t, directory, "export", "gutbrainie", "--year", "2026", "--task", task, "entities.csv", "relations.csv", "--documents", "articles.csv", "-o", task+".json")
		if actual := strings.ReplaceAll(load(t, directory, task+".json"), "\n", ""); actual != `{"1":{`+expected+`}}` {
			t.Errorf("%s: got %s", task, actual)
		}
	}
	for _, c := range []struct{ gold, predicted, level, expected string }{
		{"entities.csv", "6.1.2.json", "linked", "micro,1,0,1,"},
		{"relations.csv", "6.2.2.json", "concept", "micro,1,0,1,"},
	} {
		actual := lamella(t, directory, "eval", "--gold", c.gold, "--predicted", c.predicted, "--documents", "articles.csv",
			"--task", map[string]string{"linked": "entities", "concept": "relations"}[c.level], "--level", c.level, "--official", "--year", "2026", "--format", "csv")
		if !strings.Contains(actual, c.expected) {
			t.Errorf("%s: got %s", c.level, actual)
		}
	}
	refusal(t, directory, []string{"export", "gutbrainie", "--task", "6.1.2", "entities.csv"}, "--year 2026")
	refusal(t, directory, []string{"export", "gutbrainie", "--year", "2024", "--task", "6.1", "entities.csv"}, "unknown --year 2024")
}

func TestEvalScoresIDsWithALabelMap(t *testing.T) {
	directory := t.TempDir()
	save(t, directory, "gold.pubtator", "1|t|HNF6 in diabetes.\n1|a|None.\n1\t0\t4\tHNF6\tGene\t3175\n1\t8\t16\tdiabetes\tDisease\tD003924\n1\tAssociation\t3175\tD003924\n")
	save(t, directory, "entities.csv", "doc_id,start,stop,label,concept_id\n1,0,4,gene,NCBIGene:3175\n1,8,16,Disease,MESH:D003920\n1,18,22,food,X:1\n")
	save(t, directory, "relations.csv", "doc_id,subject_label,subject_concept_id,predicate,object_label,object_concept_id\n1,DDF,MESH:D003924,Cause,gene,NCBIGene:3175\n")
	for flags, expected := range map[string]string{
		"entities.csv --level linked --label-map gene=Gene,food=":                 "micro,1,1,1,",
		"entities.csv --level document --label-map gene=Gene":                     "micro,1,2,1,",
		"entities.csv --level linked --label-map gene=Gene,food= --report errors": "wrong concept",
		"relations.csv --level id_pair":                                           "micro,1,0,0,",
		"relations.csv --level id_triple":                                         "micro,0,1,1,",
	} {
		actual := lamella(t, directory, strings.Fields("eval --gold gold.pubtator --format csv --predicted "+flags)...)
		if !strings.Contains(actual, expected) {
			t.Errorf("%s: got %s, expected %s", flags, actual, expected)
		}
	}
	refusal(t, directory, strings.Fields("eval --gold gold.pubtator --predicted entities.csv --year 2026"), "add --official")
}

func TestExportKeepsDiscontinuousArgumentsAndRejectsOneMismatch(t *testing.T) {
	directory := t.TempDir()
	save(t, directory, "a.txt", "short fingers and toes")
	const annotations = "T1\tSign 0 5;18 22\tshort toes\nT2\tSign 0 13\tshort fingers\nR1\tWith Arg1:T1 Arg2:T2\n"
	save(t, directory, "a.ann", annotations)
	lamella(t, directory, "export", "brat", "a.ann", "-o", "out")
	if actual := load(t, directory, "out", "a.ann"); actual != annotations {
		t.Errorf("got %q", actual)
	}
	save(t, directory, "a.ann", annotations+"T3\tSign 6 13\tthumbs\n")
	refusal(t, directory, []string{"export", "bioc", "a.ann"}, "offsets 6-13 does not match")
}

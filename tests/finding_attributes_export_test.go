package tests

import (
	"strings"
	"testing"
)

func TestAnnotationFormatsKeepFindingAttributes(t *testing.T) {
	directory := t.TempDir()
	save(t, directory, "notes.csv", "id,note\n1,Mild right ptosis began at 4 months. The fever resolved. A maternal uncle has ataxia.\n")
	lamella(t, directory, buildExtractArgs("notes.csv", "-o", "found.parquet")...)
	for format, output := range map[string]string{"brat": "brat", "pubtator": "out.pubtator", "bioc": "out.xml"} {
		lamella(t, directory, "export", format, "found.parquet", "--documents", "notes.csv", "-o", output)
		assertRows(t, directory, "SELECT mention, onset, resolved, severity, laterality, relative FROM read_mentions('"+output+"') ORDER BY start",
			"ptosis,P4M,,mild,right,", "fever,,true,,,", "ataxia,,,,,maternal uncle")
	}
	if config := load(t, directory, "brat", "annotation.conf"); !strings.Contains(config, "Onset\tArg:<ENTITY>, Value:P4M\n") {
		t.Errorf("annotation.conf does not declare Onset:\n%s", config)
	}
}

func TestPhenopacketsHoldAttributesAndTheSubject(t *testing.T) {
	directory := t.TempDir()
	save(t, directory, "notes.csv", "id,patient_id,Sex,age,note\n"+
		"1,a,F,2.5,Mild right ptosis began at 14 months. No hearing loss in the left ear. No severe headache. No further seizures. No ataxia.\n"+
		"2,a,female,10,Moderate left ptosis since the age of 2 years.\n")
	lamella(t, directory, buildExtractArgs("notes.csv", "--keep", "patient_id,Sex,age", "-o", "found.parquet")...)
	lamella(t, directory, "export", "phenopackets", "found.parquet", "-o", "packets")
	const packet = "(SELECT content::JSON AS packet FROM read_text('packets/a.json'))"
	assertRows(t, directory, "SELECT packet ->> '$.subject.sex', packet ->> '$.subject.timeAtLastEncounter.age.iso8601duration' FROM "+packet, "FEMALE,P10Y")
	assertRows(t, directory, `SELECT f ->> '$.type.label', f ->> 'excluded', f ->> '$.severity.id', f ->> '$.modifiers[0].id', f ->> '$.onset.age.iso8601duration',
		f ->> 'description', array_to_string(f ->> '$.evidence[*].reference.id', ' ') FROM `+packet+`, unnest(packet -> '$.phenotypicFeatures[*]') AS features(f) ORDER BY 1`,
		"Ataxia,true,,,,,1", "Ptosis,,HP:0012826,HP:0012832,P14M,,1 2", "Seizure,,,,,resolved,1")
}

func TestPhenopacketsKeepTermsThatTheReleaseRetired(t *testing.T) {
	assertRows(t, t.TempDir(), `WITH found AS (FROM (VALUES ('p', 'HP:0020063'), ('p', 'HP:0025237')) AS t(doc_id, concept_id))
		SELECT unnest(content ->> '$.phenotypicFeatures[*].type.id') FROM export_phenopackets('found')`, "HP:0001900", "HP:0025237")
}

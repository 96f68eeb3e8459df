package main

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/index/concept"
	"github.com/lamella-sql/lamella/index/ontology"
)

const (
	meshDescriptors = "vocabulary/mesh-descriptors.tsv.gz"
	diseasesSubset  = "diseases"
	chemicalsSubset = "chemicals"
	organismsSubset = "organisms"
)

// speciesProtein matches the name of a supplementary record for one species' gene product.
var speciesProtein = regexp.MustCompile(` (?:protein|microRNA|RNA|peptide), [A-Za-z. -]+$`)

func (j *job) readMeSH(v *vocabulary) error {
	if err := j.readMeSHRecords(v); err != nil {
		return err
	}
	const disease, chemical = diseasesSubset, chemicalsSubset
	mentions, err := j.readMentions(v,
		source{path: bioREDTrain, subsets: map[string]string{"DiseaseOrPhenotypicFeature": disease, "ChemicalEntity": chemical}, isScored: true},
		source{path: "bc5cdr/*.gz", subsets: map[string]string{"Disease": disease, "Chemical": chemical}},
		source{path: "ncbi-disease/train.pubtator.gz", subsets: map[string]string{
			"SpecificDisease": disease, "DiseaseClass": disease, "Modifier": disease, "CompositeMention": disease,
		}},
		source{path: "other-entities/nlm-chem.pubtator.gz", subsets: map[string]string{"Chemical": chemical}},
	)
	if err != nil {
		return err
	}
	diseaseOntology, err := ontology.ReadFile(filepath.Join(j.dataDirectory, "vocabulary/doid-2012.obo.gz"))
	if err != nil {
		return err
	}
	hpo, err := ontology.ReadBuiltin()
	if err != nil {
		return err
	}
	v.learnSynonyms(v.inferMergedIDs(mentions))
	v.copyDiseaseSynonyms(slices.Concat(diseaseOntology.Terms, hpo.Findings()))
	return nil
}

func (j *job) readMeSHRecords(v *vocabulary) error {
	descriptors, err := j.readTable(meshDescriptors, 5, false)
	if err != nil {
		return err
	}
	byTreeNumber := indexTreeNumbers(descriptors)
	for _, fields := range descriptors {
		treeNumbers := splitList(fields[3], "|")
		e := v.addEntry(v.Prefix+fields[0], fields[1], v.listSubsets(treeNumbers)...)
		for _, number := range treeNumbers {
			if parent := byTreeNumber[getParentNumber(number)]; parent != nil && !slices.Contains(e.Parents, v.Prefix+parent[0]) {
				e.Parents = append(e.Parents, v.Prefix+parent[0])
			}
		}
		// A descriptor's synonym outranks a supplementary record's name.
		e.addName(e.Name, concept.Preferred)
		for _, synonym := range splitList(fields[2], "|") {
			e.addSynonym(synonym, concept.Synonym+2)
		}
	}
	records, err := j.readTable("vocabulary/mesh-supplementary.tsv.gz", 4, false)
	if err != nil {
		return err
	}
	for _, fields := range records {
		e := v.addEntry(v.Prefix+fields[0], fields[1])
		for _, id := range splitList(fields[3], ",") {
			if parent := v.entries[v.Prefix+strings.TrimPrefix(id, "*")]; parent != nil && !slices.Contains(e.Parents, parent.ID) {
				e.Parents = append(e.Parents, parent.ID)
				e.subsets = append(e.subsets, parent.subsets...)
			}
		}
		slices.Sort(e.subsets)
		e.subsets = slices.Compact(e.subsets)
		// The names of proteins and organisms are left to hgnc and ncbitaxon.
		e.isMinor = !slices.Contains(e.subsets, diseasesSubset)
		if e.isMinor && speciesProtein.MatchString(e.Name) || slices.Equal(e.subsets, []string{organismsSubset}) {
			continue
		}
		// Texts seldom spell out a long systematic name, and those compress worst.
		const maxMinorNameLength = 60
		if !e.isMinor || len(e.Name) <= maxMinorNameLength {
			e.addName(e.Name, concept.Synonym+1)
		}
		for _, synonym := range splitList(fields[2], "|") {
			if !e.isMinor || len(synonym) <= maxMinorNameLength {
				e.addSynonym(synonym, concept.Synonym)
			}
		}
	}
	return nil
}

// indexTreeNumbers maps each tree number to its descriptor's row.
func indexTreeNumbers(descriptors [][]string) map[string][]string {
	rows := map[string][]string{}
	for _, fields := range descriptors {
		for _, number := range splitList(fields[3], "|") {
			rows[number] = fields
		}
	}
	return rows
}

func getParentNumber(treeNumber string) string {
	return treeNumber[:max(0, strings.LastIndexByte(treeNumber, '.'))]
}

func (v *vocabulary) listSubsets(treeNumbers []string) (subsets []string) {
	for _, subset := range v.Subsets {
		if slices.ContainsFunc(treeNumbers, func(number string) bool {
			return slices.ContainsFunc(v.Trees[subset], func(prefix string) bool { return strings.HasPrefix(number, prefix) })
		}) {
			subsets = append(subsets, subset)
		}
	}
	return subsets
}

// inferMergedIDs finds the supplementary records that MeSH has since promoted: a corpus gives a retired id to a descriptor's name.
// It returns mentions with the current ids.
func (v *vocabulary) inferMergedIDs(mentions []mention) []mention {
	byName := map[string]string{}
	for _, e := range v.entries {
		if strings.HasPrefix(e.ID, v.Prefix+"D") {
			byName[strings.ToLower(e.Name)] = e.ID
		}
	}
	for _, m := range mentions {
		if id := byName[strings.ToLower(m.Expanded)]; id != "" && v.entries[m.id] == nil && supplementaryID.MatchString(m.id) {
			v.mergedIDs[m.id] = id
		}
	}
	for i, m := range mentions {
		mentions[i].id = cmp.Or(v.mergedIDs[m.id], m.id)
	}
	return mentions
}

var supplementaryID = regexp.MustCompile(`^MESH:C\d+$`)

// sourceQualifier matches what terminologies append to a name, as in "Parkinson's disease NOS (disorder)".
var sourceQualifier = regexp.MustCompile(`(?i)(?:,? (?:NOS|unspecified)|\s*\((?:disorder|finding|morphologic abnormality)\))+$`)

// copyDiseaseSynonyms gives a disease the exact synonyms of each term whose name is its name or a MeSH synonym of it.
func (v *vocabulary) copyDiseaseSynonyms(terms []*ontology.Term) {
	const minLength = 7
	rules, byKey := v.Rules[diseasesSubset], map[string]*entry{}
	for _, e := range v.listEntries() {
		for _, name := range e.names {
			if slices.Contains(name.Subsets, diseasesSubset) && name.Priority >= concept.Synonym {
				byKey[rules.NameKey(name.Text)] = e
			}
		}
	}
	for _, t := range terms {
		e := byKey[rules.NameKey(t.Name)]
		if e == nil || t.Obsolete {
			continue
		}
		for _, synonym := range t.Synonyms {
			phrase := sourceQualifier.ReplaceAllString(synonym.Text, "")
			if synonym.Scope == "EXACT" && synonym.Type != "layperson" && len(phrase) >= minLength && !strings.ContainsAny(phrase, "[(:") && byKey[rules.NameKey(phrase)] == nil {
				e.addSynonym(phrase, concept.Derived, diseasesSubset)
			}
		}
	}
}

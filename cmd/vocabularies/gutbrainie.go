package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/index/concept"
)

func (j *job) readGutBrainIE(v *vocabulary) error {
	const directory = "gutbrainie-2026/"
	mentions, err := j.readMentions(v,
		source{path: directory + "json/train_gold.json.gz", isScored: true},
		source{path: directory + "annotations/train_silver_entities_linked.csv.gz", documents: directory + "articles/articles_train_silver.json.gz"},
	)
	if err != nil {
		return err
	}
	// A concept is named by its commonest mention.
	tallies := v.countVotes(mentions, func(m mention) []string { return []string{m.Expanded, m.Text} })
	slices.SortStableFunc(tallies, func(a, b *tally) int {
		_, aCount, _ := a.getMajority()
		_, bCount, _ := b.getMajority()
		return cmp.Compare(bCount, aCount)
	})
	for _, t := range tallies {
		id, documentCount, _ := t.getMajority()
		if v.entries[id] == nil {
			v.addEntry(id, t.text)
		}
		v.entries[id].addSynonym(t.text, getLearnedPriority(documentCount), t.subset)
	}
	// The task gives most new phrases the id of others with the same last word.
	const minDocumentCount = 3
	listLastWord := func(m mention) []string { return []string{m.Expanded[strings.LastIndexAny(m.Expanded, " -")+1:]} }
	for _, t := range v.countVotes(mentions, listLastWord) {
		if id, count, total := t.getMajority(); v.entries[id] != nil && count >= minDocumentCount && 2*count > total {
			v.entries[id].addName(t.text, concept.Derived, t.subset)
		}
	}
	return j.addListedConcepts(v)
}

// addListedConcepts adds the names that NCBI Taxonomy and MeSH give the concepts in the task's list.
func (j *job) addListedConcepts(v *vocabulary) error {
	uris, err := j.readTable("gutbrainie-2026/uris.csv.gz", 1, true)
	if err != nil {
		return err
	}
	taxonomy, err := j.readVocabulary("ncbitaxon")
	if err != nil {
		return err
	}
	mesh, err := loadRules("mesh")
	if err != nil {
		return err
	}
	if err := j.readMeSHRecords(mesh); err != nil {
		return err
	}
	for _, fields := range uris {
		var id string
		var listed *entry
		if number, ok := strings.CutPrefix(fields[0], "http://purl.obolibrary.org/obo/NCBITaxon_"); ok {
			id, listed = taxonomy.Prefix+number, taxonomy.entries[taxonomy.Prefix+number]
		} else if local, ok := strings.CutPrefix(fields[0], "http://id.nlm.nih.gov/mesh/"); ok {
			id, listed = fields[0], mesh.entries[mesh.Prefix+local]
		}
		if listed == nil {
			continue
		}
		if v.entries[id] == nil {
			v.addEntry(id, listed.Name)
		}
		for _, name := range append([]string{listed.Name}, listed.Synonyms...) {
			v.entries[id].addSynonym(name, concept.Derived+1)
		}
	}
	return nil
}

package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/index/concept"
)

const prokaryotesSubset = "prokaryotes"

var (
	binomial        = regexp.MustCompile(`^([A-Z][a-z]+) [a-z][a-z-]+$`)
	capitalizedWord = regexp.MustCompile(`^[A-Z][a-z]+$`)
)

func (j *job) readTaxonomy(v *vocabulary) error {
	merged, err := j.readTable("vocabulary/ncbi-merged.tsv.gz", 2, true)
	if err != nil {
		return err
	}
	currentIDs := map[string]string{}
	for _, fields := range merged {
		currentIDs[v.Prefix+fields[0]] = v.Prefix + fields[1]
	}
	getCurrentID := func(id string) string {
		if current, ok := currentIDs[id]; ok {
			return current
		}
		return id
	}
	synonyms, err := j.readTaxa(v)
	if err != nil {
		return err
	}
	inMeSH, err := j.addMeSHOrganisms(v, getCurrentID)
	if err != nil {
		return err
	}
	v.inferGenera()
	for _, e := range v.listEntries() {
		// Of two taxa with one name or abbreviation, a text more likely means the one that MeSH indexes, or else the prokaryote.
		var bonus concept.Priority
		if inMeSH[e.ID] {
			bonus += 2
		}
		if len(e.subsets) > 0 {
			bonus++
		}
		e.Synonyms = synonyms[e.ID]
		for _, name := range v.Rules[""].ListNames(&e.Concept) {
			e.addName(name.Text, name.Priority+bonus)
		}
	}
	for oldID, currentID := range currentIDs {
		if v.entries[currentID] != nil && v.entries[oldID] == nil {
			v.mergedIDs[oldID] = currentID
		}
	}
	// The mentions are scored, and teach nothing: a corpus gives a strain's code or a common noun the id that its document implies.
	_, err = j.readMentions(v, source{path: bioREDTrain, subsets: map[string]string{"OrganismTaxon": ""}, isScored: true})
	return err
}

// readTaxa adds the prokaryotes and the other organisms, and returns their synonyms by id.
func (j *job) readTaxa(v *vocabulary) (map[string][]string, error) {
	prokaryotes, err := j.readTable("vocabulary/prokaryotes.tsv.gz", 6, true)
	if err != nil {
		return nil, err
	}
	synonyms := map[string][]string{}
	for _, fields := range prokaryotes {
		e := v.addEntry(v.Prefix+fields[0], fields[1], prokaryotesSubset)
		if synonyms[e.ID] = splitList(fields[5], "|"); fields[2] != "no rank" {
			e.Rank = fields[2]
		}
		// One word does not name a species: NCBI lists "Group" for Streptococcus dysgalactiae.
		if e.Rank == "species" {
			synonyms[e.ID] = slices.DeleteFunc(synonyms[e.ID], capitalizedWord.MatchString)
		}
		if fields[3] != "" {
			e.Parents = []string{v.Prefix + fields[3]}
		}
	}
	organisms, err := j.readTable("vocabulary/organisms.tsv.gz", 3, true)
	for _, fields := range organisms {
		if id := v.Prefix + fields[0]; v.entries[id] == nil {
			v.addEntry(id, fields[1])
			synonyms[id] = splitList(fields[2], "|")
		}
	}
	return synonyms, err
}

// addMeSHOrganisms adds the eukaryotes and viruses that only MeSH has, and places those without a parent below their nearest MeSH
// ancestor that is a taxon. It returns the ids of all taxa in MeSH.
func (j *job) addMeSHOrganisms(v *vocabulary, getCurrentID func(string) string) (map[string]bool, error) {
	descriptors, err := j.readTable(meshDescriptors, 5, false)
	if err != nil {
		return nil, err
	}
	getTaxonID := func(fields []string) string {
		if fields == nil || fields[4] == "" || strings.Contains(fields[4], "|") {
			return ""
		}
		return getCurrentID(v.Prefix + fields[4])
	}
	byTreeNumber, inMeSH := indexTreeNumbers(descriptors), map[string]bool{}
	for _, fields := range descriptors {
		id, treeNumbers := getTaxonID(fields), splitList(fields[3], "|")
		inMeSH[id] = true
		at := slices.IndexFunc(treeNumbers, func(number string) bool { return strings.HasPrefix(number, "B01") || strings.HasPrefix(number, "B04") })
		if id == "" || at < 0 {
			continue
		}
		if v.entries[id] == nil {
			v.addEntry(id, fields[1])
		}
		e := v.entries[id]
		for number := getParentNumber(treeNumbers[at]); number != "" && e.Parents == nil && e.subsets == nil; number = getParentNumber(number) {
			if parentID := getTaxonID(byTreeNumber[number]); parentID != "" && parentID != id {
				e.Parents = []string{parentID}
			}
		}
	}
	for _, e := range v.entries {
		e.Parents = slices.DeleteFunc(e.Parents, func(id string) bool { return v.entries[id] == nil })
	}
	return inMeSH, nil
}

// inferGenera makes an organism with a binomial name a species, below the only eukaryote that is named as its genus.
func (v *vocabulary) inferGenera() {
	byName := map[string][]*entry{}
	for _, e := range v.entries {
		if e.subsets == nil {
			byName[e.Name] = append(byName[e.Name], e)
		}
	}
	for _, e := range v.entries {
		groups := binomial.FindStringSubmatch(e.Name)
		if e.subsets != nil || groups == nil || strings.Contains(e.Name, "virus") || strings.HasSuffix(e.Name, "phage") {
			continue
		}
		e.Rank = "species"
		if genera := byName[groups[1]]; len(genera) == 1 {
			genera[0].Rank, e.Parents = "genus", []string{genera[0].ID}
		}
	}
}

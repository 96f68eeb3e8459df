package main

import (
	"strings"

	"github.com/lamella-sql/lamella/index/concept"
)

func (j *job) readHGNC(v *vocabulary) error {
	const symbol, name, status, aliases, geneID, previousSymbols, locusType = 1, 2, 3, 4, 5, 9, 11
	rows, err := j.readTable("vocabulary/hgnc.tsv.gz", 13, true)
	if err != nil {
		return err
	}
	bySymbol := map[string]string{}
	for _, fields := range rows {
		if fields[status] != "Approved" || fields[geneID] == "" {
			continue
		}
		e := v.addEntry(v.Prefix+fields[geneID], fields[symbol])
		bySymbol[strings.ToLower(e.Name)] = e.ID
		var bonus concept.Priority
		if e.isMinor = fields[locusType] != "gene with protein product"; !e.isMinor {
			bonus = 2
		}
		e.addName(e.Name, concept.Preferred)
		e.addSynonym(fields[name], concept.Preferred)
		// Aliases are often shared, so a corpus outranks them.
		for _, previous := range splitList(fields[previousSymbols], ", ") {
			e.addSynonym(previous, concept.Derived+bonus+1)
		}
		for _, alias := range splitList(fields[aliases], ", ") {
			e.addSynonym(alias, concept.Derived+bonus)
		}
	}
	v.addUnnumberedNames()
	mentions, err := j.readMentions(v,
		source{path: bioREDTrain, subsets: map[string]string{"GeneOrGeneProduct": ""}, isScored: true},
		source{path: "other-entities/nlm-gene.pubtator.gz", subsets: map[string]string{"Gene": ""}},
	)
	// A corpus gives an ortholog its own species' id. If a mention of that id is a human gene's symbol, its other mentions name that gene.
	orthologs := map[string]string{}
	for _, m := range mentions {
		if id := bySymbol[strings.ToLower(m.Text)]; id != "" && v.entries[m.id] == nil && !strings.ContainsAny(m.id, ",;|") {
			orthologs[m.id] = id
		}
	}
	var human []mention
	for _, m := range mentions {
		if id, ok := orthologs[m.id]; ok {
			m.id = id
		}
		if v.entries[m.id] != nil {
			human = append(human, m)
		}
	}
	v.learnSynonyms(human)
	return err
}

// addUnnumberedNames makes "ornithine decarboxylase" name "ornithine decarboxylase 1", if no gene has that name with a 2.
func (v *vocabulary) addUnnumberedNames() {
	isName := map[string]bool{}
	for _, e := range v.entries {
		for _, name := range e.Synonyms {
			isName[name] = true
		}
	}
	for _, e := range v.entries {
		for _, name := range e.Synonyms {
			if base, ok := strings.CutSuffix(name, " 1"); ok && !isName[base+" 2"] {
				e.addName(base, concept.Derived)
			}
		}
	}
}

// readVariants reads only the mentions to score, since variants have patterns and no concepts.
func (j *job) readVariants(v *vocabulary) error {
	_, err := j.readMentions(v, source{path: bioREDTrain, subsets: map[string]string{"SequenceVariant": ""}, isScored: true})
	return err
}

package similarity

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lamella-sql/lamella/index/ontology"
)

// classFrequencies maps each of HPO's frequency classes to the midpoint of its range.
var classFrequencies = map[string]float64{
	"HP:0040280": 1, "HP:0040281": 0.895, "HP:0040282": 0.545, "HP:0040283": 0.17, "HP:0040284": 0.025, "HP:0040285": 0,
}

// ReadHPOA reads the phenotype rows of a phenotype.hpoa whose terms are all in o. The diseases have no genes.
func ReadHPOA(path string, o *ontology.Ontology) (*Annotations, error) {
	t, err := readTable(path, "database_id", "disease_name", "qualifier", "hpo_id", "reference", "frequency", "aspect")
	if err != nil {
		return nil, err
	}
	idColumn, nameColumn, termColumn := t.findColumn("database_id"), t.findColumn("disease_name"), t.findColumn("hpo_id")
	qualifierColumn, referenceColumn := t.findColumn("qualifier"), t.findColumn("reference")
	frequencyColumn, aspectColumn := t.findColumn("frequency"), t.findColumn("aspect")
	a := &Annotations{Release: findRelease(t.lines[:t.header.Index])}
	diseases, termIndexes, referenceIndexes := map[string]*Disease{}, map[string]int32{}, map[string]int32{}
	err = t.parseRows(func(fields []string) error {
		id, aspect := fields[idColumn], strings.ToUpper(fields[aspectColumn])
		term := cmp.Or(o.Resolve(fields[termColumn]), o.Term(fields[termColumn]))
		row, err := parseFrequency(fields[qualifierColumn], fields[frequencyColumn])
		switch {
		case !isCURIE(id):
			return errors.New("database_id must be an id such as OMIM:154700")
		case fields[nameColumn] == "":
			return errors.New("disease_name is empty")
		case term == nil:
			return fmt.Errorf("%s is not in the ontology (release %s); also pass the hp.obo that this file was made for",
				describeID(fields[termColumn], "hpo_id"), cmp.Or(o.Release, "not stated"))
		case len(aspect) != 1 || !strings.Contains("PICMH", aspect):
			return errors.New("aspect must be P, I, C, M or H")
		case err != nil || aspect != "P":
			return err
		}
		if diseases[id] == nil {
			diseases[id] = &Disease{ID: id, Name: fields[nameColumn]}
		}
		row.Term, row.Reference = intern(termIndexes, &a.TermIDs, term.ID), intern(referenceIndexes, &a.References, fields[referenceColumn])
		diseases[id].Rows = append(diseases[id].Rows, row)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(diseases) == 0 {
		return nil, fmt.Errorf("%s has no row with the aspect P", path)
	}
	for _, id := range slices.Sorted(maps.Keys(diseases)) {
		a.Diseases = append(a.Diseases, *diseases[id])
	}
	return a, nil
}

// ReadGenes reads a genes_to_disease.txt, and returns the genes under each disease's ID.
func ReadGenes(path string) (map[string][]Gene, error) {
	t, err := readTable(path, "ncbi_gene_id", "gene_symbol", "disease_id")
	if err != nil {
		return nil, err
	}
	idColumn, symbolColumn, diseaseColumn := t.findColumn("ncbi_gene_id"), t.findColumn("gene_symbol"), t.findColumn("disease_id")
	genes := map[string][]Gene{}
	return genes, t.parseRows(func(fields []string) error {
		number := strings.TrimPrefix(strings.ToUpper(fields[idColumn]), "NCBIGENE:")
		if _, err := strconv.ParseUint(number, 10, 64); err != nil {
			return errors.New("ncbi_gene_id must be an id such as NCBIGene:2200")
		}
		if !isCURIE(fields[diseaseColumn]) {
			return errors.New("disease_id must be an id such as OMIM:154700")
		}
		gene := Gene{"NCBIGene:" + number, fields[symbolColumn]}
		if gene.Symbol == "-" {
			gene.Symbol = ""
		}
		genes[fields[diseaseColumn]] = append(genes[fields[diseaseColumn]], gene)
		return nil
	})
}

// findRelease returns the value of the preamble's #version or #date line, or "".
func findRelease(preamble []string) string {
	pattern := regexp.MustCompile(`(?i)^"?#\s*(?:version|date):\s*([\w.-]+)`)
	for _, line := range preamble {
		if match := pattern.FindStringSubmatch(line); match != nil {
			return match[1]
		}
	}
	return ""
}

// parseFrequency returns a Row without its Term and Reference.
func parseFrequency(qualifier, frequency string) (row Row, err error) {
	isNegated := strings.EqualFold(qualifier, "NOT")
	if qualifier != "" && !isNegated {
		return row, errors.New("qualifier must be NOT or empty")
	}
	isValid := frequency == ""
	if fraction, isClass := classFrequencies[strings.ToUpper(frequency)]; isClass {
		row, isValid = Row{Frequency: fraction, Excluded: fraction == 0}, true
	} else if number, isPercentage := strings.CutSuffix(frequency, "%"); isPercentage {
		percentage, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		row, isValid = Row{Frequency: percentage / 100, Excluded: percentage == 0}, err == nil && percentage >= 0 && percentage <= 100
	} else if numerator, denominator, isRatio := strings.Cut(frequency, "/"); isRatio {
		affected, affectedErr := strconv.ParseUint(strings.TrimSpace(numerator), 10, 31)
		examined, examinedErr := strconv.ParseUint(strings.TrimSpace(denominator), 10, 31)
		row = Row{Affected: int32(affected), Examined: int32(examined)}
		isValid = affectedErr == nil && examinedErr == nil && examined > 0 && affected <= examined
	}
	if !isValid {
		return row, errors.New("frequency must be empty, a ratio such as 3/7, a percentage up to 100%, or a class from HP:0040280 to HP:0040285")
	}
	if isNegated {
		row = Row{Excluded: true}
	}
	return row, nil
}

func isCURIE(id string) bool {
	prefix, local, _ := strings.Cut(id, ":")
	return prefix != "" && local != "" && !strings.ContainsAny(id, " \t")
}

// intern returns the index of value in values, and appends it if it is new.
func intern(indexes map[string]int32, values *[]string, value string) int32 {
	index, exists := indexes[value]
	if !exists {
		index = int32(len(*values))
		indexes[value], *values = index, append(*values, value)
	}
	return index
}

// Package similarity ranks diseases and genes for a set of HPO terms, and compares two such sets.
package similarity

import (
	"slices"
	"strings"
)

// Annotations holds the phenotype rows of a phenotype.hpoa, and the genes of its diseases.
// This type and its members are the wire format of the store. gob matches fields by name: never rename one.
type Annotations struct {
	// Release is the version that the file declares, or empty.
	Release string
	// Diseases is sorted by ID.
	Diseases []Disease
	// TermIDs and References are the tables that a Row indexes. An element of References is one row's
	// references, separated by semicolons.
	TermIDs, References []string
}

// A Disease has an ID that is spelled as in phenotype.hpoa.
type Disease struct {
	ID, Name string
	// Genes is sorted by symbol.
	Genes []Gene
	Rows  []Row
}

// A Gene has an NCBIGene CURIE as its ID. Symbol may be empty.
type Gene struct{ ID, Symbol string }

// A Row is one line of phenotype.hpoa. A disease may have several for one term.
type Row struct {
	Term, Reference int32
	// Affected of Examined patients had the term. Examined is 0 if the row has no counts.
	Affected, Examined int32
	// Frequency is a percentage or a frequency class as a fraction, or 0 if the row has neither.
	Frequency float64
	// Excluded is true for the qualifier NOT, the class Excluded and 0%.
	Excluded bool
}

// source returns the prefix of the disease's ID, such as OMIM.
func (d *Disease) source() string {
	prefix, _, _ := strings.Cut(d.ID, ":")
	return prefix
}

// SetGenes replaces each disease's genes with those that genes lists under its ID.
func (a *Annotations) SetGenes(genes map[string][]Gene) {
	for i := range a.Diseases {
		sorted := slices.SortedFunc(slices.Values(genes[a.Diseases[i].ID]), compareGenes)
		a.Diseases[i].Genes = slices.Compact(sorted)
	}
}

// GenesByDisease returns the genes under each disease's ID.
func (a *Annotations) GenesByDisease() map[string][]Gene {
	genes := make(map[string][]Gene, len(a.Diseases))
	for _, disease := range a.Diseases {
		genes[disease.ID] = disease.Genes
	}
	return genes
}

func compareGenes(a, b Gene) int {
	if a.Symbol != b.Symbol {
		return strings.Compare(a.Symbol, b.Symbol)
	}
	return strings.Compare(a.ID, b.ID)
}

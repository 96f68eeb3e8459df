package similarity

import (
	"math"
	"slices"
)

// A relative is another source's entry for a disease with some of the same genes.
type relative struct {
	disease int32
	// weight scales the frequencies that are inherited from it.
	weight float64
}

// minRelativeWeight drops the relatives that could not change a ranking, and keeps the inverted lists short.
const minRelativeWeight = 0.05

// findRelatives returns each disease's relatives. The relation is symmetric.
func findRelatives(diseases []Disease, p *parameters) [][]relative {
	diseasesByGene := map[string][]int32{}
	for i, disease := range diseases {
		for _, gene := range disease.Genes {
			diseasesByGene[gene.ID] = append(diseasesByGene[gene.ID], int32(i))
		}
	}
	relatives, sharedCounts := make([][]relative, len(diseases)), make([]int, len(diseases))
	degrees := make([]float64, len(diseases))
	var others []int32
	for i := range diseases {
		disease := &diseases[i]
		others = others[:0]
		for _, gene := range disease.Genes {
			for _, other := range diseasesByGene[gene.ID] {
				if sharedCounts[other]++; sharedCounts[other] == 1 {
					others = append(others, other)
				}
			}
		}
		for _, other := range others {
			cosine := float64(sharedCounts[other]) / math.Sqrt(float64(len(disease.Genes)*len(diseases[other].Genes)))
			if sharedCounts[other] = 0; diseases[other].source() != disease.source() {
				weight := math.Pow(cosine, p.RelativeExponent)
				relatives[i], degrees[i] = append(relatives[i], relative{other, weight}), degrees[i]+weight
			}
		}
	}
	// One gene may cause several distinct diseases. Dividing by the degrees keeps those from inheriting each other's terms.
	for i := range relatives {
		for j, other := range relatives[i] {
			relatives[i][j].weight *= p.RelativeWeight / (max(1, degrees[i]) * max(1, degrees[other.disease]))
		}
		relatives[i] = slices.DeleteFunc(relatives[i], func(other relative) bool { return other.weight < minRelativeWeight })
	}
	return relatives
}

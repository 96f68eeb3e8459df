// Package vector provides exact and approximate nearest-neighbour search over int8 vectors.
package vector

import (
	"math"
	"slices"

	"github.com/tphakala/simd/i8"
)

// A Vector is an int8-quantised embedding. Its dot products are integers, so cosines are bit-identical on every processor.
type Vector struct {
	values []int8
	scale  float32 // the inverse of the norm of values
}

// NewVector quantises embedding. A zero vector has a cosine of zero with every other.
func NewVector(embedding []float32) Vector {
	var maxAbs float32
	for _, x := range embedding {
		maxAbs = max(maxAbs, x, -x)
	}
	v := Vector{values: make([]int8, len(embedding))}
	if maxAbs > 0 {
		for i, x := range embedding {
			v.values[i] = int8(math.Round(float64(x / maxAbs * math.MaxInt8)))
		}
		v.scale = float32(1 / math.Sqrt(float64(i8.DotProduct(v.values, v.values))))
	}
	return v
}

// Cosine returns the cosine similarity of two vectors of equal width.
func (v Vector) Cosine(other Vector) float32 {
	return float32(i8.DotProduct(v.values, other.values)) * (v.scale * other.scale)
}

// A Matrix stores vectors of equal width contiguously. The zero value is empty.
type Matrix struct {
	width  int
	values []int8
	scales []float32
}

// Len is the number of vectors.
func (m *Matrix) Len() int { return len(m.scales) }

// At returns a vector, without copying it.
func (m *Matrix) At(row int32) Vector {
	return Vector{m.values[int(row)*m.width:][:m.width], m.scales[row]}
}

// Append adds a copy of v.
func (m *Matrix) Append(v Vector) {
	m.width, m.values, m.scales = len(v.values), append(m.values, v.values...), append(m.scales, v.scale)
}

// A Neighbour is a row of a Matrix and its cosine with a query.
type Neighbour struct {
	Row    int32
	Cosine float32
}

// SearchExact returns the k nearest rows to query by brute force, nearest first. Ties go to the lower row.
func (m *Matrix) SearchExact(query Vector, k int) []Neighbour {
	var nearest []Neighbour
	var rows [maxLinks]int32
	var found [maxLinks]Neighbour
	for start := 0; start < m.Len(); start += len(rows) {
		n := min(len(rows), m.Len()-start)
		for i := range n {
			rows[i] = int32(start + i)
		}
		for _, neighbour := range m.computeCosines(found[:], query, rows[:n]) {
			nearest, _ = insertNearest(nearest, neighbour, k)
		}
	}
	return nearest
}

// computeCosines fills found with the cosines of up to maxLinks rows, in one SIMD batch.
func (m *Matrix) computeCosines(found []Neighbour, query Vector, rows []int32) []Neighbour {
	var values [maxLinks][]int8
	var products [maxLinks]int32
	for i, row := range rows {
		values[i] = m.At(row).values
	}
	i8.DotProductBatch(products[:], values[:len(rows)], query.values)
	for i, row := range rows {
		found[i] = Neighbour{row, float32(products[i]) * (query.scale * m.scales[row])}
	}
	return found[:len(rows)]
}

func (n Neighbour) isNearer(other Neighbour) bool {
	return n.Cosine > other.Cosine || n.Cosine == other.Cosine && n.Row < other.Row
}

// insertNearest inserts n into the sorted list nearest, capped at k, and returns its index, or k if it was not inserted.
func insertNearest(nearest []Neighbour, n Neighbour, k int) ([]Neighbour, int) {
	position := len(nearest)
	for position > 0 && n.isNearer(nearest[position-1]) {
		position--
	}
	if position == k {
		return nearest, k
	}
	return slices.Insert(nearest[:min(len(nearest), k-1)], position, n), position
}

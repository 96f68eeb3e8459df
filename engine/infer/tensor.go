package infer

import (
	"math"
	"slices"
	"sync"

	"github.com/tphakala/simd/f32"
)

// Tensor is a graph's input or output, in row-major order. It holds Floats, Ints or Bools.
type Tensor struct {
	Shape  []int
	Floats []float32
	Ints   []int64
	Bools  []bool
}

// Floats wraps data, without copying it.
func Floats(data []float32, shape ...int) Tensor { return Tensor{Shape: shape, Floats: data} }

// Ints wraps data, without copying it.
func Ints(data []int64, shape ...int) Tensor { return Tensor{Shape: shape, Ints: data} }

// Ones is a new mask.
func Ones(rows, width int) Tensor { return Ints(slices.Repeat([]int64{1}, rows*width), rows, width) }

// Padded returns the ids and the mask of sequences, as rows of at least the given width.
func Padded(sequences [][]int64, width int) (ids, mask Tensor) {
	for _, sequence := range sequences {
		width = max(width, len(sequence))
	}
	size := len(sequences) * width
	ids, mask = Ints(make([]int64, size), len(sequences), width), Ints(make([]int64, size), len(sequences), width)
	for row, sequence := range sequences {
		for offset, id := range sequence {
			ids.Ints[row*width+offset], mask.Ints[row*width+offset] = id, 1
		}
	}
	return ids, mask
}

// Width is the size of the last dimension.
func (t Tensor) Width() int { return t.Shape[len(t.Shape)-1] }

// Rows returns rows start to stop of a float tensor, seen as a matrix of Width columns.
func (t Tensor) Rows(start, stop int) []float32 { return t.Floats[start*t.Width() : stop*t.Width()] }

// Row returns one row of Rows.
func (t Tensor) Row(i int) []float32 { return t.Rows(i, i+1) }

// Zeros is a new float matrix.
func Zeros(rows, width int) Tensor { return Floats(make([]float32, rows*width), rows, width) }

// Mean sets mean to the average of rows, a matrix of its width.
func Mean(mean, rows []float32) {
	copy(mean, rows)
	if len(rows) == len(mean) {
		return
	}
	for offset := len(mean); offset < len(rows); offset += len(mean) {
		Add(mean, rows[offset:], 1)
	}
	f32.Scale(mean, mean, float32(len(mean))/float32(len(rows)))
}

// Add adds weight times the start of values to sum.
func Add(sum, values []float32, weight float32) { f32.AddScaled(sum, weight, values) }

// BufferPool reuses the memory of large, short-lived inputs. The zero value is ready, and safe for concurrent use.
type BufferPool struct{ pool sync.Pool }

// Get returns a float tensor of zeros, which is invalid after release.
func (p *BufferPool) Get(shape ...int) (tensor Tensor, release func()) {
	size := 1
	for _, length := range shape {
		size *= length
	}
	buffer, _ := p.pool.Get().(*[]float32)
	if buffer == nil || len(*buffer) < size {
		buffer = new(make([]float32, size))
	}
	clear((*buffer)[:size])
	return Floats((*buffer)[:size], shape...), func() { p.pool.Put(buffer) }
}

// Sigmoid turns a logit into a probability.
func Sigmoid(logit float32) float32 { return float32(1 / (1 + math.Exp(-float64(logit)))) }

package infer

import (
	"encoding/binary"
	"fmt"
	"math"
	"unsafe"

	"github.com/tphakala/simd/i8"
)

// Table is a matrix of embeddings. Its file holds the counts of rows and columns, a scale
// for each row, then the rows as signed bytes, all little-endian.
type Table struct {
	Rows, Width int
	scales      []byte
	values      []int8
}

// LoadTable loads one of a bundle's tables.
func LoadTable(bundle Bundle, file string) (*Table, error) {
	data, err := bundle.Read(file)
	if err != nil {
		return nil, err
	}
	if len(data) > 8 {
		rows, width := int(binary.LittleEndian.Uint32(data)), int(binary.LittleEndian.Uint32(data[4:]))
		if width > 0 && len(data) == 8+rows*(4+width) {
			values := data[8+4*rows:]
			return &Table{rows, width, data[8 : 8+4*rows], unsafe.Slice((*int8)(unsafe.Pointer(unsafe.SliceData(values))), len(values))}, nil
		}
	}
	return nil, bundle.WrapCorrupt(file, fmt.Errorf("its size, %d bytes, does not match its header", len(data)))
}

// CopyRow sets values, which has Width elements, to a row.
func (t *Table) CopyRow(values []float32, row int) {
	scale := math.Float32frombits(binary.LittleEndian.Uint32(t.scales[4*row:]))
	i8.Dequantize(values, t.values[row*t.Width:(row+1)*t.Width], scale, 0)
}

package vector

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"unsafe"

	"github.com/google/renameio/v2"
)

// An Index is an HNSW graph over one encoder's vectors, with a key per row.
type Index struct {
	HNSW
	Keys []uint64
}

// Add inserts vectors, with their keys. If ctx is cancelled, only some are inserted.
func (x *Index) Add(ctx context.Context, keys []uint64, vectors []Vector) error {
	for i, v := range vectors {
		if err := ctx.Err(); err != nil {
			return err
		}
		x.HNSW.Add(v)
		x.Keys = append(x.Keys, keys[i])
	}
	return nil
}

// RowsByKey maps each key to its row.
func (x *Index) RowsByKey() map[uint64]int32 {
	rows := make(map[uint64]int32, len(x.Keys))
	for row, key := range x.Keys {
		rows[key] = int32(row)
	}
	return rows
}

// The file holds a header, the arrays in native byte order, and a CRC-32 of both. Increment fileFormat on any change to the layout, to
// a phrase's vector or to graph construction.
const fileFormat = 1

type fileHeader struct {
	Magic                             [12]byte
	Format, Rows, Width, Lists, Entry uint32
	EncoderHash                       [32]byte
}

var (
	fileMagic       = [12]byte([]byte("lamella hnsw"))
	errInvalidIndex = errors.New("the vector index is corrupt, or has another format or encoder hash")
)

func (x *Index) arrays() [][]byte {
	return [][]byte{asBytes(x.Keys), asBytes(x.scales), asBytes(x.firstList), asBytes(x.lists), asBytes(x.values)}
}

func asBytes[T any](s []T) []byte {
	var element T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(element)))
}

// Save writes x to path atomically, with the hash of the encoder that produced its vectors.
func (x *Index) Save(path string, encoderHash [32]byte) error {
	header, err := binary.Append(nil, binary.NativeEndian, fileHeader{
		fileMagic, fileFormat, uint32(x.Len()), uint32(x.width), uint32(len(x.lists)), uint32(x.entry), encoderHash,
	})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	data := slices.Concat(append([][]byte{header}, x.arrays()...)...)
	return renameio.WriteFile(path, binary.NativeEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), 0o644)
}

// OpenIndex reads a file that Save wrote. It rejects a file that is corrupt, or has another format or encoderHash.
func OpenIndex(path string, encoderHash [32]byte) (*Index, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var h fileHeader
	if binary.Read(bytes.NewReader(data), binary.NativeEndian, &h) != nil || h.Magic != fileMagic || h.Format != fileFormat || h.EncoderHash != encoderHash {
		return nil, errInvalidIndex
	}
	body, sum := data[:len(data)-crc32.Size], data[len(data)-crc32.Size:]
	rows, width, lists := int(h.Rows), int(h.Width), int(h.Lists)
	const rowBytes = 8 + 4 + 4 // its key, scale and first list
	if crc32.ChecksumIEEE(body) != binary.NativeEndian.Uint32(sum) || len(body) != binary.Size(h)+rows*(rowBytes+width)+lists*binary.Size(linkList{}) {
		return nil, errInvalidIndex
	}
	x := &Index{Keys: make([]uint64, rows),
		Matrix: Matrix{width, make([]int8, rows*width), make([]float32, rows)},
		lists:  make([]linkList, lists), firstList: make([]int32, rows), entry: int32(h.Entry)}
	body = body[binary.Size(h):]
	for _, array := range x.arrays() {
		body = body[copy(array, body):]
	}
	return x, nil
}

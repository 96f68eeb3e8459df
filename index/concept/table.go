package concept

import (
	"bytes"
	"fmt"
	"iter"
	"slices"
	"sort"
	"strings"
	"sync/atomic"

	"github.com/klauspost/compress/zstd"
)

// blockSize is the uncompressed size at which a block is closed. Larger blocks compress better, and take longer to decode.
const blockSize = 64 << 10

// A row is a key without tabs, and a value without newlines.
type row struct{ key, value string }

// A table is a list of rows that is sorted by key and compressed in blocks. A block is decoded on first use, and then kept.
type table struct {
	// FirstKeys has the key of each block's first row.
	FirstKeys []string `json:"first_keys"`
	// Offsets has the position of each block in the file's body, and then the end of the last.
	Offsets []int `json:"offsets"`

	body    []byte
	decoder *zstd.Decoder
	blocks  []atomic.Pointer[[]row]
}

// appendTable sorts rows, and appends their blocks to body.
func appendTable(body []byte, rows []row, encoder *zstd.Encoder) ([]byte, *table) {
	slices.SortFunc(rows, func(a, b row) int { return strings.Compare(a.key, b.key) })
	t := &table{Offsets: []int{len(body)}}
	// Keys and values compress better as two columns. A key is stored as the length of the prefix that it shares with the previous
	// key, in one printable byte, and the remainder.
	var keys, values bytes.Buffer
	for i, r := range rows {
		shared := 0
		if keys.Len() == 0 {
			t.FirstKeys = append(t.FirstKeys, r.key)
		} else {
			shared = min(countSharedPrefix(rows[i-1].key, r.key), '~'-' ')
		}
		fmt.Fprintf(&keys, "%c%s\t", ' '+shared, r.key[shared:])
		fmt.Fprintf(&values, "\n%s", r.value)
		if keys.Len()+values.Len() >= blockSize || i == len(rows)-1 {
			body = encoder.EncodeAll(append(keys.Bytes(), values.Bytes()...), body)
			t.Offsets = append(t.Offsets, len(body))
			keys.Reset()
			values.Reset()
		}
	}
	return body, t
}

func countSharedPrefix(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

func (t *table) attach(body []byte, decoder *zstd.Decoder) {
	t.body, t.decoder, t.blocks = body, decoder, make([]atomic.Pointer[[]row], len(t.FirstKeys))
}

func (t *table) decodeBlock(index int) []row {
	data, err := t.decoder.DecodeAll(t.body[t.Offsets[index]:t.Offsets[index+1]], nil)
	if err != nil {
		// Open has verified the file's checksum, so the writer is at fault.
		panic(fmt.Errorf("decode block %d of a vocabulary: %w", index, err))
	}
	keys, values, _ := bytes.Cut(data, []byte("\n"))
	rows := make([]row, 0, bytes.Count(keys, []byte("\t")))
	var expanded strings.Builder
	expanded.Grow(3 * len(keys))
	previous := ""
	for value := range strings.SplitSeq(string(values), "\n") {
		var key []byte
		key, keys, _ = bytes.Cut(keys, []byte("\t"))
		start := expanded.Len()
		expanded.WriteString(previous[:key[0]-' '])
		expanded.Write(key[1:])
		previous = expanded.String()[start:]
		rows = append(rows, row{previous, value})
	}
	return rows
}

func (t *table) getBlock(index int) []row {
	if rows := t.blocks[index].Load(); rows != nil {
		return *rows
	}
	rows := t.decodeBlock(index)
	t.blocks[index].Store(&rows)
	return rows
}

// seek returns the block that would hold key, and its rows from key onwards.
func (t *table) seek(key string) (index int, rows []row) {
	if len(t.FirstKeys) == 0 {
		return 0, nil
	}
	index = max(0, sort.Search(len(t.FirstKeys), func(i int) bool { return t.FirstKeys[i] > key })-1)
	rows = t.getBlock(index)
	return index, rows[sort.Search(len(rows), func(i int) bool { return rows[i].key >= key }):]
}

// get returns the value of key, or "".
func (t *table) get(key string) string {
	if _, rows := t.seek(key); len(rows) > 0 && rows[0].key == key {
		return rows[0].value
	}
	return ""
}

// scanPrefix yields the rows whose key starts with prefix.
func (t *table) scanPrefix(prefix string) iter.Seq[row] {
	return func(yield func(row) bool) {
		for index, rows := t.seek(prefix); ; rows = t.getBlock(index) {
			for _, r := range rows {
				if !strings.HasPrefix(r.key, prefix) || !yield(r) {
					return
				}
			}
			if index++; index >= len(t.FirstKeys) {
				return
			}
		}
	}
}

// scanAll yields every row, and keeps no block.
func (t *table) scanAll() iter.Seq[row] {
	return func(yield func(row) bool) {
		for index := range t.FirstKeys {
			for _, r := range t.decodeBlock(index) {
				if !yield(r) {
					return
				}
			}
		}
	}
}

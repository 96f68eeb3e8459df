package corpus

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/lamella-sql/lamella/internal/delimited"
)

const (
	// maxJSONKeys bounds the distinct keys of a table's records.
	maxJSONKeys = 10_000
	// pipeSchemaBytes is the size of the prefix from which a pipe's keys are collected, since it cannot be reread.
	pipeSchemaBytes = 16 << 20
)

var (
	errTooManyKeys = fmt.Errorf("the records have over %d distinct keys; save one JSON object per row", maxJSONKeys)
	errLateKey     = fmt.Errorf("a JSON key first occurs after the first %d MB of a pipe; give the file by name", pipeSchemaBytes>>20)
)

// keyScanner is a writer that collects the keys of the records in JSON Lines or a JSON list. It does not validate:
// DuckDB reports malformed JSON, and accepts the NaN that Python writes.
type keyScanner struct {
	recordDepth int // 2 in a list, else 1
	keys        []*jsonKey
	byName      map[string]*jsonKey // by the name as written, with its escapes
	frozen      bool                // a new key is an error

	depth, recordCount           int
	inString, escaped, expectKey bool
	name                         []byte
	current                      *jsonKey // the key whose value comes next
}

type jsonKey struct {
	name, columnKey string
	notText         bool // a value is neither a string nor null
	lastRecord      int
	// variants lists the keys with the same ColumnKey; overlaps is true if one record has both this key and a variant.
	variants []*jsonKey
	overlaps bool
}

func newKeyScanner(isList bool) *keyScanner {
	k := &keyScanner{recordDepth: 1, byName: map[string]*jsonKey{}}
	if isList {
		k.recordDepth = 2
	}
	return k
}

func (k *keyScanner) Write(data []byte) (int, error) {
	for i := 0; i < len(data); i++ {
		if k.inString {
			length := k.scanString(data[i:])
			if k.expectKey {
				k.name = append(k.name, data[i:i+length]...)
			}
			i += length - 1
			continue
		}
		c := data[i]
		if c <= ' ' {
			continue
		}
		if k.current != nil {
			k.current.notText = k.current.notText || c != '"' && c != 'n'
			k.current = nil
		}
		switch c {
		case '"':
			k.inString, k.name = true, append(k.name[:0], c)
		case '{', '[':
			if k.depth++; k.depth == k.recordDepth {
				k.recordCount++
			}
			k.expectKey = k.depth == k.recordDepth
		case '}', ']':
			k.depth--
		case ',':
			k.expectKey = k.depth == k.recordDepth
		case ':':
			if k.expectKey {
				if err := k.addKey(); err != nil {
					return i, err
				}
			}
			k.expectKey = false
		}
	}
	return len(data), nil
}

// scanString returns the number of bytes of data (at least 1) that belong to the current string, including its closing quote.
func (k *keyScanner) scanString(data []byte) int {
	if k.escaped {
		k.escaped = false
		return 1
	}
	i := bytes.IndexAny(data, `"\`)
	if i < 0 {
		return len(data)
	}
	k.escaped = data[i] == '\\'
	k.inString = k.escaped
	return i + 1
}

func (k *keyScanner) addKey() error {
	key := k.byName[string(k.name)]
	if key == nil {
		var name string
		if isValid := json.Unmarshal(k.name, &name) == nil; !isValid || name == "" {
			return nil
		}
		if len(k.byName) == maxJSONKeys {
			return errTooManyKeys
		}
		if i := slices.IndexFunc(k.keys, func(other *jsonKey) bool { return other.name == name }); i >= 0 {
			key = k.keys[i]
		} else if k.frozen {
			return errLateKey
		} else {
			key = &jsonKey{name: name, columnKey: delimited.ColumnKey(name)}
			for _, other := range k.keys {
				if other.columnKey == key.columnKey {
					other.variants, key.variants = append(other.variants, key), append(key.variants, other)
				}
			}
			k.keys = append(k.keys, key)
		}
		k.byName[string(k.name)] = key
	}
	k.current, key.lastRecord = key, k.recordCount
	for _, other := range key.variants {
		if other.lastRecord == k.recordCount {
			key.overlaps, other.overlaps = true, true
		}
	}
	return nil
}

// setColumns adds a column to t for each key. Keys with the same ColumnKey that never occur in one record are merged.
func (k *keyScanner) setColumns(t *Table) {
	for _, key := range k.keys {
		column := key.name
		if i := slices.IndexFunc(key.variants, func(other *jsonKey) bool { return !other.overlaps && slices.Contains(t.Columns, other.name) }); i >= 0 && !key.overlaps {
			if column = key.variants[i].name; t.Aliases == nil {
				t.Aliases = map[string][]string{}
			}
			t.Aliases[column] = append(t.Aliases[column], key.name)
		} else {
			t.Columns = append(t.Columns, column)
		}
		if key.notText && !slices.Contains(t.NotText, column) {
			t.NotText = append(t.NotText, column)
		}
	}
}

// restart returns a scanner at the start of the input that rejects keys that k has not seen.
func (k *keyScanner) restart() *keyScanner {
	return &keyScanner{recordDepth: k.recordDepth, keys: k.keys, byName: k.byName, frozen: true}
}

package text

import (
	"sort"
	"unicode/utf8"
)

// Offsets converts between the bytes and the code points of one valid UTF-8 text.
type Offsets struct {
	// multiByteEnds holds the position after each multi-byte character.
	multiByteEnds []position
	runeCount     int
}

type position struct{ bytes, runes int32 }

// NewOffsets indexes s.
func NewOffsets(s string) Offsets {
	var o Offsets
	for at, r := range s {
		o.runeCount++
		if r >= utf8.RuneSelf {
			o.multiByteEnds = append(o.multiByteEnds, position{int32(at + utf8.RuneLen(r)), int32(o.runeCount)})
		}
	}
	return o
}

// Len is the number of code points in the text.
func (o Offsets) Len() int { return o.runeCount }

// Rune converts a byte offset at the edge of a character.
func (o Offsets) Rune(byteOffset int) int {
	base := o.findPrevious(func(p position) bool { return int(p.bytes) > byteOffset })
	return int(base.runes) + byteOffset - int(base.bytes)
}

// Byte converts a code-point offset from 0 to Len.
func (o Offsets) Byte(runeOffset int) int {
	base := o.findPrevious(func(p position) bool { return int(p.runes) > runeOffset })
	return int(base.bytes) + runeOffset - int(base.runes)
}

func (o Offsets) findPrevious(past func(position) bool) position {
	if i := sort.Search(len(o.multiByteEnds), func(i int) bool { return past(o.multiByteEnds[i]) }); i > 0 {
		return o.multiByteEnds[i-1]
	}
	return position{}
}

// Package xmlscan streams the records of an XML file. It indexes the tags of one record at a time and decodes
// text on demand, which is several times faster than encoding/xml. It never loads a DTD or expands its entities.
package xmlscan

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding"
)

const (
	maxDepth       = 1000
	maxRecordBytes = 256 << 20
	maxNodes       = maxRecordBytes / 64
)

var (
	errTags = errors.New("the XML is not valid: a tag is malformed, or does not match the last opening tag")
	// ErrDepth is the error for nesting beyond maxDepth, which bounds the recursion over an Element.
	ErrDepth = fmt.Errorf("the XML is nested more than %d elements deep; check that its tags are closed", maxDepth)
)

// Scan calls use for each element named in recordNames; the Element is valid until use returns. errorLine is 1-based,
// and 0 on success. A record over 256 MB gives bufio.ErrTooLong, invalid text encoding.ErrInvalidUTF8, and truncated input io.EOF.
func Scan(r io.Reader, recordNames []string, use func(Element) error) (errorLine int, err error) {
	x := &scanner{r: r, store: make([]byte, 256<<10)}
	offset, err := x.scan(recordNames, use)
	if err != nil {
		errorLine = 1 + x.lines + bytes.Count(x.buf[:offset], []byte("\n"))
	}
	return errorLine, err
}

type scanner struct {
	r     io.Reader
	buf   []byte // unread input, from the start of the current record if one is open
	store []byte // the backing array of buf
	lines int    // line ends before buf
	nodes []node // the current record's elements, in document order
}

// node holds positions in the scanner's buffer.
type node struct {
	start, nameEnd, contentStart, contentEnd, end int32
	next                                          int32 // the index of the first following node that is not a descendant
}

// scan returns an error with its offset in buf.
func (x *scanner) scan(records []string, use func(Element) error) (int, error) {
	var outer []string
	for {
		start, end, err := x.nextTag(0)
		if errors.Is(err, io.EOF) && len(outer) == 0 && start == len(x.buf) {
			return 0, nil
		}
		if err != nil {
			return start, err
		}
		tag := x.buf[start:end]
		switch name := string(tagName(tag)); {
		case tag[1] == '/':
			if len(outer) == 0 || outer[len(outer)-1] != name {
				return start, errTags
			}
			outer = outer[:len(outer)-1]
		case slices.Contains(records, name):
			if end, err = x.indexRecord(start); err != nil {
				return end, err
			}
			if !utf8.Valid(x.buf[start:end]) {
				return start, encoding.ErrInvalidUTF8
			}
			if err := use(Element{x, 0}); err != nil {
				return start, err
			}
		case len(outer) == maxDepth:
			return start, ErrDepth
		case tag[len(tag)-2] != '/':
			outer = append(outer, name)
		}
		x.lines += bytes.Count(x.buf[:end], []byte("\n"))
		x.buf = x.buf[end:]
	}
}

// indexRecord indexes the element at offset into nodes, and returns its end offset or the offset of the error.
func (x *scanner) indexRecord(offset int) (int, error) {
	x.nodes = x.nodes[:0]
	open := make([]int32, 0, 32)
	for {
		start, end, err := x.nextTag(offset)
		if err != nil {
			return start, err
		}
		tag := x.buf[start:end]
		name := tagName(tag)
		if tag[1] == '/' {
			n := &x.nodes[open[len(open)-1]]
			if !bytes.Equal(name, x.buf[n.start+1:n.nameEnd]) {
				return start, errTags
			}
			n.contentEnd, n.end, n.next = int32(start), int32(end), int32(len(x.nodes))
			open = open[:len(open)-1]
		} else {
			switch {
			case len(name) == 0:
				return start, errTags
			case len(open) == maxDepth:
				return start, ErrDepth
			case len(x.nodes) == maxNodes:
				return start, bufio.ErrTooLong
			}
			index, stop := int32(len(x.nodes)), int32(end)
			x.nodes = append(x.nodes, node{int32(start), int32(start + 1 + len(name)), stop, stop, stop, index + 1})
			if tag[len(tag)-2] != '/' {
				open = append(open, index)
			}
		}
		if offset = end; len(open) == 0 {
			return end, nil
		}
	}
}

// nextTag returns the range of the next opening or closing tag from offset, reading more input as needed.
func (x *scanner) nextTag(offset int) (start, end int, err error) {
	for {
		if i := bytes.IndexByte(x.buf[offset:], '<'); i < 0 {
			offset = len(x.buf)
		} else if offset += i; offset+1 < len(x.buf) {
			if n := markupLength(x.buf[offset:]); n > 0 {
				if c := x.buf[offset+1]; c != '!' && c != '?' {
					return offset, offset + n, nil
				}
				offset += n
				continue
			}
		}
		if err := x.fill(); err != nil {
			return offset, 0, err
		}
	}
}

// fill extends buf; positions in it stay valid.
func (x *scanner) fill() error {
	if len(x.buf) >= maxRecordBytes {
		return bufio.ErrTooLong
	}
	if len(x.buf) > len(x.store)/2 && len(x.store) < maxRecordBytes {
		x.store = make([]byte, 2*len(x.store))
	}
	kept := copy(x.store, x.buf)
	n, err := kept, error(nil)
	for n < len(x.store) && err == nil {
		var more int
		more, err = x.r.Read(x.store[n:])
		n += more
	}
	if x.buf = x.store[:n]; n > kept && errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

var (
	cdataStart = []byte("<![CDATA[")
	// literalSections are the delimiters of markup in which '>' and quotes are literal.
	literalSections = [][2][]byte{{[]byte("<!--"), []byte("-->")}, {cdataStart, []byte("]]>")}, {[]byte("<?"), []byte("?>")}}
)

// markupLength returns the length of the tag, comment or declaration at the start of b, or 0 if it is incomplete.
// A DOCTYPE ends at its '[', so that the declarations inside it are skipped individually.
func markupLength(b []byte) int {
	special := b[1] == '!' || b[1] == '?'
	if special {
		for _, section := range literalSections {
			if open, end := section[0], section[1]; bytes.HasPrefix(b, open) {
				if i := bytes.Index(b[len(open):], end); i >= 0 {
					return len(open) + i + len(end)
				}
				return 0
			}
		}
	}
	for i := 1; i < len(b); i++ {
		switch c := b[i]; {
		case c > '>' && !special:
		case c == '>', c == '[' && i > len(cdataStart):
			return i + 1
		case c == '"', c == '\'':
			n := bytes.IndexByte(b[i+1:], c)
			if n < 0 {
				return 0
			}
			i += n + 1
		}
	}
	return 0
}

func tagName(tag []byte) []byte {
	name := tag[1:]
	if name[0] == '/' {
		name = name[1:]
	}
	for i, c := range name {
		if c <= '>' && (c <= ' ' || c == '>' || c == '/') {
			return name[:i]
		}
	}
	return name
}

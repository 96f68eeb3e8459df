package xmlscan

import (
	"bytes"
	"html"
	"iter"
	"strconv"
	"unicode/utf8"
)

// Element is a node of the scanner's current record. The zero Element does not exist, and has no text or children.
type Element struct {
	x     *scanner
	index int32
}

// Exists is false for the zero Element.
func (e Element) Exists() bool { return e.x != nil }

// Name returns the tag name, which aliases the scanner's buffer.
func (e Element) Name() []byte {
	n := &e.x.nodes[e.index]
	return e.x.buf[n.start+1 : n.nameEnd]
}

// Is reports whether the tag name is name.
func (e Element) Is(name string) bool { return string(e.Name()) == name }

// Children yields the children with that name, or all of them for "".
func (e Element) Children(name string) iter.Seq[Element] {
	return func(yield func(Element) bool) {
		if !e.Exists() {
			return
		}
		nodes := e.x.nodes
		for i := e.index + 1; i < nodes[e.index].next; i = nodes[i].next {
			if child := (Element{e.x, i}); (name == "" || child.Is(name)) && !yield(child) {
				return
			}
		}
	}
}

// Descendants yields the elements with that name at any depth below e.
func (e Element) Descendants(name string) iter.Seq[Element] {
	return func(yield func(Element) bool) {
		for i := e.index + 1; e.Exists() && i < e.x.nodes[e.index].next; i++ {
			if found := (Element{e.x, i}); found.Is(name) && !yield(found) {
				return
			}
		}
	}
}

// Find follows a path of names, taking the first child of each.
func (e Element) Find(path ...string) Element {
	for _, name := range path {
		parent := e
		e = Element{}
		for e = range parent.Children(name) {
			break
		}
	}
	return e
}

// FindByAttr finds the first child of that name whose attribute has the value.
func (e Element) FindByAttr(name, attribute, value string) Element {
	for child := range e.Children(name) {
		if child.Attr(attribute) == value {
			return child
		}
	}
	return Element{}
}

// Attr returns the decoded value of the attribute name, or "".
func (e Element) Attr(name string) string {
	if !e.Exists() {
		return ""
	}
	n := &e.x.nodes[e.index]
	for rest := e.x.buf[n.nameEnd:n.contentStart]; ; {
		key, after, _ := bytes.Cut(rest, []byte("="))
		if after = bytes.TrimSpace(after); len(after) == 0 {
			return ""
		}
		var value []byte
		if value, rest, _ = bytes.Cut(after[1:], after[:1]); string(bytes.TrimSpace(key)) == name {
			return string(appendDecoded(nil, value))
		}
	}
}

// AppendContent appends e's character data to dst, and calls child at the position of each child element.
func (e Element) AppendContent(dst []byte, child func(Element, []byte) []byte) []byte {
	if !e.Exists() {
		return dst
	}
	offset := e.x.nodes[e.index].contentStart
	for c := range e.Children("") {
		n := &e.x.nodes[c.index]
		dst = child(c, appendDecoded(dst, e.x.buf[offset:n.start]))
		offset = n.end
	}
	return appendDecoded(dst, e.x.buf[offset:e.x.nodes[e.index].contentEnd])
}

// AppendText appends all text below e to dst. It marks superscripts, and removes white space in MathML.
func (e Element) AppendText(dst []byte) []byte {
	if !e.Exists() {
		return dst
	}
	from := len(dst)
	switch string(e.Name()) {
	case "sup":
		return MarkSuperscript(e.AppendContent(dst, Element.AppendText), from)
	case "mml:msup", "msup":
		return appendMathSuperscript(e, dst)
	case "mml:math", "math":
		dst = e.AppendContent(dst, Element.AppendText)
		return append(dst[:from], bytes.Join(bytes.Fields(dst[from:]), nil)...)
	}
	return e.AppendContent(dst, Element.AppendText)
}

// RawText returns the text below e with all white space.
func (e Element) RawText() string { return string(e.AppendText(nil)) }

// Text returns the text below e with white space collapsed.
func (e Element) Text() string { return string(CollapseSpace(e.AppendText(nil))) }

// CollapseSpace trims ASCII white space and makes each run of it one space, in place.
func CollapseSpace(b []byte) []byte {
	n := 0
	for _, c := range b {
		if c <= ' ' {
			if n == 0 || b[n-1] == ' ' {
				continue
			}
			c = ' '
		}
		b[n] = c
		n++
	}
	return bytes.TrimSuffix(b[:n], []byte(" "))
}

// appendDecoded resolves references and CDATA, drops comments, and normalizes line endings to LF.
func appendDecoded(dst, raw []byte) []byte {
	for {
		i := bytes.IndexAny(raw, "&<\r")
		if i < 0 {
			return append(dst, raw...)
		}
		dst, raw = append(dst, raw[:i]...), raw[i:]
		n := 1
		switch {
		case bytes.HasPrefix(raw, []byte("\r\n")):
		case raw[0] == '\r':
			dst = append(dst, '\n')
		case raw[0] == '&':
			n = max(1, 1+bytes.IndexByte(raw[:min(len(raw), 40)], ';'))
			dst = appendReference(dst, string(raw[:n]))
		case len(raw) > 1 && markupLength(raw) > 0:
			if n = markupLength(raw); bytes.HasPrefix(raw, cdataStart) {
				dst = append(dst, bytes.ReplaceAll(raw[len(cdataStart):n-len("]]>")], []byte("\r\n"), []byte("\n"))...)
			}
		}
		raw = raw[n:]
	}
}

// appendReference decodes numeric references and HTML entities, which include those of the JATS and PubMed DTDs.
// It copies other references verbatim.
func appendReference(dst []byte, reference string) []byte {
	if len(reference) > 3 && reference[1] == '#' {
		digits, base := reference[2:len(reference)-1], 10
		if digits[0] == 'x' {
			digits, base = digits[1:], 16
		}
		if r, err := strconv.ParseUint(digits, base, 21); err == nil {
			return utf8.AppendRune(dst, rune(r))
		}
	}
	return append(dst, html.UnescapeString(reference)...)
}

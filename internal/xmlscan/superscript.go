package xmlscan

import (
	"bytes"
	"regexp"
	"slices"
	"unicode"
	"unicode/utf8"
)

var (
	exponent      = regexp.MustCompile(`^[-+−–]?\d`)
	ordinalSuffix = regexp.MustCompile(`^(?i:st|nd|rd|th|o)\b`)
	ionCharge     = regexp.MustCompile(`^\d[-+−–]\s*$`)
)

// MarkSuperscript puts a caret before the superscript text[from:] if that would merge with the number or word before
// it: 10^9, ptosis^2. Ordinals and charges stay as they are typed in plain text: 1st, Ca2+, CD4+.
func MarkSuperscript(text []byte, from int) []byte {
	superscript := text[from:]
	previous, _ := utf8.DecodeLastRune(text[:from])
	first, _ := utf8.DecodeRune(superscript)
	isAlphanumeric := unicode.IsLetter(first) || unicode.IsDigit(first)
	if unicode.IsDigit(previous) && (exponent.Match(superscript) || isAlphanumeric && !ordinalSuffix.Match(superscript)) && !ionCharge.Match(superscript) ||
		unicode.IsLetter(previous) && isAlphanumeric && !ionCharge.Match(superscript) {
		return slices.Insert(text, from, '^')
	}
	return text
}

// appendMathSuperscript appends MathML's msup, whose second child is the exponent.
func appendMathSuperscript(e Element, dst []byte) []byte {
	var operands [][]byte
	for child := range e.Children("") {
		operands = append(operands, child.AppendText(nil))
	}
	return append(dst, bytes.Join(operands, []byte("^"))...)
}

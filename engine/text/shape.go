package text

import "unicode"

// The character classes of a word. Bundles are trained on these values, so they must not change.
const (
	shapeLower = iota
	shapeCapitalized
	shapeUpper
	shapeMixed
	shapeDigits
	shapeLowerDigits
	shapeUpperDigits
	shapePunctuation
	shapeCount
)

// Shape encodes, in [0, 32), the features of word i that an uncased tokenizer discards: its case and digits, whether a space precedes
// it, and whether it starts a sentence.
func (d *Doc) Shape(i int) int {
	word := &d.Words[i]
	shape := word.characterClass()
	if word.Gap == Joined {
		shape += shapeCount
	}
	if d.Sentences[word.Sentence].Start == i {
		shape += 2 * shapeCount
	}
	return shape
}

func (w *Word) characterClass() int {
	var upper, lower, digits int
	for _, r := range w.Form {
		switch {
		case unicode.IsUpper(r):
			upper++
		case unicode.IsLetter(r):
			lower++
		case unicode.IsNumber(r):
			digits++
		}
	}
	switch {
	case upper+lower+digits == 0:
		return shapePunctuation
	case upper+lower == 0:
		return shapeDigits
	case digits > 0 && upper > 0:
		return shapeUpperDigits
	case digits > 0:
		return shapeLowerDigits
	case upper == 0:
		return shapeLower
	case lower == 0:
		return shapeUpper
	case upper == 1 && w.IsCapitalized():
		return shapeCapitalized
	}
	return shapeMixed
}

package corpus

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Section is the content of a labelled part of Document.Text, without its heading.
type Section struct {
	Name string // the heading in upper case, without numbering or trailing punctuation
	Span
}

var sectionNumber = regexp.MustCompile(`^(\d+(\.\d+)*[.)]?|[IVX]+[.)])[\s|]+`)

func normalizeSectionName(heading string) string {
	name := strings.ToUpper(strings.TrimRight(strings.Join(strings.Fields(heading), " "), ":. "))
	return sectionNumber.ReplaceAllString(name, "")
}

// sectionBuilder concatenates a document's body, and records sections as code-point offsets into it.
type sectionBuilder struct {
	text     strings.Builder
	length   int
	sections []Section
}

// write appends separator, unless the body is empty, and then part. It returns the offset of part.
func (b *sectionBuilder) write(separator, part string) int {
	if b.length > 0 && part != "" {
		b.text.WriteString(separator)
		b.length += len(separator)
	}
	start := b.length
	b.text.WriteString(part)
	b.length += utf8.RuneCountInString(part)
	return start
}

// endSection records a section from start to the end of the body, unless it is empty or has no heading.
func (b *sectionBuilder) endSection(heading string, start int) {
	if name := normalizeSectionName(heading); name != "" && start < b.length {
		b.sections = append(b.sections, Section{name, Span{start, b.length}})
	}
}

// setTextAndSections is setText for a body with sections.
func (d *Document) setTextAndSections(title string, body *sectionBuilder) {
	d.setText(title, body.text.String())
	d.Sections = shiftSections(body.sections, d.getBodyOffset())
}

func shiftSections(sections []Section, offset int) []Section {
	for i := range sections {
		sections[i].Start += offset
		sections[i].Stop += offset
	}
	return sections
}

// headingWords is the sorted vocabulary of structured abstracts' labels, in the singular.
var headingWords = slices.Sorted(strings.FieldsSeq(`aim analysi animal assessment background case clinical conclusion context criteria data description design
	discussion evidence experimental exposure extraction finding funding future goal hypothesi implication importance interpretation intervention
	introduction key limitation main material measure measurement method methodology motivation object objective outcome participant patient
	population presentation principal procedure purpose question rationale recent registration relevance report research result review sample
	search selection setting significance source study subject summary synthesi trial`))

// maxLabelBytes is the maximum length of an inline label.
const maxLabelBytes = 80

// findInlineSections returns the sections of a text with labels such as "RESULTS:" at the start of sentences.
// It returns nil unless there are at least two labels, one of which consists of headingWords.
func findInlineSections(text string) (sections []Section) {
	var hasStandardLabel bool
	var byteOffset, runeOffset int
	toRuneOffset := func(index int) int {
		byteOffset, runeOffset = index, runeOffset+utf8.RuneCountInString(text[byteOffset:index])
		return runeOffset
	}
	endSection := func(index int) {
		if n := len(sections); n > 0 {
			sections[n-1].Stop = toRuneOffset(byteOffset + len(strings.TrimRightFunc(text[byteOffset:index], unicode.IsSpace)))
		}
	}
	for index, afterParenthesis := 0, false; index < len(text); {
		if label, length, isStandard := parseInlineLabel(text[index:]); length > 0 && (!afterParenthesis || label == strings.ToUpper(label)) {
			endSection(index)
			index += length
			sections = append(sections, Section{normalizeSectionName(label), Span{Start: toRuneOffset(index)}})
			hasStandardLabel = hasStandardLabel || isStandard
			continue
		}
		next := strings.IndexAny(text[index:], ".!?)\n")
		if next < 0 {
			break
		}
		afterParenthesis = text[index+next] == ')'
		index = len(text) - len(strings.TrimLeft(text[index+next+1:], " \t\r\n\u00a0\"”’"))
	}
	if len(sections) < 2 || !hasStandardLabel {
		return nil
	}
	endSection(len(text))
	return slices.DeleteFunc(sections, func(s Section) bool { return s.Start == s.Stop })
}

var (
	labelPrefix    = regexp.MustCompile(`^(<\w+>|\(\d\) ?)+`) // markup and numbering
	labelDelimiter = regexp.MustCompile(`^(?:</\w+>)*[ \x{a0}]?(?:(:)|[.\-–—](?:</\w+>)*[\s\x{a0}])(?:</\w+>|[\s\x{a0}])*`)
)

// parseInlineLabel returns the label at the start of text, and its length with delimiter and markup, or 0.
// A standard label consists of headingWords. Any other must be upper-case, longer than an acronym, and end in a colon.
func parseInlineLabel(text string) (label string, length int, isStandard bool) {
	if text[0] == '<' || text[0] == '(' {
		length = len(labelPrefix.FindString(text))
	}
	head := text[length:min(len(text), length+maxLabelBytes)]
	end := strings.IndexFunc(head, func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune(" ,/&()'", r) })
	if end <= 0 || head[0] < 'A' || head[0] > 'Z' {
		return "", 0, false
	}
	label = strings.TrimRight(head[:end], " ")
	for word := range strings.FieldsFuncSeq(strings.ToLower(label), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if word != "and" && word != "of" && word != "the" && word != "s" {
			if _, isStandard = slices.BinarySearch(headingWords, strings.TrimSuffix(word, "s")); !isStandard {
				break
			}
		}
	}
	if !isStandard && (len(label) < 7 || label != strings.ToUpper(label)) {
		return "", 0, false
	}
	length += len(label)
	match := labelDelimiter.FindStringSubmatch(text[length:])
	if match == nil || !isStandard && match[1] == "" {
		return "", 0, false
	}
	return label, length + len(match[0]), isStandard
}

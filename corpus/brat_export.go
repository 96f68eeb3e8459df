package corpus

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// bratDefaultDatabase prefixes an id such as 672, since brat requires a reference of the form DATABASE:ID.
const bratDefaultDatabase = "ID:"

var bratReference = regexp.MustCompile(`^\S+?:\S`)

// isLineBreak reports whether r ends a line for Python's codecs reader, with which brat reads a .ann file.
func isLineBreak(r rune) bool {
	return strings.ContainsRune("\n\r\v\f\x1c\x1d\x1e\u0085\u2028\u2029", r)
}

func replaceLineBreak(r rune) rune {
	if isLineBreak(r) {
		return ' '
	}
	return r
}

// splitAtLineBreaks returns sorted, disjoint fragments without line breaks. brat compares the text of a T line
// with the document, so a fragment cannot hold one. wrapped is the value for bratNote.Wrapped.
func splitAtLineBreaks(text []rune, fragments []Span) (split []Span, wrapped []int) {
	start := 0
	for _, f := range slices.SortedFunc(slices.Values(fragments), func(a, b Span) int { return a.Start - b.Start }) {
		start = max(start, f.Start)
		firstIndex := len(split)
		for i := start; i <= f.Stop; i++ {
			if i == f.Stop || isLineBreak(text[i]) {
				if i > start {
					if len(split) > firstIndex {
						wrapped = append(wrapped, start)
					}
					split = append(split, Span{start, i})
				}
				start = min(i+1, f.Stop)
			}
		}
	}
	if split == nil {
		return []Span{{fragments[0].Start, fragments[0].Start}}, nil
	}
	return split, wrapped
}

func writeBrat(r *Record) ([]Piece, error) {
	list, argumentIndexes, err := r.indexArguments()
	if err != nil {
		return nil, err
	}
	var ann strings.Builder
	counts := map[string]int{}
	add := func(typeName, format string, args ...any) string {
		counts[typeName]++
		id := fmt.Sprint(typeName, counts[typeName])
		fmt.Fprintf(&ann, "%s\t%s\n", id, strings.Map(replaceLineBreak, fmt.Sprintf(format, args...)))
		return id
	}
	annotate := func(id string, note bratNote) {
		if note.Label == toBratType(note.Label) && note.Negated == nil {
			note.Label = ""
		}
		if text, err := toJSON(note); err == nil && text != "{}" {
			add("#", "AnnotatorNotes %s\t%s", id, text)
		}
	}
	text := []rune(r.Text)
	for _, m := range list {
		fragments, wrapped := splitAtLineBreaks(text, m.Fragments)
		mention, _ := joinSpans(text, fragments)
		id := add("T", "%s %s\t%s", toBratType(m.Label), formatFragments(fragments, ";", " "), mention)
		if reference := strings.Join(strings.Fields(m.ConceptID), " "); reference != "" {
			if !bratReference.MatchString(reference) || strings.HasPrefix(reference, bratDefaultDatabase) {
				reference = bratDefaultDatabase + reference
			}
			add("N", "Reference %s %s\t%s", id, reference, replaceLineBreaks(m.ConceptName))
		}
		if m.Status != "" {
			add("A", "Status %s %s", id, toBratType(m.Status))
		}
		if m.Experiencer == "other" {
			add("A", "Experiencer %s other", id)
		}
		for name, value := range m.iterateAttributes() {
			add("A", "%s %s %s", strings.ToUpper(name[:1])+name[1:], id, strings.Join(strings.Fields(value), "_"))
		}
		annotate(id, bratNote{Label: m.Label, Score: m.Score, Wrapped: wrapped})
	}
	for i, relation := range r.Relations {
		if min(argumentIndexes[i][0], argumentIndexes[i][1]) < 0 {
			return nil, errors.New("brat needs offsets for both arguments of a relation; export it to BioC or PubTator")
		}
		id := add("R", "%s Arg1:T%d Arg2:T%d", relation.bratType(), argumentIndexes[i][0]+1, argumentIndexes[i][1]+1)
		annotate(id, bratNote{Label: relation.Predicate, Score: relation.Score, Negated: relation.Negated, Direction: relation.Direction, Speculative: relation.Speculative})
	}
	stem := FileStem(r.ID)
	return []Piece{{stem + ".txt", r.Text}, {stem + ".ann", ann.String()}}, nil
}

// BratConfig collects the types in exported annotations, since brat rejects a type that is not in annotation.conf.
type BratConfig map[string]bool

// Add records the types in the content of a .ann file from Export.
func (c BratConfig) Add(annotations string) {
	for line := range strings.Lines(annotations) {
		if words := strings.Fields(line); len(words) > 1 && (line[0] == 'T' || line[0] == 'R') {
			c[line[:1]+words[1]] = true
		} else if len(words) > 3 && line[0] == 'A' && words[1] != "Status" && words[1] != "Experiencer" {
			c["A"+words[1]+" "+words[3]] = true
		}
	}
}

// String returns the content of annotation.conf.
func (c BratConfig) String() string {
	var entities, relations, attributes, attributeName string
	for _, key := range slices.Sorted(maps.Keys(c)) {
		if key[0] == 'T' {
			entities += key[1:] + "\n"
		} else if name, value, _ := strings.Cut(key[1:], " "); key[0] == 'A' && name == attributeName {
			attributes = strings.TrimSuffix(attributes, "\n") + "|" + value + "\n"
		} else if key[0] == 'A' {
			attributes, attributeName = attributes+name+"\tArg:<ENTITY>, Value:"+value+"\n", name
		} else {
			relations += key[1:] + "\tArg1:<ENTITY>, Arg2:<ENTITY>\n"
		}
	}
	return "[entities]\n" + entities + "\n[relations]\n" + relations + "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>\n\n[events]\n\n" +
		"[attributes]\nStatus\tArg:<ENTITY>, Value:present|uncertain|absent|normal\nExperiencer\tArg:<ENTITY>, Value:patient|other\n" + attributes
}

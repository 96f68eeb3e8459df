package corpus

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Piece is one or more lines of an exported file, without the final line ending.
type Piece struct {
	Filename string // "" for a format that is a single file
	Content  string
}

// writer serializes a record as a segment of a single file (record), or as separate files (files).
type writer struct {
	head, tail string // the lines before the first record and after the last
	separator  string // follows each record except the last
	record     func(*Record) (string, error)
	files      func(*Record) ([]Piece, error)
	needsText  bool
}

var writers = map[string]writer{
	"gutbrainie_6.1":        newGutbrainieEntityWriter(false),
	"gutbrainie_6.2.1":      newGutbrainieRelationWriter("binary_tag_based_relations", labelPairs),
	"gutbrainie_6.2.2":      newGutbrainieRelationWriter("ternary_tag_based_relations", labelTriples),
	"gutbrainie_6.2.3":      newGutbrainieRelationWriter("ternary_mention_based_relations", mentionTriples),
	"gutbrainie_2026_6.1.1": newGutbrainieEntityWriter(false),
	"gutbrainie_2026_6.1.2": newGutbrainieEntityWriter(true),
	"gutbrainie_2026_6.2.1": newGutbrainieRelationWriter("mention_level_relations", mentionTriples),
	"gutbrainie_2026_6.2.2": newGutbrainieRelationWriter("concept_level_relations", conceptTriples),
	"biocreative":           newExamWriter(false),
	"biocreative_gold":      newExamWriter(true),
	"pubtator":              {record: writePubTator, needsText: true},
	"bioc_xml":              biocXMLWriter,
	"bioc_json":             biocJSONWriter,
	"brat":                  {files: writeBrat, needsText: true},
}

// Export serializes one record of a sequence. Pieces without a Filename must be written in order, each followed
// by a newline; a Piece with a Filename is that file's exact content.
func Export(format string, r *Record, first, last bool) ([]Piece, error) {
	w, ok := writers[format]
	if !ok {
		return nil, fmt.Errorf("unknown export format %q; the formats are %s", format, strings.Join(slices.Sorted(maps.Keys(writers)), ", "))
	}
	if r.ID == "" {
		return nil, errors.New("a doc_id is empty")
	}
	if w.needsText && r.Text == "" && len(r.Mentions)+len(r.Relations) > 0 {
		return nil, errNoText
	}
	if r.Text != "" {
		if err := r.prepareExport(); err != nil {
			return nil, err
		}
	}
	if w.files != nil {
		return w.files(r)
	}
	content, err := w.record(r)
	if err != nil {
		return nil, err
	}
	if first && w.head != "" {
		content = w.head + "\n" + content
	}
	if !last {
		content += w.separator
	} else if w.tail != "" {
		content += "\n" + w.tail
	}
	return []Piece{{Content: content}}, nil
}

// prepareExport sets each mention's Text from the document, and rejects a mention that does not match it.
func (r *Record) prepareExport() error {
	if r.Text != r.Title && !strings.HasPrefix(r.Text, r.Title+"\n") {
		r.Title = ""
	}
	text := []rune(r.Text)
	for i, m := range r.listMentionsAndArguments() {
		extent, hasOffsets := m.Extent()
		switch actual, _ := joinSpans(text, m.Fragments); {
		case !hasOffsets:
		case m.matchesText(text, m.Fragments):
			m.Text = actual
		case i < len(r.Mentions) || !isDiscontinuousMatch(actual, m.Text):
			return fmt.Errorf("the mention at offsets %d-%d %w", extent.Start, extent.Stop, errTextMismatch)
		}
	}
	return nil
}

// isDiscontinuousMatch reports whether mention is extent with gaps. A relation row has only its arguments' extents.
func isDiscontinuousMatch(extent, mention string) bool {
	words := strings.Fields(mention)
	matches := len(words) > 1 && strings.HasPrefix(extent, words[0]) && strings.HasSuffix(extent, words[len(words)-1])
	for i := 0; matches && i < len(words); i++ {
		_, extent, matches = strings.Cut(extent, words[i])
	}
	return matches
}

var (
	errTextMismatch = errors.New("does not match its document's text; pass the documents that the rows were extracted from, or correct or remove the row")
	errNoText       = errors.New("this format needs the documents' texts; pass them as documents (--documents on the command line)")
	errNoOffsets    = errors.New("this format needs a start and a stop for every mention")
)

// getAssertedRelations returns the relations that are not negated, for formats without negation.
func (r *Record) getAssertedRelations() []Relation {
	return slices.DeleteFunc(slices.Clone(r.Relations), func(relation Relation) bool { return relation.isNegated() })
}

// indexArguments returns r.Mentions followed by the relation arguments that are not among them.
// argumentIndexes has each relation's two indexes into list, or -1 for an argument without offsets.
func (r *Record) indexArguments() (list []Mention, argumentIndexes [][2]int, err error) {
	// A relation row has only the extent of a discontinuous argument.
	key := func(m Mention) string {
		extent, _ := m.Extent()
		return fmt.Sprint(extent, m.Label)
	}
	list = slices.Clone(r.Mentions)
	index := map[string]int{}
	for i, m := range slices.Backward(list) {
		if m.Fragments == nil {
			return nil, nil, errNoOffsets
		}
		index[key(m)] = i
	}
	for _, relation := range r.Relations {
		indexes := [2]int{-1, -1}
		for side, argument := range []Mention{relation.Subject, relation.Object} {
			if argument.Fragments == nil {
				continue
			}
			if _, known := index[key(argument)]; !known {
				index[key(argument)] = len(list)
				list = append(list, argument)
			}
			indexes[side] = index[key(argument)]
		}
		argumentIndexes = append(argumentIndexes, indexes)
	}
	return list, argumentIndexes, nil
}

// deduplicate removes duplicates and preserves order.
func deduplicate[T comparable](items []T) []T {
	seen := map[T]bool{}
	kept := []T{}
	for _, item := range items {
		if !seen[item] {
			seen[item] = true
			kept = append(kept, item)
		}
	}
	return kept
}

func formatFragments(spans []Span, between, within string) string {
	parts := make([]string, len(spans))
	for i, s := range spans {
		parts[i] = fmt.Sprint(s.Start, within, s.Stop)
	}
	return strings.Join(parts, between)
}

func toJSON(v any) (string, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return strings.TrimSuffix(out.String(), "\n"), err
}

package ontology

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/internal/delimited"
)

var (
	idHeaderPattern      = regexp.MustCompile(`(?i)^(\w+[ _.-]?)?(id|identifier|curie|code|accession)$`)
	nameHeaderPattern    = regexp.MustCompile(`(?i)^(\w+[ _.-]?)?(name|label|term)(_txt)?$`)
	synonymHeaderPattern = regexp.MustCompile(`(?i)^(synonyms?|alias(es)?)$`)
	curiePattern         = regexp.MustCompile(`^[A-Za-z][\w.]*:[^\s,;|]+$`)
)

// tableLayout describes a table of ids and names. id, name and synonyms are column indexes; synonyms may be -1.
type tableLayout struct {
	delimited.Dialect
	columnCount        int
	firstRow           int // the index of the first line of data
	id, name, synonyms int
}

// detectLayout uses the first line that is a header with id and name columns, or a pair of a CURIE and a name.
func detectLayout(lines []string) (layout tableLayout, err error) {
	if delimited.FindHeader(lines, func(h *delimited.Header) bool {
		fields, dialect := h.Names(), delimited.Dialect{Separator: h.Separator, Quoted: true}
		if id, name := findColumn(fields, idHeaderPattern), findColumn(fields, nameHeaderPattern); id >= 0 && name >= 0 {
			layout = tableLayout{dialect, len(fields), h.Index + 1, id, name, slices.IndexFunc(fields, synonymHeaderPattern.MatchString)}
		} else if id := slices.IndexFunc(fields, curiePattern.MatchString); id >= 0 && len(fields) == 2 {
			layout = tableLayout{dialect, 2, h.Index, id, 1 - id, -1}
		}
		return layout.columnCount > 0
	}) == nil {
		err = errors.New("no terms found; expected OBO, OBO Graphs JSON, or a table with one column headed id and one headed name")
	}
	return layout, err
}

// findColumn returns the index of the only field that matches pattern, or of the only unprefixed one (id beside parent_id), or -1.
func findColumn(fields []string, pattern *regexp.Regexp) int {
	var matching, unprefixed []int
	for i, field := range fields {
		if pattern.MatchString(field) {
			if matching = append(matching, i); !strings.ContainsAny(field, " _.-") {
				unprefixed = append(unprefixed, i)
			}
		}
	}
	for _, found := range [][]int{matching, unprefixed} {
		if len(found) == 1 {
			return found[0]
		}
	}
	return -1
}

// parseTable reads a table of ids and names. An id's first row gives its name, and any others its synonyms.
// Rows never span lines, so a stray quote affects only its own row.
func parseTable(source string) (*Ontology, error) {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(source), "\n")
	layout, err := detectLayout(lines)
	if err != nil {
		return nil, err
	}
	var terms []*Term
	var problems []string
	byID, lineNumber := map[string]*Term{}, layout.firstRow
	for _, line := range lines[layout.firstRow:] {
		lineNumber++
		fields := layout.SplitTrimmed(line)
		if len(fields) > layout.columnCount && strings.Join(fields[layout.columnCount:], "") != "" {
			return nil, fmt.Errorf("line %d has %d fields, and the first has %d; put a name that contains %q in quotes", lineNumber, len(fields), layout.columnCount, layout.Separator)
		}
		field := func(i int) string {
			if i < 0 || i >= len(fields) {
				return ""
			}
			return fields[i]
		}
		id, name := field(layout.id), field(layout.name)
		if id == "" || name == "" {
			if strings.Join(fields, "") != "" {
				problems = append(problems, fmt.Sprintf("line %d lacks an id or a name and is skipped", lineNumber))
			}
			continue
		}
		if byID[id] == nil {
			byID[id] = &Term{ID: id, Name: name}
			terms = append(terms, byID[id])
		}
		for _, synonym := range append(strings.Split(field(layout.synonyms), "|"), name) {
			if synonym = strings.TrimSpace(synonym); synonym != "" && synonym != byID[id].Name {
				byID[id].addSynonym(Synonym{Text: synonym, Scope: "EXACT"})
			}
		}
	}
	return New("", terms, problems)
}

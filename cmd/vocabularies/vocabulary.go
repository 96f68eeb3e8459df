package main

import (
	"bufio"
	"bytes"
	"embed"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"go.yaml.in/yaml/v3"

	"github.com/lamella-sql/lamella/index/concept"
)

//go:embed rules/*.yaml
var ruleFiles embed.FS

// A vocabulary is an index under construction. Its exported fields come from its file in rules/.
type vocabulary struct {
	concept.Metadata `yaml:",inline"`
	// Trees lists the prefixes of the MeSH tree numbers in each subset.
	Trees map[string][]string
	// Overrides maps a concept's name to synonyms that outrank all others.
	Overrides map[string][]string

	entries   map[string]*entry
	mergedIDs map[string]string
	// heldOut has the mentions that -validate scores.
	heldOut []mention
}

// An entry is a concept, the subsets that it is in, and the names that link to it.
type entry struct {
	concept.Concept
	subsets []string
	names   []concept.Name
	// isMinor marks a concept whose names need an exact match.
	isMinor bool
}

func loadRules(name string) (*vocabulary, error) {
	data, err := ruleFiles.ReadFile("rules/" + name + ".yaml")
	if err != nil {
		return nil, err
	}
	v := &vocabulary{entries: map[string]*entry{}, mergedIDs: map[string]string{}}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	return v, decoder.Decode(v)
}

func (v *vocabulary) addEntry(id, name string, subsets ...string) *entry {
	e := &entry{Concept: concept.Concept{ID: id, Name: name}, subsets: subsets}
	v.entries[id] = e
	return e
}

// addName makes text link to e, in e's subsets unless others are given.
func (e *entry) addName(text string, priority concept.Priority, subsets ...string) {
	if subsets == nil {
		subsets = e.subsets
	}
	e.names = append(e.names, concept.Name{Text: text, Priority: priority, Subsets: subsets, ExactOnly: e.isMinor})
}

// addSynonym is addName for a text that is listed among the concept's synonyms too.
func (e *entry) addSynonym(text string, priority concept.Priority, subsets ...string) {
	if text != e.Name && !slices.Contains(e.Synonyms, text) {
		e.Synonyms = append(e.Synonyms, text)
	}
	e.addName(text, priority, subsets...)
}

func (v *vocabulary) listEntries() []*entry {
	return slices.SortedFunc(maps.Values(v.entries), func(a, b *entry) int { return strings.Compare(a.ID, b.ID) })
}

func (v *vocabulary) addOverrides() error {
	remaining := maps.Clone(v.Overrides)
	for _, e := range v.listEntries() {
		for _, synonym := range remaining[e.Name] {
			e.addSynonym(synonym, concept.Override)
		}
		delete(remaining, e.Name)
	}
	if len(remaining) > 0 {
		return fmt.Errorf("overrides: no concept is named %q", slices.Sorted(maps.Keys(remaining)))
	}
	return nil
}

func (v *vocabulary) encode(level zstd.EncoderLevel) ([]byte, error) {
	builder := concept.NewBuilder(v.Metadata)
	for _, e := range v.listEntries() {
		builder.AddConcept(&e.Concept)
		for _, name := range e.names {
			builder.AddName(e.ID, name)
		}
	}
	for oldID, currentID := range v.mergedIDs {
		builder.AddMergedID(oldID, currentID)
	}
	return builder.Encode(level)
}

// readTable returns the rows of a gzipped, unquoted, tab-separated file, each padded to fieldCount fields.
func (j *job) readTable(path string, fieldCount int, hasHeader bool) ([][]string, error) {
	data, err := os.ReadFile(filepath.Join(j.dataDirectory, path))
	if err != nil {
		return nil, err
	}
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var rows [][]string
	scanner := bufio.NewScanner(reader)
	for scanner.Scan() {
		fields := strings.Split(scanner.Text(), "\t")
		rows = append(rows, append(fields, make([]string, max(0, fieldCount-len(fields)))...))
	}
	if hasHeader && len(rows) > 0 {
		rows = rows[1:]
	}
	return rows, scanner.Err()
}

func splitList(field, separator string) []string {
	return slices.DeleteFunc(strings.Split(field, separator), func(item string) bool { return item == "" })
}

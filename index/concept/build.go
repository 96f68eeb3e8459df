package concept

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// A Priority decides between the concepts that share a name. If the highest is tied, none is linked.
type Priority uint8

// The priorities, lowest first. A source may add up to MaxBonus to one, to order its own names.
const (
	// Derived is for a form that the builder infers, such as "L. reuteri".
	Derived Priority = iota * (MaxBonus + 1)
	// Learned is for a mention in a corpus.
	Learned
	// Synonym is for another name in the vocabulary.
	Synonym
	// Preferred is for the concept's name.
	Preferred
	// Override is for a synonym that the builder's author gives.
	Override

	MaxBonus = 15
)

// A Name is a phrase that links to a concept.
type Name struct {
	Text     string
	Priority Priority
	// Subsets lists those of Metadata.Subsets in which the name holds.
	Subsets []string
	// ExactOnly leaves out the keys of WordRules, to save space.
	ExactOnly bool
}

// A Builder writes an index file.
type Builder struct {
	header   header
	concepts []row
	postings map[string][]posting
}

// NewBuilder returns a Builder for a vocabulary whose ids all start with metadata.Prefix.
func NewBuilder(metadata Metadata) *Builder {
	return &Builder{header: header{Metadata: metadata}, postings: map[string][]posting{}}
}

func (m *Metadata) getRules(subset string) (name string, rules *Rules) {
	if rules := m.Rules[subset]; rules != nil {
		return subset, rules
	}
	return "", cmp.Or(m.Rules[""], &Rules{})
}

func (b *Builder) getLocalID(id string) string { return strings.TrimPrefix(id, b.header.Prefix) }

func cleanField(field string) string {
	return strings.Map(func(r rune) rune { return max(r, ' ') }, field)
}

// AddConcept stores c, without making any of its names link to it.
func (b *Builder) AddConcept(c *Concept) {
	var parents, synonyms []string
	for _, parent := range c.Parents {
		parents = append(parents, b.getLocalID(parent))
	}
	for _, synonym := range c.Synonyms {
		synonyms = append(synonyms, cleanField(synonym))
	}
	fields := []string{cleanField(c.Name), c.Rank, strings.Join(parents, listSeparator), strings.Join(synonyms, listSeparator)}
	b.concepts = append(b.concepts, row{b.getLocalID(c.ID), strings.Join(fields, "\t")})
	b.header.ConceptCount++
}

// AddMergedID makes oldID resolve to the concept currentID.
func (b *Builder) AddMergedID(oldID, currentID string) {
	b.concepts = append(b.concepts, row{b.getLocalID(oldID), mergedMarker + b.getLocalID(currentID)})
}

// AddName makes name link to the concept id.
func (b *Builder) AddName(id string, name Name) {
	tokens := tokenize(name.Text)
	if len(tokens) == 0 {
		return
	}
	p := posting{localID: b.getLocalID(id), priority: name.Priority}
	for _, subset := range name.Subsets {
		p.subsets |= 1 << slices.Index(b.header.Subsets, subset)
	}
	for _, subset := range append([]string{""}, name.Subsets...) {
		rulesName, rules := b.header.getRules(subset)
		if rulesName != subset {
			continue
		}
		b.addPosting(rules.buildExactKey(tokens), p)
		if rules.Words != nil && !name.ExactOnly {
			b.addPosting(rules.Words.buildWordKey(rulesName, tokens), p)
		}
	}
}

func (b *Builder) addPosting(key string, p posting) {
	if key == "" {
		return
	}
	postings := b.postings[key]
	if at := slices.IndexFunc(postings, func(known posting) bool { return known.localID == p.localID && known.subsets == p.subsets }); at >= 0 {
		postings[at].priority = max(postings[at].priority, p.priority)
	} else {
		b.postings[key] = append(postings, p)
	}
}

// Encode returns the index file. The same input gives the same bytes.
func (b *Builder) Encode(level zstd.EncoderLevel) ([]byte, error) {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(level), zstd.WithEncoderCRC(false), zstd.WithEncoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	names := make([]row, 0, len(b.postings))
	for key, postings := range b.postings {
		slices.SortFunc(postings, func(x, y posting) int {
			return cmp.Or(cmp.Compare(y.priority, x.priority), strings.Compare(x.localID, y.localID), cmp.Compare(x.subsets, y.subsets))
		})
		fields := make([]string, len(postings))
		for i, p := range postings {
			fields[i] = p.encode()
		}
		names = append(names, row{key, strings.Join(fields, "\t")})
	}
	var body []byte
	body, b.header.Concepts = appendTable(body, b.concepts, encoder)
	body, b.header.Names = appendTable(body, names, encoder)
	line, err := json.Marshal(b.header)
	if err != nil {
		return nil, err
	}
	data := fmt.Appendf(nil, "%s%s\n%s", signature, line, body)
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), nil
}

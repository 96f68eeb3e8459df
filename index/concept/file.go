package concept

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"iter"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// An index file is its signature, a header as one line of JSON, the blocks of two tables, and the CRC-32 of all that.
// The version in the signature changes with the layout and with the keys that a name gets.
const signature = "lamella vocabulary 1\n"

// Metadata describes a vocabulary.
type Metadata struct {
	// Prefix is what the ids start with, such as "MESH:". It is empty if they differ.
	Prefix  string `json:"prefix"`
	Release string `json:"release"`
	Credit  string `json:"credit"`
	// Subsets names the parts of the vocabulary that a Linker can be limited to, 64 at most.
	Subsets []string `json:"subsets"`
	// Ranks lists the ranks that a concept can have.
	Ranks []string `json:"ranks,omitempty"`
	// SynonymTypes lists the types of synonym, beside the exact ones, that are names in an ontology that takes these rules.
	SynonymTypes []string `json:"synonym_types,omitempty" yaml:"synonym_types"`
	// Rules holds the linking rules of a subset, and under "" those of the others and of the whole vocabulary.
	Rules map[string]*Rules `json:"rules"`
}

type header struct {
	Metadata
	ConceptCount int `json:"concept_count"`
	// Concepts maps an id without its prefix to name, rank, parents and synonyms, or to "=" and the id that it was merged into.
	Concepts *table `json:"concepts"`
	// Names maps a key to its postings, highest priority first.
	Names *table `json:"names"`
}

const (
	listSeparator = "\x1f"
	mergedMarker  = "\t="
)

// Open reads the header of an index file. It keeps data, and decodes the rest on demand.
func Open(data []byte) (*Vocabulary, error) {
	if !bytes.HasPrefix(data, []byte(signature)) {
		return nil, fmt.Errorf("the file does not start with %q", signature)
	}
	end := len(data) - crc32.Size
	checksum := crc32.ChecksumIEEE(data[:end])
	if checksum != binary.LittleEndian.Uint32(data[end:]) {
		return nil, errors.New("the file's checksum differs from its content")
	}
	line, body, _ := bytes.Cut(data[len(signature):end], []byte("\n"))
	h := new(header)
	if err := json.Unmarshal(line, h); err != nil {
		return nil, err
	}
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0))
	if err != nil {
		return nil, err
	}
	h.Concepts.attach(body, decoder)
	h.Names.attach(body, decoder)
	v := newVocabulary(h, h.Release, h.ConceptCount, fmt.Sprintf("%08x", checksum))
	v.Metadata = h.Metadata
	return v, nil
}

// trimPrefix returns id without the vocabulary's prefix, which may be in any letter case, end in an underscore, or be part of an OBO IRI.
func (h *header) trimPrefix(id string) (string, bool) {
	if h.Prefix == "" {
		return id, true
	}
	prefix, local := SplitID(id)
	return local, strings.EqualFold(prefix+":", h.Prefix)
}

// SplitID returns the prefix and the local part of a CURIE or an OBO IRI.
func SplitID(id string) (prefix, local string) {
	id = strings.TrimSpace(id[strings.LastIndexByte(id, '/')+1:])
	if at := strings.IndexAny(id, ":_"); at >= 0 {
		return id[:at], id[at+1:]
	}
	return "", id
}

func (h *header) resolve(id string) *Concept {
	local, ok := h.trimPrefix(id)
	if !ok {
		return nil
	}
	return h.getConcept(local)
}

func (h *header) getConcept(local string) *Concept {
	value := h.Concepts.get(local)
	if current, isMerged := strings.CutPrefix(value, mergedMarker); isMerged {
		local, value = current, h.Concepts.get(current)
	}
	if value == "" {
		return nil
	}
	return h.decodeConcept(row{local, value})
}

func (h *header) decodeConcept(r row) *Concept {
	fields := strings.SplitN(r.value, "\t", 4)
	c := &Concept{ID: h.Prefix + r.key, Name: fields[0], Rank: fields[1], Parents: splitList(fields[2]), Synonyms: splitList(fields[3])}
	for i, parent := range c.Parents {
		c.Parents[i] = h.Prefix + parent
	}
	return c
}

func splitList(field string) []string {
	if field == "" {
		return nil
	}
	return strings.Split(field, listSeparator)
}

func (h *header) scanConcepts() iter.Seq[*Concept] {
	return func(yield func(*Concept) bool) {
		for r := range h.Concepts.scanAll() {
			if !strings.HasPrefix(r.value, mergedMarker) && !yield(h.decodeConcept(r)) {
				return
			}
		}
	}
}

// A posting says that a key names a concept.
type posting struct {
	localID  string
	priority Priority
	// subsets has a bit for each of Metadata.Subsets in which it holds.
	subsets uint64
}

func (p posting) encode() string {
	return p.localID + listSeparator + string(rune(' '+p.priority)) + strconv.FormatUint(p.subsets, 36)
}

func decodePostings(value string) iter.Seq[posting] {
	return func(yield func(posting) bool) {
		if value == "" {
			return
		}
		for field := range strings.SplitSeq(value, "\t") {
			localID, rest, _ := strings.Cut(field, listSeparator)
			// encode wrote the number, and the checksum covers it.
			subsets, _ := strconv.ParseUint(rest[1:], 36, 64)
			if !yield(posting{localID, Priority(rest[0] - ' '), subsets}) {
				return
			}
		}
	}
}

package corpus

import (
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"strings"
	"sync"
)

// brat stores a document in NAME.txt and its annotations in NAME.ann.
var bratFormat = format{
	name:     "brat",
	contents: documents | mentions | relations,
	detect: func(path, _ string) bool {
		_, ext := splitName(path)
		return ext == ".ann" || ext == ".txt" && findWithExtension(path, ".ann") != ""
	},
	read: func(s *source, emit emitFunc) error {
		if _, ext := splitName(s.path); ext == ".ann" {
			return errors.New("the .txt file of the same name is missing")
		}
		return s.readStandoff(findWithExtension(s.path, ".ann"), func(r *Record) error {
			if id, err := url.PathUnescape(r.ID); err == nil && FileStem(id) == r.ID {
				r.ID = id
			}
			return emit(r)
		}, readBratAnnotations)
	},
}

// bratNote is the JSON in an AnnotatorNotes line, for values that brat has no field for.
type bratNote struct {
	Label       string   `json:"label,omitempty"` // set if it differs from the brat type
	Score       *float64 `json:"score,omitempty"`
	Negated     *bool    `json:"negated,omitempty"`
	Direction   string   `json:"direction,omitempty"`
	Speculative *bool    `json:"speculative,omitempty"`
	// Wrapped lists the start of each fragment that was split from the previous one at a line break.
	Wrapped []int `json:"wrapped,omitempty"`
}

// bratLine is an annotation with references, which are resolved after the whole file is read.
type bratLine struct {
	number int
	id     string
	words  []string
	text   string
}

func readBratAnnotations(s *source, r *Record) error {
	index := map[string]int{}
	var relationLines, properties []bratLine
	for line := range s.lines() {
		if strings.TrimSpace(line) == "" {
			continue
		}
		id, rest, _ := strings.Cut(line, "\t")
		middle, text, _ := strings.Cut(rest, "\t")
		l := bratLine{s.line, strings.TrimSpace(id), strings.Fields(middle), text}
		if len(l.words) < 2 || l.id == "" || !strings.Contains("TRENAM#*", l.id[:1]) {
			if len(l.words) == 1 && strings.HasPrefix(l.id, "E") {
				continue // an event without arguments
			}
			return errors.New("expected an id such as T1, a tab, and the annotation")
		}
		switch l.id[0] {
		case 'T':
			fragments, err := parseFragments(strings.Join(l.words[1:], " "), ";", " ")
			if err != nil {
				return err
			}
			index[l.id] = len(r.Mentions)
			r.Mentions = append(r.Mentions, Mention{Fragments: fragments, Label: l.words[0], Text: text})
		case 'R', 'E', '*':
			relationLines = append(relationLines, l)
		default:
			properties = append(properties, l)
		}
	}
	notes := map[string]bratNote{}
	getRunes := sync.OnceValue(func() []rune { return []rune(r.Text) })
	for _, l := range properties {
		var note bratNote
		if l.id[0] == '#' && json.Unmarshal([]byte(l.text), &note) == nil {
			notes[l.words[1]] = note
		}
		if i, ok := index[l.words[1]]; ok {
			r.Mentions[i].setBratProperty(l, note)
			if note.Wrapped != nil {
				r.Mentions[i].joinAtLineBreaks(getRunes(), note.Wrapped)
			}
		}
	}
	if s.requested != relations {
		return nil
	}
	for _, l := range relationLines {
		if l.id[0] != 'R' {
			s.skippedCount++
			continue
		}
		if s.line = l.number; len(l.words) != 3 {
			return errors.New("a relation needs a type and two arguments")
		}
		if strings.HasPrefix(l.words[1], "Arg2:") {
			l.words[1], l.words[2] = l.words[2], l.words[1]
		}
		var arguments []Mention
		for _, argument := range l.words[1:] {
			_, target, _ := strings.Cut(argument, ":")
			if i, ok := index[target]; ok {
				arguments = append(arguments, r.Mentions[i])
			} else if strings.HasPrefix(target, "T") {
				return errors.New("the relation refers to a mention that the file does not have")
			}
		}
		if len(arguments) < 2 {
			s.skippedCount++
			continue
		}
		note := notes[l.id]
		relation := Relation{Subject: arguments[0], Object: arguments[1], Predicate: l.words[0], Score: note.Score, Direction: note.Direction, Speculative: note.Speculative}
		if noted := (Relation{Predicate: note.Label, Negated: note.Negated}); noted.bratType() == l.words[0] {
			relation.Predicate, relation.Negated = noted.Predicate, noted.Negated
		}
		r.Relations = append(r.Relations, relation)
	}
	return nil
}

func (m *Mention) setBratProperty(l bratLine, note bratNote) {
	switch name := strings.ToLower(l.words[0]); {
	case l.id[0] == '#':
		if note.Score != nil {
			m.Score = note.Score
		}
		if note.Label != "" && toBratType(note.Label) == m.Label {
			m.Label = note.Label
		}
	case l.id[0] == 'N' && len(l.words) > 2:
		m.ConceptID = strings.TrimPrefix(m.ConceptID+"|"+strings.TrimPrefix(strings.Join(l.words[2:], " "), bratDefaultDatabase), "|")
	case name == "status" && len(l.words) > 2:
		m.Status = l.words[2]
	case name == "experiencer" && len(l.words) > 2:
		m.Experiencer = l.words[2]
	case len(l.words) > 2 && m.SetAttribute(name, strings.ReplaceAll(l.words[2], "_", " ")):
	case len(l.words) == 2 && (name == "negation" || name == "negated"):
		m.Status = "absent"
	case len(l.words) == 2 && name == "speculation" && m.Status == "":
		m.Status = "uncertain"
	}
}

// joinAtLineBreaks undoes splitAtLineBreaks.
func (m *Mention) joinAtLineBreaks(text []rune, wrapped []int) {
	if !m.matchesText(text, m.Fragments) {
		return
	}
	joined := m.Fragments[:1]
	for _, f := range m.Fragments[1:] {
		if last := &joined[len(joined)-1]; slices.Contains(wrapped, f.Start) && last.Stop <= f.Start &&
			strings.TrimFunc(string(text[last.Stop:f.Start]), isLineBreak) == "" {
			last.Stop = f.Stop
		} else {
			joined = append(joined, f)
		}
	}
	m.Fragments = joined
	m.Text, _ = joinSpans(text, joined)
}

// toBratType replaces the characters that brat does not allow in a type.
func toBratType(label string) string {
	if label == "" {
		return "Entity"
	}
	return strings.Map(func(r rune) rune {
		if isNameCharacter(r) {
			return r
		}
		return '_'
	}, label)
}

func (r *Relation) isNegated() bool { return r.Negated != nil && *r.Negated }

func (r *Relation) bratType() string {
	if r.isNegated() {
		return "not_" + toBratType(r.Predicate)
	}
	return toBratType(r.Predicate)
}

package corpus

import (
	"errors"
	"strings"
)

type gutbrainieEntity struct {
	Start    int    `json:"start_idx"`
	End      int    `json:"end_idx"`
	Location string `json:"location"`
	Text     string `json:"text_span"`
	Label    string `json:"label"`
	URI      string `json:"uri,omitempty"`
}

type gutbrainieRelation struct {
	Subject      string `json:"subject_text_span,omitempty"`
	SubjectURI   string `json:"subject_uri,omitempty"`
	SubjectLabel string `json:"subject_label"`
	Predicate    string `json:"predicate,omitempty"`
	Object       string `json:"object_text_span,omitempty"`
	ObjectURI    string `json:"object_uri,omitempty"`
	ObjectLabel  string `json:"object_label"`
}

// newGutbrainieWriter writes a submission. Duplicates are removed, since the 2025 scorer counts each as a true positive.
func newGutbrainieWriter[T comparable](key string, list func(*Record) ([]T, error)) writer {
	return writer{head: "{", separator: ",", tail: "}", record: func(r *Record) (string, error) {
		items, err := list(r)
		if err != nil {
			return "", err
		}
		object, err := toJSON(map[string]map[string][]T{r.ID: {key: deduplicate(items)}})
		if err != nil {
			return "", err
		}
		return object[1 : len(object)-1], nil
	}}
}

// newGutbrainieEntityWriter omits entities without a URI if withURIs, since they can only be false positives.
func newGutbrainieEntityWriter(withURIs bool) writer {
	return newGutbrainieWriter("entities", func(r *Record) ([]gutbrainieEntity, error) { return listGutbrainieEntities(r, withURIs) })
}

func listGutbrainieEntities(r *Record, withURIs bool) (entities []gutbrainieEntity, err error) {
	if len(r.Mentions) > 0 && r.Text == "" {
		return nil, errNoText
	}
	if r.TitleUnknown && strings.Contains(r.Text, "\n") {
		return nil, errors.New("GutBrainIE counts offsets from the title or the abstract; give the documents a title column")
	}
	body := r.getBodyOffset()
	for _, m := range r.Mentions {
		if len(m.Fragments) != 1 {
			return nil, errors.New("GutBrainIE needs each mention to be one span; export discontinuous mentions to brat or BioC")
		}
		var uri string
		if withURIs {
			if uri, err = formatGutbrainieURI(m); err != nil {
				return nil, err
			} else if uri == "" {
				continue
			}
		}
		switch s := m.Fragments[0]; {
		case s.Start >= body:
			entities = append(entities, gutbrainieEntity{s.Start - body, s.Stop - body - 1, "abstract", m.Text, m.Label, uri})
		case s.Stop < body:
			entities = append(entities, gutbrainieEntity{s.Start, s.Stop - 1, "title", m.Text, m.Label, uri})
		default:
			return nil, errors.New("a mention spans the title and the abstract, which GutBrainIE cannot represent")
		}
	}
	return entities, nil
}

// relationLevel selects the fields of a gutbrainieRelation.
type relationLevel int

const (
	labelPairs relationLevel = iota
	labelTriples
	mentionTriples
	conceptTriples // omits relations with an argument that has no URI
)

func newGutbrainieRelationWriter(key string, level relationLevel) writer {
	return newGutbrainieWriter(key, func(r *Record) (list []gutbrainieRelation, err error) {
		for _, relation := range r.getAssertedRelations() {
			item := gutbrainieRelation{SubjectLabel: relation.Subject.Label, ObjectLabel: relation.Object.Label}
			if level != labelPairs {
				item.Predicate = relation.Predicate
			}
			if level == mentionTriples {
				item.Subject, item.Object = relation.Subject.Text, relation.Object.Text
			}
			if item.SubjectLabel == "" || item.ObjectLabel == "" || level != labelPairs && item.Predicate == "" ||
				level == mentionTriples && (item.Subject == "" || item.Object == "") {
				return nil, errors.New("a relation lacks a label, predicate or mention that this task needs")
			}
			if level == conceptTriples {
				if item.SubjectURI, err = formatGutbrainieURI(relation.Subject); err != nil {
					return nil, err
				}
				if item.ObjectURI, err = formatGutbrainieURI(relation.Object); err != nil {
					return nil, err
				}
			}
			if level != conceptTriples || item.SubjectURI != "" && item.ObjectURI != "" {
				list = append(list, item)
			}
		}
		return list, nil
	})
}

package corpus

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

var biocXMLWriter = writer{
	needsText: true,
	head:      xml.Header + `<!DOCTYPE collection SYSTEM "BioC.dtd">` + "\n<collection>\n<source>Lamella</source>\n<date></date>\n<key></key>",
	tail:      "</collection>",
	record: func(r *Record) (string, error) {
		if strings.ContainsFunc(r.Text, func(c rune) bool { return c < ' ' && c != '\t' && c != '\n' && c != '\r' }) {
			return "", errors.New("a text has a control character, such as a form feed, which XML cannot represent; export to bioc_json")
		}
		doc, err := toBioC(r)
		if err != nil {
			return "", err
		}
		out, err := xml.MarshalIndent(doc, "", "  ")
		return string(out), err
	},
}

var biocJSONWriter = writer{
	needsText: true,
	head:      `{"source":"Lamella","date":"","key":"","infons":{},"documents":[`,
	separator: ",",
	tail:      "]}",
	record: func(r *Record) (string, error) {
		doc, err := toBioC(r)
		if err != nil {
			return "", err
		}
		return toJSON(doc)
	},
}

// biocDocument and biocPassage have their fields in the order of BioC.dtd.
type biocDocument struct {
	XMLName   xml.Name       `json:"-" xml:"document"`
	ID        string         `json:"id" xml:"id"`
	Infons    infons         `json:"infons" xml:"infon"`
	Passages  []biocPassage  `json:"passages" xml:"passage"`
	Relations []biocRelation `json:"relations" xml:"relation"`
}

type biocPassage struct {
	Infons      infons           `json:"infons" xml:"infon"`
	Offset      int              `json:"offset" xml:"offset"`
	Text        string           `json:"text" xml:"text"`
	Sentences   [0]struct{}      `json:"sentences" xml:"-"`
	Annotations []biocAnnotation `json:"annotations" xml:"annotation"`
	Relations   [0]struct{}      `json:"relations" xml:"-"`
}

func (in infons) MarshalXML(e *xml.Encoder, start xml.StartElement) error {
	for _, key := range slices.Sorted(maps.Keys(in)) {
		start.Attr = []xml.Attr{{Name: xml.Name{Local: "key"}, Value: key}}
		if err := e.EncodeElement(string(in[key]), start); err != nil {
			return err
		}
	}
	return nil
}

// newInfons takes alternating keys and values, and omits empty values.
func newInfons(pairs ...string) infons {
	in := infons{}
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			in[pair[0]] = scalar(pair[1])
		}
	}
	return in
}

func formatOptional[T any](value *T) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(*value)
}

func toBioC(r *Record) (*biocDocument, error) {
	list, argumentIndexes, err := r.indexArguments()
	if err != nil {
		return nil, err
	}
	doc := &biocDocument{ID: r.ID, Infons: newInfons("journal", r.Journal, "doi", r.DOI), Relations: []biocRelation{}}
	if r.Year != 0 {
		doc.Infons["year"] = scalar(strconv.Itoa(r.Year))
	}
	passage := func(typeName string, offset int, text string) {
		doc.Passages = append(doc.Passages, biocPassage{Infons: newInfons("type", typeName), Offset: offset, Text: text, Annotations: []biocAnnotation{}})
	}
	if r.Title != "" {
		passage("title", 0, r.Title)
	}
	if r.Title == "" || r.body() != "" {
		passage("abstract", r.getBodyOffset(), r.body())
	}
	for i, m := range list {
		a := biocAnnotation{ID: scalar(strconv.Itoa(i + 1)), Text: m.Text, Infons: newInfons(
			"type", m.Label, "identifier", m.ConceptID, "name", m.ConceptName,
			"status", m.Status, "experiencer", m.Experiencer, "score", formatOptional(m.Score))}
		for name, value := range m.iterateAttributes() {
			a.Infons[name] = scalar(value)
		}
		for _, f := range m.Fragments {
			a.Locations = append(a.Locations, biocLocation{position(f.Start), position(f.Stop - f.Start)})
		}
		p := &doc.Passages[len(doc.Passages)-1]
		if m.Fragments[0].Start < p.Offset {
			p = &doc.Passages[0]
		}
		p.Annotations = append(p.Annotations, a)
	}
	for i, relation := range r.Relations {
		b := biocRelation{ID: scalar(fmt.Sprint("R", i+1)), Nodes: []biocNode{}, Infons: newInfons(
			"type", relation.Predicate, "score", formatOptional(relation.Score), "negated", formatOptional(relation.Negated),
			"direction", relation.Direction, "speculative", formatOptional(relation.Speculative))}
		for side, argument := range []Mention{relation.Subject, relation.Object} {
			switch name := cmp.Or(argument.ConceptID, argument.Text); {
			case min(argumentIndexes[i][0], argumentIndexes[i][1]) >= 0:
				b.Nodes = append(b.Nodes, biocNode{scalar(strconv.Itoa(argumentIndexes[i][side] + 1)), []string{"subject", "object"}[side]})
			case name == "":
				return nil, errors.New("BioC needs offsets, a concept or a mention for both arguments of a relation")
			default:
				b.Infons[fmt.Sprint("role", side+1)] = scalar(argument.Label + "|" + name)
			}
		}
		doc.Relations = append(doc.Relations, b)
	}
	return doc, nil
}

package corpus

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lamella-sql/lamella/internal/xmlscan"
)

var biocXMLFormat = format{
	name:     "bioc_xml",
	contents: documents | mentions | relations,
	detect:   newXMLRootDetector(`collection`),
	read: func(s *source, emit emitFunc) error {
		return s.readXML([]string{"document"}, func(e xmlscan.Element) error {
			d, err := parseBioCElement(e)
			if err != nil {
				return err
			}
			return s.emitBioC(&d, emit)
		})
	},
}

var biocJSONFormat = format{
	name:     "bioc_json",
	contents: documents | mentions | relations,
	detect:   newPatternDetector(`^\s*[\[{](?s:.*)("passages"\s*:\s*\[|"documents"\s*:\s*\[\s*\])`),
	read: func(s *source, emit emitFunc) error {
		return s.readJSON(func(d jsonStream) error {
			return forEachObject(d, []string{"documents", "PubTator3"}, "passages", func(doc *biocPart) error { return s.emitBioC(doc, emit) })
		})
	},
}

// biocPart is a BioC document, passage or sentence.
type biocPart struct {
	ID          scalar           `json:"id"`
	Infons      infons           `json:"infons"`
	Offset      position         `json:"offset"`
	Text        string           `json:"text"`
	Passages    []biocPart       `json:"passages"`
	Sentences   []biocPart       `json:"sentences"`
	Annotations []biocAnnotation `json:"annotations"`
	Relations   []biocRelation   `json:"relations"`
}

type infons map[string]scalar

type biocAnnotation struct {
	ID        scalar         `json:"id" xml:"id,attr"`
	Infons    infons         `json:"infons" xml:"infon"`
	Locations []biocLocation `json:"locations" xml:"location"`
	Text      string         `json:"text" xml:"text"`
}

type biocLocation struct {
	Offset position `json:"offset" xml:"offset,attr"`
	Length position `json:"length" xml:"length,attr"`
}

func (l biocLocation) span() Span { return Span{int(l.Offset), int(l.Offset + l.Length)} }

type biocRelation struct {
	ID     scalar     `json:"id" xml:"id,attr"`
	Infons infons     `json:"infons" xml:"infon"`
	Nodes  []biocNode `json:"nodes" xml:"node"`
}

type biocNode struct {
	RefID scalar `json:"refid" xml:"refid,attr"`
	Role  string `json:"role" xml:"role,attr"`
}

func parseBioCElement(e xmlscan.Element) (p biocPart, err error) {
	number := func(s string) position {
		n, failed := parseNonNegativeInt(s)
		err = cmp.Or(err, failed)
		return position(n)
	}
	p = biocPart{ID: scalar(e.Find("id").Text()), Infons: parseInfons(e), Text: e.Find("text").RawText()}
	p.Offset = number(cmp.Or(e.Find("offset").Text(), "0"))
	for child := range e.Children("") {
		switch string(child.Name()) {
		case "passage", "sentence":
			part, failed := parseBioCElement(child)
			if err = cmp.Or(err, failed); child.Is("passage") {
				p.Passages = append(p.Passages, part)
			} else {
				p.Sentences = append(p.Sentences, part)
			}
		case "annotation":
			a := biocAnnotation{ID: scalar(child.Attr("id")), Infons: parseInfons(child), Text: child.Find("text").RawText()}
			for location := range child.Children("location") {
				a.Locations = append(a.Locations, biocLocation{number(location.Attr("offset")), number(location.Attr("length"))})
			}
			p.Annotations = append(p.Annotations, a)
		case "relation":
			r := biocRelation{Infons: parseInfons(child)}
			for node := range child.Children("node") {
				r.Nodes = append(r.Nodes, biocNode{scalar(node.Attr("refid")), node.Attr("role")})
			}
			p.Relations = append(p.Relations, r)
		}
	}
	return p, err
}

func parseInfons(e xmlscan.Element) infons {
	found := infons{}
	for infon := range e.Children("infon") {
		found[infon.Attr("key")] = scalar(infon.Text())
	}
	return found
}

// biocSegment is a passage or sentence. offset is its position in the file's offsets, and start in Document.Text.
type biocSegment struct {
	offset, start int
	text          string
}

// emitBioC joins passages with a newline and sentences with a space, and translates the offsets accordingly.
func (s *source) emitBioC(doc *biocPart, emit emitFunc) error {
	r := &Record{ID: strings.TrimSpace(string(doc.ID))}
	if r.ID == "" {
		return errors.New("the document has no id")
	}
	var text strings.Builder
	var segments []biocSegment
	var length, lastEnd int
	var sections biocSections
	parts := []*biocPart{}
	add := func(p *biocPart, separator string) {
		if parts = append(parts, p); p.Text == "" {
			return
		}
		if joined := int(p.Offset) == lastEnd && strings.HasSuffix(text.String(), separator); length > 0 && !joined {
			text.WriteString(separator)
			length++
		}
		segments = append(segments, biocSegment{int(p.Offset), length, p.Text})
		n := utf8.RuneCountInString(p.Text)
		text.WriteString(p.Text)
		length, lastEnd = length+n, int(p.Offset)+n
	}
	for i := range doc.Passages {
		passage, segmentCount := &doc.Passages[i], len(segments)
		add(passage, "\n")
		for n := range passage.Sentences {
			if passage.Text != "" {
				passage.Sentences[n].Text = ""
			}
			add(&passage.Sentences[n], []string{"\n", " "}[min(n, 1)])
		}
		if len(segments) > segmentCount {
			sections.add(passage, Span{segments[segmentCount].start, length})
		}
		if passageType := strings.ToLower(newRow(passage.Infons)["type"]); i == 0 && (passageType == "title" || passageType == "front") {
			r.Title = strings.TrimSuffix(text.String(), "\n")
			r.setBioCMetadata(newRow(passage.Infons))
		}
	}
	r.Text, r.Sections = text.String(), sections.list
	r.setBioCMetadata(newRow(doc.Infons))
	if s.requested != documents {
		s.skippedCount += r.addBioCAnnotations(append(parts, doc), segments, s.requested)
	}
	return emit(r)
}

// biocSections merges consecutive passages with the same section_type, as in PubMed Central's BioC.
type biocSections struct {
	list              []Section
	sectionType, name string
	isOpen            bool // the last of list continues with the next passage
}

func (b *biocSections) add(passage *biocPart, span Span) {
	if sectionType := string(passage.Infons["section_type"]); sectionType != b.sectionType {
		fullName := map[string]string{"INTRO": "INTRODUCTION", "DISCUSS": "DISCUSSION", "CONCL": "CONCLUSIONS"}[sectionType]
		b.sectionType, b.name, b.isOpen = sectionType, normalizeSectionName(cmp.Or(fullName, sectionType)), false
	}
	switch passageType := passage.Infons["type"]; {
	case b.name == "" || b.name == "TITLE" || passageType == "title_1" && !b.isOpen:
	case passageType == "abstract_title_1":
		b.name, b.isOpen = normalizeSectionName(passage.Text), false
	case b.isOpen:
		b.list[len(b.list)-1].Stop = span.Stop
	default:
		b.list, b.isOpen = append(b.list, Section{b.name, span}), true
	}
}

func (d *Document) setBioCMetadata(infons row) {
	d.Year = cmp.Or(parseYear(infons["year"]), d.Year)
	d.Journal = cmp.Or(infons["journal"], d.Journal)
	d.DOI = cmp.Or(infons.first("doi", "articleiddoi"), d.DOI)
}

// addBioCAnnotations returns the number of relations skipped for not having exactly two arguments.
func (r *Record) addBioCAnnotations(parts []*biocPart, segments []biocSegment, requested rowTypes) (skippedCount int) {
	byID := map[scalar]Mention{}
	text := []rune(r.Text)
	inBytes := hasByteOffsets(parts, segments)
	for _, part := range parts {
		for _, a := range part.Annotations {
			fields := newRow(a.Infons)
			m := Mention{
				Text: a.Text, Label: fields.first("type", "entitytype", "label"), Status: fields["status"], Experiencer: fields["experiencer"], Score: parseScore(fields["score"]),
				ConceptID: parseConceptID(fields.first("identifier", "conceptid", "cui", "mesh", "hpo", "ncbigene", "ncbitaxonomy", "omim")),
			}
			for name, value := range fields {
				m.SetAttribute(name, value)
			}
			var rawSpans []Span
			for _, location := range a.Locations {
				m.Fragments = append(m.Fragments, translateBioCSpan(location.span(), segments, inBytes))
				rawSpans = append(rawSpans, location.span())
			}
			// Some files, such as BC5CDR's, have a wrong passage offset but correct annotation offsets.
			if !m.matchesText(text, m.Fragments) && m.matchesText(text, rawSpans) {
				m.Fragments = rawSpans
			}
			r.Mentions, byID[a.ID] = append(r.Mentions, m), m
		}
	}
	for _, part := range parts {
		for _, relation := range part.Relations {
			if rel, ok := relation.resolve(byID); ok {
				r.Relations = append(r.Relations, rel)
			} else if requested == relations {
				skippedCount++
			}
		}
	}
	r.labelRelationArguments()
	return skippedCount
}

func findSegment(segments []biocSegment, offset int) biocSegment {
	i, found := slices.BinarySearchFunc(segments, offset, func(p biocSegment, offset int) int { return cmp.Compare(p.offset, offset) })
	if !found {
		i--
	}
	if i < 0 {
		return biocSegment{}
	}
	return segments[i]
}

// hasByteOffsets reports whether offsets count bytes, which BioC allows: all continuous annotations then match their text.
func hasByteOffsets(parts []*biocPart, segments []biocSegment) bool {
	var checked bool
	for _, part := range parts {
		for _, a := range part.Annotations {
			if len(a.Locations) == 1 && a.Text != "" {
				span := a.Locations[0].span()
				p := findSegment(segments, span.Start)
				from := span.Start - p.offset
				if from < 0 || from > len(p.text) || span.Stop-span.Start != len(a.Text) || !strings.HasPrefix(p.text[from:], a.Text) {
					return false
				}
				checked = checked || utf8.RuneCountInString(p.text[:from+len(a.Text)]) != from+len(a.Text)
			}
		}
	}
	return checked
}

func translateBioCSpan(s Span, segments []biocSegment, inBytes bool) Span {
	p := findSegment(segments, s.Start)
	from, to := s.Start-p.offset, s.Stop-p.offset
	if inBytes && 0 <= from && from <= to && to <= len(p.text) {
		from, to = utf8.RuneCountInString(p.text[:from]), utf8.RuneCountInString(p.text[:to])
	}
	return Span{p.start + from, p.start + to}
}

// resolve takes the arguments from concept ids in infons, as in BC5CDR, BioRED and PubTator, or else from two nodes.
func (b biocRelation) resolve(byID map[scalar]Mention) (r Relation, ok bool) {
	fields := newRow(b.Infons)
	r = Relation{Predicate: fields.first("type", "relation", "relationtype"), Score: parseScore(fields["score"])}
	if negated, given := fields["negated"]; given {
		r.Negated = new(negated == "true")
	}
	if speculative, given := fields["speculative"]; given {
		r.Speculative = new(speculative == "true")
	}
	if direction := fields["direction"]; direction == "positive" || direction == "negative" {
		r.Direction = direction
	}
	if first, second := fields.first("entity1", "role1"), fields.first("entity2", "role2"); first != "" && second != "" {
		r.Subject, r.Object = parseBioCConcept(first), parseBioCConcept(second)
		return r, true
	}
	if len(b.Nodes) == 2 {
		subject, object := b.Nodes[0], b.Nodes[1]
		if slices.Contains([]string{"object", "arg2"}, strings.ToLower(subject.Role)) {
			subject, object = object, subject
		}
		var found bool
		r.Subject, ok = byID[subject.RefID]
		r.Object, found = byID[object.RefID]
		return r, ok && found
	}
	labels := slices.DeleteFunc(slices.Sorted(maps.Keys(b.Infons)), func(key string) bool {
		return slices.Contains([]string{"type", "relation", "score", "negated", "direction", "speculative"}, key)
	})
	if len(b.Nodes) > 0 || len(labels) != 2 {
		return r, false
	}
	r.Subject = Mention{Label: labels[0], ConceptID: parseConceptID(string(b.Infons[labels[0]]))}
	r.Object = Mention{Label: labels[1], ConceptID: parseConceptID(string(b.Infons[labels[1]]))}
	return r, true
}

// parseBioCConcept parses "id", "Label|id", or PubTator's JSON object.
func parseBioCConcept(s string) Mention {
	var object struct{ Type, Identifier scalar }
	if strings.HasPrefix(s, "{") && json.Unmarshal([]byte(s), &object) == nil {
		return Mention{Label: string(object.Type), ConceptID: parseConceptID(string(object.Identifier))}
	}
	if label, id, ok := strings.Cut(s, "|"); ok && len(label) != 1 && !strings.ContainsAny(label, "0123456789:") {
		return Mention{Label: label, ConceptID: parseConceptID(id)}
	}
	return Mention{ConceptID: parseConceptID(s)}
}

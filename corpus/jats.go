package corpus

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lamella-sql/lamella/internal/xmlscan"
)

// JATS is PubMed Central's full-text XML. The body consists of the abstracts, sections, captions and tables,
// with one line per heading, paragraph and table row. References and other back matter are omitted.
var jatsFormat = format{
	name:     "jats",
	contents: documents,
	detect:   newXMLRootDetector(`article|pmc-articleset|OAI-PMH`),
	read: func(s *source, emit emitFunc) error {
		var count int
		head, _ := s.Peek(headSize)
		isOAI := bytes.Contains(head, []byte("<OAI-PMH"))
		err := s.readXML([]string{"article"}, func(article xmlscan.Element) error {
			count++
			d := parseJATSDocument(article)
			d.ID = cmp.Or(d.ID, fmt.Sprintf("%s:%d", s.stem(), count))
			return emit(&Record{Document: d})
		})
		if err == nil && count == 0 && isOAI {
			return errors.New("the OAI-PMH response holds no article; request it with metadataPrefix=pmc")
		}
		return err
	},
}

func parseJATSDocument(article xmlscan.Element) Document {
	meta := article.Find("front", "article-meta")
	id := func(typeName string) string { return meta.FindByAttr("article-id", "pub-id-type", typeName).Text() }
	pmcid := cmp.Or(id("pmcid"), id("pmc"))
	if pmcid != "" {
		pmcid = "PMC" + strings.TrimPrefix(pmcid, "PMC")
	}
	d := Document{ID: cmp.Or(id("pmid"), pmcid, id("doi")), DOI: id("doi"), PublicationTypes: splitList(article.Attr("article-type"), ",")}

	body := &sectionBuilder{}
	for abstract := range meta.Children("abstract") {
		body.writeJATS(abstract)
	}
	for _, part := range []string{"body", "floats-group", "floats-wrap"} {
		body.writeJATS(article.Find(part))
	}
	title := joinWords(splitJATSLines(appendJATS(meta.Find("title-group", "article-title"), nil))...)
	for element := range meta.Find("title-group").Children("subtitle") {
		subtitle := joinWords(splitJATSLines(appendJATS(element, nil))...)
		if last, _ := utf8.DecodeLastRuneInString(title); title != "" && subtitle != "" && !strings.ContainsRune(":.?!", last) {
			title += ":"
		}
		title = joinWords(title, subtitle)
	}
	d.setTextAndSections(title, body)

	for journal := range article.Find("front", "journal-meta").Descendants("journal-title") {
		d.Journal = cmp.Or(d.Journal, journal.Text())
	}
	date := cmp.Or(meta.FindByAttr("pub-date", "pub-type", "ppub"), meta.FindByAttr("pub-date", "pub-type", "collection"), meta.Find("pub-date"))
	d.Year = parseYear(cmp.Or(date.Find("year"), date).Text())
	for group := range meta.Children("contrib-group") {
		for contributor := range group.Children("contrib") {
			if role := cmp.Or(contributor.Attr("contrib-type"), strings.TrimSuffix(group.Attr("content-type"), "s"), "author"); role == "author" {
				d.Authors = append(d.Authors, parseJATSName(contributor))
			}
		}
	}
	d.setRetracted(meta.FindByAttr("related-article", "related-article-type", "retraction-forward").Exists() || retractedTitle.MatchString(d.Title))
	return d
}

// writeJATS appends container's lines, with a section for each top-level sec. An abstract without any has its
// inline labels as sections, or else is the section ABSTRACT.
func (b *sectionBuilder) writeJATS(container xmlscan.Element) {
	sectionCount := len(b.sections)
	rest := container.AppendContent(nil, func(child xmlscan.Element, pending []byte) []byte {
		if !child.Is("sec") {
			return appendJATS(child, pending)
		}
		lines := splitJATSLines(appendJATS(child, nil))
		headingLength := len(splitJATSLines(appendJATS(child.Find("title"), appendJATS(child.Find("label"), nil))))
		headingLength = min(headingLength, len(lines))
		b.write("\n", strings.Join(append(splitJATSLines(pending), lines[:headingLength]...), "\n"))
		b.endSection(cmp.Or(child.Find("title").Text(), child.Attr("sec-type")), b.write("\n", strings.Join(lines[headingLength:], "\n")))
		return nil
	})
	text := strings.Join(splitJATSLines(rest), "\n")
	if start := b.write("\n", text); len(b.sections) == sectionCount && container.Exists() && container.Is("abstract") {
		if b.sections = append(b.sections, shiftSections(findInlineSections(text), start)...); len(b.sections) == sectionCount {
			b.endSection("abstract", start)
		}
	}
}

func parseJATSName(contributor xmlscan.Element) string {
	name := cmp.Or(contributor.Find("name"), contributor.Find("name-alternatives", "name"), contributor.Find("string-name"), contributor.Find("collab"))
	if name.Find("surname").Exists() {
		return joinWords(name.Find("given-names").Text(), name.Find("surname").Text(), name.Find("suffix").Text())
	}
	return string(xmlscan.CollapseSpace(name.AppendContent(nil, func(e xmlscan.Element, dst []byte) []byte {
		if e.Is("contrib-group") {
			return dst
		}
		return e.AppendText(dst)
	})))
}

// blockEnd marks a block boundary. It is invalid in UTF-8, so it differs from any line break in the XML.
const blockEnd = 0xff

func splitJATSLines(text []byte) (lines []string) {
	for block := range bytes.SplitSeq(text, []byte{blockEnd}) {
		if line := bytes.TrimSuffix(xmlscan.CollapseSpace(block), []byte(" |")); len(line) > 0 && string(line) != "|" {
			lines = append(lines, string(line))
		}
	}
	return lines
}

func appendJATS(e xmlscan.Element, dst []byte) []byte {
	if !e.Exists() {
		return dst
	}
	switch string(e.Name()) {
	case "object-id", "ref-list", "tex-math", "alt-text", "permissions":
		return dst
	case "mml:math", "math":
		return e.AppendText(dst)
	case "alternatives":
		return appendJATS(cmp.Or(e.Find("table"), e.Find("mml:math"), e.Find("textual-form")), dst)
	case "sup":
		return xmlscan.MarkSuperscript(e.AppendContent(dst, appendJATS), len(dst))
	case "break":
		return append(dst, ' ')
	case "label":
		return append(e.AppendContent(dst, appendJATS), ' ')
	case "td", "th":
		return append(append(dst, joinWords(splitJATSLines(e.AppendContent(nil, appendJATS))...)...), " | "...)
	case "xref":
		// Separate a citation from the preceding word.
		if last, _ := utf8.DecodeLastRune(dst); unicode.IsLetter(last) || unicode.IsDigit(last) {
			dst = append(dst, ' ')
		}
	case "abstract", "body", "sec", "p", "title", "caption", "fig", "table-wrap", "tr", "list-item", "def-item", "term", "disp-formula", "fn":
		return append(e.AppendContent(append(dst, blockEnd), appendJATS), blockEnd)
	}
	return e.AppendContent(dst, appendJATS)
}

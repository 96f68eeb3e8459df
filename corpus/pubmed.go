package corpus

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/internal/delimited"
	"github.com/lamella-sql/lamella/internal/xmlscan"
)

var pubmedFormat = format{
	name:     "pubmed",
	contents: documents,
	detect:   newXMLRootDetector(`Pubmed(Book)?Article(Set)?|MedlineCitation(Set)?|BookDocument(Set)?`),
	read:     readPubMed,
}

// PubMed's CSV export has no abstracts, and is detected only to report that.
var pubmedCSVFormat = format{
	name:     "pubmed_csv",
	contents: documents,
	detect: newHeaderDetector(func(h *delimited.Header) bool {
		return h.HasKeys("pmid", "title", "citation", "firstauthor") && !h.HasKeys("abstract")
	}),
	read: func(*source, emitFunc) error {
		return errors.New(`PubMed's CSV export has no abstracts; in PubMed, save in the format "PubMed", ` +
			`or send to "Citation manager" (.nbib), or fetch PubMed XML`)
	},
}

var pubmedRecords = []string{"PubmedArticle", "PubmedBookArticle", "MedlineCitation", "BookDocument", "DeleteCitation", "DeleteDocument"}

// forEachCitation calls use for each record and each deletion; a deletion has no citation.
func (s *source) forEachCitation(use func(pmid string, citation, record xmlscan.Element) error) error {
	return s.readXML(pubmedRecords, func(record xmlscan.Element) error {
		if record.Is("DeleteCitation") || record.Is("DeleteDocument") {
			for pmid := range record.Children("PMID") {
				if err := use(pmid.Text(), xmlscan.Element{}, record); err != nil {
					return err
				}
			}
			return nil
		}
		citation := cmp.Or(record.Find("MedlineCitation"), record.Find("BookDocument"), record)
		pmid := citation.Find("PMID").Text()
		if pmid == "" {
			return errors.New("the record has no PMID")
		}
		return use(pmid, citation, record)
	})
}

func readPubMed(s *source, emit emitFunc) error {
	isLast := s.revisions.isLast
	if !isRegularFile(s.path) {
		isLast = newDuplicateRejector()
	}
	return s.forEachCitation(func(pmid string, citation, record xmlscan.Element) error {
		last, err := isLast(pmid, getVersion(citation))
		if err != nil || !last || !citation.Exists() {
			return err
		}
		return emit(&Record{Document: parsePubMedDocument(pmid, citation, record)})
	})
}

func parsePubMedDocument(pmid string, citation, record xmlscan.Element) Document {
	article, book := cmp.Or(citation.Find("Article"), citation), citation.Find("Book")
	d := Document{ID: pmid}
	abstract := cmp.Or(article.Find("Abstract"), citation.FindByAttr("OtherAbstract", "Language", "eng"), citation.FindByAttr("OtherAbstract", "Language", ""))
	title := cmp.Or(article.Find("ArticleTitle").Text(), article.Find("VernacularTitle").Text(), book.Find("BookTitle").Text())
	d.setTextAndSections(title, joinAbstractSections(abstract))
	d.Journal = cmp.Or(article.Find("Journal", "Title"), book.Find("BookTitle"), citation.Find("MedlineJournalInfo", "MedlineTA")).Text()
	date := cmp.Or(article.Find("Journal", "JournalIssue", "PubDate"), book.Find("PubDate"))
	d.Year = parseYear(cmp.Or(date.Find("Year"), date.Find("MedlineDate"), article.Find("ArticleDate", "Year")).Text())
	for _, ids := range []xmlscan.Element{record.Find("PubmedData", "ArticleIdList"), citation.Find("ArticleIdList"), record.Find("PubmedBookData", "ArticleIdList")} {
		d.DOI = cmp.Or(d.DOI, ids.FindByAttr("ArticleId", "IdType", "doi").Text())
	}
	for location := range article.Children("ELocationID") {
		if d.DOI == "" && location.Attr("EIdType") == "doi" && location.Attr("ValidYN") != "N" {
			d.DOI = location.Text()
		}
	}
	authors := cmp.Or(article.FindByAttr("AuthorList", "Type", "authors"), article.FindByAttr("AuthorList", "Type", ""), book.FindByAttr("AuthorList", "Type", "authors"))
	for author := range authors.Children("Author") {
		if author.Attr("ValidYN") != "N" {
			given := cmp.Or(author.Find("ForeName"), author.Find("Initials"))
			d.Authors = append(d.Authors, joinWords(given.Text(), author.Find("LastName").Text(), author.Find("Suffix").Text(), author.Find("CollectiveName").Text()))
		}
	}
	for typeName := range cmp.Or(article.Find("PublicationTypeList"), article).Children("PublicationType") {
		d.PublicationTypes = append(d.PublicationTypes, typeName.Text())
	}
	for heading := range citation.Find("MeshHeadingList").Children("MeshHeading") {
		d.MeSH = append(d.MeSH, heading.Find("DescriptorName").Text())
	}
	d.setRetracted(citation.Find("CommentsCorrectionsList").FindByAttr("CommentsCorrections", "RefType", "RetractionIn").Exists())
	return d
}

// retractedTitle matches the title prefix of a retracted paper, for formats without PubMed's retraction links.
var retractedTitle = regexp.MustCompile(`^(?i:retracted( article)?):`)

// setRetracted follows PubMed: a paper is retracted if it has that type, or links to its retraction notice.
func (d *Document) setRetracted(hasNotice bool) {
	d.Retracted = hasNotice || slices.Contains(d.PublicationTypes, "Retracted Publication")
}

// joinAbstractSections joins the sections as the MEDLINE format does, each after its label.
func joinAbstractSections(abstract xmlscan.Element) *sectionBuilder {
	body := &sectionBuilder{}
	for section := range abstract.Children("AbstractText") {
		label := strings.TrimSpace(section.Attr("Label"))
		if label == "" || label == "UNLABELLED" {
			body.write(" ", section.Text())
			continue
		}
		body.write(" ", strings.TrimSuffix(label, ":")+":")
		body.endSection(label, body.write(" ", section.Text()))
	}
	return body
}

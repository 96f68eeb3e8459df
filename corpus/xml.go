package corpus

import (
	"io"
	"regexp"

	"golang.org/x/text/encoding/charmap"

	"github.com/lamella-sql/lamella/internal/xmlscan"
)

var latin1XML = regexp.MustCompile(`(?i)^<\?xml[^>]*encoding\s*=\s*["'](iso-8859-1|latin-?1|windows-1252)["']`)

// readXML is xmlscan.Scan on s, decoded as its XML declaration says.
func (s *source) readXML(recordNames []string, use func(xmlscan.Element) error) (err error) {
	var r io.Reader = s
	if head, _ := s.Peek(200); !s.transcoded && latin1XML.Match(head) {
		r = charmap.Windows1252.NewDecoder().Reader(s)
	}
	s.line, err = xmlscan.Scan(r, recordNames, use)
	return err
}

const xmlProlog = `^(?s:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)*`

// newXMLRootDetector detects XML whose first element has one of the names, given as a regular expression.
func newXMLRootDetector(names string) func(path, head string) bool {
	return newPatternDetector(xmlProlog + `<(?:` + names + `)[\s/>]`)
}

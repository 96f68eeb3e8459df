package xmlscan

import (
	"encoding/xml"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func randomXML(random *rand.Rand, depth int) string {
	fragments := []string{"word ", "é😀", "&amp;&lt;&#x3b2;&#946;", "\r\n", "a > b", "<!-- <r> it's -->", "<![CDATA[<r>&amp;]]>", "<?pi a='>'?>", `<e a="/>" b='"'/>`}
	var out strings.Builder
	for range random.IntN(8) {
		if depth < 4 && random.IntN(3) == 0 {
			out.WriteString(`<i k = 'a>b'>` + randomXML(random, depth+1) + "</i >")
		} else {
			out.WriteString(fragments[random.IntN(len(fragments))])
		}
	}
	return out.String()
}

// The file is several buffers long, and one record is longer than a buffer.
func TestScannerAgreesWithEncodingXML(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var file strings.Builder
	file.WriteString(`<!DOCTYPE set [<!ENTITY x "a>b"> <!-- it's -->]><set>`)
	for range 6000 {
		file.WriteString("<r>" + randomXML(random, 0) + "</r>\n")
	}
	file.WriteString("<r>" + strings.Repeat("long ", 200_000) + "</r></set>")

	var expected []string
	decoder := xml.NewDecoder(strings.NewReader(file.String()))
	inside := false
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		switch token := token.(type) {
		case xml.StartElement:
			if token.Name.Local == "r" {
				expected, inside = append(expected, ""), true
			}
		case xml.EndElement:
			inside = inside && token.Name.Local != "r"
		case xml.CharData:
			if inside {
				expected[len(expected)-1] += string(token)
			}
		}
	}

	var actual []string
	_, err := Scan(strings.NewReader(file.String()), []string{"r"}, func(e Element) error {
		actual = append(actual, e.RawText())
		if child := e.Find("i"); child.Exists() && child.Attr("k") != "a>b" {
			t.Errorf("attribute = %q", child.Attr("k"))
		}
		return nil
	})
	if err != nil || len(expected) != 6001 || !slices.Equal(actual, expected) {
		t.Errorf("read %d records and %v; they differ from the %d of encoding/xml", len(actual), err, len(expected))
	}
}

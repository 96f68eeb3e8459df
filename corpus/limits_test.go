package corpus

import (
	"errors"
	"strings"
	"testing"

	"github.com/lamella-sql/lamella/internal/xmlscan"
)

func TestOversizedRecordsAreRejected(t *testing.T) {
	for _, c := range []struct {
		start, filler string
		expected      error
	}{
		{"TY  - JOUR\nAB  - ", "word ", errTooLarge},
		{"TY  - JOUR\n", "AU  - A\n", errTooLarge},
		{`{"source": "", "documents": [{"passages": [{"text": "`, "word ", errTooLarge},
		{"<PubmedArticleSet><PubmedArticle>", "<br/>", errTooLarge},
		{"<PubmedArticleSet><PubmedArticle>", "<div>", xmlscan.ErrDepth},
		{"<PubmedArticleSet>", "<div>", xmlscan.ErrDepth},
	} {
		file := gzipString(c.start) + strings.Repeat(gzipString(strings.Repeat(c.filler, 1<<20)), 100)
		var last error
		for _, last = range Documents(writeFiles(t, "file.gz", file), Options{}) {
			break
		}
		if !errors.Is(last, c.expected) {
			t.Errorf("%q and then %q: got %v", c.start, c.filler, last)
		}
	}
}

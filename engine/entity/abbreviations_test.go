package entity

import (
	"strings"
	"testing"

	"github.com/lamella-sql/lamella/engine/text"
)

func TestExpand(t *testing.T) {
	for marked, expected := range map[string]string{
		"Parkinson's disease (PD) is common. {PD} worsens.":                "Parkinson's disease",
		"{PD} patients\nIn Parkinson's disease (PD), cells die.":           "Parkinson's disease",
		"In multiple sclerosis (MS), {MS patients} tire.":                  "multiple sclerosis patients",
		"We saw {Alzheimer's disease (AD) patients}.":                      "Alzheimer's disease patients",
		"The short-chain fatty acids (SCFAs) rose. One {SCFA} fell.":       "short-chain fatty acids",
		"In multiple sclerosis (MS), by mass spectrometry (MS). {MS} ran.": "mass spectrometry",
		"The interleukin-6 (IL-6) rose, and {IL-10}.":                      "IL-10",
		"A major depression (MD) and MD remission (MDR). {MDR} held.":      "major depression remission",
		"{PD} is not defined.":                                             "PD",
		"<i>Lactobacillus reuteri</i> grew. {<i>L. reuteri</i> DSM} too.":  "Lactobacillus reuteri DSM",
		"Enterococcus faecalis and {E. coli} grew.":                        "E. coli",
	} {
		start, stop := strings.Index(marked, "{"), strings.Index(marked, "}")-1
		doc := text.Parse(strings.NewReplacer("{", "", "}", "").Replace(marked))
		if got := NewAbbreviationExpander(doc).Expand(doc.Cover(text.Span{Start: start, Stop: stop})); got != expected {
			t.Errorf("%s: got %q, expected %q", marked, got, expected)
		}
	}
}

package entity

import (
	"sort"
	"strings"
	"unicode"

	"github.com/lamella-sql/lamella/engine/text"
)

// An AbbreviationExpander expands the abbreviations that a document defines, and "L. reuteri" to the genus that it names elsewhere.
type AbbreviationExpander struct {
	doc *text.Doc
	// definitions is keyed by the first word of the short form. Each list is in text order.
	definitions map[string][]text.Abbreviation
	// genera maps an initial and a species to the genus, or to "" if that is ambiguous. The initial alone is insufficient: "E. coli" may
	// appear beside an Enterococcus.
	genera map[[2]string]string
}

// NewAbbreviationExpander indexes the definitions in doc.
func NewAbbreviationExpander(doc *text.Doc) *AbbreviationExpander {
	e := &AbbreviationExpander{doc, map[string][]text.Abbreviation{}, map[[2]string]string{}}
	for _, a := range doc.Abbreviations() {
		first := trimPlural(doc.Words[a.Short.Start].Form)
		e.definitions[first] = append(e.definitions[first], a)
	}
	for w := 0; w+1 < len(doc.Words); w++ {
		if genus, species := &doc.Words[w], &doc.Words[w+1]; len(genus.Form) > 4 && genus.IsCapitalized() && isEpithet(species) {
			key, name := [2]string{genus.Form[:1], species.Key}, genus.Form
			if known, seen := e.genera[key]; seen && known != name {
				name = ""
			}
			e.genera[key] = name
		}
	}
	return e
}

func isEpithet(w *text.Word) bool { return len(w.Form) > 3 && unicode.IsLower(rune(w.Form[0])) }

// trimPlural makes SCFAs and SCFA one short form.
func trimPlural(form string) string { return strings.TrimSuffix(form, "s") }

// Expand returns the text of r without markup, and with its abbreviations expanded.
func (e *AbbreviationExpander) Expand(r text.Range) string {
	// One long form may use another short form, as in "AD patients (ADP)".
	const depth = 2
	return e.expand(r, depth)
}

func (e *AbbreviationExpander) expand(r text.Range, depth int) string {
	var b strings.Builder
	for w := r.Start; w < r.Stop; {
		if a, ok := e.findDefinition(w+1, r.Stop); ok && a.Short.Start == w+1 && a.Long.Start >= r.Start {
			// The mention contains the definition itself, including the brackets.
			w = a.Short.Stop + 1
			continue
		}
		if w > r.Start && e.doc.Words[w].Gap != text.Joined {
			b.WriteByte(' ')
		}
		expanded, size := e.doc.Words[w].Form, 1
		if a, ok := e.findDefinition(w, r.Stop); ok && depth > 0 && !a.Long.Overlaps(text.Range{Start: w, Stop: w + 1}) {
			expanded, size = e.expand(a.Long, depth-1), a.Short.Len()
		} else if genus, wordCount := e.findGenus(w, r.Stop); genus != "" {
			expanded, size = genus+" "+e.doc.Words[w+wordCount-1].Form, wordCount
		}
		b.WriteString(expanded)
		w += size
	}
	return b.String()
}

// findDefinition returns the definition of the short form that starts at word w: the last
// before it, or else the first.
func (e *AbbreviationExpander) findDefinition(w, limit int) (text.Abbreviation, bool) {
	const maxCandidates = 8
	if w >= limit {
		return text.Abbreviation{}, false
	}
	known := e.definitions[trimPlural(e.doc.Words[w].Form)]
	after := sort.Search(len(known), func(i int) bool { return known[i].Short.Start > w })
	best, found := text.Abbreviation{}, false
	for i := max(0, after-maxCandidates); i < min(len(known), after+maxCandidates); i++ {
		a := known[i]
		longer := !found || a.Short.Len() > best.Short.Len() || a.Short.Len() == best.Short.Len() && i < after
		if longer && w+a.Short.Len() <= limit && trimPlural(e.doc.Plain(a.Short)) == trimPlural(e.doc.Plain(text.Range{Start: w, Stop: w + a.Short.Len()})) {
			best, found = a, true
		}
	}
	return best, found
}

// findGenus reads "L. reuteri" or "L reuteri" at word w, and returns its genus and its number of words.
func (e *AbbreviationExpander) findGenus(w, limit int) (string, int) {
	initial, species := &e.doc.Words[w], w+1
	if len(initial.Form) != 1 || !initial.IsCapitalized() {
		return "", 0
	}
	if species < limit && e.doc.Words[species].Form == "." {
		species++
	}
	if species >= limit || !isEpithet(&e.doc.Words[species]) {
		return "", 0
	}
	return e.genera[[2]string{initial.Form, e.doc.Words[species].Key}], species - w + 1
}

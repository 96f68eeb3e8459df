package ontology

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// parseOBO reads the [Term] stanzas of an OBO 1.0 to 1.4 file. The terms share memory with source.
func parseOBO(source string) (*Ontology, error) {
	var (
		release    string
		terms      []*Term
		problems   []string
		term       *Term // nil in the header and in stanzas of other types
		lineNumber int
		stanzaLine int // the line on which the current stanza starts
	)
	closeStanza := func() {
		if term != nil && term.ID == "" {
			problems = append(problems, fmt.Sprintf("the term on line %d has no id and is skipped", stanzaLine))
		} else if term != nil {
			terms = append(terms, term)
		}
		term = nil
	}
	for line := range strings.Lines(source) {
		lineNumber++
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			closeStanza()
			if stanzaLine = lineNumber; strings.HasPrefix(line, "[Term]") {
				term = new(Term)
			}
			continue
		}
		tag, value, _ := strings.Cut(line, ":")
		value = strings.TrimSpace(value)
		if term != nil {
			term.setOBOTag(tag, value)
		} else if stanzaLine == 0 && tag == "data-version" {
			release = parseRelease(value)
		}
	}
	closeStanza()
	return New(release, terms, problems)
}

// setOBOTag records one tag of a stanza. In a multilingual release, translated names become synonyms.
func (t *Term) setOBOTag(tag, value string) {
	switch tag {
	case "id":
		t.ID = firstField(value)
	case "name":
		name, modifiers := splitUnquoted(value)
		if isTranslation(modifiers) || t.Name != "" {
			t.addSynonym(Synonym{Text: name, Scope: "EXACT", Type: "translation"})
		} else {
			t.Name = name
		}
	case "def":
		if definition, rest := splitQuoted(value); !isTranslation(rest) && t.Definition == "" {
			t.Definition = definition
		}
	case "synonym":
		text, rest := splitQuoted(value)
		if end := strings.IndexAny(rest, "[{!"); end >= 0 {
			rest = rest[:end]
		}
		scope, synonymType, _ := strings.Cut(strings.TrimSpace(rest), " ")
		t.addSynonym(Synonym{Text: text, Scope: scope, Type: strings.TrimSpace(synonymType)})
	case "exact_synonym", "broad_synonym", "narrow_synonym", "related_synonym":
		text, _ := splitQuoted(value)
		t.addSynonym(Synonym{Text: text, Scope: strings.ToUpper(strings.TrimSuffix(tag, "_synonym"))})
	case "is_a":
		t.Parents = append(t.Parents, firstField(value))
	case "alt_id":
		t.AltIDs = append(t.AltIDs, firstField(value))
	case "xref":
		t.Xrefs = append(t.Xrefs, firstField(value))
	case "replaced_by":
		t.ReplacedBy = append(t.ReplacedBy, firstField(value))
	case "consider":
		t.Consider = append(t.Consider, firstField(value))
	case "property_value":
		if property, object, _ := strings.Cut(value, " "); strings.HasSuffix(property, rankProperty) {
			t.Rank = parseRank(firstField(object))
		}
	case "is_obsolete":
		t.Obsolete = firstField(value) == "true"
	}
}

// rankProperty ends the name of the property that has a taxon's rank in NCBITaxon.
const rankProperty = "has_rank"

// parseRank converts NCBITaxon:species_group, or its IRI, to "species group".
func parseRank(id string) string {
	_, rank, _ := strings.CutLast(compactIRI(id), ":")
	if rank == "no_rank" {
		return ""
	}
	return strings.ReplaceAll(rank, "_", " ")
}

// addSynonym skips blanks and repeats. A synonym without a scope is RELATED, as OBO defines.
func (t *Term) addSynonym(s Synonym) {
	if s.Scope == "" {
		s.Scope = "RELATED"
	}
	if s.Text != "" && !slices.ContainsFunc(t.Synonyms, func(known Synonym) bool { return known.Text == s.Text }) {
		t.Synonyms = append(t.Synonyms, s)
	}
}

func isTranslation(modifiers string) bool {
	return strings.Contains(modifiers, "translation:language=")
}

func firstField(value string) string {
	if end := strings.IndexAny(value, " \t!{"); end >= 0 {
		return value[:end]
	}
	return value
}

// trailerStart matches the start of a comment or of a qualifier block, such as {source="x"}. Published
// files leave other braces and exclamation marks unescaped, as in 4-{[amino]methyl}phenol.
var trailerStart = regexp.MustCompile(`(?:^|\s)(?:!|\{\s*[\w:./#-]+\s*=)|\{[\w:./#-]+="`)

// splitUnquoted splits an unquoted value into its unescaped text, and its trailing qualifiers and comment.
func splitUnquoted(value string) (text, trailer string) {
	if strings.ContainsAny(value, "{!") {
		if match := trailerStart.FindStringIndex(value); match != nil {
			value, trailer = value[:match[0]], value[match[0]:]
		}
	}
	text, _ = unescapeUntil(value, "")
	return text, trailer
}

// splitQuoted splits `"text" rest`.
func splitQuoted(value string) (text, rest string) {
	text, rest = unescapeUntil(strings.TrimPrefix(value, `"`), `"`)
	return text, strings.TrimPrefix(rest, `"`)
}

// unescapeUntil splits value at the first unescaped byte of stops, and trims and unescapes what comes before it.
func unescapeUntil(value, stops string) (text, rest string) {
	var unescaped strings.Builder
	for {
		i := strings.IndexAny(value, stops)
		if i < 0 {
			i = len(value)
		}
		escape := strings.IndexByte(value[:i], '\\')
		if escape < 0 || escape == len(value)-1 {
			return strings.TrimSpace(unescaped.String() + value[:i]), value[i:]
		}
		escaped := value[escape+1]
		if escaped == 'n' || escaped == 't' || escaped == 'W' {
			escaped = ' '
		}
		unescaped.WriteString(value[:escape])
		unescaped.WriteByte(escaped)
		value = value[escape+2:]
	}
}

package corpus

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

var (
	oboPattern   = regexp.MustCompile(`^https?://purl\.obolibrary\.org/obo/([A-Za-z]+)_([^/#]+)$`)
	curiePattern = regexp.MustCompile(`^([A-Za-z]+):([^\s/#,;|]+)$`)
	meshPattern  = regexp.MustCompile(`^[CD]\d{6}(\d{3})?$`)
	geneLabel    = regexp.MustCompile(`(?i)gene|protein|familyname`)
	taxonLabel   = regexp.MustCompile(`(?i)taxon|species|organism|bacteri|microb|cell.?line`)
)

// uriNamespaces maps the CURIE prefixes outside OBO to the URI prefixes of GutBrainIE 2026.
var uriNamespaces = map[string]string{
	"MESH":       "http://id.nlm.nih.gov/mesh/",
	"UMLS":       "https://uts.nlm.nih.gov/uts/umls/concept/",
	"NCBIGene":   "http://www.ncbi.nlm.nih.gov/gene/",
	"SNOMEDCT":   "http://snomed.info/id/",
	"EFO":        "http://www.ebi.ac.uk/efo/EFO_",
	"GutBrainIE": "http://w3id.org/hereditary/ontology/gutbrain/resource/",
}

// prefixAliases maps lower-case CURIE prefixes to their canonical spelling. Other prefixes are upper-case.
var prefixAliases = map[string]string{
	"ncbigene": "NCBIGene", "gene": "NCBIGene", "entrez": "NCBIGene", "ncbitaxon": "NCBITaxon", "taxon": "NCBITaxon", "taxid": "NCBITaxon",
	"msh": "MESH", "gutbrainie": "GutBrainIE", "cellosaurus": "",
}

// parseConceptID converts an OBO, UMLS, MeSH or GutBrainIE URI to a CURIE, and a missing-value marker to "".
func parseConceptID(id string) string {
	id = strings.TrimSpace(id)
	if m := oboPattern.FindStringSubmatch(id); m != nil {
		return m[1] + ":" + m[2]
	}
	if cui, ok := strings.CutPrefix(id, "https://uts.nlm.nih.gov/uts/umls/concept/"); ok {
		return "UMLS:" + cui
	}
	if heading, ok := strings.CutPrefix(id, "https://www.ncbi.nlm.nih.gov/mesh/"); ok {
		return "MESH:" + heading
	}
	if strings.HasPrefix(id, "https://w3id.org/") && strings.Contains(id, "/gutbrain/resource/") {
		return "GutBrainIE:" + id[strings.LastIndex(id, "/")+1:]
	}
	if isMissingValue(id) || id == "-" || id == "-1" {
		return ""
	}
	return id
}

// NormalizeConceptIDs returns the sorted, distinct CURIEs in id, which may be a URI, a bare MeSH, gene or taxon id,
// or a composite of several. label decides whether a bare number is a gene or a taxon. Unknown forms are unchanged.
func NormalizeConceptIDs(id, label string) (curies []string) {
	parts := strings.FieldsFunc(id, func(r rune) bool { return strings.ContainsRune(",;|+", r) })
	// A variant such as c|SUB|G|12|A is one id.
	if slices.ContainsFunc(parts, func(part string) bool { return parseConceptID(part) != "" && !strings.ContainsAny(part, "0123456789") }) {
		parts = []string{id}
	}
	for _, part := range parts {
		if part = parseConceptID(part); part != "" {
			curies = append(curies, normalizeConceptID(part, label))
		}
	}
	slices.Sort(curies)
	return slices.Compact(curies)
}

func normalizeConceptID(id, label string) string {
	for prefix, namespace := range uriNamespaces {
		if localID, ok := strings.CutPrefix(id, namespace); ok {
			return prefix + ":" + localID
		}
	}
	isNumber := strings.Trim(id, "0123456789") == ""
	switch m := curiePattern.FindStringSubmatch(id); {
	case m != nil:
		if prefix, ok := prefixAliases[strings.ToLower(m[1])]; ok {
			return strings.TrimPrefix(prefix+":"+m[2], ":")
		}
		return strings.ToUpper(m[1]) + ":" + m[2]
	case meshPattern.MatchString(id):
		return "MESH:" + id
	case isNumber && geneLabel.MatchString(label):
		return "NCBIGene:" + id
	case isNumber && taxonLabel.MatchString(label):
		return "NCBITaxon:" + id
	}
	return id
}

var gutbrainie2026ID = regexp.MustCompile(`^H\d+$`)

// formatGutbrainieURI returns the URI of m's concept in GutBrainIE 2026. It returns "" if m has no concept, or one
// that the task defined for 2025 only.
func formatGutbrainieURI(m Mention) (string, error) {
	if m.ConceptID == "" || strings.Contains(m.ConceptID, "://") {
		return m.ConceptID, nil
	}
	match := curiePattern.FindStringSubmatch(normalizeConceptID(m.ConceptID, m.Label))
	switch {
	case match == nil:
		return "", errors.New("a concept_id is neither a URI nor one CURIE such as NCIT:C3262; extract with ontology := 'gutbrainie'")
	case match[1] == "GutBrainIE" && !gutbrainie2026ID.MatchString(match[2]):
		return "", nil
	case uriNamespaces[match[1]] != "":
		return uriNamespaces[match[1]] + match[2], nil
	}
	return "http://purl.obolibrary.org/obo/" + match[1] + "_" + match[2], nil
}

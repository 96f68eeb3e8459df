package ontology

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// oboGraphs is the subset of github.com/geneontology/obographs that Lamella reads.
type oboGraphs struct {
	Graphs []struct {
		Meta struct {
			Version string `json:"version"`
		} `json:"meta"`
		Nodes []graphNode `json:"nodes"`
		Edges []struct {
			Subject   string `json:"sub"`
			Predicate string `json:"pred"`
			Object    string `json:"obj"`
		} `json:"edges"`
	} `json:"graphs"`
}

type graphNode struct {
	ID    string `json:"id"`
	Label string `json:"lbl"`
	Type  string `json:"type"`
	Meta  struct {
		Definition          graphValue   `json:"definition"`
		Synonyms            []graphValue `json:"synonyms"`
		Xrefs               []graphValue `json:"xrefs"`
		BasicPropertyValues []graphValue `json:"basicPropertyValues"`
		Deprecated          bool         `json:"deprecated"`
	} `json:"meta"`
}

type graphValue struct {
	Predicate   string `json:"pred"`
	Value       string `json:"val"`
	SynonymType string `json:"synonymType"`
}

// parseOBOGraphs reads the classes and is-a edges of every graph in an OBO Graphs JSON file.
func parseOBOGraphs(source []byte) (*Ontology, error) {
	var file oboGraphs
	if err := json.Unmarshal(source, &file); err != nil {
		return nil, fmt.Errorf("not OBO Graphs JSON: %w", err)
	}
	var (
		release  string
		terms    []*Term
		problems []string
		parents  = map[string][]string{}
	)
	for _, graph := range file.Graphs {
		if release == "" {
			release = parseRelease(graph.Meta.Version)
		}
		for _, edge := range graph.Edges {
			if edge.Predicate == "is_a" {
				parents[edge.Subject] = append(parents[edge.Subject], compactIRI(edge.Object))
			}
		}
	}
	for _, graph := range file.Graphs {
		for i, node := range graph.Nodes {
			if node.ID == "" {
				problems = append(problems, fmt.Sprintf("node %d has no id and is skipped", i+1))
			} else if node.Type == "CLASS" || node.Type == "" && parents[node.ID] != nil {
				terms = append(terms, node.toTerm(parents[node.ID]))
			}
		}
	}
	return New(release, terms, problems)
}

func (n graphNode) toTerm(parents []string) *Term {
	t := &Term{
		ID: compactIRI(n.ID), Name: strings.TrimSpace(n.Label), Definition: n.Meta.Definition.Value,
		Parents: slices.Clone(parents), Obsolete: n.Meta.Deprecated,
	}
	for _, s := range n.Meta.Synonyms {
		scope := strings.TrimSuffix(strings.TrimPrefix(s.Predicate, "has"), "Synonym")
		t.addSynonym(Synonym{Text: strings.TrimSpace(s.Value), Scope: strings.ToUpper(scope), Type: localName(s.SynonymType)})
	}
	for _, xref := range n.Meta.Xrefs {
		t.Xrefs = append(t.Xrefs, xref.Value)
	}
	for _, property := range n.Meta.BasicPropertyValues {
		switch localName(property.Predicate) {
		case "hasAlternativeId":
			t.AltIDs = append(t.AltIDs, compactIRI(property.Value))
		case "IAO_0100001": // term replaced by
			t.ReplacedBy = append(t.ReplacedBy, compactIRI(property.Value))
		case rankProperty:
			t.Rank = parseRank(property.Value)
		case "consider":
			t.Consider = append(t.Consider, compactIRI(property.Value))
		}
	}
	return t
}

func localName(iri string) string { return iri[strings.LastIndexAny(iri, "/#")+1:] }

// prefixedIRI matches an IRI that names its prefix, as in identifiers.org/hgnc/1100 and obo/HP_0000001.
var prefixedIRI = regexp.MustCompile(`^https?://(?:identifiers\.org/([^/:]+)[/:](.+)|.+/([A-Za-z][^/#_:]*)[_:]([^/]+))$`)

// compactIRI converts an IRI that names its prefix to a CURIE. Any other id is returned unchanged, so that distinct IRIs stay distinct.
func compactIRI(iri string) string {
	if match := prefixedIRI.FindStringSubmatch(iri); match != nil {
		return match[1] + match[3] + ":" + match[2] + match[4]
	}
	return iri
}

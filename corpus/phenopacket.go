package corpus

import "errors"

// A GA4GH phenopacket is a document without text, whose mentions have a concept and a status but no position.
var phenopacketFormat = format{
	name:     "phenopacket",
	contents: documents | mentions,
	detect:   newPatternDetector(`^\s*[\[{](?s:.*)"(phenotypic_?[fF]eatures|phenopacket_?[sS]chema_?[vV]ersion)"\s*:`),
	read:     readPhenopackets,
}

type phenotypicFeature struct {
	Type     ontologyClass `json:"type"`
	Excluded bool          `json:"excluded,omitempty"`
	Negated  bool          `json:"negated,omitempty"` // version 1's name for Excluded
}

type ontologyClass struct {
	ID    string `json:"id"`
	Label string `json:"label"`
}

func readPhenopackets(s *source, emit emitFunc) error {
	type packet struct {
		ID       string              `json:"id"`
		Subject  *struct{}           `json:"subject"`
		Features []phenotypicFeature `json:"phenotypicFeatures"`
		Snake    []phenotypicFeature `json:"phenotypic_features"`
	}
	return s.readJSON(func(d jsonStream) error {
		return forEachObject(d, []string{"members", "proband", "relatives"}, "id", func(p *packet) error {
			features := append(p.Features, p.Snake...)
			if p.Subject == nil && features == nil {
				return nil // the enclosing cohort or family
			}
			r := &Record{ID: p.ID}
			for _, f := range features {
				if f.Type.ID == "" {
					return errors.New("a phenotypic feature has no type")
				}
				m := Mention{Text: f.Type.Label, ConceptID: f.Type.ID, Status: "present"}
				if f.Excluded || f.Negated {
					m.Status = "absent"
				}
				r.Mentions = append(r.Mentions, m)
			}
			return emit(r)
		})
	})
}

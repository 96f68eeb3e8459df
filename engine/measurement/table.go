package measurement

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/index/ontology"
)

// Table is the schema of measurements.yaml. The fast bundle's copy documents each field.
type Table struct {
	Sources  []string          `yaml:"sources"`
	Roots    []string          `yaml:"roots"`
	Words    map[string]string `yaml:"words"`
	Analytes []analyteRule     `yaml:"analytes"`
}

type analyteRule struct {
	Names     string             `yaml:"names"`
	Specimen  string             `yaml:"specimen"`
	Low       string             `yaml:"low"`
	High      string             `yaml:"high"`
	BirthLow  string             `yaml:"birth_low"`
	BirthHigh string             `yaml:"birth_high"`
	Growth    bool               `yaml:"growth"`
	Vital     bool               `yaml:"vital"`
	Units     map[string]float64 `yaml:"units"`
	AnyAge    limits             `yaml:"any_age"`
	Adult     limits             `yaml:"adult"`
	Diastolic limits             `yaml:"adult_diastolic"`
}

// limits bounds the values that are no finding. A zero bound is unset.
type limits struct {
	Low  float64 `yaml:"low"`
	High float64 `yaml:"high"`
}

// direction is the side of the normal range on which a result lies.
type direction uint8

const (
	unknown direction = iota
	low
	high
	normal
)

func (l limits) compare(value float64) direction {
	switch {
	case value < l.Low:
		return low
	case l.High != 0 && value > l.High:
		return high
	}
	return unknown
}

// wordClass is a bit set of the roles of a word.
type wordClass uint16

const (
	lowWord wordClass = 1 << iota
	highWord
	normalWord
	quantityWord // "level", "concentration"
	linkWord     // "was", "of"
	boundaryWord // may follow an analyte's noun phrase
	negationWord
	bloodWord
	urineWord
	csfWord
	otherSpecimenWord

	specimenWord = bloodWord | urineWord | csfWord | otherSpecimenWord
)

var classByListName = map[string]wordClass{
	"low": lowWord, "high": highWord, "normal": normalWord, "quantities": quantityWord, "links": linkWord, "boundaries": boundaryWord,
	"negations": negationWord, "blood": bloodWord, "urine": urineWord, "csf": csfWord, "other_specimens": otherSpecimenWord,
}

func (c wordClass) direction() direction {
	switch {
	case c&lowWord != 0:
		return low
	case c&highWord != 0:
		return high
	case c&normalWord != 0:
		return normal
	}
	return unknown
}

// An analyte is a measured quantity in one specimen.
type analyte struct {
	// terms is indexed by direction.
	terms [normal + 1]*ontology.Term
	// rule is nil for an analyte that only the ontology names.
	rule *analyteRule
}

// nameTrie holds the analytes' names, keyed by normalizeKey.
type nameTrie struct {
	children map[string]*nameTrie
	// bySpecimen is nil unless a name ends here.
	bySpecimen map[wordClass]*analyte
	// isAbbreviation is set if the name does not match in lower case.
	isAbbreviation bool
}

// normalizeKey removes a plural ending and British spelling from a word's key.
func normalizeKey(key string) string {
	if len(key) <= 3 {
		return key
	}
	return strings.Replace(strings.TrimSuffix(key, "s"), "ae", "e", 1)
}

// insert returns the node of a name.
func (t *nameTrie) insert(words []text.Word) *nameTrie {
	for _, word := range words {
		if word.Key == "-" {
			continue
		}
		key := normalizeKey(word.Key)
		if t.children[key] == nil {
			if t.children == nil {
				t.children = map[string]*nameTrie{}
			}
			t.children[key] = new(nameTrie)
		}
		t = t.children[key]
	}
	if t.bySpecimen == nil {
		const maxAbbreviationLength = 4
		form := words[0].Form
		t.bySpecimen = map[wordClass]*analyte{}
		t.isAbbreviation = len(words) == 1 && len(form) <= maxAbbreviationLength && (len(form) <= 2 && form != words[0].Key || form[1:] != strings.ToLower(form[1:]))
	}
	return t
}

// findLongest returns the longest name that words start with and its length, or nil.
func (t *nameTrie) findLongest(words []text.Word) (found *nameTrie, length int) {
	for i := range words {
		if i > 0 && words[i].Key == "-" {
			continue
		}
		if t = t.children[normalizeKey(words[i].Key)]; t == nil {
			break
		}
		if t.bySpecimen != nil && (!t.isAbbreviation || words[0].Form != words[0].Key) {
			found, length = t, i+1
		}
	}
	return found, length
}

// NewReader indexes the analytes of table, and those for which o has a term.
func NewReader(table *Table, o *ontology.Ontology) (*Reader, error) {
	r := &Reader{ontology: o, classes: map[string]wordClass{}}
	for name, words := range table.Words {
		class, known := classByListName[name]
		if !known {
			return nil, fmt.Errorf("unknown list of words %q", name)
		}
		for word := range strings.FieldsSeq(words) {
			r.classes[word] |= class
		}
	}
	for i := range table.Analytes {
		if err := r.addRule(&table.Analytes[i]); err != nil {
			return nil, err
		}
	}
	var terms []*ontology.Term
	for _, id := range table.Roots {
		if root := o.Resolve(id); root != nil {
			terms = append(terms, root.Descendants()...)
		}
	}
	// A name takes precedence over another term's synonym.
	for _, t := range terms {
		r.addPhrase(t, t.Name)
	}
	for _, t := range terms {
		for _, synonym := range t.Synonyms {
			if synonym.Scope == "EXACT" && synonym.Type != "obsolete_synonym" {
				r.addPhrase(t, synonym.Text)
			}
		}
	}
	return r, nil
}

func (r *Reader) resolve(id string) *ontology.Term {
	if id == "" {
		return nil
	}
	if t := r.ontology.Resolve(id); t != nil && t.IsFinding() {
		return t
	}
	return nil
}

func (r *Reader) addRule(rule *analyteRule) error {
	specimen := bloodWord
	if rule.Specimen != "" {
		if specimen = classByListName[rule.Specimen]; specimen&specimenWord == 0 {
			return fmt.Errorf("unknown specimen %q; expected blood, urine or csf", rule.Specimen)
		}
	}
	a := &analyte{rule: rule}
	a.terms[low], a.terms[high] = r.resolve(rule.Low), r.resolve(rule.High)
	for name := range strings.SplitSeq(rule.Names, ",") {
		if words := text.Parse(name).Words; len(words) > 0 {
			r.names.insert(words).bySpecimen[specimen] = a
		}
	}
	return nil
}

// addPhrase indexes a phrase of t that is a direction, an analyte, and a specimen or quantity: "Elevated circulating copper concentration".
func (r *Reader) addPhrase(t *ontology.Term, phrase string) {
	first, rest, _ := strings.Cut(phrase, " ")
	side := r.classes[strings.ToLower(first)].direction()
	if side != low && side != high || !t.IsFinding() {
		return
	}
	words := text.Parse(rest).Words
	var classes wordClass
	for len(words) > 0 && r.classes[words[0].Key]&(specimenWord|quantityWord|linkWord) != 0 {
		classes, words = classes|r.classes[words[0].Key], words[1:]
	}
	for len(words) > 0 && r.classes[words[len(words)-1].Key]&(specimenWord|quantityWord|linkWord) != 0 {
		classes, words = classes|r.classes[words[len(words)-1].Key], words[:len(words)-1]
	}
	if len(words) == 0 || len(words[0].Key) < 2 && len(words) == 1 || classes&(specimenWord|quantityWord) == 0 || classes&otherSpecimenWord != 0 {
		return
	}
	// A synonym may omit the specimen that the term's name gives.
	for word := range strings.FieldsSeq(strings.ToLower(t.Name)) {
		classes |= r.classes[word] & specimenWord
	}
	if classes&otherSpecimenWord != 0 && classes&(urineWord|csfWord) == 0 {
		return
	}
	specimen := bloodWord
	if i := slices.IndexFunc([]wordClass{urineWord, csfWord}, func(c wordClass) bool { return classes&c != 0 }); i >= 0 {
		specimen = urineWord << i
	}
	node := r.names.insert(words)
	if node.bySpecimen[specimen] == nil {
		node.bySpecimen[specimen] = new(analyte)
	}
	if a := node.bySpecimen[specimen]; a.rule == nil && (a.terms[side] == nil || a.terms[side].IsA(t)) {
		a.terms[side] = t
	}
}

// Package matcher finds an ontology's names and synonyms in text, in any word order and across coordination.
package matcher

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/index/lexical"
	"github.com/lamella-sql/lamella/index/ontology"
	"github.com/lamella-sql/lamella/models"
)

// A Matcher finds an ontology's names and synonyms in text. It is safe for concurrent use.
type Matcher struct {
	// Threshold is the default minimum score. A match that reaches it marks the matches inside it as nested.
	Threshold    float64
	impliedTerms map[*ontology.Term]bool
	ambiguous    map[string][]expansion
	scanners     sync.Pool
}

// phraseRules is the schema of phrases.yaml. The fast bundle's copy documents each field.
type phraseRules struct {
	lexical.PhraseRules `yaml:",inline"`
	Implied             []string                     `yaml:"implied"`
	Ambiguous           map[string]map[string]string `yaml:"ambiguous"`
}

// Load reads the word and phrase rules of a dictionary bundle, and indexes o with them.
func Load(bundle *models.Bundle, o *ontology.Ontology) (*Matcher, error) {
	var words lexical.WordRules
	var rules phraseRules
	if err := cmp.Or(bundle.ReadYAML("words.yaml", &words), bundle.ReadYAML("phrases.yaml", &rules)); err != nil {
		return nil, err
	}
	d, err := lexical.NewDictionary(o, &words, &rules.PhraseRules)
	if err != nil {
		return nil, bundle.WrapCorrupt("words.yaml", err)
	}
	m := &Matcher{Threshold: bundle.Labels[0].Threshold, impliedTerms: map[*ontology.Term]bool{}, ambiguous: newExpansions(o, rules.Ambiguous)}
	for _, id := range rules.Implied {
		m.impliedTerms[o.Resolve(id)] = true
	}
	m.scanners.New = func() any { return &scanner{Searcher: d.NewSearcher(), matcher: m} }
	return m, nil
}

// Accepts reports whether score, rounded as it is shown, reaches the default threshold.
func (m *Matcher) Accepts(score float32) bool { return models.RoundScore(score) >= m.Threshold }

// Lookup returns the term that the whole phrase names, or nil.
func (m *Matcher) Lookup(phrase string) *ontology.Term {
	s := m.scanners.Get().(*scanner)
	defer m.scanners.Put(s)
	return s.Lookup(phrase)
}

// minScore is the score below which a match is dropped at any threshold.
const minScore = 0.4

// A Match is an occurrence of a term's name or synonym.
type Match struct {
	// Fragments are non-empty ranges of words, in text order. There is at least one.
	Fragments []text.Range
	Term      *ontology.Term
	Score     float32
	// Nested is set if it lies inside a more specific match, and Normal if its own words call the site normal.
	Nested, Normal bool
}

// A Result holds the matches of one document, and the structure that matching found.
type Result struct {
	// Matches is in text order, and includes nested matches and those below the threshold.
	Matches []Match
	// ExamSections is in text order.
	ExamSections []ExamSection
	// Authoritative holds the words on which no model may override the dictionary: blocked
	// phrases, user-defined synonyms, and defined or ambiguous abbreviations.
	Authoritative []text.Range
}

// An ExamSection is the text under a physical examination's heading, such as "EYES".
type ExamSection struct{ Heading, Body text.Range }

// Find matches doc against the dictionary.
func (m *Matcher) Find(doc *text.Doc) Result {
	s := m.scanners.Get().(*scanner)
	s.doc = doc
	for next := 0; next < len(doc.Sentences); {
		var passage text.Range
		passage, next = nextPassage(doc, next)
		s.readPassage(passage)
	}
	s.setHeading(heading{}, len(doc.Words))
	result := s.Result
	s.doc, s.Result = nil, Result{}
	m.scanners.Put(s)
	result.disambiguate(doc, m.ambiguous)
	result.expandAbbreviations(doc)
	slices.SortStableFunc(result.Matches, func(a, b Match) int {
		return cmp.Or(text.CompareExtents(a.Fragments, b.Fragments), cmp.Compare(a.Term.ID, b.Term.ID))
	})
	return result
}

// nextPassage joins sentence i with the following sentences that may be its hard-wrapped continuation.
func nextPassage(doc *text.Doc, i int) (passage text.Range, next int) {
	passage = doc.Sentences[i]
	for next = i + 1; next < len(doc.Sentences); next++ {
		sentence := doc.Sentences[next]
		first := &doc.Words[sentence.Start]
		if first.Gap != text.Line || first.IsCapitalized() || first.IsPunctuation() || sentence.Stop-passage.Start > text.MaxSentenceWords {
			break
		}
		passage.Stop = sentence.Stop
	}
	return passage, next
}

// scanner holds the state of matching one document, and buffers that are reused between documents.
type scanner struct {
	*lexical.Searcher
	matcher *Matcher
	doc     *text.Doc
	Result

	heading heading
	// clause is the run of tokens that is being matched.
	clause []lexical.Token

	tokens     []lexical.Token
	bags       []*lexical.Bag
	forms      []*lexical.Form
	candidates []candidate
}

// heading is the "EARS" of "EARS: Low set."; its tokens may be part of the matches below it.
type heading struct {
	tokens []lexical.Token
	words  text.Range
	// multiSite is set if it names several sites, as "HANDS FEET" does.
	multiSite bool
}

const (
	maxHeadingTokens = 5
	// headingScopeWords is the maximum scope of a heading. Another heading or an empty line ends it earlier.
	headingScopeWords = 120
)

// readPassage splits passage into clauses at its Break tokens, and matches each.
func (s *scanner) readPassage(passage text.Range) {
	afterHeading := passage.Start == s.heading.words.Stop+1
	if !afterHeading && s.doc.Words[passage.Start].Gap == text.Paragraph || passage.Start > s.heading.words.Stop+headingScopeWords {
		s.setHeading(heading{}, passage.Start)
	}
	s.tokens = s.AppendTokens(s.tokens[:0], s.doc, passage)
	start := 0
	for i, t := range s.tokens {
		if t.Role != lexical.Break {
			continue
		}
		if s.doc.Words[t.Words.Start].Key == ":" {
			s.readHeading(s.tokens[start:i])
		} else {
			s.readClause(s.tokens[start:i])
		}
		start = i + 1
	}
	s.readClause(s.tokens[start:])
}

// readHeading matches a clause that ends in a colon, and makes its last tokens the heading if they qualify.
func (s *scanner) readHeading(clause []lexical.Token) {
	label := clause
	if len(clause) > maxHeadingTokens || len(clause) > 0 && !s.startsLine(clause[0]) {
		for i, t := range clause {
			if s.doc.Words[t.Words.Start].Key == "," || s.startsLine(t) {
				label = clause[i+boolToInt(t.Role == lexical.Conjunction):]
			}
		}
	}
	if len(label) == 0 || len(label) > maxHeadingTokens {
		s.readClause(clause)
		return
	}
	s.readClause(clause[:len(clause)-len(label)])
	outer := s.heading
	s.heading = heading{}
	s.readClause(label)
	if s.heading = outer; s.startsLine(label[0]) || s.hasSite(label) || s.Has(label[0].Form, lexical.ExamHeading) {
		first := slices.IndexFunc(label, s.isSite)
		s.setHeading(heading{
			tokens: slices.Clone(label), multiSite: first >= 0 && s.hasSite(label[first+1:]),
			words: text.Range{Start: label[0].Words.Start, Stop: label[len(label)-1].Words.Stop},
		}, label[0].Words.Start)
	}
}

// setHeading ends the scope of the current heading at wordIndex, and makes next current.
func (s *scanner) setHeading(next heading, wordIndex int) {
	if slices.ContainsFunc(s.heading.tokens, func(t lexical.Token) bool { return s.Has(t.Form, lexical.ExamHeading) }) {
		s.ExamSections = append(s.ExamSections, ExamSection{s.heading.words, text.Range{Start: s.heading.words.Stop, Stop: wordIndex}})
	}
	s.heading = next
}

func boolToInt(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (s *scanner) startsLine(t lexical.Token) bool {
	return s.doc.Words[t.Words.Start].Gap >= text.Line
}

func (s *scanner) isSite(t lexical.Token) bool { return s.Has(t.Form, lexical.Site) }

func (s *scanner) hasSite(tokens []lexical.Token) bool { return slices.ContainsFunc(tokens, s.isSite) }

// A candidate is a subset of tokens that has the senses of a bag.
type candidate struct {
	lexical.Match
	// Bit i of clauseMask selects the clause's token first+i, and bit i of headingMask the heading's token i.
	first, last int
	clauseMask  uint64
	headingMask uint8
	// size is the number of bits in clauseMask. gapped is set if other content tokens lie between the selected ones.
	size   int
	gapped bool
	nested bool
}

// maxCandidateTokens is the maximum width of a candidate. It must fit clauseMask.
const maxCandidateTokens = 24

func (c *candidate) has(i int) bool {
	return i >= c.first && i <= c.last && c.clauseMask>>(i-c.first)&1 != 0
}

// covers reports whether c has every token of the clause that inner has.
func (c *candidate) covers(inner *candidate) bool {
	return c.first <= inner.first && inner.last <= c.last && inner.clauseMask<<(inner.first-c.first)&^c.clauseMask == 0
}

func (s *scanner) readClause(clause []lexical.Token) {
	if len(clause) == 0 {
		return
	}
	s.clause, s.candidates = clause, s.candidates[:0]
	s.bags = s.AppendBags(s.bags[:0], clause, s.heading.tokens)
	for _, bag := range s.bags {
		s.align(bag, 0)
		if headingMask := s.matchHeadingTokens(bag); headingMask != 0 {
			s.align(bag, headingMask)
		}
	}
	for _, c := range s.selectCandidates() {
		if c.Type == lexical.Finding {
			s.Matches = append(s.Matches, s.buildMatch(&c))
		}
		if c.Type == lexical.Blocked || c.IsLocal() {
			s.Authoritative = append(s.Authoritative, text.Range{Start: clause[c.first].Words.Start, Stop: clause[c.last].Words.Stop})
		}
	}
}

// matchHeadingTokens returns the mask of the heading's tokens whose sense is in bag.
func (s *scanner) matchHeadingTokens(bag *lexical.Bag) (headingMask uint8) {
	for i, t := range s.heading.tokens {
		if slices.Contains(bag.Senses, t.Sense) {
			headingMask |= 1 << i
		} else if s.heading.multiSite && s.Has(t.Form, lexical.Site) {
			return 0
		}
	}
	return headingMask
}

// align adds a candidate for each minimal run of the clause that has the senses of bag that headingMask does not supply.
func (s *scanner) align(bag *lexical.Bag, headingMask uint8) {
	var supplied uint16
	for i, t := range s.heading.tokens {
		if headingMask>>i&1 != 0 && !consumeSense(bag, &supplied, t.Sense) {
			return
		}
	}
	all := uint16(1)<<len(bag.Senses) - 1
	for first, t := range s.clause {
		consumed := supplied
		if !consumeSense(bag, &consumed, t.Sense) {
			continue
		}
		c := candidate{first: first, last: first, clauseMask: 1, headingMask: headingMask, size: 1}
		for i := first + 1; consumed != all && i < min(len(s.clause), first+maxCandidateTokens); i++ {
			if sense := s.clause[i].Sense; consumeSense(bag, &consumed, sense) {
				c.last, c.clauseMask, c.size = i, c.clauseMask|1<<(i-first), c.size+1
			} else if sense == t.Sense {
				break
			}
		}
		if consumed == all && s.scoreCandidate(&c, bag) {
			s.candidates = append(s.candidates, c)
		}
	}
}

// consumeSense sets the bit in consumed of the first unconsumed occurrence of sense in bag, and reports whether there was one.
func consumeSense(bag *lexical.Bag, consumed *uint16, sense int32) bool {
	for i, bagSense := range bag.Senses {
		if bagSense == sense && *consumed>>i&1 == 0 {
			*consumed |= 1 << i
			return true
		}
	}
	return false
}

// scoreCandidate sets the entry and score of c, and reports whether to keep it.
func (s *scanner) scoreCandidate(c *candidate, bag *lexical.Bag) bool {
	s.forms = s.forms[:0]
	for i, t := range s.heading.tokens {
		if c.headingMask>>i&1 != 0 {
			s.forms = append(s.forms, t.Form)
		}
	}
	for i := c.first; i <= c.last; i++ {
		if c.has(i) {
			s.forms = append(s.forms, s.clause[i].Form)
		}
	}
	if c.Match = bag.FindBest(s.forms, s.doc.Words[s.clause[c.first].Words.Start].Form); c.Entry == nil {
		return false
	}
	if !c.Literal && !slices.ContainsFunc(s.forms, func(f *lexical.Form) bool { return !s.Has(f, lexical.Site) }) {
		return false // "renal pelvis" is not "pelvic kidney"
	}
	c.Score *= s.scoreSyntax(c)
	return c.Score >= minScore && (c.Type == lexical.Finding || !c.gapped && c.headingMask == 0)
}

// selectCandidates resolves overlaps greedily, best candidate first, and marks the nested ones.
func (s *scanner) selectCandidates() []candidate {
	accepted := func(c *candidate) int { return boolToInt(s.matcher.Accepts(c.Score)) }
	s.dropDecomposable()
	s.dropSpuriousHeadingMatches()
	slices.SortStableFunc(s.candidates, func(a, b candidate) int {
		return cmp.Or(accepted(&b)-accepted(&a), b.size-a.size, boolToInt(b.headingMask != 0)-boolToInt(a.headingMask != 0), cmp.Compare(b.Score, a.Score))
	})
	chosen := s.candidates[:0]
	for _, c := range s.candidates {
		if s.isCompatible(&c, chosen) {
			chosen = append(chosen, c)
		}
	}
	return chosen
}

// isCompatible reports whether c can be kept beside the better candidates, and sets c.nested if one covers it.
func (s *scanner) isCompatible(c *candidate, better []candidate) bool {
	for i := range better {
		b := &better[i]
		if c.last < b.first || b.last < c.first {
			continue
		}
		switch inside := b.covers(c); {
		case b.Term == c.Term && c.Type == lexical.Finding && (inside || c.covers(b)):
			return false
		case !inside:
		case b.Type == lexical.Blocked, c.gapped, c.headingMask != 0, s.matcher.impliedTerms[c.Term], b.size == c.size && b.headingMask == 0:
			return false
		default:
			c.nested = true
		}
	}
	return true
}

// dropDecomposable drops the candidates that decompose into smaller findings: "short fingers and toes" is two findings, and "absence
// of seizures" is not "absence seizures".
func (s *scanner) dropDecomposable() {
	for i := range s.candidates {
		c := &s.candidates[i]
		if c.size == 1 || c.Type != lexical.Finding {
			continue
		}
		var rest uint64 // the tokens of c without the Absent trait
		contiguous := c.Literal && c.last-c.first+1 == c.size
		for t := c.first; t <= c.last; t++ {
			if c.has(t) && (contiguous || !s.Has(s.clause[t].Form, lexical.Absent)) {
				rest |= 1 << (t - c.first)
			}
		}
		var parts uint64
		for j := range s.candidates {
			if part := &s.candidates[j]; part.size < c.size && part.headingMask == 0 && c.covers(part) && s.matcher.Accepts(part.Score) {
				mask := part.clauseMask << (part.first - c.first)
				if parts |= mask; mask == rest || parts == c.clauseMask && s.hasConjunction(c) {
					c.Score = 0
				}
			}
		}
	}
	s.candidates = slices.DeleteFunc(s.candidates, func(c candidate) bool { return c.Score == 0 })
}

// dropSpuriousHeadingMatches drops a candidate that uses the heading if its clause tokens alone match a term that it does not
// specialise.
func (s *scanner) dropSpuriousHeadingMatches() {
	for i := range s.candidates {
		c := &s.candidates[i]
		if c.headingMask != 0 && slices.ContainsFunc(s.candidates, func(b candidate) bool {
			return b.headingMask == 0 && s.matcher.Accepts(b.Score) && b.covers(c) && (b.Term == nil || b.Term == c.Term || !c.Term.IsA(b.Term))
		}) {
			c.Score = 0
		}
	}
	s.candidates = slices.DeleteFunc(s.candidates, func(c candidate) bool { return c.Score == 0 })
}

func (s *scanner) hasConjunction(c *candidate) bool {
	return slices.ContainsFunc(s.clause[c.first:c.last], func(t lexical.Token) bool { return t.Role == lexical.Conjunction })
}

// buildMatch converts c to a Match. A fragment extends over function words, and ends at an unselected content word.
func (s *scanner) buildMatch(c *candidate) Match {
	match := Match{Term: c.Term, Score: c.Score, Nested: c.nested}
	if c.headingMask != 0 {
		match.Fragments = s.appendFragments(&match, s.heading.tokens, uint64(c.headingMask))
	}
	match.Fragments = s.appendFragments(&match, s.clause[c.first:c.last+1], c.clauseMask)
	return match
}

func (s *scanner) appendFragments(match *Match, tokens []lexical.Token, chosen uint64) []text.Range {
	fragments, open := match.Fragments, false
	for i, t := range tokens {
		switch {
		case chosen>>i&1 == 0:
			open = open && t.Role != lexical.Content && !strings.Contains("()", s.doc.Words[t.Words.Start].Key)
			continue
		case open || len(fragments) > 0 && fragments[len(fragments)-1].Overlaps(t.Words):
			fragments[len(fragments)-1].Stop = t.Words.Stop
		default:
			fragments, open = append(fragments, t.Words), true
		}
		if t.Normal && !strings.Contains(strings.ToLower(match.Term.Name), " normal") && !strings.HasPrefix(match.Term.Name, "Normal") {
			match.Normal = true
		}
	}
	return fragments
}

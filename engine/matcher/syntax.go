package matcher

import (
	"slices"

	"github.com/lamella-sql/lamella/index/lexical"
)

// Score multipliers for each deviation from a contiguous phrase.
const (
	modifierFactor     = 0.99 // "ears slightly large"
	linkFactor         = 0.96 // "ears are large"
	looseLinkFactor    = 0.75 // a linking word, when neither side is a site
	insertionFactor    = 0.86 // "sparse outer eyebrows"
	coordinationFactor = 0.92 // "short fingers and toes"
	implausibleFactor  = 0.7
	headingFactor      = 0.93 // "EARS: large"
	incompleteFactor   = 0.6  // "small ear" in "small ear canals"
)

// scoreSyntax returns a multiplier in [0, 1] for how well the tokens between and around those of c support one finding.
func (s *scanner) scoreSyntax(c *candidate) float32 {
	factor := s.scoreBoundaries(c)
	if c.headingMask != 0 {
		factor *= s.scoreHeadingMatch(c)
	}
	left, conjunctions := c.first, 0
	for right := left + 1; right <= c.last; right++ {
		if !c.has(right) {
			continue
		}
		gap := s.clause[left+1 : right]
		c.gapped = c.gapped || slices.ContainsFunc(gap, isContent)
		switch {
		case s.sentence(left) != s.sentence(right) && (!c.Literal || c.gapped):
			return 0
		case !slices.ContainsFunc(gap, isConjunction):
			factor *= s.scoreGap(c, left, right)
		case c.Coordinated && c.InOrder && !slices.ContainsFunc(gap, isContent):
		default:
			factor *= s.scoreCoordination(c, left, right)
			conjunctions++
		}
		left = right
	}
	if conjunctions > 1 {
		factor *= implausibleFactor
	}
	return factor
}

func isContent(t lexical.Token) bool     { return t.Role == lexical.Content }
func isLink(t lexical.Token) bool        { return t.Role == lexical.Link }
func isConjunction(t lexical.Token) bool { return t.Role == lexical.Conjunction }

func (s *scanner) sentence(i int) int32 { return s.doc.Words[s.clause[i].Words.Start].Sentence }
func (s *scanner) key(i int) string     { return s.doc.Words[s.clause[i].Words.Start].Key }

// hasTrait reports whether the clause has a token i, and it has any of traits.
func (s *scanner) hasTrait(i int, traits lexical.Trait) bool {
	return i >= 0 && i < len(s.clause) && s.Has(s.clause[i].Form, traits)
}

// matchesSite reports whether any token of c in [start, stop) names a site.
func (s *scanner) matchesSite(c *candidate, start, stop int) bool {
	for i := start; i < stop; i++ {
		if c.has(i) && s.hasTrait(i, lexical.Site) {
			return true
		}
	}
	return false
}

// findAdjacentContent returns the index of the next content token from i in the direction step, or -1 if the noun phrase ends first.
func (s *scanner) findAdjacentContent(i, step int) int {
	for j := i + step; j >= 0 && j < len(s.clause) && s.sentence(j) == s.sentence(i); j += step {
		if role := s.clause[j].Role; role == lexical.Content {
			return j
		} else if role != lexical.Modifier && s.key(j) != "-" {
			break
		}
	}
	return -1
}

// scoreBoundaries penalises a match whose last token only modifies the next one, as in "abnormal facial nerve".
func (s *scanner) scoreBoundaries(c *candidate) float32 {
	next := c.last + 1
	if s.clause[c.first].Negation && next < len(s.clause) && (isContent(s.clause[next]) || isConjunction(s.clause[next]) && s.key(next) != "," && s.key(next) != "and") {
		return 0 // "no speech" in "no speech or hearing concerns"
	}
	if next == len(s.clause) || !isContent(s.clause[next]) || s.sentence(next) != s.sentence(c.last) {
		return 1
	}
	if c.size == 1 && c.headingMask == 0 {
		// An adjective is a finding of a person or of another finding: "hypotonic infant", "dystonic tremor".
		if c.Literal || s.hasTrait(next, lexical.Person|lexical.Standalone) {
			return 1
		}
		return incompleteFactor // "myotonic dystrophy"
	}
	if s.hasTrait(c.last, lexical.Site) && (s.hasTrait(next, lexical.Site|lexical.Standalone) || !c.Literal) {
		return incompleteFactor
	}
	if !c.InOrder && s.hasTrait(c.last, lexical.Shape|lexical.Abnormal) && s.hasTrait(next, lexical.Site) {
		return incompleteFactor
	}
	return 1
}

// scoreGap scores the tokens between the selected tokens left and right, which no conjunction separates.
func (s *scanner) scoreGap(c *candidate, left, right int) float32 {
	factor, inserted, linked := float32(1), 0, false
	for i := left + 1; i < right; i++ {
		switch t := s.clause[i]; t.Role {
		case lexical.Modifier:
			factor *= modifierFactor
		case lexical.Link:
			if linked = true; s.key(i) == "(" && !c.Literal {
				factor *= implausibleFactor
			}
		case lexical.Content:
			if s.key(i) == "without" {
				return 0
			}
			if inserted++; t.Sense == 0 || t.Normal || s.hasTrait(i, lexical.Standalone|lexical.Abnormal|lexical.Absent) {
				factor *= implausibleFactor
			}
			factor *= insertionFactor
		case lexical.StopWord:
			linked = linked || s.key(i) == "of" && !c.Literal && inserted > 0
		}
	}
	siteBefore, siteAfter := s.matchesSite(c, c.first, right), s.matchesSite(c, right, c.last+1)
	switch {
	case inserted > 0 && linked && !s.hasTrait(right-1, lexical.Site) && siteAfter && !siteBefore && s.clause[left+1].Role != lexical.Content:
		return factor * linkFactor // "pits on the upper lip"
	case inserted > 0 && (linked || !siteAfter):
		return factor * implausibleFactor
	case !linked || c.Literal:
		return factor
	case siteBefore || siteAfter:
		return factor * linkFactor
	}
	return factor * looseLinkFactor
}

// scoreCoordination scores a match whose tokens left and right are in different conjuncts. The skipped tokens of one conjunct must be
// of the same type, site or descriptor, as the selected tokens of the other.
func (s *scanner) scoreCoordination(c *candidate, left, right int) float32 {
	gap := s.clause[left+1 : right]
	firstConjunction := left + 1 + slices.IndexFunc(gap, isConjunction)
	lastConjunction := right - 1
	for !isConjunction(s.clause[lastConjunction]) {
		lastConjunction--
	}
	tail, middle, head := s.clause[left+1:firstConjunction], s.clause[firstConjunction:lastConjunction], s.clause[lastConjunction+1:right]
	hasTail, hasHead := slices.ContainsFunc(tail, isContent), slices.ContainsFunc(head, isContent)
	leftSite, rightSite := s.matchesSite(c, c.first, right), s.matchesSite(c, right, c.last+1)
	leftStandalone := left == c.first && s.hasTrait(left, lexical.Standalone)
	rightStandalone := right == c.last && s.hasTrait(right, lexical.Standalone)
	switch {
	case hasTail && hasHead:
		return 0
	case hasTail && s.hasTrait(right, lexical.Position) && right < c.last && !leftSite && s.hasOnlyPositions(s.clause[left+1:right]): // "thin upper and lower lips"
	case hasTail: // "short fingers and toes", "ears large and cupped"
		if s.findAdjacentContent(c.last, 1) >= 0 || slices.ContainsFunc(head, isLink) && !slices.ContainsFunc(tail, isLink) ||
			s.endsInSite(tail) != rightSite || !s.conjunctsAgree(middle, rightSite) || rightSite && !s.hasTrait(right, lexical.Site) && !leftSite {
			return 0
		}
		if rightStandalone || !leftSite && !rightSite {
			return implausibleFactor
		}
	case hasHead: // "palmar and plantar pits", "long, smooth philtrum"
		before := s.findAdjacentContent(c.first, -1)
		if s.hasSite(head) != leftSite && !s.hasSite(head[len(head)-1:]) || !s.conjunctsAgree(middle, leftSite) ||
			leftSite && before >= 0 && s.hasTrait(before, lexical.Shape|lexical.Abnormal|lexical.Site) || !leftSite && s.hasTrait(before, lexical.Site) ||
			leftStandalone && !slices.ContainsFunc(s.clause[lastConjunction:c.last], func(t lexical.Token) bool { return t.Role >= lexical.StopWord && t.Role <= lexical.Link }) {
			return 0
		}
		if s.hasSite(head) != leftSite || !leftSite && !rightSite {
			return implausibleFactor
		}
	default: // "high, arched palate", "hearing loss, sensorineural"
		describes := !leftSite && !leftStandalone && s.findAdjacentContent(c.first, -1) < 0 && c.InOrder
		qualifies := !rightSite && !rightStandalone && s.findAdjacentContent(c.last, 1) < 0
		if slices.ContainsFunc(middle, isContent) || !describes && !qualifies {
			return 0
		}
	}
	return coordinationFactor
}

// hasOnlyPositions reports whether every content word of tokens is a position.
func (s *scanner) hasOnlyPositions(tokens []lexical.Token) bool {
	return !slices.ContainsFunc(tokens, func(t lexical.Token) bool { return isContent(t) && !s.Has(t.Form, lexical.Position) })
}

// endsInSite reports whether the last content word of tokens is a site.
func (s *scanner) endsInSite(tokens []lexical.Token) bool {
	for _, t := range slices.Backward(tokens) {
		if isContent(t) {
			return s.Has(t.Form, lexical.Site)
		}
	}
	return false
}

// conjunctsAgree reports whether every conjunct in tokens is a bare site if site is set, and no conjunct has a site otherwise.
func (s *scanner) conjunctsAgree(tokens []lexical.Token, site bool) bool {
	for len(tokens) > 0 {
		item := tokens[1:]
		if end := slices.IndexFunc(item, isConjunction); end >= 0 {
			item = item[:end]
		}
		tokens = tokens[1+len(item):]
		describes := func(t lexical.Token) bool { return s.Has(t.Form, lexical.Shape|lexical.Abnormal|lexical.Standalone) }
		if slices.ContainsFunc(item, isContent) && (s.hasSite(item) != site || site && slices.ContainsFunc(item, describes)) {
			return false
		}
	}
	return true
}

// scoreHeadingMatch scores a match that uses the heading. Its clause tokens must not describe another site.
func (s *scanner) scoreHeadingMatch(c *candidate) float32 {
	if c.size == 1 && s.hasTrait(c.first, lexical.Absent) && slices.ContainsFunc(s.heading.tokens, func(t lexical.Token) bool { return s.Has(t.Form, lexical.Standalone) }) {
		return 0 // "Seizures: absent"
	}
	before, after := s.findAdjacentContent(c.first, -1), s.findAdjacentContent(c.last, 1)
	if s.matchesSite(c, c.first, c.last+1) {
		if s.hasTrait(before, lexical.Site) {
			return 0
		}
		return headingFactor
	}
	if after >= 0 && s.clause[after].Sense != 0 || s.hasTrait(before, lexical.Site) {
		return 0
	}
	for i := range s.clause {
		if s.hasTrait(i, lexical.Site) && !slices.ContainsFunc(s.heading.tokens, func(t lexical.Token) bool { return t.Sense == s.clause[i].Sense }) &&
			!slices.ContainsFunc(s.clause[min(i, c.first):max(i, c.first)], isConjunction) {
			return 0
		}
	}
	if after >= 0 {
		return implausibleFactor
	}
	return headingFactor
}

package relation

import (
	"slices"

	"github.com/lamella-sql/lamella/engine/entity"
	"github.com/lamella-sql/lamella/engine/text"
)

var (
	// These hedge the predicate of their clause.
	hedges = text.Set(`may might could would will possibly potentially perhaps probably presumably conceivably putative putatively
		hypothetical hypothetically`)
	// These hedge only before one of the given words.
	pairedHedges = map[string]map[string]bool{
		"appear": infinitive, "appears": infinitive, "seem": infinitive, "seems": infinitive, "thought": infinitive, "believed": infinitive,
		"suspected": infinitive, "expected": infinitive, "proposed": text.Set(`to as`), "suggested": text.Set(`to as`),
	}
	infinitive = text.Set(`to`)
	// These hedge after one of the words of hedgeAdjectivePrefixes: "a potential cause", but not "action potential" or "more likely".
	hedgeAdjectives        = text.Set(`potential possible probable plausible likely promising candidate`)
	hedgeAdjectivePrefixes = text.Set(`a an the its their as is are be has have had of for most therapeutic and`)
	// These open a hypothesis or an aim, which runs to the end of the sentence or to a reported result.
	hypothesisCues = text.Set(`whether hypothesis hypotheses hypothesize hypothesized hypothesise hypothesised speculate speculated
		postulate postulated propose aim aims aimed sought suggest suggests suggesting suggestive`)
	// These state an aim after "to" or a researcher, as in "to assess" and "we assessed", and before "if".
	inquiryVerbs = text.Set(`investigate investigated investigates examine examined examines explore explored explores evaluate evaluated
		evaluates assess assessed assesses test tested tests determine elucidate clarify study studied ask asked see verify`)
	inquiryPrefixes = text.Set(`to we study review article paper work trial further also then therefore`)
	// These end a hypothesis or an aim.
	resultVerbs = text.Set(`found find showed revealed observed demonstrated confirmed identified discovered ;`)
	// Before "to be", these leave their clause open: "remains to be shown".
	pendingVerbs = text.Set(`remain remains yet need needs`)
	// These leave their whole clause open: "the role of A in B is unclear".
	openPredicates = text.Set(`unknown unclear uncertain elusive unexplored undetermined controversial debated inconclusive`)
)

// A speculativeScope is the words that a cue governs. The scope of a hedge starts at its clause's subject.
type speculativeScope struct {
	words text.Range
	// hedge is the position of the cue if it is a hedge, and otherwise -1.
	hedge int
}

// Speculation detects the relations of one document that are a hypothesis, an aim or hedged. It is not safe for concurrent use.
type Speculation struct {
	clauses
	scopesBySentence map[int32][]speculativeScope
}

// NewSpeculation takes a document's mentions, ordered by start.
func NewSpeculation(doc *text.Doc, mentions []entity.Mention) *Speculation {
	return &Speculation{clauses{doc, mentions}, map[int32][]speculativeScope{}}
}

// IsSpeculative reports whether the sentence of edge's later argument only speculates about it.
func (s *Speculation) IsSpeculative(edge Edge) bool {
	scopes := s.getScopes(s.getSentence(edge))
	if len(scopes) == 0 {
		return false
	}
	first, second := s.getArguments(edge)
	return slices.ContainsFunc(scopes, func(scope speculativeScope) bool {
		if !scope.words.Overlaps(second) {
			return false
		}
		// "Anxiety in mice may follow from A" asserts the anxiety in mice, but "A and B may be linked" asserts nothing.
		return scope.hedge < second.Start || s.containsKey("and", text.Range{Start: first.Stop, Stop: second.Start})
	})
}

func (s *Speculation) getScopes(sentence int32) []speculativeScope {
	scopes, known := s.scopesBySentence[sentence]
	if known {
		return scopes
	}
	within := s.doc.Sentences[sentence]
	for w := within.Start; w < within.Stop; w++ {
		key, previous := s.key(w), s.key(w-1)
		switch {
		case hypothesisCues[key] || inquiryVerbs[key] && (s.key(w+1) == "if" || inquiryPrefixes[previous] && s.key(w+1) != "positive"):
			scopes = append(scopes, speculativeScope{text.Range{Start: w, Stop: s.findResult(w, within.Stop)}, -1})
		case openPredicates[key] && s.key(w+1) != "function" && previous != "of" && !s.inMention(w), pendingVerbs[key] && s.key(w+1) == "to" && s.key(w+2) == "be":
			scopes = append(scopes, speculativeScope{text.Range{Start: s.clauseStart(max(within.Start, w-1)), Stop: s.scopeStop(w, within.Stop, false)}, -1})
		case s.isHedge(w):
			scopes = append(scopes, speculativeScope{text.Range{Start: s.clauseStart(w), Stop: s.scopeStop(w, within.Stop, false)}, w})
		}
	}
	s.scopesBySentence[sentence] = scopes
	return scopes
}

func (s *Speculation) isHedge(w int) bool {
	key := s.key(w)
	if s.doc.Words[w].Form == "May" && s.doc.Sentences[s.doc.Words[w].Sentence].Start < w {
		return false // the month
	}
	return hedges[key] || pairedHedges[key][s.key(w+1)] || hedgeAdjectives[key] && hedgeAdjectivePrefixes[s.key(w-1)]
}

// findResult returns the first word after cue that reports a result, or limit.
func (s *Speculation) findResult(cue, limit int) int {
	for w := cue + 1; w < limit; w++ {
		if resultVerbs[s.key(w)] && (s.key(w) == ";" || slices.Contains([]string{"and", "we", "which"}, s.key(w-1))) {
			return w
		}
	}
	return limit
}

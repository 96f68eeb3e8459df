package relation

import (
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/engine/entity"
	"github.com/lamella-sql/lamella/engine/text"
)

var (
	// These negate the rest of the clause.
	clauseCues = text.Set(`not no never neither nor none cannot unable unrelated unassociated uncorrelated unaffected unchanged
		unaltered ineffective nonsignificant insignificant unlikely`)
	// These negate only before one of the given words.
	pairedCues = map[string]string{
		"fail": "to", "fails": "to", "failed": "to", "failing": "to", "failure": "to", "independent": "of", "lack": "of",
		"absent": "from in", "undetectable": "in", "little": "effect impact influence", "negative": "for", "free": "of from",
	}
	// These negate the following noun phrase.
	phraseCues = text.Set(`without lacked lacking lacks except`)
	// After these, "not" and "no" negate only a noun phrase: "A but not B", "patients with no history of B".
	phraseCuePrefixes = text.Set(`but and though although yet with , (`)
	// A cue before these is not a negation: "not only", "not known".
	pseudoNegations = text.Set(`only just merely solely limited doubt surprisingly clear understood known elucidated studied
		investigated explored characterized characterised defined`)
	// A cue before these negates the preceding clause: "A and B were not correlated".
	postposedPredicates = text.Set(`associated correlated correlate related linked significant found observed detected seen confirmed
		supported replicated evident significance unrelated unassociated uncorrelated nonsignificant insignificant`)
	fillers             = text.Set(`a an the any be been yet well fully completely entirely statistically significantly reach always currently`)
	settingPrepositions = text.Set(`in among`)
)

// A negatedScope is a negation cue and the words that it governs.
type negatedScope struct {
	cue   int
	words text.Range
	// nounPhrase is set if words is a noun phrase, and backward if it precedes the cue.
	nounPhrase, backward bool
}

// Negation detects the negated relations of one document. It is not safe for concurrent use.
type Negation struct {
	clauses
	scopesBySentence map[int32][]negatedScope
}

// NewNegation takes a document's mentions, ordered by start.
func NewNegation(doc *text.Doc, mentions []entity.Mention) *Negation {
	return &Negation{clauses{doc, mentions}, map[int32][]negatedScope{}}
}

// IsNegated reports whether the text negates edge.
func (n *Negation) IsNegated(edge Edge) bool {
	scopes := n.getScopes(n.getSentence(edge))
	if len(scopes) == 0 {
		return false
	}
	first, second := n.getArguments(edge)
	return slices.ContainsFunc(scopes, func(scope negatedScope) bool { return n.covers(scope, first, second) })
}

func (n *Negation) covers(scope negatedScope, first, second text.Range) bool {
	hasFirst, hasSecond := scope.words.Overlaps(first), scope.words.Overlaps(second)
	switch {
	case scope.backward:
		return hasFirst && hasSecond
	case !hasSecond:
		// In "A, but not B, eased C", B did not.
		return hasFirst && scope.nounPhrase && n.key(scope.cue) == "not"
	case scope.nounPhrase:
		return !hasFirst && !n.isSetting(scope.cue, second)
	}
	clause := text.Range{Start: n.clauseStart(scope.cue), Stop: scope.cue}
	hasSubject := len(n.findMentions(clause)) > 0
	if hasFirst {
		gap := text.Range{Start: first.Stop, Stop: second.Start}
		if n.containsKey("between", text.Range{Start: scope.cue, Stop: first.Start}) {
			return n.containsKey("and", gap)
		}
		// "A was not linked to B in mice" leaves B in mice, and "no A in people with B" leaves people with B.
		return !hasSubject && gap.Len() > 0 && (gap.Len() > 1 || n.key(gap.Start) != "with")
	}
	// "B rose, but A did not ease C" negates no relation of B.
	return (!hasSubject || clause.Overlaps(first)) && !n.isSetting(scope.cue, second)
}

// isSetting reports whether mention is a locative adjunct, as the mice are in "did not ease anxiety in mice".
func (n *Negation) isSetting(cue int, mention text.Range) bool {
	for _, m := range n.findMentions(text.Range{Start: cue, Stop: mention.Start}) {
		for w := m.Stop; w < mention.Start; w++ {
			if settingPrepositions[n.key(w)] {
				return true
			}
		}
	}
	return false
}

func (n *Negation) getScopes(sentence int32) []negatedScope {
	scopes, known := n.scopesBySentence[sentence]
	if !known {
		within := n.doc.Sentences[sentence]
		for w := within.Start; w < within.Stop; w++ {
			if scope, ok := n.parseScope(w, within); ok {
				scopes = append(scopes, scope)
			}
		}
		n.scopesBySentence[sentence] = scopes
	}
	return scopes
}

func (n *Negation) parseScope(cue int, sentence text.Range) (negatedScope, bool) {
	if !n.isCue(cue) {
		return negatedScope{}, false
	}
	next := cue + 1
	for fillers[n.key(next)] {
		next++
	}
	if pseudoNegations[n.key(next)] {
		return negatedScope{}, false
	}
	key := n.key(cue)
	predicate := next
	if postposedPredicates[key] {
		predicate = cue
	}
	if key != "no" && postposedPredicates[n.key(predicate)] && len(n.findMentions(text.Range{Start: predicate, Stop: n.scopeStop(predicate, sentence.Stop, false)})) == 0 &&
		!slices.Contains([]string{"with", "to"}, n.key(predicate+1)) {
		return negatedScope{cue: cue, words: text.Range{Start: n.clauseStart(cue), Stop: cue}, backward: true}, true
	}
	nounPhrase := phraseCues[key] || key == "free" || key == "negative" ||
		key == "not" && cue > sentence.Start && phraseCuePrefixes[n.key(cue-1)] && !n.isVerb(next) || key == "no" && n.key(cue-1) == "with"
	return negatedScope{cue: cue, words: text.Range{Start: cue, Stop: n.scopeStop(next, sentence.Stop, nounPhrase)}, nounPhrase: nounPhrase}, true
}

func (n *Negation) isCue(w int) bool {
	word, key, before := &n.doc.Words[w], n.key(w), n.key(w-1)
	switch {
	case key == "t":
		return before == "'" && strings.HasSuffix(n.key(w-2), "n")
	case word.Form == "NO" && !n.isUpperCase(w+1), n.key(w+1) == "-", key == "no" && n.key(w+1) == ".":
		return false // nitric oxide, "no-go", "No. 5"
	case (before == "or" || before == "and" || before == "/") && (key == "without" && n.key(w-2) == "with" || key == "not" && before == "or"):
		return false
	}
	follows, paired := pairedCues[key]
	return (clauseCues[key] || phraseCues[key] || paired && slices.Contains(strings.Fields(follows), n.key(w+1))) && !n.inMention(w)
}

func (n *Negation) isUpperCase(w int) bool {
	return len(n.key(w)) > 3 && n.doc.Words[w].Form == strings.ToUpper(n.key(w))
}

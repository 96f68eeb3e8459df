package concept

import (
	"cmp"
	"slices"
	"strings"
)

// An indexFinder searches the names of an index file.
type indexFinder struct {
	*header
	scope     *scope
	rulesName string
	rules     *Rules
	// masks are the subsets to search, in order. Zero stands for the whole vocabulary.
	masks []uint64
}

func (h *header) newFinder(s *scope) (finder, error) {
	f := &indexFinder{header: h, scope: s, masks: []uint64{0}}
	rulesSubset := s.preferred
	for _, subset := range s.subsets {
		f.masks[0] |= 1 << slices.Index(h.Subsets, subset)
		rulesSubset = cmp.Or(rulesSubset, subset)
	}
	if s.preferred != "" {
		f.masks = []uint64{1 << slices.Index(h.Subsets, s.preferred), 0}
	}
	f.rulesName, f.rules = h.getRules(rulesSubset)
	return f, nil
}

func (f *indexFinder) getRules() *Rules { return f.rules }

// A query is one form of a mention.
type query struct {
	*indexFinder
	phrase string
	tokens []token
	// rank is the rank that the mention states, or empty.
	rank string
	// excluded holds the roots of the subtrees that Rules.Exclusions reject for the mention.
	excluded []string
	mask     uint64
	// For each token, matchPart records whether a name may start at it, and the rules that match the text after it.
	isAllowedStart []bool
	suffixes       [][]Suffix
}

func (f *indexFinder) newQuery(phrase string) *query {
	q := &query{indexFinder: f, phrase: phrase, tokens: tokenize(phrase)}
	for _, t := range q.tokens {
		q.rank = cmp.Or(q.rank, f.rules.RankWords[t.form], f.rules.RankWords[strings.ToLower(t.form)])
	}
	for _, exclusion := range f.rules.Exclusions {
		if exclusion.Pattern.MatchString(phrase) {
			q.excluded = append(q.excluded, exclusion.Subtrees...)
		}
	}
	return q
}

// A match is the result of a lookup. concept is nil if the phrase is ambiguous, which ends the search, or unknown.
type match struct {
	concept  *Concept
	isName   bool
	priority Priority
}

// A lookup matches all of tokens.
type lookup func(q *query, tokens []token) match

// find ranks matches by how much of the phrase they leave unexplained: first the whole phrase as a name, then its stems in any order,
// then its longest part that has an allowed prefix and suffix, and last the same with a typo.
func (f *indexFinder) find(phrase string) *Concept {
	queries, rewritten := []*query{f.newQuery(phrase)}, f.rules.rewrite(phrase)
	for _, pattern := range f.rules.Patterns {
		if groups := pattern.From.FindStringSubmatchIndex(rewritten); groups != nil {
			id := string(pattern.From.ExpandString(nil, pattern.To, rewritten, groups))
			return &Concept{ID: id, Name: id}
		}
	}
	if rewritten != phrase {
		queries = append(queries, f.newQuery(rewritten))
	}
	steps := []func(*query) match{
		func(q *query) match { return q.matchExact(q.tokens) },
		func(q *query) match { return q.matchStems(q.tokens) },
		func(q *query) match { return q.matchPart((*query).matchExact, (*query).matchStems) },
		func(q *query) match { return q.matchTypo(q.tokens) },
		func(q *query) match { return q.matchPart((*query).matchTypo) },
	}
	for _, step := range steps {
		for _, mask := range f.masks {
			for _, q := range queries {
				if q.mask = mask; len(q.tokens) > 0 {
					if m := step(q); m.isName {
						return m.concept
					}
				}
			}
		}
	}
	return nil
}

func (q *query) matchExact(tokens []token) match {
	if m := q.selectPosting(q.Names.get(q.rules.buildExactKey(tokens)), len(tokens) == len(q.tokens)); m.isName {
		return m
	}
	if key := q.rules.buildInflectedKey(tokens); key != "" {
		return q.selectPosting(q.Names.get(key), len(tokens) == len(q.tokens))
	}
	return match{}
}

func (q *query) matchStems(tokens []token) match {
	if q.rules.Words == nil {
		return match{}
	}
	if key := q.rules.Words.buildWordKey(q.rulesName, tokens); key != "" {
		return q.selectPosting(q.Names.get(key), false)
	}
	return match{}
}

// matchTypo matches the names that start as tokens do, and differ by one letter. A name outside the scope is no typo.
func (q *query) matchTypo(tokens []token) (found match) {
	const sharedLength = 3
	key := q.rules.buildExactKey(tokens)
	if q.rules.MinTypoLength == 0 || len(key) < max(q.rules.MinTypoLength, sharedLength) || q.Names.get(key) != "" {
		return match{}
	}
	for r := range q.Names.scanPrefix(key[:sharedLength]) {
		if !isOneTypoApart(key, r.key) || q.isTypoInShortToken(tokens, countSharedPrefix(key, r.key)) {
			continue
		}
		if m := q.selectPosting(r.value, false); m.isName {
			if m.concept == nil || found.isName && found.concept.ID != m.concept.ID {
				return match{isName: true}
			}
			found = m
		}
	}
	return found
}

// isTypoInShortToken reports whether offset, in the exact key, is in or beside a token so short that one letter changes its meaning.
func (*query) isTypoInShortToken(tokens []token, offset int) bool {
	const minLength = 5
	start := 0
	for _, t := range tokens {
		if stop := start + len(t.key); start <= offset && offset <= stop && len(t.key) < minLength {
			return true
		}
		start += len(t.key)
	}
	return false
}

// matchPart tries the parts of the phrase from the longest to the shortest, and from the right, where English puts the head.
func (q *query) matchPart(lookups ...lookup) match {
	const maxTokenCount = 16
	count := len(q.tokens)
	if count > maxTokenCount || q.rules.Prefix == nil && q.rules.Suffixes == nil {
		return match{}
	}
	if q.isAllowedStart == nil {
		q.isAllowedStart, q.suffixes = make([]bool, count), make([][]Suffix, count)
		for i, t := range q.tokens {
			q.isAllowedStart[i] = i == 0 || q.rules.allowsPrefix(q.phrase[:t.Start])
			if q.suffixes[i] = []Suffix{{}}; i < count-1 {
				q.suffixes[i] = q.rules.matchSuffixes(q.phrase[t.Stop:])
			}
		}
	}
	for length := count - 1; length > 0; length-- {
		for start := count - length; start >= 0; start-- {
			if !q.isAllowedStart[start] || q.suffixes[start+length-1] == nil {
				continue
			}
			for _, matchTokens := range lookups {
				m := matchTokens(q, q.tokens[start:start+length])
				if m.concept != nil && q.acceptsPart(m, start, start+length) {
					return m
				}
			}
		}
	}
	return match{}
}

func (q *query) acceptsPart(m match, start, stop int) bool {
	c, part := m.concept, q.phrase[q.tokens[start].Start:q.tokens[stop-1].Stop]
	if m.priority < Preferred && q.rules.WeakPart != nil && q.rules.WeakPart.MatchString(part) {
		return false
	}
	allowsRank := func(s Suffix) bool { return s.Ranks == nil || slices.Contains(s.Ranks, c.Rank) }
	if slices.Contains(q.rules.Generic, c.ID) || !slices.ContainsFunc(q.suffixes[stop-1], allowsRank) {
		return false
	}
	for i := 0; q.rules.SingleName && i < start; i++ {
		other := q.matchExact(q.tokens[i : i+1]).concept
		if other != nil && !ContainsID(q.scope.vocabulary.Lineage(c.ID), other.ID) {
			return false
		}
	}
	return true
}

func (q *query) isInScope(p posting) bool {
	if p.subsets&q.mask != 0 || q.mask == 0 && len(q.scope.rootIDs) == 0 {
		return true
	}
	return len(q.scope.rootIDs) > 0 && q.scope.vocabulary.isBelowAny(q.Prefix+p.localID, q.scope.rootIDs)
}

// selectPosting returns the concept with the stated rank, or else with the highest priority. isWhole says that the postings are those
// of the mention itself.
func (q *query) selectPosting(postings string, isWhole bool) match {
	var best posting
	var m match
	for p := range decodePostings(postings) {
		isOwnName := isWhole && p.priority >= Synonym
		if !q.isInScope(p) || !isOwnName && q.excluded != nil && q.scope.vocabulary.isBelowAny(q.Prefix+p.localID, q.excluded) {
			continue
		}
		if q.rank != "" {
			if c := q.getConcept(p.localID); c.Rank == q.rank && p.priority >= Synonym {
				return match{c, true, p.priority}
			}
		}
		if !m.isName {
			best, m = p, match{q.getConcept(p.localID), true, p.priority}
		} else if p.priority == best.priority && p.localID != best.localID {
			m.concept = nil
		}
	}
	return m
}

package similarity

import "github.com/lamella-sql/lamella/index/ontology"

// A Relation says how a disease's term relates to an input term.
type Relation string

// The relations.
const (
	Exact    Relation = "exact"
	Narrower Relation = "narrower" // a descendant of the input term
	Broader  Relation = "broader"  // an ancestor of it
	Related  Relation = "related"  // they have a common ancestor below Phenotypic abnormality
	Excluded Relation = "excluded" // the disease excludes the input term or an ancestor of it
)

// A Match pairs an input term with a disease's nearest term.
type Match struct {
	Term     *ontology.Term
	IsAbsent bool
	// Nearest is nil, and Relation empty, if the disease has no related term.
	Nearest  *Annotation
	Relation Relation
	// Score is the input term's contribution to the disease's score.
	Score float64
}

// A matcher explains the scores of one query.
type matcher struct {
	*scoring
	// presentEvidence and absentEvidence index the query's evidence by input term.
	presentEvidence, absentEvidence map[termIndex][]*evidence
	// nodes has an element for each ancestor of an input term, and describes the disease being matched.
	nodes map[termIndex]*matchNode
}

// A matchNode holds the most frequent row at or below a term, and the row of the term itself.
type matchNode struct{ best, own *pooledRow }

func (s *scoring) newMatcher() *matcher {
	m := &matcher{s, map[termIndex][]*evidence{}, map[termIndex][]*evidence{}, map[termIndex]*matchNode{}}
	for i := range s.evidence {
		e, byTerm := &s.evidence[i], m.presentEvidence
		if e.kind == absenceList {
			byTerm = m.absentEvidence
		}
		byTerm[e.term] = append(byTerm[e.term], e)
	}
	for _, terms := range [][]termIndex{s.present, s.absent} {
		for _, term := range terms {
			for _, ancestor := range s.index.ancestors[term] {
				if m.nodes[ancestor] == nil && s.index.ontology.Terms[ancestor].IsFinding() {
					m.nodes[ancestor] = &matchNode{}
				}
			}
		}
	}
	return m
}

func (m *matcher) matchTerms(disease int32) []Match {
	rows, getLists := m.omission.getDisease(m.Ranker, disease)
	m.fillNodes(rows)
	matches := make([]Match, 0, len(m.present)+len(m.absent))
	add := func(term termIndex, isAbsent bool, termEvidence []*evidence) {
		score := int64(0)
		for _, e := range termEvidence {
			score += e.computeScore(getLists, disease)
		}
		match := Match{Term: m.index.ontology.Terms[term], IsAbsent: isAbsent, Score: toFloat(score)}
		if row, relation := m.findNearest(term); row != nil {
			match.Nearest, match.Relation = m.index.toAnnotation(row), relation
		}
		matches = append(matches, match)
	}
	for _, term := range m.present {
		add(term, false, m.presentEvidence[term])
	}
	for _, term := range m.absent {
		add(term, true, m.absentEvidence[term])
	}
	return matches
}

func (m *matcher) fillNodes(rows []pooledRow) {
	for _, node := range m.nodes {
		*node = matchNode{}
	}
	for i := range rows {
		row := &rows[i]
		if node := m.nodes[row.term]; node != nil {
			node.own = row
		}
		if row.isExcluded() {
			continue
		}
		for _, ancestor := range m.index.ancestors[row.term] {
			if node := m.nodes[ancestor]; node != nil && (node.best == nil || m.estimateFrequency(row) > m.estimateFrequency(node.best)) {
				node.best = row
			}
		}
	}
}

// findNearest returns an exclusion that covers term, or else the row under term's most informative ancestor that has one, or nil.
func (m *matcher) findNearest(term termIndex) (*pooledRow, Relation) {
	ancestors := m.index.ancestors[term]
	for _, ancestor := range ancestors {
		if node := m.nodes[ancestor]; node != nil && node.own != nil && node.best == nil {
			return node.own, Excluded
		}
	}
	for _, ancestor := range ancestors {
		node := m.nodes[ancestor]
		if node == nil || node.best == nil {
			continue
		}
		switch isAnnotated := node.own != nil && !node.own.isExcluded(); {
		case ancestor == term && isAnnotated:
			return node.own, Exact
		case ancestor == term:
			return node.best, Narrower
		case isAnnotated:
			return node.own, Broader
		case m.index.isA(term, node.best.term):
			return node.best, Broader
		}
		return node.best, Related
	}
	return nil, ""
}

package linking

import (
	"context"

	"github.com/lamella-sql/lamella/engine/text"
)

// CandidateFeatures is the input of the linear rankers for one candidate. Training fits their weights on it.
type CandidateFeatures struct {
	TermID      string
	SurfaceForm []string
	Features    []float32
	Reranked    bool
}

// ComputeFeatures returns the candidates of each phrase, in first-stage order. An exact match has none, unless unseen is set: then the
// matching phrase is held out, as if the ontology lacked it.
func (l *RankingLinker) ComputeFeatures(ctx context.Context, phrases []string, unseen bool) ([][]CandidateFeatures, error) {
	mentions := make([]*mention, len(phrases))
	var pending []*mention
	for i, phrase := range phrases {
		m, encodable := l.prepareMention(l.parseQuery(text.Parse(phrase)))
		if unseen {
			m.heldOut, m.exactLinks = l.lexicon.Find(m.words), nil
		}
		if mentions[i] = m; encodable && len(m.exactLinks) == 0 {
			pending = append(pending, m)
		}
	}
	err := l.runStages(ctx, pending)
	features := make([][]CandidateFeatures, len(phrases))
	for i, m := range mentions {
		for _, c := range m.candidates {
			features[i] = append(features[i], CandidateFeatures{c.term.ID, c.phrase.Words, c.features[:], c.reranked})
		}
	}
	return features, err
}

package linking

import (
	"cmp"
	"context"
	"slices"

	"github.com/lamella-sql/lamella/engine/infer"
)

// rerank is the second stage. Unless the first is confident, the cross-encoder scores a shortlist of candidates. The probability mass
// of the shortlist and of "no term" is redistributed among them; the other candidates keep theirs.
func (l *RankingLinker) rerank(ctx context.Context, mentions []*mention) error {
	shortlists := make([][]candidate, len(mentions))
	for i, m := range mentions {
		m.sortCandidates()
		if len(m.exactLinks) > 0 || len(m.candidates) == 0 || m.candidates[0].probability >= l.settings.ConfidentScore {
			continue
		}
		shortlists[i] = m.candidates
		if cutoff := slices.IndexFunc(m.candidates, func(c candidate) bool { return c.probability < l.settings.MinRerankScore }); cutoff >= 0 {
			shortlists[i] = m.candidates[:cutoff]
		}
	}
	if err := l.crossEncode(ctx, mentions, shortlists); err != nil {
		return err
	}
	for i, m := range mentions {
		probabilityMass := float32(1)
		for _, other := range m.candidates[len(shortlists[i]):] {
			probabilityMass -= other.probability
		}
		l.settings.SecondStage.assignProbabilities(shortlists[i])
		for j := range shortlists[i] {
			shortlists[i][j].probability *= probabilityMass
			shortlists[i][j].reranked = true
		}
	}
	return nil
}

func (m *mention) sortCandidates() {
	slices.SortFunc(m.candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.probability, a.probability), cmp.Compare(a.term.ID, b.term.ID))
	})
}

// crossEncode sets rerankerLogit and rerankerGap in each mention's shortlist.
func (l *RankingLinker) crossEncode(ctx context.Context, mentions []*mention, shortlists [][]candidate) error {
	var pairs []infer.Sequence
	var features []*featureVector
	for i, m := range mentions {
		for j := range shortlists[i] {
			first := l.encoder.buildSequence(m.heading, m.words)
			ids := append(l.encoder.appendTokens(first, shortlists[i][j].phrase.Words...), l.encoder.Close...)
			pairs, features = append(pairs, infer.Sequence{IDs: ids, Second: len(first)}), append(features, &shortlists[i][j].features)
		}
	}
	if err := l.reranker.Encode(ctx, pairs, func(i int, logit infer.Tensor) { features[i][rerankerLogit] = logit.Floats[0] }); err != nil {
		return err
	}
	for _, shortlist := range shortlists {
		for j := range shortlist {
			f := &shortlist[j].features
			for _, other := range shortlist {
				f[rerankerGap] = max(f[rerankerGap], other.features[rerankerLogit]-f[rerankerLogit])
			}
		}
	}
	return nil
}

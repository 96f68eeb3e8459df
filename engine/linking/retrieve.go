package linking

import (
	"context"
	"math"
	"slices"

	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/index/lexical"
	"github.com/lamella-sql/lamella/index/ontology"
	"github.com/lamella-sql/lamella/index/vector"
)

const (
	// phraseNeighbourCount phrases almost always cover MaxLinks distinct terms.
	phraseNeighbourCount  = 96
	exampleNeighbourCount = 12
)

// A candidate is a term that a mention may refer to.
type candidate struct {
	term *ontology.Term
	// phrase is the term's surface form whose vector is nearest to the mention's.
	phrase      *lexical.Phrase
	features    featureVector
	probability float32
	reranked    bool
}

// retrieve is the first stage: it sets the candidates of each mention, with their probabilities.
func (l *RankingLinker) retrieve(ctx context.Context, mentions []*mention) error {
	sequences := make([]infer.Sequence, len(mentions))
	for i, m := range mentions {
		sequences[i].IDs = l.encoder.buildSequence(m.heading, m.words)
	}
	return l.encoder.embed(ctx, sequences, func(i int, v vector.Vector, logit float32) {
		m := mentions[i]
		encoded := encodedMention{mention: m, vector: v, lemmas: l.lexicon.Lemmatize(m.words), headingLemmas: l.lexicon.Lemmatize(m.heading)}
		encoded.exampleSet = l.examples.selectSet(len(m.heading) > 0)
		encoded.examples = encoded.exampleSet.SearchExact(v, exampleNeighbourCount)
		for _, term := range l.findCandidateTerms(&encoded) {
			if c := l.buildCandidate(&encoded, term); c.phrase != nil {
				m.candidates = append(m.candidates, c)
			}
		}
		l.addMentionFeatures(m, logit)
		l.settings.FirstStage.assignProbabilities(m.candidates)
	})
}

// encodedMention adds the dense and lexical representations to a mention.
type encodedMention struct {
	*mention
	vector                vector.Vector
	lemmas, headingLemmas lexical.LemmaSet
	exampleSet            *exampleSet
	examples              []vector.Neighbour
}

// findCandidateTerms returns up to MaxLinks terms: by equal lemmas, then by similar example, then by similar phrase.
func (l *RankingLinker) findCandidateTerms(m *encodedMention) []*ontology.Term {
	terms := make([]*ontology.Term, 0, MaxLinks)
	add := func(t *ontology.Term) {
		if len(terms) < MaxLinks && !slices.Contains(terms, t) {
			terms = append(terms, t)
		}
	}
	addPhrase := func(phraseIndex int32) {
		if phraseIndex >= 0 && &l.lexicon.Phrases[phraseIndex] != m.heldOut {
			for _, label := range l.lexicon.Phrases[phraseIndex].Labels {
				add(label.Term)
			}
		}
	}
	for _, phraseIndex := range l.lexicon.FindByLemmas(m.lemmas) {
		addPhrase(phraseIndex)
	}
	neighbours := l.vectors.Search(m.vector, phraseNeighbourCount)
	for _, example := range m.examples {
		if len(neighbours) == 0 || example.Cosine > neighbours[len(neighbours)/4].Cosine {
			add(m.exampleSet.terms[example.Row])
		}
	}
	for _, n := range neighbours {
		addPhrase(l.vectors.phraseOfRow[n.Row])
	}
	return terms
}

// buildCandidate computes the features of term from its surface forms and nearby examples.
func (l *RankingLinker) buildCandidate(m *encodedMention, term *ontology.Term) candidate {
	c := candidate{term: term}
	f := &c.features
	surfaceForms := make([]*lexical.LemmaSet, 0, 16)
	for i, phraseIndex := range l.lexicon.PhrasesOf(term) {
		phrase, row := &l.lexicon.Phrases[phraseIndex], l.vectors.rowOfPhrase[phraseIndex]
		if row < 0 || phrase == m.heldOut {
			continue
		}
		cosine := m.vector.Cosine(l.vectors.At(row))
		if i == 0 {
			f[nameCosine] = cosine
		}
		if c.phrase == nil || cosine > f[bestCosine] {
			c.phrase, f[bestCosine] = phrase, cosine
		}
		f[meanCosine] += cosine
		f[trigramSimilarity] = max(f[trigramSimilarity], m.lemmas.TrigramSimilarity(&phrase.LemmaSet))
		f[surfaceFormCoverage] = max(f[surfaceFormCoverage], phrase.Coverage(&m.lemmas, &m.headingLemmas))
		f[sameWords] = max(f[sameWords], indicator(m.lemmas.Equal(&phrase.LemmaSet)))
		f[exactSurfaceForm] = max(f[exactSurfaceForm], indicator(slices.Equal(m.words, phrase.Words)))
		surfaceForms = append(surfaceForms, &phrase.LemmaSet)
	}
	if c.phrase == nil {
		return c
	}
	f[meanCosine] /= float32(len(surfaceForms))
	f[surfaceFormCount] = logOnePlus(float32(len(surfaceForms) - 1))
	f[coverageByNearest], f[coverageByAny] = m.lemmas.Coverage(&c.phrase.LemmaSet), m.lemmas.Coverage(surfaceForms...)
	for _, example := range m.examples {
		if m.exampleSet.terms[example.Row] == term {
			f[exampleGain] = max(f[exampleGain], example.Cosine-f[bestCosine])
			f[exampleVotes] += float32(math.Exp(float64(12 * (example.Cosine - 1))))
		}
	}
	f[exampleVotes] = logOnePlus(4 * f[exampleVotes])
	f[exampleCount], f[termBreadth] = logOnePlus(l.examples.counts[term]), l.breadth[term.ID]
	return c
}

// addMentionFeatures sets the features that depend on the whole mention, or on its nearest candidate.
func (l *RankingLinker) addMentionFeatures(m *mention, logit float32) {
	var nearest *candidate
	for i := range m.candidates {
		if c := &m.candidates[i]; nearest == nil || c.features.maxCosine() > nearest.features.maxCosine() {
			nearest = c
		}
	}
	headed := indicator(len(m.heading) > 0)
	for i := range m.candidates {
		c := &m.candidates[i]
		f := &c.features
		f[parentOfNearest] = indicator(slices.Contains(nearest.term.Parents, c.term.ID))
		f[childOfNearest] = indicator(slices.Contains(c.term.Parents, nearest.term.ID))
		f[bias], f[nearestCosine], f[phenotypeLogit] = 1, nearest.features.maxCosine(), logit
		f[hasHeading], f[hasTypo], f[wordCount] = headed, indicator(m.hasTypo), logOnePlus(float32(len(m.words)-1))
		f[headedGain], f[headedVotes], f[headedCount] = headed*f[exampleGain], headed*f[exampleVotes], headed*f[exampleCount]
	}
}

func computeBreadths(o *ontology.Ontology) map[string]float32 {
	breadths := map[string]float32{}
	for _, t := range o.Terms {
		for _, parent := range t.Parents {
			breadths[parent]++
		}
	}
	for id, children := range breadths {
		breadths[id] = logOnePlus(children)
	}
	return breadths
}

func logOnePlus(x float32) float32 { return float32(math.Log1p(float64(x))) }

func indicator(b bool) float32 {
	if b {
		return 1
	}
	return 0
}

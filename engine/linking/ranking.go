package linking

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/index/lexical"
	"github.com/lamella-sql/lamella/index/ontology"
	"github.com/lamella-sql/lamella/models"
)

const (
	// MaxLinks is the maximum number of candidates for one mention.
	MaxLinks = 30
	// maxMentionTokens is the maximum length of a mention in subword tokens, about 40 words. A longer one links only by exact match.
	maxMentionTokens = 64
	// A heading of more than maxHeadingTokens subword tokens is ignored.
	maxHeadingTokens = 12
)

// A RankingLinker retrieves candidates with a bi-encoder and ranks them with linear models. It is safe for concurrent use.
type RankingLinker struct {
	Ontology *ontology.Ontology

	settings rankingSettings
	lexicon  *lexical.Lexicon
	encoder  *phraseEncoder
	vectors  *phraseVectors
	examples *exampleIndex
	reranker *infer.Encoder
	// breadth holds log(1 + child count) by term id.
	breadth map[string]float32
}

type rankingSettings struct {
	Words lexical.WordRules `json:"words"`
	// ExactMatchScore is the score of a mention that equals a term's name or synonym.
	ExactMatchScore float32 `json:"exact"`
	// Candidates that reach MinRerankScore are reranked, unless the best one reaches ConfidentScore.
	ConfidentScore float32 `json:"sure"`
	MinRerankScore float32 `json:"rival"`
	// FirstStage weights the retrieval features, and SecondStage those and the reranker's.
	FirstStage  linearRanker `json:"first"`
	SecondStage linearRanker `json:"second"`
}

// LoadRankingLinker loads a bundle for o. It encodes the phrases of o unless store has their vectors.
func LoadRankingLinker(ctx context.Context, bundle infer.Bundle, o *ontology.Ontology, store VectorStore) (*RankingLinker, error) {
	l := &RankingLinker{Ontology: o, breadth: computeBreadths(o), examples: &exampleIndex{}}
	if err := readRankingSettings(bundle, &l.settings); err != nil {
		return nil, err
	}
	if bundle.Method != "retrieve-rerank" && bundle.Method != models.EmbedderMethod || len(bundle.Labels) != 1 {
		return nil, bundle.WrapCorrupt(models.ManifestFile, fmt.Errorf("expected the method retrieve-rerank or embedder and 1 label, got %q and %d", bundle.Method, len(bundle.Labels)))
	}
	var stored storedVectors
	steps := []func() error{
		func() (err error) { l.encoder, err = loadPhraseEncoder(bundle); return err },
		func() (err error) { l.lexicon, err = lexical.NewLexicon(o, &l.settings.Words); return err },
		func() error { stored = openVectors(store.Directories, hashEncoder(bundle.Bundle)); return nil },
	}
	if bundle.Method != models.EmbedderMethod {
		steps = append(steps,
			func() (err error) { l.examples, err = loadExamples(bundle, o); return err },
			func() (err error) { l.reranker, err = infer.LoadEncoder(bundle, "reranker.onnx", true); return err })
	}
	err := infer.RunConcurrently(steps...)
	if err == nil {
		l.vectors, err = l.ensureVectors(ctx, stored, store, hashEncoder(bundle.Bundle))
	}
	return l, err
}

// mention holds the state of one query across the stages.
type mention struct {
	plainText      string
	words, heading []string
	hasTypo        bool
	// exactLinks holds the exact matches. heldOut is a phrase to exclude, for training.
	exactLinks []Link
	heldOut    *lexical.Phrase
	candidates []candidate
}

// Link implements Linker. Ties go to the lower id. Without a heading, an exact match ranks first. Queries are independent.
func (l *RankingLinker) Link(ctx context.Context, queries []Query, k int) ([][]Link, error) {
	mentions := make([]*mention, len(queries))
	var pending []*mention
	for i, query := range queries {
		m, encodable := l.prepareMention(query)
		if mentions[i] = m; encodable && len(m.exactLinks) < k {
			pending = append(pending, m)
		}
	}
	if err := l.runStages(ctx, pending); err != nil {
		return nil, err
	}
	links := make([][]Link, len(queries))
	for i, m := range mentions {
		links[i] = l.selectLinks(m, k)
	}
	return links, nil
}

func (l *RankingLinker) runStages(ctx context.Context, mentions []*mention) error {
	if err := l.retrieve(ctx, mentions); err != nil || l.reranker == nil {
		return err
	}
	return l.rerank(ctx, mentions)
}

// isSurfaceForm reports whether words are a name or synonym of a finding, as "no social interaction" is.
func (l *RankingLinker) isSurfaceForm(words []text.Word) bool {
	return l.lexicon.Find(lexical.PhraseWords(words)) != nil
}

// prepareMention finds the exact matches of query and corrects its spelling. encodable is false if the encoders must skip it.
func (l *RankingLinker) prepareMention(query Query) (m *mention, encodable bool) {
	doc := text.Doc{Words: query.Words}
	m = &mention{plainText: doc.Plain(text.Range{Stop: len(query.Words)}), words: lexical.PhraseWords(query.Words)}
	if heading := lexical.PhraseWords(query.Heading); l.encoder.fits(heading, maxHeadingTokens) {
		m.heading = heading
	}
	if phrase := l.lexicon.Find(m.words); phrase != nil {
		if l.isLowerCaseHomograph(m, phrase) {
			return m, false
		}
		// A heading may change the meaning of a synonym, unless the synonym is user-defined.
		if len(m.heading) == 0 || slices.ContainsFunc(phrase.Labels, lexical.Label.IsLocal) {
			m.exactLinks = l.scoreExactMatches(m.plainText, phrase)
		}
	}
	if len(m.words) > maxMentionTokens {
		return m, false
	}
	for i, word := range m.words {
		if !l.encoder.isSingleToken(word) {
			var typo bool
			m.words[i], typo = l.lexicon.Correct(word)
			m.hasTypo = m.hasTypo || typo
		}
	}
	return m, l.encoder.fits(m.words, maxMentionTokens)
}

// isLowerCaseHomograph reports whether m is a common word, such as "all" or "pet", that abbreviates a finding only in upper case.
func (l *RankingLinker) isLowerCaseHomograph(m *mention, phrase *lexical.Phrase) bool {
	return l.encoder.isSingleToken(m.words[0]) && m.plainText != strings.ToUpper(m.plainText) &&
		!slices.ContainsFunc(phrase.Labels, func(label lexical.Label) bool { return !label.IsAbbreviation() || label.Text == m.plainText })
}

// scoreExactMatches divides ExactMatchScore among the terms whose labels of phrase have the highest priority.
func (l *RankingLinker) scoreExactMatches(plainText string, phrase *lexical.Phrase) []Link {
	var links []Link
	var best float32
	for _, label := range phrase.Labels {
		priority := label.Weight()
		if strings.EqualFold(label.Text, plainText) {
			priority += 0.09 // exceeds any difference between synonym scopes, but not the weight of a user-defined synonym
		}
		if priority > best {
			best, links = priority, links[:0]
		}
		if priority == best && !slices.Contains(links, Link{Term: label.Term}) {
			links = append(links, Link{Term: label.Term})
		}
	}
	score := l.settings.ExactMatchScore / float32(len(links))
	if len(links) > 1 && phrase.Labels[0].IsAbbreviation() {
		score /= 2 // an ambiguous abbreviation probably has senses outside the ontology too
	}
	for i := range links {
		links[i].Score = score
	}
	return links
}

// selectLinks returns the top k links of m. Filters apply last, so that the next candidate does not inherit a dropped link's score or
// rank.
func (l *RankingLinker) selectLinks(m *mention, k int) []Link {
	links, remainder := slices.Clone(m.exactLinks), float32(1)
	if len(m.exactLinks) > 0 {
		remainder = min(1-l.settings.ExactMatchScore, m.exactLinks[0].Score/2)
	}
	for _, c := range m.candidates {
		if !slices.ContainsFunc(m.exactLinks, func(e Link) bool { return e.Term == c.term }) {
			links = append(links, Link{c.term, remainder * c.probability})
		}
	}
	sortLinks(links)
	links = links[:min(k, MaxLinks, len(links))]
	var ambiguousTerms []*ontology.Term
	if len(links) > 0 && links[len(links)-1].Score < l.settings.ConfidentScore {
		ambiguousTerms = l.findAmbiguousTerms(m)
	}
	return slices.Clone(slices.DeleteFunc(links, func(link Link) bool {
		return len(l.Ontology.Blocked) > 0 && l.isBlocked(m, link.Term) || l.hasLesionSuffixMismatch(m, link.Term) || l.isOpposite(m, link.Term) ||
			link.Score < l.settings.ConfidentScore && isUnrepresentative(link.Term, ambiguousTerms)
	}))
}

func (l *RankingLinker) isBlocked(m *mention, t *ontology.Term) bool {
	if l.Ontology.Blocks(t.ID, m.plainText) || l.Ontology.Blocks(t.ID, strings.Join(m.words, " ")) {
		return true
	}
	for _, phraseIndex := range l.lexicon.FindByLemmas(l.lexicon.Lemmatize(m.words)) {
		if slices.ContainsFunc(l.lexicon.Phrases[phraseIndex].Labels, func(label lexical.Label) bool { return l.Ontology.Blocks(t.ID, label.Text) }) {
			return true
		}
	}
	return false
}

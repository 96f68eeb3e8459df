package linking

import (
	"context"
	"slices"

	"github.com/lamella-sql/lamella/engine/text"
)

const (
	maxHeadingWords = 4
	// maxPhraseWords allows for punctuation. A longer phrase is never linked, so it is not checked for negation.
	maxPhraseWords = 4 * maxMentionTokens
)

// LinkPhrases implements Linker. A negated or normal phrase gets no links, unless it is itself a name or synonym.
func (l *RankingLinker) LinkPhrases(ctx context.Context, phrases []string, filter PhraseFilter, k int) ([][]Link, error) {
	queries := make([]Query, len(phrases))
	for i, phrase := range phrases {
		doc := text.Parse(phrase)
		if len(doc.Words) > maxPhraseWords {
			continue
		}
		if query := l.parseQuery(doc); l.isSurfaceForm(doc.Words) || !filter.IsNegatedPhrase(phrase) && !filter.IsNormalPhrase(query.Words) {
			queries[i] = query
		}
	}
	return l.Link(ctx, queries, k)
}

// parseQuery splits a heading from "EARS: low set". It does not split "Scoliosis: mild", where the finding precedes the colon.
func (l *RankingLinker) parseQuery(doc *text.Doc) Query {
	words := doc.Words
	colon := slices.IndexFunc(words, func(w text.Word) bool { return w.Key == ":" })
	if colon < 1 || colon > maxHeadingWords || colon == len(words)-1 || l.isSurfaceForm(words) || l.isSurfaceForm(words[:colon]) {
		return Query{Words: words}
	}
	return Query{Words: words[colon+1:], Heading: words[:colon]}
}

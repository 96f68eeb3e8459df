package linking

import (
	"context"
	"slices"

	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/index/ontology"
	"github.com/lamella-sql/lamella/index/vector"
)

// BiCross is DiscHPO's normaliser. It retrieves terms from its bundle's vectors, and scores them by cosine or, if the bundle has one,
// by a cross-encoder over their names.
type BiCross struct {
	ontology            *ontology.Ontology
	examples            *exampleIndex
	retriever, reranker *infer.Encoder
}

// LoadBiCross loads a bundle of the bi-cross method, and skips the terms that o lacks.
func LoadBiCross(bundle infer.Bundle, o *ontology.Ontology) (*BiCross, error) {
	b := &BiCross{ontology: o}
	return b, infer.RunConcurrently(
		func() error { return bundle.ReadOptionalSettings(&struct{}{}) },
		func() (err error) { b.examples, err = loadExamples(bundle, o); return err },
		func() (err error) {
			b.retriever, err = infer.LoadPretrained(bundle, infer.Pretrained{Inputs: infer.PretrainedInputs[:2], Output: "states", Directory: "retriever"})
			return err
		},
		func() (err error) {
			if bundle.Files["reranker/"+infer.PretrainedFile] != "" {
				b.reranker, err = infer.LoadPretrained(bundle, infer.Pretrained{Inputs: infer.PretrainedInputs, Output: "states", Directory: "reranker"})
			}
			return err
		},
	)
}

// LinkPhrases implements Linker. A negated phrase gets no links.
func (b *BiCross) LinkPhrases(ctx context.Context, phrases []string, filter PhraseFilter, k int) ([][]Link, error) {
	queries := make([]Query, len(phrases))
	for i, phrase := range phrases {
		if words := text.Parse(phrase).Words; len(words) <= maxPhraseWords && !filter.IsNegatedPhrase(phrase) {
			queries[i].Words = words
		}
	}
	return b.Link(ctx, queries, k)
}

// Link implements Linker. It ignores Query.Heading.
func (b *BiCross) Link(ctx context.Context, queries []Query, k int) ([][]Link, error) {
	var sequences []infer.Sequence
	var queryIndexes []int
	for i, query := range queries {
		if ids := b.retriever.Append(nil, query.Words); len(ids) > 0 && len(ids) <= maxMentionTokens {
			sequences, queryIndexes = append(sequences, infer.Sequence{IDs: b.retriever.Sequence(ids)}), append(queryIndexes, i)
		}
	}
	links := make([][]Link, len(queries))
	err := b.retriever.Encode(ctx, sequences, func(i int, states infer.Tensor) { links[queryIndexes[i]] = b.retrieve(vector.NewVector(states.Floats)) })
	if err == nil && b.reranker != nil {
		err = b.rerank(ctx, queries, links)
	}
	for i, query := range queries {
		sortLinks(links[i])
		mention := (&text.Doc{Words: query.Words}).Plain(text.Range{Stop: len(query.Words)})
		links[i] = slices.DeleteFunc(links[i][:min(k, len(links[i]))], func(link Link) bool { return b.ontology.Blocks(link.Term.ID, mention) })
	}
	return links, err
}

func (b *BiCross) retrieve(v vector.Vector) (links []Link) {
	set := &b.examples.withoutHeading
	for _, neighbour := range set.SearchExact(v, 8*MaxLinks) {
		if term := set.terms[neighbour.Row]; len(links) < MaxLinks && !slices.ContainsFunc(links, func(l Link) bool { return l.Term == term }) {
			links = append(links, Link{term, min(max(neighbour.Cosine, 0), 1)})
		}
	}
	return links
}

func (b *BiCross) rerank(ctx context.Context, queries []Query, links [][]Link) error {
	var pairs []infer.Sequence
	var scores []*float32
	for i := range links {
		first := b.reranker.Sequence(b.reranker.Append(nil, queries[i].Words))
		for j := range links[i] {
			ids := slices.Concat(first, b.reranker.Append(nil, text.Parse(links[i][j].Term.Name).Words), b.reranker.Close)
			pairs, scores = append(pairs, infer.Sequence{IDs: ids, Second: len(first)}), append(scores, &links[i][j].Score)
		}
	}
	return b.reranker.Encode(ctx, pairs, func(i int, logit infer.Tensor) { *scores[i] = infer.Sigmoid(logit.Floats[0]) })
}

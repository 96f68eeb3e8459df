package engine

import (
	"context"
	"slices"
	"unsafe"

	"github.com/lamella-sql/lamella/engine/span"
	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/models"
)

// A DiscSpan is a finding that may be discontinuous. Its fragments are byte offsets.
type DiscSpan struct {
	Fragments []text.Span
	Label     *models.Label
	Score     float64
}

// DiscSpanList holds the spans of one text, in text order.
type DiscSpanList []DiscSpan

// Size estimates the list's memory in bytes.
func (l DiscSpanList) Size() int {
	return len(l) * int(unsafe.Sizeof(DiscSpan{})+2*unsafe.Sizeof(text.Span{}))
}

// DiscSpans returns the spans of each text. An empty model is the default, and threshold, unless nil, overrides each label's.
func (e *Engine) DiscSpans(ctx context.Context, texts []string, model string, threshold *float64) ([]DiscSpanList, error) {
	bundle, err := e.Catalog.Find(model, taskSpans)
	if err != nil {
		return nil, err
	}
	if err := checkThreshold(threshold); err != nil {
		return nil, err
	}
	finder, hash, err := loadModel[span.Finder](ctx, e, bundle, taskSpans, nil)
	if err != nil {
		return nil, err
	}
	lists, err := extract(ctx, e, "spans "+hash, texts, func(ctx context.Context, texts []string) ([]DiscSpanList, error) {
		docs := parseAll(texts)
		found, err := finder.Spans(ctx, docs)
		lists := make([]DiscSpanList, len(found))
		for i := range found {
			for _, s := range found[i] {
				lists[i] = append(lists[i], DiscSpan{locateFragments(docs[i], s.Fragments), &bundle.Labels[s.Label], models.RoundScore(s.Score)})
			}
		}
		return lists, err
	})
	for i := range lists {
		lists[i] = slices.DeleteFunc(slices.Clone(lists[i]), func(s DiscSpan) bool { return !reachesThreshold(s.Score, s.Label, threshold) })
	}
	return lists, err
}

func parseAll(texts []string) []*text.Doc {
	docs := make([]*text.Doc, len(texts))
	for i, s := range texts {
		docs[i] = text.Parse(s)
	}
	return docs
}

func locateFragments(doc *text.Doc, fragments []text.Range) []text.Span {
	spans := make([]text.Span, len(fragments))
	for i, words := range fragments {
		spans[i] = doc.Span(words)
	}
	return spans
}

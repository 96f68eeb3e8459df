package relation

import (
	"errors"
	"slices"
	"sort"
	"strings"

	"github.com/lamella-sql/lamella/engine/entity"
	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/engine/text"
)

const pairsFile = "pairs.onnx"

// Pairs is the relation half of the joint method: a small head on the tagger's states.
type Pairs struct {
	bundle   infer.Bundle
	graph    *infer.Session
	allowed  predicateTable
	settings DistanceLimits
	// directions has a rule for each predicate.
	directions []directionRule
	logitCount int
}

// LoadPairs loads a bundle of the joint method.
func LoadPairs(bundle infer.Bundle, limits DistanceLimits) (p *Pairs, err error) {
	p = &Pairs{bundle: bundle, settings: limits}
	if p.allowed, err = loadPredicateTable(bundle); err != nil {
		return nil, err
	}
	if p.directions, p.logitCount, err = loadDirectionRules(bundle); err != nil {
		return nil, err
	}
	p.graph, err = infer.LoadHead(bundle, pairsFile, []string{"states", "mentions", "pairs"}, []string{"logits"})
	return p, err
}

// Predict scores the pairs whose later mention starts in current. mentions are the document's so
// far, ordered by start. previous is the passage before in that document, or nil: a pair may start in it.
func (p *Pairs) Predict(previous, current *entity.TaggedPassage, mentions []entity.Mention) ([]Edge, error) {
	doc := current.Doc
	scope, states := p.prependContext(previous, current)
	from := func(word int) int {
		return sort.Search(len(mentions), func(i int) bool { return mentions[i].Start >= word })
	}
	offset := from(scope.Start)
	inScope := mentions[offset:from(scope.Stop)]
	pairs := p.allowed.listCandidates(doc, inScope, p.settings, from(current.Start)-offset)
	if len(pairs) == 0 {
		return nil, nil
	}
	outputs, err := p.graph.Run(states, buildMentionRows(doc, inScope, scope), infer.Ints(pairs, len(pairs)/2, 2))
	if err == nil && outputs[0].Width() < p.logitCount {
		err = errors.New("it gives fewer logits than the manifest's predicates need")
	}
	if err != nil {
		return nil, p.bundle.WrapCorrupt(pairsFile, err)
	}
	var edges []Edge
	for i := range len(pairs) / 2 {
		subject, object := int(pairs[2*i]), int(pairs[2*i+1])
		logits := outputs[0].Row(i)
		for _, predicate := range p.allowed[inScope[subject].Label][inScope[object].Label] {
			if score := float64(infer.Sigmoid(logits[predicate])); score >= entity.MinScore {
				direction := p.directions[predicate].apply(logits[len(p.directions):])
				edges = append(edges, Edge{offset + subject, offset + object, predicate, score, direction})
			}
		}
	}
	return edges, nil
}

// prependContext returns current's words and states, after those of previous that a pair can span.
func (p *Pairs) prependContext(previous, current *entity.TaggedPassage) (text.Range, infer.Tensor) {
	if previous == nil {
		return current.Range, current.States
	}
	sentences := previous.Sentences()
	sentenceCount := min(len(sentences), max(1, int(p.settings.MaxSentencesApart)))
	scope := text.Range{Start: sentences[len(sentences)-sentenceCount].Start, Stop: current.Stop}
	rows := slices.Concat(previous.States.Rows(scope.Start-previous.Start, previous.Len()), current.States.Floats)
	return scope, infer.Floats(rows, scope.Len(), current.States.Width())
}

// buildMentionRows gives each mention's start, stop, label, sentence and a number for its phrase.
func buildMentionRows(doc *text.Doc, mentions []entity.Mention, scope text.Range) infer.Tensor {
	rows := make([]int64, 0, 5*len(mentions))
	indexes := map[string]int{}
	for _, m := range mentions {
		key := buildPhraseKey(doc, m.Range)
		if _, seen := indexes[key]; !seen {
			indexes[key] = len(indexes)
		}
		rows = append(rows, int64(m.Start-scope.Start), int64(min(m.Stop, scope.Stop)-scope.Start),
			int64(m.Label), int64(doc.Words[m.Start].Sentence), int64(indexes[key]))
	}
	return infer.Ints(rows, len(mentions), 5)
}

// buildPhraseKey is the same for words that differ only in case, accents and spacing.
func buildPhraseKey(doc *text.Doc, r text.Range) string {
	var b strings.Builder
	for i := r.Start; i < r.Stop; i++ {
		b.WriteString(doc.Words[i].Key)
		b.WriteByte(' ')
	}
	return b.String()
}

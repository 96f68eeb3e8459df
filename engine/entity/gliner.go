package entity

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/models"
	"github.com/lamella-sql/lamella/models/onnx"
)

// GLiNERMethod runs a graph as the gliner library exports it, and finds whatever labels it is asked for.
const GLiNERMethod = models.GLiNERMethod

// GLiNERSettings have the names of the library's config, but for Window: the tokens read at once, with the prompt's.
type GLiNERSettings struct {
	Window    int    `json:"window"`
	MaxWidth  int    `json:"max_width"`
	Label     string `json:"ent_token"`
	Separator string `json:"sep_token"`
}

// GLiNER is a uni-encoder, which encodes its labels before the text, or a bi-encoder, which encodes them separately.
type GLiNER struct {
	GLiNERSettings
	bundle infer.Bundle
	graph  *infer.Session
	inputs []string
	// labels is nil in a uni-encoder.
	words, labels *infer.Tokenizer
}

// LoadGLiNER loads a bundle of that method.
func LoadGLiNER(bundle infer.Bundle) (g *GLiNER, err error) {
	g = &GLiNER{bundle: bundle}
	if err := bundle.ReadSettings(&g.GLiNERSettings); err != nil {
		return nil, err
	}
	if g.Window < 1 || g.MaxWidth < 1 || g.MaxWidth > g.Window {
		return nil, bundle.WrapCorrupt(models.ManifestFile, fmt.Errorf("invalid settings: max_width=%d must be in [1, window=%d]", g.MaxWidth, g.Window))
	}
	graph, err := bundle.Read(infer.PretrainedFile)
	if err != nil {
		return nil, err
	}
	if g.inputs, _, err = onnx.ReadNames(graph); err != nil {
		return nil, bundle.WrapCorrupt(infer.PretrainedFile, err)
	}
	if slices.Contains(g.inputs, "labels_input_ids") {
		if g.labels, err = infer.LoadTokenizer(bundle, path.Dir(models.LabelsTokenizerFile)); err != nil {
			return nil, err
		}
	}
	if g.words, err = infer.LoadTokenizer(bundle, ""); err == nil {
		g.graph, err = infer.LoadSession(bundle, infer.PretrainedFile, g.inputs, []string{"logits"})
	}
	return g, err
}

// A glinerPrompt is the labels as tokens before the text, or as inputs of their own.
type glinerPrompt struct {
	labels    int
	tokens    []int64
	ids, mask infer.Tensor
}

func (g *GLiNER) buildPrompt(labels []models.Label) (p glinerPrompt, err error) {
	if p.labels = len(labels); p.labels == 0 {
		return p, fmt.Errorf("model %s has no labels of its own; specify them, as in labels := ['archaeon', 'phage']", g.bundle.Name)
	}
	var sequences [][]int64
	longest := 0
	for _, label := range labels {
		if g.labels != nil {
			sequences = append(sequences, g.labels.Sequence(g.labels.EncodePhrase(label.Name)))
			longest = max(longest, len(sequences[len(sequences)-1]))
		} else {
			p.tokens = slices.Concat(p.tokens, g.words.EncodePhrase(g.Label), g.words.EncodeWord(&text.Word{Form: label.Name}))
		}
	}
	if g.labels == nil {
		p.tokens = append(p.tokens, g.words.EncodePhrase(g.Separator)...)
	}
	if longest = max(longest, len(p.tokens), len(labels)); longest > g.Window/2 {
		return p, fmt.Errorf("the labels take %d tokens, and model %s has room for %d; ask for fewer or shorter ones", longest, g.bundle.Name, g.Window/2)
	}
	p.ids, p.mask = infer.Padded(sequences, 0)
	return p, nil
}

// Predict returns each passage's mentions of labels, in text order.
func (g *GLiNER) Predict(ctx context.Context, passages []infer.Passage, labels []models.Label) ([][]Mention, error) {
	prompt, err := g.buildPrompt(labels)
	if err != nil {
		return nil, err
	}
	found := make([][]Mention, len(passages))
	return found, g.bundle.Runtime.ParallelFor(ctx, len(passages), func(ctx context.Context, p int) error {
		passage := passages[p]
		subwords := encodeCompounds(passage, g.words)
		for _, window := range infer.SplitWindows(passage, subwords, g.Window-len(prompt.tokens)) {
			words := listCompounds(subwords, window, passage.Start)
			if len(words) == 0 || ctx.Err() != nil {
				continue
			}
			mentions, err := g.predictWindow(prompt, subwords[window.Start:window.Stop], len(words))
			if err != nil {
				return g.bundle.WrapCorrupt(infer.PretrainedFile, err)
			}
			for _, m := range dropOverlaps(mentions, text.Range{Stop: len(words)}) {
				found[p] = append(found[p], Mention{text.Range{Start: words[m.Start].Start, Stop: words[m.Stop-1].Stop}, m.Label, m.Score})
			}
		}
		return nil
	})
}

// predictWindow runs one window, and returns mentions whose offsets count its compounds.
func (g *GLiNER) predictWindow(prompt glinerPrompt, subwords [][]int64, words int) ([]Mention, error) {
	ids := g.words.Sequence(prompt.tokens, slices.Concat(subwords...))
	wordsMask, at, word := make([]int64, len(ids)), len(g.words.Open)+len(prompt.tokens), int64(0)
	for _, wordTokens := range subwords {
		if len(wordTokens) > 0 {
			word++
			wordsMask[at], at = word, at+len(wordTokens)
		}
	}
	spans := infer.Ints(nil, 1, words*g.MaxWidth, 2)
	inside := infer.Tensor{Shape: spans.Shape[:2]}
	for start := range words {
		for last := start; last < start+g.MaxWidth; last++ {
			spans.Ints, inside.Bools = append(spans.Ints, int64(start), int64(last)), append(inside.Bools, last < words)
		}
	}
	known := map[string]infer.Tensor{
		"input_ids": infer.Ints(ids, 1, len(ids)), "attention_mask": infer.Ones(1, len(ids)), "words_mask": infer.Ints(wordsMask, 1, len(ids)),
		"text_lengths": infer.Ints([]int64{word}, 1, 1), "span_idx": spans, "span_mask": inside,
		"labels_input_ids": prompt.ids, "labels_attention_mask": prompt.mask,
	}
	inputs := make([]infer.Tensor, len(g.inputs))
	for i, name := range g.inputs {
		if inputs[i] = known[name]; inputs[i].Shape == nil {
			return nil, fmt.Errorf("it takes %s, as neither GLiNER's uni-encoder nor its bi-encoder does", name)
		}
	}
	outputs, err := g.graph.Run(inputs...)
	if err != nil {
		return nil, err
	}
	return decodeGLiNER(outputs[0], slices.Contains(g.inputs, "span_idx"), words, g.MaxWidth, prompt.labels)
}

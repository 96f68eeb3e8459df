package entity

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/models"
)

const phrasesFile = "phrases.json"

// gazetteer holds the rate at which each phrase of the training data carried each label. It is a trie of folded words
// with numbered nodes, since a node per allocation would be most of the garbage collector's work.
type gazetteer struct {
	// wordIDs start at 1. Node 0 is the root, and no node's child.
	wordIDs  map[string]int32
	children map[gazetteerEdge]int32
	// rateRanges has each node's range of rates.
	rateRanges []text.Range
	rates      []labelRate
}

type gazetteerEdge struct{ node, wordID int32 }

type labelRate struct {
	label int
	rate  float32
}

func loadGazetteer(bundle infer.Bundle) (*gazetteer, error) {
	var table map[string]map[string]float32
	if err := bundle.ReadJSON(phrasesFile, &table); err != nil {
		return nil, err
	}
	g := &gazetteer{wordIDs: map[string]int32{}, children: map[gazetteerEdge]int32{}, rateRanges: make([]text.Range, 1)}
	labels := models.Names(bundle.Labels)
	for phrase, rates := range table {
		node, start := g.addPhrase(phrase), len(g.rates)
		for name, rate := range rates {
			label := slices.Index(labels, name)
			if label < 0 {
				return nil, bundle.WrapCorrupt(phrasesFile, fmt.Errorf("the manifest lacks its label %q", name))
			}
			g.rates = append(g.rates, labelRate{label, rate})
		}
		g.rateRanges[node] = text.Range{Start: start, Stop: len(g.rates)}
	}
	return g, nil
}

// addPhrase returns the node of space-separated words.
func (g *gazetteer) addPhrase(phrase string) (node int32) {
	for key := range strings.SplitSeq(phrase, " ") {
		if g.wordIDs[key] == 0 {
			g.wordIDs[key] = int32(len(g.wordIDs) + 1)
		}
		edge := gazetteerEdge{node, g.wordIDs[key]}
		if node = g.children[edge]; node == 0 {
			node = int32(len(g.rateRanges))
			g.children[edge], g.rateRanges = node, append(g.rateRanges, text.Range{})
		}
	}
	return node
}

// fillFeatures fills the first 3 × labels columns of each word's row: for each label, the highest
// rate of a phrase that the word starts, is part of and ends.
func (g *gazetteer) fillFeatures(features infer.Tensor, words []text.Word, labels int) {
	updateMax := func(word, position int, r labelRate) {
		value := &features.Row(word)[position*labels+r.label]
		*value = max(*value, r.rate)
	}
	ids := make([]int32, len(words))
	for w := range words {
		ids[w] = g.wordIDs[words[w].Key]
	}
	for start := range words {
		var node int32
		for last := start; last < len(words); last++ {
			if node = g.children[gazetteerEdge{node, ids[last]}]; node == 0 {
				break
			}
			for _, r := range g.rates[g.rateRanges[node].Start:g.rateRanges[node].Stop] {
				updateMax(start, 0, r)
				updateMax(last, 2, r)
				for w := start; w <= last; w++ {
					updateMax(w, 1, r)
				}
			}
		}
	}
}

package relation

import (
	"context"
	"errors"

	"github.com/lamella-sql/lamella/engine/entity"
	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/engine/text"
)

const hypergraphFile = "hypergraph.onnx"

// Hypergraph is the method that relates the labels in a document, without reading its words.
type Hypergraph struct {
	bundle   infer.Bundle
	graph    *infer.Session
	allowed  predicateTable
	settings struct {
		MinProbability float64 `json:"least_chance"`
	}
}

// LoadHypergraph loads a bundle of that method.
func LoadHypergraph(bundle infer.Bundle) (*Hypergraph, error) {
	h := &Hypergraph{bundle: bundle}
	return h, infer.RunConcurrently(
		func() error { return bundle.ReadSettings(&h.settings) },
		func() (err error) { h.allowed, err = loadPredicateTable(bundle); return err },
		func() (err error) {
			h.graph, err = infer.LoadHead(bundle, hypergraphFile, []string{"edges"}, []string{"chances"})
			return err
		},
	)
}

// Predict gives each related pair of distinct labels one edge, between the nearest two of their mentions.
func (h *Hypergraph) Predict(_ context.Context, _ *text.Doc, mentions []entity.Mention) (relations []Edge, err error) {
	labels := len(h.allowed)
	edges, nearest, latest := infer.Zeros(labels, labels), make([][2]int, labels*labels), map[int]int{}
	distance := func(ends [2]int) int {
		return max(mentions[ends[0]].Start-mentions[ends[1]].Stop, mentions[ends[1]].Start-mentions[ends[0]].Stop)
	}
	for i, m := range mentions {
		for label, j := range latest {
			for _, ends := range [][2]int{{i, j}, {j, i}} {
				edge := mentions[ends[0]].Label*labels + mentions[ends[1]].Label
				if label != m.Label && (edges.Floats[edge] == 0 || distance(ends) < distance(nearest[edge])) {
					edges.Floats[edge], nearest[edge] = 1, ends
				}
			}
		}
		latest[m.Label] = i
	}
	if len(latest) < 2 {
		return nil, nil
	}
	outputs, err := h.graph.Run(edges)
	if err == nil && len(outputs[0].Floats) != len(nearest)*(1+len(h.bundle.Predicates)) {
		err = errors.New("its classes are not the manifest's predicates")
	}
	if err != nil {
		return nil, h.bundle.WrapCorrupt(hypergraphFile, err)
	}
	for edge, ends := range nearest {
		if predicted, ok := h.allowed.decodeArgmax(mentions, ends[0], ends[1], outputs[0].Row(edge)); ok && edges.Floats[edge] > 0 && predicted.Score > h.settings.MinProbability {
			relations = append(relations, predicted)
		}
	}
	return relations, nil
}

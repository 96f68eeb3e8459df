// Package onnx inspects and rewrites serialized ONNX models. It does not use onnxruntime,
// which would load the model, and with it any file that the model names.
package onnx

import (
	"errors"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// ReadNames returns the names of a model's inputs and outputs.
func ReadNames(model []byte) (inputs, outputs []string, err error) {
	graph := getValue(model, modelGraph)
	listNames := func(list, name protowire.Number) (names []string) {
		for _, item := range getValues(graph, list) {
			names = append(names, string(getValue(item, name)))
		}
		return names
	}
	initializers := listNames(graphInitializer, tensorName)
	inputs = slices.DeleteFunc(listNames(graphInput, valueName), func(name string) bool { return slices.Contains(initializers, name) })
	if outputs = listNames(graphOutput, valueName); len(inputs) == 0 || len(outputs) == 0 {
		return nil, nil, errors.New("it is not an ONNX model with inputs and outputs")
	}
	return inputs, outputs, nil
}

// AddMetadata returns model with a further entry in its metadata_props.
func AddMetadata(model []byte, key, value string) []byte {
	return slices.Concat(model, encodeMessage(modelMetadata, encodeString(entryKey, key), encodeString(entryValue, value)))
}

// maxGraphDepth is protobuf's own default limit on nesting.
const maxGraphDepth = 100

// A graphTransform applies its transforms to a graph and to its subgraphs, such as the branches of an If.
type graphTransform struct{ graph, node, attribute transforms }

func (g graphTransform) apply(graph []byte) ([]byte, error) {
	depth := 0
	g.graph[graphNode], g.node[nodeAttribute] = g.node.apply, g.attribute.apply
	g.attribute[attributeGraph] = func(subgraph []byte) ([]byte, error) {
		defer func() { depth-- }()
		if depth++; depth > maxGraphDepth {
			return nil, errInvalidModel
		}
		return g.graph.apply(subgraph)
	}
	return g.graph.apply(graph)
}

package onnx

import (
	"bytes"
	"slices"
	"strings"
	"testing"
)

// buildExternalModel returns a model whose subgraph has a constant with the given external_data keys and values.
func buildExternalModel(entries ...string) []byte {
	tensor := encodeInt(tensorDataLocation, dataLocationExternal)
	for entry := range slices.Chunk(entries, 2) {
		tensor = append(tensor, encodeMessage(tensorExternalData, encodeString(entryKey, entry[0]), encodeString(entryValue, entry[1]))...)
	}
	constant := encodeMessage(graphNode, encodeMessage(nodeAttribute, encodeMessage(attributeTensor, tensor)))
	return encodeMessage(modelGraph, encodeMessage(graphNode, encodeMessage(nodeAttribute, encodeMessage(attributeGraph, constant))),
		encodeMessage(graphInput, encodeString(valueName, "x")), encodeMessage(graphOutput, encodeString(valueName, "y")))
}

func readDigits(string) ([]byte, error) { return []byte("0123456789"), nil }

func TestExternalDataIsInlinedInSubgraphs(t *testing.T) {
	for expected, entries := range map[string][]string{
		"0123456789": {"location", "data"},
		"789":        {"location", "data", "offset", "7"},
		"234":        {"location", "data", "offset", "2", "length", "3"},
	} {
		model, err := InlineExternalData(buildExternalModel(entries...), readDigits)
		tensor := getValue(model, modelGraph, graphNode, nodeAttribute, attributeGraph, graphNode, nodeAttribute, attributeTensor)
		if err != nil || !bytes.Equal(tensor, encodeString(tensorRawData, expected)) {
			t.Errorf("%q: got %q, %v", entries, tensor, err)
		}
	}
}

func TestInvalidExternalDataIsRejected(t *testing.T) {
	for _, c := range [][]string{
		{"outside", "location", "../data"},
		{"outside", "location", "/data"},
		{"outside"},
		{"has 10 bytes", "location", "data", "offset", "11"},
		{"has 10 bytes", "location", "data", "offset", "-1"},
		{"has 10 bytes", "location", "data", "offset", "8", "length", "3"},
	} {
		if _, err := InlineExternalData(buildExternalModel(c[1:]...), readDigits); err == nil || !strings.Contains(err.Error(), c[0]) {
			t.Errorf("%q: got %v", c, err)
		}
	}
}

func FuzzRewritingKeepsNames(f *testing.F) {
	f.Add(buildExternalModel("location", "data"))
	f.Fuzz(func(t *testing.T, model []byte) {
		inputs, outputs, err := ReadNames(model)
		if (err == nil) != (len(inputs) > 0 && len(outputs) > 0) {
			t.Fatalf("got %q, %q and %v", inputs, outputs, err)
		}
		if model, err = InlineExternalData(model, readDigits); err == nil {
			model, err = CastOutputsToFloat32(model)
		}
		if _, rewritten, _ := ReadNames(model); err == nil && len(outputs) > 0 && !slices.Equal(outputs, rewritten) {
			t.Errorf("the outputs %q became %q", outputs, rewritten)
		}
	})
}

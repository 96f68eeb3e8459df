package models

import (
	"slices"
	"strings"
)

// The files of a bundle that is converted from a pretrained model.
const (
	// PretrainedGraphFile is a graph as transformers or gliner exports it, which takes token ids.
	PretrainedGraphFile = "model.onnx"
	TokenizerFile       = "tokenizer.json"
	// LabelsTokenizerFile is the second tokenizer of a GLiNER bi-encoder.
	LabelsTokenizerFile = "labels/" + TokenizerFile
)

// The methods of such bundles.
const (
	ClassifierMethod = "token-classifier"
	GLiNERMethod     = "gliner"
	EmbedderMethod   = "embedder"
)

// PretrainedInputs are the inputs that a transformers graph may take, in order. The last is optional.
var PretrainedInputs = []string{"input_ids", "attention_mask", "token_type_ids"}

// SplitTag splits B-PER into B and PER. A tag without a prefix has the prefix I, and O has no label.
func SplitTag(tag string) (prefix byte, label string) {
	if tag == "O" {
		return 'O', ""
	}
	if len(tag) > 2 && strings.Contains("BIESLU", tag[:1]) && (tag[1] == '-' || tag[1] == '_') {
		return tag[0], tag[2:]
	}
	return 'I', tag
}

// ListTagLabels returns the distinct labels of tags. Their thresholds are 0, so the argmax tag is always reported.
func ListTagLabels(tags []string) (labels []Label) {
	for _, tag := range tags {
		if _, name := SplitTag(tag); name != "" && !slices.Contains(Names(labels), name) {
			labels = append(labels, Label{Name: name})
		}
	}
	return labels
}

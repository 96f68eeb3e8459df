// Package models reads bundles: directories that hold a model's manifest, graphs, tokenizer,
// tables and card.
package models

import "encoding/json"

// Format is the version of the bundle layout that this code writes. It reads the earlier ones too: 1 had no rules.
const Format = 2

// ManifestFile is the file that makes a directory a bundle.
const ManifestFile = "manifest.json"

// Manifest is a bundle's manifest.json.
type Manifest struct {
	Format int `json:"format"`
	// Tasks names the SQL functions that accept the bundle as model :=.
	Tasks []string `json:"tasks"`
	// Method names the engine code that runs it.
	Method      string   `json:"method"`
	Description string   `json:"description"`
	Labels      []Label  `json:"labels,omitempty"`
	Predicates  []Label  `json:"predicates,omitempty"`
	Triples     []Triple `json:"triples,omitempty"`
	// WeightBits is 7 if every quantized weight is in [-64, 63], so that no integer kernel saturates. The default is 8.
	WeightBits int `json:"weight_bits,omitempty"`
	// Rules post-process the mentions of any entity model.
	Rules Rules `json:"rules,omitzero"`
	// Components names the bundles that this one combines, each as model := would.
	Components []Component `json:"parts,omitempty"`
	// Settings is specific to the method: sizes, rules, calibration.
	Settings json.RawMessage `json:"settings,omitempty"`
	// Files gives the SHA-256 of every file that the engine reads.
	Files map[string]string `json:"files"`
}

// Rules are applied, in this order, to the mentions that reach their thresholds.
type Rules struct {
	// Join makes one mention of two with the same label and at most one character between them.
	Join   bool        `json:"join,omitempty"`
	Extend []Extension `json:"extend,omitempty"`
}

// Extension adds the next word to a mention, if it is one of Words. Without Labels, it holds for all.
type Extension struct {
	Labels []string `json:"labels,omitempty"`
	Words  []string `json:"words"`
}

// Component is another bundle, and the task that it must serve.
type Component struct {
	Task  string `json:"task"`
	Model string `json:"model"`
}

// Label is a class of mention or of relation.
type Label struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Threshold is the lowest score reported unless the query sets its own.
	Threshold float64 `json:"threshold"`
	// Direction is that of a joint bundle's predicate: "positive", "negative", "learned" if the model predicts it, or none.
	Direction string `json:"direction,omitempty"`
	// Vocabularies lists what the label's mentions link to, in order: a name, such as "hgnc", and after a slash the subsets or root
	// ids that limit it, as in "mesh/diseases+MESH:D001519". Without it, they link to the bundle's concepts.obo.
	Vocabularies []string `json:"vocabularies,omitempty"`
}

// Triple is an allowed subject label, predicate and object label.
type Triple [3]string

// Names lists the names of labels, in order.
func Names(labels []Label) []string {
	names := make([]string, len(labels))
	for i, label := range labels {
		names[i] = label.Name
	}
	return names
}

package convert

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/lamella-sql/lamella/models"
	"github.com/lamella-sql/lamella/models/onnx"
)

// pooledOutput is the output of a graph that includes a sentence-transformers model's pooling and later modules.
const pooledOutput = "sentence_embedding"

func (c *conversion) describeTransformer(ctx context.Context) error {
	var config struct {
		Architectures []string          `json:"architectures"`
		Labels        map[string]string `json:"id2label"`
		PositionCount int               `json:"max_position_embeddings"`
	}
	if err := readJSON(ctx, c.source, transformersConfigFile, &config); err != nil {
		return err
	}
	graphInputs, outputs, err := onnx.ReadNames(c.Files[models.PretrainedGraphFile])
	if err != nil {
		return err
	}
	inputs := models.PretrainedInputs[:min(max(len(graphInputs), 2), 3)]
	if len(graphInputs) > 3 || slices.ContainsFunc(inputs, func(name string) bool { return !slices.Contains(graphInputs, name) }) {
		return errors.New("its graph must take input_ids, attention_mask and optionally token_type_ids, and no other input")
	}
	output := outputs[0]
	if slices.Contains(outputs, pooledOutput) {
		output = pooledOutput
	}
	c.settings = map[string]any{"inputs": inputs, "output": output}
	if !strings.Contains(strings.Join(config.Architectures, " "), "ForTokenClassification") {
		if output == "logits" {
			return errors.New("it is neither a token classifier nor a sentence embedder")
		}
		return c.describeEmbedder(ctx, output == pooledOutput)
	}
	tags := make([]string, len(config.Labels))
	for i := range tags {
		tags[i] = config.Labels[strconv.Itoa(i)]
	}
	c.Manifest = models.Manifest{Tasks: []string{"ner"}, Method: models.ClassifierMethod, Description: "A token classifier", Labels: models.ListTagLabels(tags)}
	c.settings["tags"], c.settings["window"] = tags, computeWindow(config.PositionCount)
	return nil
}

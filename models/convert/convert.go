// Package convert builds a bundle from a pretrained token classifier, GLiNER model or sentence embedder in ONNX.
package convert

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"

	"github.com/lamella-sql/lamella/models"
	"github.com/lamella-sql/lamella/models/onnx"
)

const transformersConfigFile, glinerConfigFile = "config.json", "gliner_config.json"

// Options override what is otherwise read from the model's files.
type Options struct {
	// GraphPath is by default model.onnx or onnx/model.onnx.
	GraphPath string
	// Pooling is an embedder's: "cls" or "mean".
	Pooling string
}

// A conversion is a bundle under construction. Its settings use the keys that the engine's method decodes.
type conversion struct {
	models.Contents
	catalog  *models.Catalog
	source   Source
	options  Options
	settings map[string]any
}

// BuildBundle returns the bundle for the model in source. origin names the model in errors and in the description.
func BuildBundle(ctx context.Context, catalog *models.Catalog, source Source, origin string, options Options) (models.Contents, error) {
	c := &conversion{Contents: models.Contents{Files: map[string][]byte{}}, catalog: catalog, source: source, options: options}
	if err := c.run(ctx); err != nil {
		return models.Contents{}, fmt.Errorf("%s: %w", origin, err)
	}
	c.Manifest.Description += " from " + origin
	return c.Contents, nil
}

func (c *conversion) run(ctx context.Context) (err error) {
	if pooling := c.options.Pooling; pooling != "" && pooling != clsPooling && pooling != meanPooling {
		return fmt.Errorf("--pooling is %q; choose cls or mean", pooling)
	}
	graphPath := cmp.Or(c.options.GraphPath, "model.onnx")
	if c.options.GraphPath == "" && !hasFile(c.source, graphPath) && hasFile(c.source, "onnx/model.onnx") {
		graphPath = "onnx/model.onnx"
	}
	configFile, describe := transformersConfigFile, c.describeTransformer
	if hasFile(c.source, glinerConfigFile) {
		configFile, describe = glinerConfigFile, c.describeGLiNER
	}
	for _, file := range []string{graphPath, configFile, models.TokenizerFile} {
		if !hasFile(c.source, file) {
			return fmt.Errorf("it has no %s; export it with optimum-cli export onnx or GLiNER's export_to_onnx, and give that directory to lamella models add", file)
		}
	}
	if c.Files[models.PretrainedGraphFile], err = readGraph(ctx, c.source, graphPath); err != nil {
		return err
	}
	for _, file := range []string{models.TokenizerFile, models.LabelsTokenizerFile, models.CardFile} {
		if hasFile(c.source, file) {
			if c.Files[file], err = c.source.Read(ctx, file); err != nil {
				return err
			}
		}
	}
	if err := describe(ctx); err != nil {
		return err
	}
	if c.options.Pooling != "" && c.Manifest.Method != models.EmbedderMethod {
		return errors.New("--pooling applies only to a sentence embedder")
	}
	c.Manifest.Settings, err = json.Marshal(c.settings)
	return err
}

// readGraph returns the graph as the engine runs it: self-contained, with float32 outputs.
func readGraph(ctx context.Context, source Source, graphPath string) ([]byte, error) {
	var totalSize int64
	read := func(file string) ([]byte, error) {
		size, err := source.Size(file)
		if err != nil {
			return nil, err
		}
		if totalSize += size; totalSize > onnx.MaxModelSize {
			return nil, onnx.ErrTooLarge
		}
		return source.Read(ctx, file)
	}
	graph, err := read(graphPath)
	if err != nil {
		return nil, err
	}
	graph, err = onnx.InlineExternalData(graph, func(location string) ([]byte, error) { return read(path.Join(path.Dir(graphPath), location)) })
	if err == nil {
		graph, err = onnx.CastOutputsToFloat32(graph)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", graphPath, err)
	}
	return graph, nil
}

// computeWindow returns the tokens that a model reads at once, given its max_position_embeddings or 0.
func computeWindow(positionCount int) int {
	const maxPositions, reserved = 512, 4 // Two special tokens, and two positions that RoBERTa keeps for padding.
	return min(cmp.Or(positionCount, maxPositions), maxPositions) - reserved
}

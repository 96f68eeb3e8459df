package convert

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/models"
	"github.com/lamella-sql/lamella/models/onnx"
)

const (
	clsPooling, meanPooling = "cls", "mean"
	exportAdvice            = "export it with optimum-cli export onnx --library-name sentence_transformers, whose graph includes that step"
)

// poolingAliases maps sentence-transformers' values of pooling_mode, and the suffixes of its pooling_mode_* flags, to
// a supported pooling. Dividing the sum by the square root of the length gives the same cosines as the mean.
var poolingAliases = map[string]string{
	"cls": clsPooling, "cls_token": clsPooling,
	"mean": meanPooling, "mean_tokens": meanPooling, "mean_sqrt_len_tokens": meanPooling,
}

// describeEmbedder takes the word rules and the label of the default linker.
func (c *conversion) describeEmbedder(ctx context.Context, graphPools bool) error {
	pooling, description := c.options.Pooling, "the graph's own pooling"
	if graphPools && pooling != "" {
		return errors.New("--pooling does not apply, because the graph pools its tokens itself")
	}
	if !graphPools {
		configPath, err := findPoolingConfig(ctx, c.source)
		if err == nil && pooling == "" && configPath != "" {
			pooling, err = readPooling(ctx, c.source, configPath)
		}
		if err != nil {
			return err
		}
		if description = pooling + " pooling"; pooling == "" {
			description = "mean pooling assumed, as its files name none; --pooling sets it"
		}
	}
	if pooling == clsPooling {
		// Stored vectors are keyed by the graph's digest, which must therefore differ between poolings.
		c.Files[models.PretrainedGraphFile] = onnx.AddMetadata(c.Files[models.PretrainedGraphFile], "lamella_pooling", pooling)
	}
	linker, err := c.catalog.Find("", "hpo_normalize")
	if err != nil {
		return err
	}
	var linkerSettings map[string]any
	if err := linker.ReadSettings(&linkerSettings); err != nil {
		return err
	}
	c.Manifest = models.Manifest{Tasks: linker.Tasks, Method: models.EmbedderMethod, Description: "A sentence embedder (" + description + ")", Labels: linker.Labels}
	maps.Copy(c.settings, map[string]any{
		"first_token": pooling == clsPooling, "words": linkerSettings["words"], "exact": linkerSettings["exact"],
		// A term with a cosine of 0.6 has the same probability as no term.
		"first": map[string]float32{"best_cosine": 20, "bias": -12},
	})
	return nil
}

// findPoolingConfig returns the path of the pooling module's config, or "" if there is none.
// It rejects a model with a module that would change the cosines, such as Dense.
func findPoolingConfig(ctx context.Context, source Source) (string, error) {
	var modules []struct {
		Path string `json:"path"`
		Type string `json:"type"`
	}
	if hasFile(source, "modules.json") {
		if err := readJSON(ctx, source, "modules.json", &modules); err != nil {
			return "", err
		}
	}
	configPath := "1_Pooling/config.json"
	for _, module := range modules {
		switch class := module.Type[strings.LastIndex(module.Type, ".")+1:]; class {
		case "Transformer", "Normalize":
		case "Pooling":
			configPath = path.Join(module.Path, "config.json")
		default:
			return "", fmt.Errorf("modules.json lists the module %q, which the graph lacks; %s", class, exportAdvice)
		}
	}
	if !hasFile(source, configPath) {
		return "", nil
	}
	return configPath, nil
}

// readPooling reads pooling_mode, a string or a list, or else the pooling_mode_* flags.
func readPooling(ctx context.Context, source Source, configPath string) (string, error) {
	var config map[string]any
	if err := readJSON(ctx, source, configPath, &config); err != nil {
		return "", err
	}
	var modes []string
	switch value := config["pooling_mode"].(type) {
	case nil:
		for _, key := range slices.Sorted(maps.Keys(config)) {
			if mode, isFlag := strings.CutPrefix(key, "pooling_mode_"); isFlag && config[key] == true {
				modes = append(modes, mode)
			}
		}
	case []any:
		for _, mode := range value {
			modes = append(modes, fmt.Sprint(mode))
		}
	default:
		modes = []string{fmt.Sprint(value)}
	}
	if len(modes) == 0 {
		return "", nil
	}
	if pooling, supported := poolingAliases[strings.ToLower(modes[0])]; supported && len(modes) == 1 {
		return pooling, nil
	}
	return "", fmt.Errorf("%s has the pooling %q, and Lamella computes only cls or mean; %s", configPath, strings.Join(modes, "+"), exportAdvice)
}

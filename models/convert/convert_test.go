package convert

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/lamella-sql/lamella/models"
	"github.com/lamella-sql/lamella/models/onnx"
)

type memorySource map[string]string

func (m memorySource) Size(path string) (int64, error) {
	if content, exists := m[path]; exists {
		return int64(len(content)), nil
	}
	return 0, fs.ErrNotExist
}

func (m memorySource) Read(_ context.Context, path string) ([]byte, error) {
	_, err := m.Size(path)
	return []byte(m[path]), err
}

// newEmbedderSource returns a model whose graph has token states as its output.
func newEmbedderSource(t *testing.T) memorySource {
	t.Helper()
	graph, err := os.ReadFile("../../tests/testdata/stored/0.4.0/bundle/model.onnx")
	if err != nil {
		t.Fatal(err)
	}
	return memorySource{"model.onnx": strings.ReplaceAll(string(graph), "logits", "states"), "config.json": "{}", "tokenizer.json": "{}"}
}

func TestPoolingIsReadInEverySpelling(t *testing.T) {
	const cls, mean = `"first_token":true`, `"first_token":false`
	const relocated = `[{"path": "", "type": "sentence_transformers.models.Transformer"}, {"path": "pool", "type": "sentence_transformers.models.Pooling"}]`
	for _, c := range []struct{ config, modules, option, expected string }{
		{config: `{"pooling_mode": "cls"}`, expected: cls},
		{config: `{"pooling_mode": ["CLS"]}`, expected: cls},
		{config: `{"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false}`, expected: cls},
		{config: `{"pooling_mode": "cls", "pooling_mode_mean_tokens": true}`, expected: cls},
		{config: `{"pooling_mode": "cls"}`, modules: relocated, expected: cls},
		{config: `{"pooling_mode": "mean"}`, option: "cls", expected: cls},
		{config: `{"pooling_mode": "mean"}`, expected: mean},
		{config: `{"pooling_mode_mean_sqrt_len_tokens": true}`, expected: mean},
		{expected: "mean pooling assumed"},
		{config: `{"pooling_mode": "max"}`, expected: `the pooling "max"`},
		{config: `{"pooling_mode_lasttoken": true}`, expected: `the pooling "lasttoken"`},
		{config: `{"pooling_mode": ["cls", "mean"]}`, expected: `the pooling "cls+mean"`},
		{modules: `[{"path": "2_Dense", "type": "sentence_transformers.models.Dense"}]`, expected: `the module "Dense"`},
		{option: "max", expected: "choose cls or mean"},
	} {
		source, configPath := newEmbedderSource(t), "1_Pooling/config.json"
		if c.modules != "" {
			source["modules.json"], configPath = c.modules, "pool/config.json"
		}
		if c.config != "" {
			source[configPath] = c.config
		}
		contents, err := BuildBundle(t.Context(), models.NewCatalog("../../lib/lamella", ""), source, "test", Options{Pooling: c.option})
		got := string(contents.Manifest.Settings) + contents.Manifest.Description
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.expected) {
			t.Errorf("%+v: got %s", c, got)
		}
		if c.expected == cls && string(contents.Files[models.PretrainedGraphFile]) == source["model.onnx"] {
			t.Errorf("%+v: the graph has the digest of the mean-pooled one, and would share its vectors", c)
		}
	}
}

type oversizedSource struct{ memorySource }

func (oversizedSource) Size(string) (int64, error) { return onnx.MaxModelSize + 1, nil }

func TestOversizedGraphIsRejectedBeforeItIsRead(t *testing.T) {
	if _, err := BuildBundle(t.Context(), models.NewCatalog("../../lib/lamella", ""), oversizedSource{}, "test", Options{}); !errors.Is(err, onnx.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestGLiNERBiEncoderGetsItsSettingsAndLabelsTokenizer(t *testing.T) {
	source := newEmbedderSource(t)
	source[glinerConfigFile] = `{"max_width": 12, "ent_token": "E", "sep_token": "S", "model_name": "m", "labels_encoder": "m",
		"encoder_config": {"max_position_embeddings": 128}}`
	contents, err := BuildBundle(t.Context(), models.NewCatalog("../../lib/lamella", ""), source, "test", Options{})
	const expected = `{"ent_token":"E","max_width":12,"sep_token":"S","window":124}`
	if err != nil || string(contents.Manifest.Settings) != expected || contents.Files[models.LabelsTokenizerFile] == nil {
		t.Errorf("got %s, %v", contents.Manifest.Settings, err)
	}
}

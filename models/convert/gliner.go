package convert

import (
	"cmp"
	"context"
	"fmt"

	"github.com/lamella-sql/lamella/models"
)

// describeGLiNER also gives a bi-encoder the tokenizer of its labels, which the library's export omits.
func (c *conversion) describeGLiNER(ctx context.Context) error {
	var config struct {
		MaxWidth       int    `json:"max_width"`
		EntityToken    string `json:"ent_token"`
		SeparatorToken string `json:"sep_token"`
		Model          string `json:"model_name"`
		LabelsEncoder  string `json:"labels_encoder"`
		Splitter       string `json:"words_splitter_type"`
		Encoder        struct {
			PositionCount int `json:"max_position_embeddings"`
		} `json:"encoder_config"`
	}
	if err := readJSON(ctx, c.source, glinerConfigFile, &config); err != nil {
		return err
	}
	if cmp.Or(config.Splitter, "whitespace") != "whitespace" {
		return fmt.Errorf("it splits words with %s, and Lamella has only GLiNER's whitespace splitter", config.Splitter)
	}
	if config.LabelsEncoder != "" && c.Files[models.LabelsTokenizerFile] == nil {
		if config.LabelsEncoder != config.Model {
			return fmt.Errorf("it lacks its labels' tokenizer; save the tokenizer.json of %s in its directory as %s", config.LabelsEncoder, models.LabelsTokenizerFile)
		}
		c.Files[models.LabelsTokenizerFile] = c.Files[models.TokenizerFile]
	}
	c.Manifest = models.Manifest{Tasks: []string{"ner"}, Method: models.GLiNERMethod, Description: "A GLiNER model"}
	c.settings = map[string]any{
		"window": computeWindow(config.Encoder.PositionCount), "max_width": config.MaxWidth,
		"ent_token": config.EntityToken, "sep_token": config.SeparatorToken,
	}
	return nil
}

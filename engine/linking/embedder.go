package linking

import (
	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/models"
)

// embedderSettings holds the settings of the embedder method.
type embedderSettings struct {
	rankingSettings
	infer.Pretrained
	// FirstToken selects CLS pooling instead of mean pooling.
	FirstToken bool `json:"first_token"`
}

// readRankingSettings decodes the common settings, and accepts an embedder's additional ones.
func readRankingSettings(bundle infer.Bundle, settings *rankingSettings) error {
	if bundle.Method != models.EmbedderMethod {
		return bundle.ReadSettings(settings)
	}
	var all embedderSettings
	err := bundle.ReadSettings(&all)
	*settings = all.rankingSettings
	return err
}

func loadEmbedder(bundle infer.Bundle) (*phraseEncoder, error) {
	var settings embedderSettings
	if err := bundle.ReadSettings(&settings); err != nil {
		return nil, err
	}
	encoder, err := infer.LoadPretrained(bundle, settings.Pretrained)
	return &phraseEncoder{encoder, func(states infer.Tensor) ([]float32, float32) {
		if settings.FirstToken {
			return states.Row(0), 0
		}
		mean := make([]float32, states.Width())
		infer.Mean(mean, states.Floats)
		return mean, 0
	}}, err
}

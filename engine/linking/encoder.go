package linking

import (
	"context"
	"crypto/sha256"
	"slices"

	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/index/vector"
	"github.com/lamella-sql/lamella/models"
)

const retrieverFile = "retriever.onnx"

// phraseEncoder is the bi-encoder. pool converts its output to a phrase's embedding, and the logit that the phrase is a phenotype.
type phraseEncoder struct {
	*infer.Encoder
	pool func(states infer.Tensor) (embedding []float32, logit float32)
}

func loadPhraseEncoder(bundle infer.Bundle) (*phraseEncoder, error) {
	if bundle.Method == models.EmbedderMethod {
		return loadEmbedder(bundle)
	}
	encoder, err := infer.LoadEncoder(bundle, retrieverFile, false)
	return &phraseEncoder{encoder, func(states infer.Tensor) ([]float32, float32) {
		last := len(states.Floats) - 1
		return states.Floats[:last], states.Floats[last]
	}}, err
}

// hashEncoder hashes only the files that determine a phrase's vector, so that recalibration keeps the stored vectors valid.
func hashEncoder(bundle *models.Bundle) [sha256.Size]byte {
	return sha256.Sum256([]byte(bundle.Files[retrieverFile] + bundle.Files[infer.PretrainedFile] + bundle.Files[infer.TokenizerFile] + bundle.Files["embeddings.bin"]))
}

func (e *phraseEncoder) appendTokens(ids []int64, words ...string) []int64 {
	for _, word := range words {
		ids = append(ids, e.EncodeWord(&text.Word{Form: word})...)
	}
	return ids
}

// isSingleToken reports whether word is one subword token, which rules out a typo.
func (e *phraseEncoder) isSingleToken(word string) bool {
	return len(e.EncodeWord(&text.Word{Form: word})) == 1
}

func (e *phraseEncoder) fits(words []string, maxTokens int) bool {
	return len(words) > 0 && len(words) <= maxTokens && len(e.appendTokens(nil, words...)) <= maxTokens
}

// buildSequence returns the token ids of heading and words, with the special tokens.
func (e *phraseEncoder) buildSequence(heading, words []string) []int64 {
	ids := slices.Clone(e.Open)
	if len(heading) > 0 {
		ids = e.appendTokens(e.appendTokens(ids, heading...), ":")
	}
	return append(e.appendTokens(ids, words...), e.Close...)
}

// embed calls onResult for each sequence, possibly from several goroutines.
func (e *phraseEncoder) embed(ctx context.Context, sequences []infer.Sequence, onResult func(i int, v vector.Vector, logit float32)) error {
	return e.Encode(ctx, sequences, func(i int, states infer.Tensor) {
		embedding, logit := e.pool(states)
		onResult(i, vector.NewVector(embedding), logit)
	})
}

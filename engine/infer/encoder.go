package infer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

const embeddingsFile = "embeddings.bin"

// Vocabulary is a tokenizer with its embeddings, unless the graph holds those. Bundles that list the same two files share one.
type Vocabulary struct {
	*Tokenizer
	embeddings *Table
}

func loadVocabulary(bundle Bundle) (*Vocabulary, error) {
	load := func() (*Vocabulary, error) {
		tokenizer, err := LoadTokenizer(bundle, "")
		if err != nil {
			return nil, err
		}
		embeddings, err := LoadTable(bundle, embeddingsFile)
		if err == nil && int(tokenizer.backend.VocabSize()) > embeddings.Rows {
			err = bundle.WrapCorrupt(embeddingsFile, fmt.Errorf("it has %d rows, and the tokenizer has %d tokens", embeddings.Rows, tokenizer.backend.VocabSize()))
		}
		return &Vocabulary{tokenizer, embeddings}, err
	}
	if !bundle.BuiltIn {
		// Its own copies are read, so that their checksums are verified.
		return load()
	}
	return bundle.Runtime.vocabularies.Get(bundle.Files[TokenizerFile]+bundle.Files[embeddingsFile], load)
}

// Encoder is a graph from tokens and a mask to "states": either a vector for each
// token, or one for each sequence.
type Encoder struct {
	*Vocabulary
	// UseFirstSubword makes a word's state that of its first subword token, instead of their mean.
	UseFirstSubword bool

	session *Session
	paired  bool
	buffers BufferPool
	limits  batchLimits
}

// Sequence is token ids, special tokens included.
type Sequence struct {
	IDs []int64
	// Second is where the second text of a pair starts, or 0 for a single text.
	Second int
}

// LoadEncoder loads a bundle's graph with its tokenizer.json and embeddings.bin. A paired
// graph also takes "types", which marks the tokens of the second text.
func LoadEncoder(bundle Bundle, file string, paired bool) (*Encoder, error) {
	device, err := bundle.Runtime.Device()
	if err != nil {
		return nil, err
	}
	encoder := &Encoder{paired: paired, limits: limitsByDevice[device]}
	inputs := []string{"tokens", "mask"}
	if paired {
		inputs = append(inputs, "types")
	}
	err = RunConcurrently(
		func() (err error) { encoder.Vocabulary, err = loadVocabulary(bundle); return err },
		func() (err error) {
			encoder.session, err = LoadSession(bundle, file, inputs, []string{"states"})
			return err
		},
	)
	return encoder, err
}

// batchLimits bound a batch's tokens, padding included, and the padding of any one row.
type batchLimits struct{ tokens, padding int }

// On a CPU a small batch stays in the cache, and only sequences of one length share a batch:
// no work is spent on padding, and a row's result is bit-identical in any batch.
var limitsByDevice = map[Device]batchLimits{CPU: {256, 0}, CUDA: {32768, 32}}

// Encode runs the sequences in batches, on the pool. It calls use once for each, perhaps
// from several goroutines, with its states [tokens, width] or, from a pooling graph, [1, width].
func (e *Encoder) Encode(ctx context.Context, sequences []Sequence, use func(i int, states Tensor)) error {
	batches := fillBatches(sequences, e.limits)
	return e.session.runtime.ParallelFor(ctx, len(batches), func(_ context.Context, b int) error {
		batch := batches[b]
		length := len(sequences[batch[0]].IDs)
		states, err := e.run(sequences, batch, length)
		if err != nil {
			return err
		}
		for row, i := range batch {
			start, count := row, 1
			if len(states.Shape) == 3 {
				start, count = row*length, len(sequences[i].IDs)
			}
			use(i, Floats(states.Rows(start, start+count), count, states.Width()))
		}
		return nil
	})
}

// fillBatches groups the indexes of sequences, longest first.
func fillBatches(sequences []Sequence, limits batchLimits) [][]int {
	order := make([]int, len(sequences))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(len(sequences[b].IDs), len(sequences[a].IDs)) })
	var batches [][]int
	for len(order) > 0 {
		length, n := len(sequences[order[0]].IDs), 1
		for n < len(order) && (n+1)*length <= limits.tokens && length-len(sequences[order[n]].IDs) <= limits.padding {
			n++
		}
		batches, order = append(batches, order[:n]), order[n:]
	}
	return batches
}

func (e *Encoder) run(sequences []Sequence, batch []int, length int) (Tensor, error) {
	ints := func() Tensor { return Ints(make([]int64, len(batch)*length), len(batch), length) }
	tokens, mask := ints(), ints()
	if e.embeddings != nil {
		var release func()
		tokens, release = e.buffers.Get(len(batch), length, e.embeddings.Width)
		defer release()
	}
	inputs := []Tensor{tokens, mask}
	if e.paired {
		inputs = append(inputs, ints())
	}
	for row, i := range batch {
		for t, id := range sequences[i].IDs {
			offset := row*length + t
			if e.embeddings != nil {
				e.embeddings.CopyRow(tokens.Row(offset), int(id))
			} else {
				tokens.Ints[offset] = id
			}
			mask.Ints[offset] = 1
			if e.paired && 0 < sequences[i].Second && sequences[i].Second <= t {
				inputs[2].Ints[offset] = 1
			}
		}
	}
	outputs, err := e.session.Run(inputs...)
	if err != nil {
		return Tensor{}, err
	}
	return outputs[0], nil
}

package infer

import (
	"encoding/json"
	"errors"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/daulet/tokenizers"

	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/models"
)

const (
	// TokenizerFile is a bundle's tokenizer, as Hugging Face saves it.
	TokenizerFile = models.TokenizerFile
	// maxCachedWords bounds the table of words already tokenized.
	maxCachedWords = 1 << 16
)

// Tokenizer turns words into a model's token ids. It never truncates or pads, whatever its
// file says, and it is safe for concurrent use.
type Tokenizer struct {
	// Open and Close are the special tokens around a sequence.
	Open, Close []int64

	backend   *tokenizers.Tokenizer
	mutex     sync.RWMutex
	wordCache map[string][]int64
}

// LoadTokenizer loads the tokenizer.json in a subdirectory of a bundle, or in "" for its root.
func LoadTokenizer(bundle Bundle, directory string) (*Tokenizer, error) {
	file := path.Join(directory, TokenizerFile)
	var config map[string]json.RawMessage
	if err := bundle.ReadJSON(file, &config); err != nil {
		return nil, err
	}
	delete(config, "truncation")
	delete(config, "padding")
	data, err := json.Marshal(config)
	if err != nil {
		return nil, err
	}
	backend, err := tokenizers.FromBytes(data)
	if err != nil {
		return nil, bundle.WrapCorrupt(file, err)
	}
	t := &Tokenizer{backend: backend, wordCache: map[string][]int64{}}
	runtime.AddCleanup(t, func(backend *tokenizers.Tokenizer) { _ = backend.Close() }, backend)
	withoutSpecials, withSpecials := t.encode("a", false), t.encode("a", true)
	if len(withoutSpecials) == 0 || !slices.Contains(withSpecials, withoutSpecials[0]) {
		return nil, bundle.WrapCorrupt(file, errors.New("it cannot encode a letter"))
	}
	offset := slices.Index(withSpecials, withoutSpecials[0])
	t.Open, t.Close = withSpecials[:offset], withSpecials[offset+len(withoutSpecials):]
	return t, nil
}

func (t *Tokenizer) encode(s string, special bool) []int64 {
	encoded := t.backend.EncodeWithOptions(s, special).IDs
	runtime.KeepAlive(t)
	ids := make([]int64, len(encoded))
	for i, id := range encoded {
		ids[i] = int64(id)
	}
	return ids
}

// EncodePhrase returns the ids of a label or a special token, without splitting it into words. It must hold no NUL.
func (t *Tokenizer) EncodePhrase(s string) []int64 { return t.encode(s, false) }

// EncodeWords returns the ids of each word.
func (t *Tokenizer) EncodeWords(words []text.Word) [][]int64 {
	subwords := make([][]int64, len(words))
	for w := range words {
		subwords[w] = t.EncodeWord(&words[w])
	}
	return subwords
}

// Sequence puts ids between the special tokens.
func (t *Tokenizer) Sequence(ids ...[]int64) []int64 {
	return slices.Concat(t.Open, slices.Concat(ids...), t.Close)
}

// EncodeWord returns a word's ids, at least one, which the caller must not change. Each word is
// encoded alone, after a space. Words hold no NUL, which would end the C string early.
func (t *Tokenizer) EncodeWord(word *text.Word) []int64 {
	t.mutex.RLock()
	ids, ok := t.wordCache[word.Form]
	t.mutex.RUnlock()
	if ok {
		return ids
	}
	if ids = t.encode(" "+word.Form, false); len(ids) == 0 {
		ids = t.encode(" ?", false)
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if len(t.wordCache) == maxCachedWords {
		clear(t.wordCache)
	}
	t.wordCache[strings.Clone(word.Form)] = ids
	return ids
}

// Append adds the ids of words to ids.
func (t *Tokenizer) Append(ids []int64, words []text.Word) []int64 {
	for i := range words {
		ids = append(ids, t.EncodeWord(&words[i])...)
	}
	return ids
}

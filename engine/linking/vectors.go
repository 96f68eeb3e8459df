package linking

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/lamella-sql/lamella/engine/infer"
	"github.com/lamella-sql/lamella/index/lexical"
	"github.com/lamella-sql/lamella/index/vector"
	"github.com/lamella-sql/lamella/models"
)

// A VectorStore configures where the vectors of an ontology's phrases are persisted.
type VectorStore struct {
	// Directories are read in order. New vectors are saved in the first writable one, or else kept only in memory.
	Directories []string
	// BaseDirectories hold the built-in ontology's vectors, which are reused for the phrases that it shares.
	BaseDirectories []string
	// Extend allows inserting into a copy of the base graph, which then keeps some unused rows.
	Extend bool
	// RemoveStale deletes other encoders' vectors from Directories[0] on saving.
	RemoveStale bool
	// MustSave makes it an error if no directory is writable.
	MustSave bool
}

// phraseVectors maps between the rows of a vector index and the phrases of a lexicon.
type phraseVectors struct {
	*vector.Index
	// rowOfPhrase is -1 for a phrase that is too long to encode, and phraseOfRow for a row that only the base ontology has.
	rowOfPhrase, phraseOfRow []int32
}

func vectorsPath(directory string, encoderHash [32]byte) string {
	return filepath.Join(directory, fmt.Sprintf("vectors-%x.hnsw", encoderHash[:8]))
}

// RemoveVectors deletes the vectors of bundle from directory, if they exist.
func RemoveVectors(directory string, bundle *models.Bundle) error {
	return os.RemoveAll(vectorsPath(directory, hashEncoder(bundle)))
}

// storedVectors is a loaded index. inPrimaryDirectory is set if it is from the first directory searched.
type storedVectors struct {
	*vector.Index
	inPrimaryDirectory bool
}

// openVectors returns the first valid index for encoderHash in directories, or an empty one.
func openVectors(directories []string, encoderHash [32]byte) storedVectors {
	for i, directory := range directories {
		if stored, err := vector.OpenIndex(vectorsPath(directory, encoderHash), encoderHash); err == nil {
			return storedVectors{stored, i == 0}
		}
	}
	return storedVectors{Index: &vector.Index{}}
}

// ensureVectors uses stored if it matches the lexicon, and otherwise builds and saves a new index.
func (l *RankingLinker) ensureVectors(ctx context.Context, stored storedVectors, store VectorStore, encoderHash [32]byte) (*phraseVectors, error) {
	vectors, missing := l.matchVectors(stored.Index)
	if len(missing) == 0 && (store.Extend || !slices.Contains(vectors.phraseOfRow, -1)) {
		if !stored.inPrimaryDirectory && len(store.Directories) > 0 {
			_ = store.save(0, stored.Index, encoderHash)
		}
		return vectors, nil
	}
	built, err := l.buildVectors(ctx, openVectors(store.BaseDirectories, encoderHash).Index, store.Extend)
	if err != nil {
		return nil, err
	}
	for i := range store.Directories {
		if err = store.save(i, built, encoderHash); err == nil {
			break
		}
	}
	if err != nil && store.MustSave {
		return nil, err
	}
	vectors, _ = l.matchVectors(built)
	return vectors, nil
}

func (s VectorStore) save(directory int, vectors *vector.Index, encoderHash [32]byte) error {
	path := vectorsPath(s.Directories[directory], encoderHash)
	if err := vectors.Save(path, encoderHash); err != nil || !s.RemoveStale || directory > 0 {
		return err
	}
	others, _ := filepath.Glob(filepath.Join(s.Directories[0], "vectors-*.hnsw"))
	for _, other := range others {
		if other != path {
			_ = os.Remove(other)
		}
	}
	return nil
}

// matchVectors maps the lexicon's phrases to the rows of stored, and returns the encodable phrases that have no row.
func (l *RankingLinker) matchVectors(stored *vector.Index) (v *phraseVectors, missing []*lexical.Phrase) {
	v = &phraseVectors{stored, slices.Repeat([]int32{-1}, len(l.lexicon.Phrases)), slices.Repeat([]int32{-1}, stored.Len())}
	rows := stored.RowsByKey()
	for i := range l.lexicon.Phrases {
		phrase := &l.lexicon.Phrases[i]
		if row, ok := rows[phrase.Key]; ok {
			v.rowOfPhrase[i], v.phraseOfRow[row] = row, int32(i)
		} else if l.encoder.fits(phrase.Words, maxMentionTokens) {
			missing = append(missing, phrase)
		}
	}
	return v, missing
}

// buildVectors encodes the phrases that base lacks. If extend is set and at least 95% of base is in use, it inserts them into base.
// Otherwise it builds a new graph.
func (l *RankingLinker) buildVectors(ctx context.Context, base *vector.Index, extend bool) (*vector.Index, error) {
	matched, missing := l.matchVectors(base)
	var keys []uint64
	var vectors []vector.Vector
	for row, phrase := range matched.phraseOfRow {
		if phrase >= 0 {
			keys, vectors = append(keys, base.Keys[row]), append(vectors, base.At(int32(row)))
		}
	}
	built := &vector.Index{}
	if extend && 20*len(keys) >= 19*base.Len() {
		built, keys, vectors = base, nil, nil
	}
	sequences, encoded := make([]infer.Sequence, len(missing)), make([]vector.Vector, len(missing))
	for i, phrase := range missing {
		keys, sequences[i].IDs = append(keys, phrase.Key), l.encoder.buildSequence(nil, phrase.Words)
	}
	if err := l.encoder.embed(ctx, sequences, func(i int, v vector.Vector, _ float32) { encoded[i] = v }); err != nil {
		return nil, err
	}
	return built, built.Add(ctx, keys, append(vectors, encoded...))
}

package entity

import (
	"hash/crc32"
	"math"
	"slices"

	"github.com/lamella-sql/lamella/engine/infer"
)

const (
	wholeWordHashes = 3
	affixHashes     = 5
)

// wordHashes holds hashes of a folded word: three of the whole, then its prefixes and suffixes.
type wordHashes [wholeWordHashes + affixHashes]uint32

// hashSeeds are the checksums of each substring's index, as a byte.
var hashSeeds = func() (seeds wordHashes) {
	for i := range seeds {
		seeds[i] = crc32.ChecksumIEEE([]byte{byte(i)})
	}
	return seeds
}()

func hashWord(key string) (hashes wordHashes) {
	n := len(key)
	all := append(append(append(make([]byte, 0, 3*n), key...), key...), key...)
	slices.Reverse(all[2*n:])
	word := all[:n]
	substrings := [len(hashes)][]byte{word, all[2*n:], all[:2*n], word[:min(n, 3)], word[:min(n, 5)], word[max(0, n-2):], word[max(0, n-3):], word[max(0, n-5):]}
	for i, substring := range substrings {
		hashes[i] = crc32.Update(hashSeeds[i], crc32.IEEETable, substring)
	}
	return hashes
}

// predictClasses sets probabilities, which start at zero, to the probability that the word is in each class of name.
func (s *wordHashes) predictClasses(probabilities []float32, lexicon *infer.Table) {
	row := make([]float32, lexicon.Width)
	for _, hash := range s {
		lexicon.CopyRow(row, int(hash%uint32(lexicon.Rows)))
		infer.Add(probabilities, row, 1)
	}
	top, total := slices.Max(probabilities), float32(0)
	for i, logit := range probabilities {
		probabilities[i] = float32(math.Exp(float64(logit - top)))
		total += probabilities[i]
	}
	for i := range probabilities {
		probabilities[i] /= total
	}
}

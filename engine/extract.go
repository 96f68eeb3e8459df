package engine

import (
	"context"
	"errors"
	"fmt"
)

// MaxTextBytes is the size of the longest text that is accepted.
const MaxTextBytes = 10_000_000

// ErrTooLong is the error for a text over MaxTextBytes.
var ErrTooLong = errors.New("text is too long")

// result is what a model found in one text. It holds positions, not the text, and is never
// changed once returned.
type result interface {
	// Size is roughly the bytes that the result takes.
	Size() int
}

// extract returns run's result for each text, in order. Texts go to run in groups, on the
// worker pool, unless they repeat or the cache has them. variant must encode everything
// but the text that the result depends on: the model's hash and the options.
func extract[R result](ctx context.Context, e *Engine, variant string, texts []string, run func(context.Context, []string) ([]R, error)) ([]R, error) {
	return extractRows(ctx, e, func(int) string { return variant }, texts, func(ctx context.Context, rows []int) ([]R, error) {
		group := make([]string, len(rows))
		for j, i := range rows {
			group[j] = texts[i]
		}
		return run(ctx, group)
	})
}

// extractRows is extract for options that differ from row to row. run gets the indexes of a group's texts.
func extractRows[R result](ctx context.Context, e *Engine, variant func(row int) string, texts []string, run func(context.Context, []int) ([]R, error)) ([]R, error) {
	if err := checkSizes(texts); err != nil {
		return nil, err
	}
	defer e.results.reserve()()
	results := make([]R, len(texts))
	keys := make([]cacheKey, len(texts))
	firstRow := map[cacheKey]int{}
	var uncached []int
	for i, s := range texts {
		keys[i] = newCacheKey(variant(i), s)
		if _, repeated := firstRow[keys[i]]; repeated {
			continue
		}
		firstRow[keys[i]] = i
		if cached, ok := e.results.get(keys[i]); ok {
			results[i] = cached.(R)
		} else {
			uncached = append(uncached, i)
		}
	}
	groups := groupTexts(texts, uncached, e.Runtime.Threads)
	err := e.Runtime.ParallelFor(ctx, len(groups), func(ctx context.Context, g int) error {
		found, err := run(ctx, groups[g])
		if err != nil {
			return err
		}
		for j, i := range groups[g] {
			results[i] = found[j]
			e.results.add(keys[i], found[j])
		}
		e.documentsDone.Add(int64(len(groups[g])))
		return nil
	})
	if err != nil {
		return nil, err
	}
	for i, key := range keys {
		results[i] = results[firstRow[key]]
	}
	return results, nil
}

func checkSizes(texts []string) error {
	for _, s := range texts {
		if len(s) > MaxTextBytes {
			return fmt.Errorf("%w: %d bytes, and the limit is 10 MB; split it into rows by section, or leave it out with strlen(text) <= %d",
				ErrTooLong, len(s), MaxTextBytes)
		}
	}
	return nil
}

// maxGroupBytes is enough text to fill the encoder's batches, and little enough that its
// word vectors stay in the processor's cache.
const maxGroupBytes = 16 << 10

// groupTexts splits indexes into runs that shrink toward the end, so that the workers finish together.
func groupTexts(texts []string, indexes []int, threads int) [][]int {
	remainingBytes := 0
	for _, i := range indexes {
		remainingBytes += len(texts[i])
	}
	var groups [][]int
	start, size := 0, 0
	for j, i := range indexes {
		size += len(texts[i])
		if size >= min(maxGroupBytes, remainingBytes/(2*threads)) || j == len(indexes)-1 {
			groups = append(groups, indexes[start:j+1])
			start, size, remainingBytes = j+1, 0, remainingBytes-size
		}
	}
	return groups
}

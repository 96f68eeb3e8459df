package models

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// CopyWithThresholds writes a self-contained copy of b to a new directory, with the thresholds
// of the named labels or predicates replaced. It writes atomically.
func (b *Bundle) CopyWithThresholds(directory string, thresholds map[string]float64) error {
	c, err := b.Contents()
	if err != nil {
		return err
	}
	c.Manifest.Labels, c.Manifest.Predicates = slices.Clone(b.Labels), slices.Clone(b.Predicates)
	for _, name := range slices.Sorted(maps.Keys(thresholds)) {
		if !setThreshold(c.Manifest.Labels, name, thresholds[name]) && !setThreshold(c.Manifest.Predicates, name, thresholds[name]) {
			return fmt.Errorf("model %s has no class %q; it has %s", b.Name, name,
				strings.Join(Names(slices.Concat(b.Labels, b.Predicates)), ", "))
		}
	}
	if card, has := c.Files[CardFile]; has {
		c.Files[CardFile] = append([]byte("> A copy with other thresholds. The scores below are the original's.\n\n"), card...)
	}
	return c.write(directory, func(string) error { return nil })
}

func setThreshold(labels []Label, name string, threshold float64) bool {
	i := slices.Index(Names(labels), name)
	if i >= 0 {
		labels[i].Threshold = threshold
	}
	return i >= 0
}

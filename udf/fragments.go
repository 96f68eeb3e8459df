package udf

import (
	"strings"

	"github.com/lamella-sql/lamella/engine/text"
)

// withFragments adds start, stop, fragments and mention to a row and returns it. There is at least one fragment.
func withFragments(row map[string]any, source string, offsets text.Offsets, fragments []text.Span) map[string]any {
	values, parts := make([]any, len(fragments)), make([]string, len(fragments))
	for i, f := range fragments {
		values[i] = map[string]any{"start": offsets.Rune(f.Start), "stop": offsets.Rune(f.Stop)}
		parts[i] = source[f.Start:f.Stop]
	}
	row["start"], row["stop"] = offsets.Rune(fragments[0].Start), offsets.Rune(fragments[len(fragments)-1].Stop)
	row["fragments"], row["mention"] = values, strings.Join(parts, " ")
	return row
}

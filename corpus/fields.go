package corpus

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	yearPattern   = regexp.MustCompile(`(?:^|\D)((?:1[5-9]|2\d)\d\d)`)
	errBadOffsets = errors.New("offsets must be non-negative integers, with the start before the end")
)

// parseYear returns the first year in a free-form date, or 0.
func parseYear(date string) int {
	if m := yearPattern.FindStringSubmatch(date); m != nil {
		year, _ := strconv.Atoi(m[1])
		return year
	}
	return 0
}

func isMissingValue(field string) bool {
	return slices.Contains([]string{"", "na", "n/a", "#n/a", "nan", "null", "none"}, strings.ToLower(strings.TrimSpace(field)))
}

// parseNonNegativeInt parses a non-negative integer, such as "12" or a data frame's "12.0".
func parseNonNegativeInt(s string) (int, error) {
	integerPart, decimals, _ := strings.Cut(strings.TrimSpace(s), ".")
	n, err := strconv.Atoi(integerPart)
	if err != nil || n < 0 || n >= 1<<30 || strings.Trim(decimals, "0") != "" || len(decimals) == 3 {
		return 0, errBadOffsets
	}
	return n, nil
}

func parseSpan(start, stop string) (Span, error) {
	a, errA := parseNonNegativeInt(start)
	b, errB := parseNonNegativeInt(stop)
	if errA != nil || errB != nil || b < a {
		return Span{}, errBadOffsets
	}
	return Span{a, b}, nil
}

// parseFragments parses a list such as "0-5,18-22", where between is "," and within is "-".
func parseFragments(list, between, within string) ([]Span, error) {
	var spans []Span
	for part := range strings.SplitSeq(list, between) {
		start, stop, _ := strings.Cut(strings.TrimSpace(part), within)
		span, err := parseSpan(start, stop)
		if err != nil {
			return nil, err
		}
		spans = append(spans, span)
	}
	return spans, nil
}

func parseScore(s string) *float64 {
	score, err := strconv.ParseFloat(strings.TrimSpace(s), 64)
	if err != nil || math.IsNaN(score) || math.IsInf(score, 0) {
		return nil
	}
	return &score
}

// splitList splits at sep and drops empty items.
func splitList(s, sep string) []string {
	var items []string
	for item := range strings.SplitSeq(s, sep) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// replaceLineBreaks replaces each tab and line break with a space, which preserves offsets.
var replaceLineBreaks = strings.NewReplacer("\t", " ", "\n", " ", "\r", " ").Replace

// joinWords joins the non-empty parts with a space.
func joinWords(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}

func isNameCharacter(r rune) bool {
	return r == '-' || r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

// FileStem percent-encodes id as a file name without a path separator or a leading dot.
func FileStem(id string) string {
	var stem strings.Builder
	for i, c := range []byte(id) {
		if isNameCharacter(rune(c)) || c == '.' && i > 0 {
			stem.WriteByte(c)
		} else {
			fmt.Fprintf(&stem, "%%%02X", c)
		}
	}
	return stem.String()
}

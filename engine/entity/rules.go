package entity

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/models"
)

// ApplyRules post-processes mentions, in place, by a manifest's rules. They stay in text order, disjoint, and inside their sentences.
func ApplyRules(doc *text.Doc, mentions []Mention, manifest *models.Manifest) []Mention {
	if manifest.Rules.Join {
		mentions = joinAdjacent(doc, mentions)
	}
	for i := range mentions {
		m := &mentions[i]
		if !isSameSentence(doc, m.Stop-1, m.Stop) || i+1 < len(mentions) && mentions[i+1].Start == m.Stop {
			continue
		}
		if slices.ContainsFunc(manifest.Rules.Extend, func(rule models.Extension) bool {
			return (rule.Labels == nil || slices.Contains(rule.Labels, manifest.Labels[m.Label].Name)) &&
				slices.ContainsFunc(rule.Words, func(word string) bool { return strings.EqualFold(word, doc.Words[m.Stop].Form) })
		}) {
			m.Stop++
		}
	}
	return mentions
}

// joinAdjacent gives a joined mention the lower of its scores.
func joinAdjacent(doc *text.Doc, mentions []Mention) []Mention {
	joined := mentions[:0]
	for _, m := range mentions {
		if len(joined) > 0 {
			last := &joined[len(joined)-1]
			if last.Label == m.Label && isSameSentence(doc, last.Stop-1, m.Start) && isWithinOneCharacter(doc.Words[last.Stop:m.Start+1]) {
				last.Stop, last.Score = m.Stop, min(last.Score, m.Score)
				continue
			}
		}
		joined = append(joined, m)
	}
	return joined
}

// isWithinOneCharacter takes the words after a mention, up to the first of the next.
func isWithinOneCharacter(words []text.Word) bool {
	return len(words) == 1 ||
		len(words) == 2 && words[0].Gap == text.Joined && words[1].Gap == text.Joined && utf8.RuneCountInString(words[0].Form) == 1
}

func isSameSentence(doc *text.Doc, a, b int) bool {
	return b < len(doc.Words) && doc.Words[a].Sentence == doc.Words[b].Sentence
}

// RemoveOverlapping removes from mentions those that share a word with one of others. Both are in text order.
func RemoveOverlapping(mentions, others []Mention) []Mention {
	return slices.DeleteFunc(mentions, func(m Mention) bool {
		_, overlaps := slices.BinarySearchFunc(others, m, func(other, m Mention) int {
			if other.Overlaps(m.Range) {
				return 0
			}
			return other.Start - m.Start
		})
		return overlaps
	})
}

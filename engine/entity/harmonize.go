package entity

import "github.com/lamella-sql/lamella/index/lexical"

// groupMeanWeight was tuned on held-out training documents.
const groupMeanWeight = 0.4

// HarmonizeLabels groups mentions by expanded name, gives each group the label with the highest total score, and moves each score
// toward the group's mean.
func (e *AbbreviationExpander) HarmonizeLabels(mentions []Mention) {
	groups := map[string][]*Mention{}
	for i := range mentions {
		key := lexical.NameKey(e.Expand(mentions[i].Range))
		groups[key] = append(groups[key], &mentions[i])
	}
	for _, group := range groups {
		votes, best, total := map[int]float64{}, group[0].Label, 0.0
		for _, m := range group {
			if votes[m.Label] += m.Score; votes[m.Label] > votes[best] {
				best = m.Label
			}
			total += m.Score
		}
		for _, m := range group {
			m.Label, m.Score = best, m.Score+groupMeanWeight*(total/float64(len(group))-m.Score)
		}
	}
}

package relation

import "testing"

func TestSpeculativeRelations(t *testing.T) {
	for marked, expected := range map[string]bool{
		"We will test whether {Prevotella} causes {depression}.":                        true,
		"We hypothesized that {inulin} reduces {anxiety}.":                              true,
		"The aim of this study was to compare {Blautia} in {autism} and in [controls].": true,
		"To assess the effect of {inulin} on {anxiety}, we fed [mice].":                 true,
		"Here we investigated the role of {Blautia} in {autism}.":                       true,
		"We asked if {inulin} eases {pain}.":                                            true,
		"{Prevotella} may contribute to {depression}.":                                  true,
		"{Prevotella} and {depression} might be linked.":                                true,
		"{Roseburia} is a potential treatment for {colitis}.":                           true,
		"{Roseburia} is thought to protect against {colitis}.":                          true,
		"These data suggest that {Roseburia} protects against {colitis}.":               true,
		"The role of {Blautia} in {autism} remains unclear.":                            true,
		"How {Blautia} affects {autism} has yet to be established.":                     true,
		"{Prevotella} causes {depression}.":                                             false,
		"{Anxiety} in {mice} may follow from [stress].":                                 false,
		"{Blautia} was depleted in {autism}, suggesting a role for [butyrate].":         false,
		"{Blautia} was depleted in {autism}, but [Prevotella] may be harmless.":         false,
		"We examined stool and found more {Blautia} in {autism}.":                       false,
		"Carriers of {Prevotella} were more likely to have {colitis}.":                  false,
		"In May, {Blautia} rose in {patients}.":                                         false,
		"[Inulin] may help. {Blautia} rose in {patients}.":                              false,
		"{Inulin} raised the membrane potential in the {colon}.":                        false,
		"{Blautia} was lower in {colitis} of unknown cause.":                            false,
	} {
		doc, mentions, edge := parseMarked(marked)
		if actual := NewSpeculation(doc, mentions).IsSpeculative(edge); actual != expected {
			t.Errorf("IsSpeculative = %t, expected %t: %s", actual, expected, marked)
		}
	}
}

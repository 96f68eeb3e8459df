package relation

import (
	"regexp"
	"testing"

	"github.com/lamella-sql/lamella/engine/entity"
	"github.com/lamella-sql/lamella/engine/text"
)

// parseMarked parses a text with the two arguments in braces, and other mentions in square brackets.
func parseMarked(marked string) (*text.Doc, []entity.Mention, Edge) {
	marks := regexp.MustCompile(`[{\[]([^}\]]+)[}\]]`)
	doc := text.Parse(marks.ReplaceAllString(marked, "$1"))
	var mentions []entity.Mention
	var ends []int
	for i, at := range marks.FindAllStringIndex(marked, -1) {
		mentions = append(mentions, entity.Mention{Range: doc.Cover(text.Span{Start: at[0] - 2*i, Stop: at[1] - 2*i - 2})})
		if marked[at[0]] == '{' {
			ends = append(ends, i)
		}
	}
	return doc, mentions, Edge{Subject: ends[1], Object: ends[0]}
}

func isNegated(marked string) bool {
	doc, mentions, edge := parseMarked(marked)
	return NewNegation(doc, mentions).IsNegated(edge)
}

func TestNegatedRelations(t *testing.T) {
	for _, marked := range []string{
		"{Akkermansia} was not associated with {anxiety}.",
		"{Inulin} didn't reduce {anxiety} in [mice].",
		"{Inulin} had no effect on [depression], [pain] or {anxiety}.",
		"{Roseburia} did not differ between [people] with {depression} and [controls].",
		"We saw no change in {Blautia} between {autism} cases and [siblings].",
		"{Inulin} failed to prevent {colitis}.",
		"There was no association between {Prevotella} and {autism}.",
		"In [children], we found no link between {Prevotella} and {autism}.",
		"We did not detect {Prevotella} in {patients}.",
		"Neither {inulin} nor [pectin] changed {anxiety}.",
		"{Inulin} eased [pain] but not [nausea] or {anxiety}.",
		"[Inulin], but not {pectin}, reduced {anxiety}.",
		"{Inulin} eased [pain] without affecting {anxiety}.",
		"{Prevotella} and {autism} were not significantly correlated.",
		"{Prevotella} and {autism} were unrelated.",
		"The effect of {inulin} on {anxiety} was not significant.",
		"{Prevotella} was unrelated to {autism}.",
		"{Prevotella} was absent from {patients}.",
		"We enrolled {adults} without {depression}.",
		"We gave {inulin}. It did not ease {anxiety}.",
		"We gave {inulin}. [Inulin] did not ease {anxiety}.",
		"{Inulin} eased [pain], but did not restore the {microbiota}.",
	} {
		if !isNegated(marked) {
			t.Errorf("not denied: %s", marked)
		}
	}
}

func TestRelationsOutsideNegationScope(t *testing.T) {
	for _, marked := range []string{
		"{Inulin} reduced {anxiety}.",
		"[Roseburia] did not differ between {people} with {depression} and [controls].",
		"We did not find [Blautia] in {children} with {autism}.",
		"{Inulin} not only reduced {anxiety} but also [pain].",
		"{Inulin} did not ease [pain] but reduced {anxiety}.",
		"{Inulin} did not ease [pain] and reduced {anxiety}.",
		"{Inulin} eased {pain} but not [anxiety].",
		"{Inulin}, but not [pectin], reduced {anxiety}.",
		"{Inulin} but not [pectin] reduced {anxiety}.",
		"[Inulin] did not reduce {anxiety} in {mice}.",
		"{Akkermansia} in the {gut} was not associated with [anxiety].",
		"{Patients} with no history of [diabetes] had {depression}.",
		"{Patients} with or without {depression} took part.",
		"{Inulin} raised NO levels and {anxiety}.",
		"The role of {Prevotella} in {autism} is not well understood.",
		"{Prevotella} rose, whereas [Roseburia] was not linked to {autism}.",
		"No [mice] died. {Inulin} reduced {anxiety}.",
		"{Inulin} (not heated) reduced {anxiety}.",
		"{Inulin} reduced {anxiety}, with no side effects.",
	} {
		if isNegated(marked) {
			t.Errorf("denied: %s", marked)
		}
	}
}

package entity

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/index/concept"
)

// A MentionBuilder gives the mentions of one document the context that linking needs.
type MentionBuilder struct {
	doc      *text.Doc
	expander *AbbreviationExpander
	// capitalized maps an initial to the distinct words that start with it. It is built on first use.
	capitalized map[string][]string
}

// NewMentionBuilder returns the builder for the document that expander indexes.
func NewMentionBuilder(expander *AbbreviationExpander) *MentionBuilder {
	return &MentionBuilder{doc: expander.doc, expander: expander}
}

// Build returns the mention of the words in r.
func (b *MentionBuilder) Build(r text.Range) concept.Mention {
	return concept.Mention{Text: b.doc.Plain(r), Expanded: b.expander.Expand(r), ListCapitalized: b.listCapitalized}
}

func (b *MentionBuilder) listCapitalized(initial string) []string {
	// maxWordsPerInitial keeps linking linear in the length of a document.
	const minLength, maxWordsPerInitial = 4, 256
	if b.capitalized == nil {
		b.capitalized = map[string][]string{}
		seen := map[string]bool{}
		for i := range b.doc.Words {
			w := &b.doc.Words[i]
			if len(w.Form) >= minLength && w.IsCapitalized() && !seen[w.Form] && len(b.capitalized[w.Form[:1]]) < maxWordsPerInitial {
				seen[w.Form] = true
				b.capitalized[w.Form[:1]] = append(b.capitalized[w.Form[:1]], w.Form)
			}
		}
	}
	return b.capitalized[initial]
}

// A LinkedMention is a mention with its abbreviations expanded, and its concept or nil.
type LinkedMention struct {
	Expanded string
	Concept  *concept.Concept
}

// LinkAll links accepted and then others, each with the first of its label's linkers that can. Only accepted mentions, which must be
// in text order, define aliases, so that their ids do not depend on others.
func (b *MentionBuilder) LinkAll(accepted, others []Mention, linkers [][]*concept.Linker) []LinkedMention {
	type aliasKey struct {
		label int
		text  string
	}
	mentions := slices.Concat(accepted, others)
	linked, keys := make([]LinkedMention, len(mentions)), make([]aliasKey, len(mentions))
	for i, m := range mentions {
		mention := b.Build(m.Range)
		linked[i].Expanded, keys[i] = mention.Expanded, aliasKey{m.Label, mention.Text}
		for _, linker := range linkers[m.Label] {
			if linked[i].Concept = linker.Link(mention); linked[i].Concept != nil {
				break
			}
		}
	}
	// In "lamivudine (3TC)" the short form's letters are not the long form's, but the two mentions name one concept.
	aliases := map[aliasKey]*concept.Concept{}
	for i := 1; i < len(accepted); i++ {
		if !b.isBracketedAfter(accepted[i], accepted[i-1]) {
			continue
		}
		for _, pair := range [][2]int{{i, i - 1}, {i - 1, i}} {
			short, long := pair[0], pair[1]
			if linked[short].Concept == nil && linked[long].Concept != nil && isShortForm(keys[short].text) && linked[short].Expanded == keys[short].text {
				aliases[keys[short]] = linked[long].Concept
			}
		}
	}
	for i := range linked {
		linked[i].Concept = cmp.Or(linked[i].Concept, aliases[keys[i]])
	}
	return linked
}

// isBracketedAfter reports whether m has previous's label, and is all that the brackets right after previous hold.
func (b *MentionBuilder) isBracketedAfter(m, previous Mention) bool {
	words := b.doc.Words
	return m.Label == previous.Label && m.Start == previous.Stop+1 && m.Stop < len(words) &&
		words[previous.Stop].Form == "(" && words[m.Stop].Form == ")"
}

// isShortForm reports whether phrase is a short word of which at least half is capitals and digits.
func isShortForm(phrase string) bool {
	const maxLength = 10
	lowerCount := 0
	for _, r := range phrase {
		if unicode.IsLower(r) {
			lowerCount++
		}
	}
	return len(phrase) <= maxLength && !strings.Contains(phrase, " ") && 2*lowerCount <= len(phrase)
}

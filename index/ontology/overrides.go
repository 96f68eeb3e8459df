package ontology

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/internal/delimited"
)

// LocalSynonym is the Type of a synonym that the user added.
const LocalSynonym = "local"

// AddSynonyms adds the synonyms in a file with a term id and a phrase on each line, in either order. Lines above the first id are
// treated as a header, and reported in Problems. It must be called before o is shared.
func (o *Ontology) AddSynonyms(path string) error {
	addedCount := 0
	err := o.readPhraseFile(path, func(line int, term *Term, phrase string) error {
		switch {
		case term == nil && addedCount == 0:
			o.addProblem("%s, line %d: no id, so it is treated as a header", path, line)
		case term == nil || phrase == "":
			return fmt.Errorf("expected an id and a phrase, such as %q", "HP:0001250,funny turns")
		case !term.isFinding:
			return fmt.Errorf("%s (%s) is not a phenotypic abnormality, so no text is matched to it", term.ID, term.Name)
		default:
			term.Synonyms = slices.DeleteFunc(term.Synonyms, func(s Synonym) bool { return s.Text == phrase })
			term.addSynonym(Synonym{Text: phrase, Scope: "EXACT", Type: LocalSynonym})
			addedCount++
		}
		return nil
	})
	if err == nil && addedCount == 0 {
		return fmt.Errorf("%s: no line has both an id and a phrase, such as %q", path, "HP:0001250,funny turns")
	}
	return err
}

// AddBlocks adds to Blocked from a file with a phrase, a term's id, or both on each line. Call it before o is shared.
func (o *Ontology) AddBlocks(path string) error {
	return o.readPhraseFile(path, func(_ int, term *Term, phrase string) error {
		blocked := BlockRule{Text: phrase}
		if term != nil {
			blocked.ID = term.ID
		}
		o.Blocked = append(o.Blocked, blocked)
		return nil
	})
}

// Blocks reports whether the user blocked the term, or this phrase for the term or for all terms.
// Letter case and spacing do not matter.
func (o *Ontology) Blocks(id, phrase string) bool {
	if len(o.Blocked) == 0 {
		return false
	}
	phrase = strings.Join(strings.Fields(phrase), " ")
	return slices.ContainsFunc(o.Blocked, func(b BlockRule) bool {
		return (b.ID == "" || b.ID == id) && (b.Text == "" || strings.EqualFold(b.Text, phrase))
	})
}

// readPhraseFile calls add for each line that is neither blank nor a # comment. term is nil for a line without an id.
func (o *Ontology) readPhraseFile(path string, add func(line int, term *Term, phrase string) error) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	content, err := decodeText(data)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content), "\n") {
		if strings.Trim(line, " \"\t,;|") == "" || strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		term, phrase, err := o.parsePhraseLine(line)
		if err == nil {
			err = add(i+1, term, phrase)
		}
		if err != nil {
			return fmt.Errorf("%s, line %d: %w", path, i+1, err)
		}
	}
	return nil
}

// idFieldPattern matches an id at either end of a line, with the separator beside it.
var idFieldPattern = regexp.MustCompile(`^[\s",;|]*` + idPattern + `"?(?: *[\t,;|]|\s|$)|[\t,;| ] *"?` + idPattern + `[\s",;|]*$`)

const idPattern = `((?:https?://\S+/)?[A-Za-z]+(?:[:_] ?\d+|\d{7}))`

func (o *Ontology) parsePhraseLine(line string) (term *Term, phrase string, err error) {
	dialect := delimited.Dialect{Separator: "\t", Quoted: true}
	if m := idFieldPattern.FindStringSubmatch(line); m != nil {
		id := m[1] + m[2]
		if term = o.Resolve(id); term == nil {
			return nil, "", fmt.Errorf("%s is not a current term of this ontology; look the id up with hpo_terms()", id)
		}
		if h := delimited.FindHeader([]string{line}, func(h *delimited.Header) bool { return slices.Contains(h.Names(), id) }); h != nil {
			dialect.Separator = h.Separator
		}
		line = strings.Replace(line, m[0], "", 1)
	}
	if line = strings.Trim(line, " \t,;|"); line == "" {
		return term, "", nil
	}
	fields := dialect.SplitTrimmed(line)
	if term != nil && len(fields) > 1 {
		return nil, "", fmt.Errorf("%d fields beside the id; give one phrase per line, in quotes if it contains %q", len(fields), dialect.Separator)
	}
	return term, strings.Join(strings.Fields(strings.Join(fields, " ")), " "), nil
}

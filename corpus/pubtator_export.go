package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// writePubTator appends attributes that the format lacks, such as status, as name=value fields.
func writePubTator(r *Record) (string, error) {
	if strings.ContainsAny(r.ID, "|\t\r\n") {
		return "", errors.New("PubTator cannot represent a doc_id with a bar, a tab or a line break")
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%s|t|%s\n%[1]s|a|%[3]s\n", r.ID, replaceLineBreaks(r.Title), replaceLineBreaks(r.body()))
	line := func(fields ...string) string {
		for i := range fields {
			fields[i] = replaceLineBreaks(fields[i])
		}
		return r.ID + "\t" + strings.Join(fields, "\t") + "\n"
	}
	shift := 0
	if r.Title == "" {
		shift = 1
	}
	text := []rune(r.Text)
	for _, m := range r.Mentions {
		extent, ok := m.Extent()
		if !ok {
			return "", errNoOffsets
		}
		fields := []string{fmt.Sprint(extent.Start + shift), fmt.Sprint(extent.Stop + shift), m.Text, m.Label, m.ConceptID}
		if len(m.Fragments) > 1 {
			fields[2] = string(text[extent.Start:extent.Stop])
			fields = append(fields, "fragments="+formatFragments(shiftSpans(m.Fragments, shift), ",", "-"))
		}
		if m.Status != "" {
			fields = append(fields, "status="+m.Status)
		}
		if m.Experiencer == "other" {
			fields = append(fields, "experiencer=other")
		}
		for name, value := range m.iterateAttributes() {
			fields = append(fields, name+"="+value)
		}
		out.WriteString(line(fields...))
	}
	var relationLines []string
	for _, relation := range r.getAssertedRelations() {
		name := func(m Mention) string { return cmp.Or(m.ConceptID, m.ConceptName, m.Text, "-") }
		relationLines = append(relationLines, line(cmp.Or(relation.Predicate, "Association"), name(relation.Subject), name(relation.Object)))
	}
	return out.String() + strings.Join(deduplicate(relationLines), ""), nil
}

func shiftSpans(spans []Span, by int) []Span {
	spans = slices.Clone(spans)
	for i, s := range spans {
		spans[i] = Span{s.Start + by, s.Stop + by}
	}
	return spans
}

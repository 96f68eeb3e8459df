package corpus

import "strings"

// normalizeTag replaces the non-breaking spaces and typographic dashes that word processors substitute in a line's tag.
func normalizeTag(line string) string {
	n := min(len(line), 14)
	if index := strings.IndexAny(line[:n], "\u00a0–—"); index >= 0 && index < 6 {
		return tagHomoglyphReplacer.Replace(line[:n]) + line[n:]
	}
	return line
}

var tagHomoglyphReplacer = strings.NewReplacer("\u00a0", " ", "–", "-", "—", "-")

// taggedRecord is a record of "TAG - value" lines, as in MEDLINE and RIS.
type taggedRecord struct {
	values map[string][]*strings.Builder
	last   *strings.Builder
}

func (t *taggedRecord) add(tag, value string) {
	if t.values == nil {
		t.values = map[string][]*strings.Builder{}
	}
	t.last = &strings.Builder{}
	t.values[tag] = append(t.values[tag], t.last)
	t.extend(value)
}

// extend appends a continuation line to the last value.
func (t *taggedRecord) extend(line string) {
	if line = strings.TrimSpace(line); line != "" && t.last.Len() > 0 {
		t.last.WriteByte(' ')
	}
	t.last.WriteString(line)
}

// all returns the non-empty values of the first of tags that has any.
func (t *taggedRecord) all(tags ...string) (values []string) {
	for _, tag := range tags {
		for _, value := range t.values[tag] {
			if value.Len() > 0 {
				values = append(values, value.String())
			}
		}
		if values != nil {
			break
		}
	}
	return values
}

func (t *taggedRecord) first(tags ...string) string {
	if values := t.all(tags...); values != nil {
		return values[0]
	}
	return ""
}

// reorderAuthorNames converts "Smith, Ann" to "Ann Smith", and "Smith, Bo, Jr" to "Bo Smith Jr".
func reorderAuthorNames(names []string) []string {
	for i, name := range names {
		if parts := splitList(name, ","); len(parts) == 2 || len(parts) == 3 {
			parts[0], parts[1] = parts[1], parts[0]
			names[i] = joinWords(parts...)
		}
	}
	return names
}

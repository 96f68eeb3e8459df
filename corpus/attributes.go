package corpus

import (
	"iter"
	"slices"

	"github.com/lamella-sql/lamella/internal/schema"
)

// SetAttribute stores value if name is one of schema.OptionalAttributeColumns, and reports whether it is.
func (m *Mention) SetAttribute(name, value string) bool {
	if !slices.ContainsFunc(schema.OptionalAttributeColumns, func(column schema.Field) bool { return column.Name == name }) {
		return false
	}
	if value != "" && value != "false" {
		if m.Attributes == nil {
			m.Attributes = map[string]string{}
		}
		m.Attributes[name] = value
	}
	return true
}

// iterateAttributes yields the name and value of each attribute of m, in column order.
func (m *Mention) iterateAttributes() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for _, column := range schema.OptionalAttributeColumns {
			if value := m.Attributes[column.Name]; value != "" && !yield(column.Name, value) {
				return
			}
		}
	}
}

package udf

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/lamella-sql/lamella/engine"
	macros "github.com/lamella-sql/lamella/sql"
)

// maxOptionValues bounds the values that are recorded for one option. One with more is a column, and is omitted.
const maxOptionValues = 8

// provenance records the calls that a database has run. It holds options, never arguments, which may be documents.
type provenance struct {
	usage     engine.Usage
	mutex     sync.Mutex
	functions map[string]bool
	// options maps an option's name to its distinct values, as SQL.
	options map[string][]string
}

func (p *provenance) recordCall(f *Func, call Call) {
	if f.Internal {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.functions == nil {
		p.functions, p.options = map[string]bool{}, map[string][]string{}
	}
	p.functions[f.Name] = true
	for _, option := range f.Options {
		value, known := call.Value(option.Name), p.options[option.Name]
		if value == nil || option.PerRow || len(known) > maxOptionValues {
			continue
		}
		if literal := formatLiteral(value); !slices.Contains(known, literal) {
			p.options[option.Name] = append(known, literal)
		}
	}
}

func formatLiteral(value any) string {
	switch value := value.(type) {
	case string:
		return macros.Quote(value)
	case []any:
		elements := make([]string, len(value))
		for i, element := range value {
			elements[i] = formatLiteral(element)
		}
		return "[" + strings.Join(elements, ", ") + "]"
	}
	return fmt.Sprint(value)
}

// Provenance describes the calls that db has run so far: their functions, their options, and the entries of engine.Usage.
func (db *Database) Provenance() map[string]string {
	p := &db.provenance
	p.mutex.Lock()
	defer p.mutex.Unlock()
	var options []string
	for name, literals := range p.options {
		for _, literal := range literals {
			if len(literals) <= maxOptionValues {
				options = append(options, name+" := "+literal)
			}
		}
	}
	slices.Sort(options)
	entries := p.usage.List()
	entries["function"], entries["options"] = strings.Join(slices.Sorted(maps.Keys(p.functions)), ", "), strings.Join(options, ", ")
	return entries
}

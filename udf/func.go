// Package udf binds Lamella to DuckDB. Each function is declared once, in its family's
// file; registration and the function reference both read that declaration.
package udf

import (
	"context"
	"iter"
	"slices"
	"strings"
)

// Entry is what every function declares.
type Entry struct {
	Name string
	// Section is the reference's heading for the function, such as "Extraction".
	Section string
	Doc     string
	// Example is a whole query. A test runs it, and the reference shows its output.
	Example string
	// Args are required and positional. Options are named, and NULL unless given.
	Args, Options []Field
}

// Func is a scalar function, registered as a raw function _name and a macro that gives it
// named options. If it returns a list of structs, it also has a table form of the same name.
// A row with a NULL among its Args gives NULL without reaching Eval.
type Func struct {
	Entry
	Returns Type
	// Ranked says that the list is sorted best first, and makes the scalar form its first struct, or NULL.
	Ranked bool
	// Internal registers the raw function alone, for macros in sql/ to call as _name with
	// every argument in order. It stays out of the reference.
	Internal bool
	// Eval gets up to 2,048 calls whose options are equal, bar those marked PerRow, and does
	// the work. value then builds one call's result, or nil for NULL. Errors must not quote a document.
	Eval func(ctx context.Context, calls []Call) (value func(call int) any, err error)
}

// TableFunc is a function for the FROM clause whose arguments are constants. A name that
// starts with an underscore stays out of the reference. It has no Options, because the driver
// fails on one that is left out: a macro in sql/ supplies them. An argument that names files
// must have one of pathArgumentNames, so that enable_external_access applies to the function.
type TableFunc struct {
	Entry
	Columns []Field
	// Rows runs once for each scan, on its own goroutine. Each row is a new slice with a value
	// for each column, nil for NULL. Its errors must not quote a document.
	Rows func(ctx context.Context, call Call) iter.Seq2[[]any, error]
}

// The declared functions, by family.
var (
	funcs = slices.Concat(
		conceptFuncs, diagnosisFuncs, digestFuncs, entityFuncs, exportFuncs, infoFuncs, spanConceptFuncs, normalizeFuncs,
		ontologyFuncs, phenotypeFuncs, relationFuncs, sentenceFuncs, spanFuncs, wordFuncs,
	)
	tableFuncs = slices.Concat(diagnosisTableFuncs, conceptTableFuncs, infoTableFuncs, ontologyTableFuncs, readTableFuncs)
)

// Call holds one call's arguments and options by name, and the binding of the database that made it.
type Call struct {
	*binding
	fields []Field
	values []any
}

// Value returns an argument as the driver gives it, or nil for NULL or an option not given.
func (c Call) Value(name string) any {
	for i := range c.fields {
		if c.fields[i].Name == name {
			return c.values[i]
		}
	}
	return nil
}

// String returns a VARCHAR argument, or "" for NULL.
func (c Call) String(name string) string {
	s, _ := c.Value(name).(string)
	return s
}

// Bool returns a BOOLEAN argument, or false for NULL.
func (c Call) Bool(name string) bool {
	b, _ := c.Value(name).(bool)
	return b
}

// Float returns a DOUBLE argument, or nil for NULL.
func (c Call) Float(name string) *float64 {
	if f, ok := c.Value(name).(float64); ok {
		return &f
	}
	return nil
}

// joinSeparator separates the elements of a Joined argument.
const joinSeparator = '\x1f'

// Strings returns a VARCHAR[] argument, nil for NULL, with "" for a NULL element. An empty Joined list gives one "".
func (c Call) Strings(name string) []string {
	if joined, ok := c.Value(name).(string); ok {
		return strings.Split(joined, string(joinSeparator))
	}
	list, ok := c.Value(name).([]any)
	if !ok {
		return nil
	}
	values := make([]string, len(list))
	for i, element := range list {
		values[i], _ = element.(string)
	}
	return values
}

// collectStrings gathers one VARCHAR argument from every call.
func collectStrings(calls []Call, name string) []string {
	values := make([]string, len(calls))
	for i, call := range calls {
		values[i] = call.String(name)
	}
	return values
}

// allRows adapts a function that builds a small table at once.
func allRows(build func(context.Context, Call) ([][]any, error)) func(context.Context, Call) iter.Seq2[[]any, error] {
	return func(ctx context.Context, call Call) iter.Seq2[[]any, error] {
		return func(yield func([]any, error) bool) {
			rows, err := build(ctx, call)
			if err != nil {
				yield(nil, err)
				return
			}
			for _, row := range rows {
				if !yield(row, nil) {
					return
				}
			}
		}
	}
}

package udf

import (
	"fmt"
	"slices"
	"strings"
)

// hasTableForm reports whether f returns a list of structs.
func (f *Func) hasTableForm() bool {
	return f.Returns.Fields != nil && strings.HasSuffix(f.Returns.SQL, "[]")
}

// aliasFields returns a field for each argument's alias. The raw function takes them after the options.
func (f *Func) aliasFields() (fields []Field) {
	for _, arg := range f.Args {
		if arg.Alias != "" {
			fields = append(fields, Field{Name: arg.Alias, Type: arg.Type})
		}
	}
	return fields
}

// macros returns the statements that give the raw function its public forms. They are
// temporary, so that they leave the user's database untouched.
func (f *Func) macros() string {
	if f.Internal {
		return ""
	}
	var arguments, parameters []string
	for i, field := range slices.Concat(f.Args, f.Options, f.aliasFields()) {
		parameter := `"` + field.Name + `"`
		if field.Joined {
			arguments = append(arguments, fmt.Sprintf("array_to_string(%s::VARCHAR[], chr(%d))", parameter, joinSeparator))
		} else {
			arguments = append(arguments, parameter)
		}
		// A typed parameter makes a type error name the macro, not the raw function. Only VARCHAR is
		// declared: a parameter of another type would reject a string literal, as in threshold := '0.5'.
		if field.Type.SQL == Varchar.SQL {
			parameter += " VARCHAR"
		}
		if i >= len(f.Args) || field.Alias != "" {
			parameter += " := NULL"
		}
		parameters = append(parameters, parameter)
	}
	create := fmt.Sprintf("CREATE TEMP MACRO %s(%s) AS", f.Name, strings.Join(parameters, ", "))
	call := fmt.Sprintf("_%s(%s)", f.Name, strings.Join(arguments, ", "))
	value := call
	if f.Ranked {
		value += "[1]"
	}
	statements := fmt.Sprintf("%s %s;\n", create, value)
	if f.hasTableForm() {
		statements += fmt.Sprintf("%s TABLE SELECT unnest(%s, max_depth := 2);\n", create, call)
	}
	return statements
}

// formatSignature returns the public signature with types, as in hpo_name(id VARCHAR, ontology VARCHAR := NULL).
func (f *Func) formatSignature() string {
	var parameters []string
	for _, field := range f.Args {
		parameters = append(parameters, field.Name+" "+field.Type.SQL)
	}
	for _, field := range f.Options {
		parameters = append(parameters, field.Name+" "+field.Type.SQL+" := NULL")
	}
	return f.Name + "(" + strings.Join(parameters, ", ") + ")"
}

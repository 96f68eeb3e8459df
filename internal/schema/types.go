// Package schema declares each result column once. The UDF types, the reference and the CLI's tables are derived from it.
package schema

import "strings"

// Type is a SQL type.
type Type struct {
	SQL string
	// Element is set for a list.
	Element *Type
	// Fields is set for a struct and for a list of structs.
	Fields []Field
}

// Field is an argument, a column or a struct's member.
type Field struct {
	Name string
	Type Type
	Doc  string
	// PerRow marks an option that differs from row to row and so does not split a batch.
	PerRow bool
	// Alias is a second name for a scalar function's argument.
	Alias string
	// Joined passes a scalar function's VARCHAR[] argument as one string, without its NULL elements.
	// The driver allocates for each element of a list, which would dominate a cheap function.
	Joined bool
}

// The primitive types. A Go value of any integer or float type can be written to a number.
var (
	Varchar = Type{SQL: "VARCHAR"}
	Integer = Type{SQL: "INTEGER"}
	Bigint  = Type{SQL: "BIGINT"}
	Double  = Type{SQL: "DOUBLE"}
	Boolean = Type{SQL: "BOOLEAN"}
	// Any accepts an argument without a cast.
	Any = Type{SQL: "ANY"}
)

// ListOf is a list type. Its Go values are slices.
func ListOf(element Type) Type {
	return Type{SQL: element.SQL + "[]", Element: &element, Fields: element.Fields}
}

// StructOf is a struct type. Its Go values are map[string]any with every field present.
func StructOf(fields ...Field) Type {
	members := make([]string, len(fields))
	for i, field := range fields {
		members[i] = field.Name + " " + field.Type.SQL
	}
	return Type{SQL: "STRUCT(" + strings.Join(members, ", ") + ")", Fields: fields}
}

// BuildEmptyQuery returns a SELECT that has the given columns and no rows.
func BuildEmptyQuery(columns ...Field) string {
	var expressions []string
	for _, column := range columns {
		expressions = append(expressions, "NULL::"+column.Type.SQL+` AS "`+column.Name+`"`)
	}
	return "SELECT " + strings.Join(expressions, ", ") + " WHERE false"
}

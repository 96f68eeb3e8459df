package udf

import (
	"reflect"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/lamella-sql/lamella/internal/schema"
)

// Declarations use these names of package schema throughout.
type (
	Type  = schema.Type
	Field = schema.Field
)

// The primitive types, and the constructors of the others.
var (
	Varchar, Integer, Bigint, Double, Boolean, Any = schema.Varchar, schema.Integer, schema.Bigint, schema.Double, schema.Boolean, schema.Any
	ListOf, StructOf                               = schema.ListOf, schema.StructOf
)

var primitiveTypes = map[string]duckdb.Type{
	Varchar.SQL: duckdb.TYPE_VARCHAR, Integer.SQL: duckdb.TYPE_INTEGER, Bigint.SQL: duckdb.TYPE_BIGINT,
	Double.SQL: duckdb.TYPE_DOUBLE, Boolean.SQL: duckdb.TYPE_BOOLEAN, Any.SQL: duckdb.TYPE_ANY,
}

// newTypeInfo converts t for the driver.
func newTypeInfo(t Type) duckdb.TypeInfo {
	switch {
	case t.Element != nil:
		return must(duckdb.NewListInfo(newTypeInfo(*t.Element)))
	case t.Fields == nil:
		return must(duckdb.NewTypeInfo(primitiveTypes[t.SQL]))
	}
	entries := make([]duckdb.StructEntry, len(t.Fields))
	for i, field := range t.Fields {
		entries[i] = must(duckdb.NewStructEntry(newTypeInfo(field.Type), field.Name))
	}
	return must(duckdb.NewStructInfo(entries[0], entries[1:]...))
}

// must is for declarations, which fail only if they are invalid.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// orNull makes an empty string NULL.
func orNull(s string) any {
	if s == "" {
		return nil
	}
	return s
}

// toFloat converts a value of any of SQL's usual numeric types.
func toFloat(value any) (float64, bool) {
	if decimal, ok := value.(duckdb.Decimal); ok {
		return decimal.Float64(), true
	}
	v, float := reflect.ValueOf(value), reflect.TypeFor[float64]()
	if value == nil || !v.CanConvert(float) {
		return 0, false
	}
	return v.Convert(float).Float(), true
}

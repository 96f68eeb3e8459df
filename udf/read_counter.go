package udf

import (
	"database/sql"
	"database/sql/driver"

	"github.com/duckdb/duckdb-go/v2"
)

// RegisterDocumentCallback adds the SQL predicate name(doc_id, filename, is_empty) to conn's database. It is always
// true, and calls observe for each row, from any thread. It lets a caller count a stream that can be read only once.
func RegisterDocumentCallback(conn *sql.Conn, name string, observe func(id, filename string, isEmpty bool)) error {
	return duckdb.RegisterScalarUDF(conn, name, documentCallback(observe))
}

type documentCallback func(id, filename string, isEmpty bool)

func (documentCallback) Config() duckdb.ScalarFuncConfig {
	return duckdb.ScalarFuncConfig{
		InputTypeInfos: []duckdb.TypeInfo{newTypeInfo(Varchar), newTypeInfo(Varchar), newTypeInfo(Boolean)}, ResultTypeInfo: newTypeInfo(Boolean),
		Volatile: true, SpecialNullHandling: true,
	}
}

func (observe documentCallback) Executor() duckdb.ScalarFuncExecutor {
	return duckdb.ScalarFuncExecutor{RowExecutor: func(values []driver.Value) (any, error) {
		id, _ := values[0].(string)
		filename, _ := values[1].(string)
		isEmpty, _ := values[2].(bool)
		observe(id, filename, isEmpty)
		return true, nil
	}}
}

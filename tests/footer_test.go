package tests

import (
	"fmt"
	"testing"
)

// The number of entries crosses 15, from which a Thrift list has a longer header.
func TestParquetFooterRecordsEveryModelThatRan(t *testing.T) {
	directory := t.TempDir()
	for _, count := range []int{1, 6} {
		lamella(t, directory, "query", fmt.Sprintf(`CREATE VIEW v AS SELECT len(phenotypes('Ptosis.', model := '%s/models/builtin/' || repeat('./', i) || 'fast')) AS n
			FROM range(%d) t(i); FROM v`, repository, count), "-o", "rows.parquet")
		assertRows(t, directory, `SELECT count(*) FILTER (decode(key) LIKE 'lamella.model:/%'), any_value(decode(value)) FILTER (key = 'lamella.function'),
			(SELECT sum(n) FROM 'rows.parquet') FROM parquet_kv_metadata('rows.parquet')`, fmt.Sprintf("%d,phenotypes,%[1]d", count))
	}
}

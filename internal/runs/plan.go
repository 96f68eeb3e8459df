package runs

import (
	_ "embed"
	"fmt"
	"math/bits"
	"strings"

	"github.com/lamella-sql/lamella/sql"
	"github.com/lamella-sql/lamella/udf"
)

//go:embed plan.sql
var planScript string

// planMemory is the memory limit above which the plan's tables of ids and digests spill to disk.
const planMemory = "100MB"

// indexSet is a bit set of records, by their index in the input.
type indexSet []uint64

func (p indexSet) has(index int) bool { return index>>6 < len(p) && p[index>>6]>>(index&63)&1 == 1 }

func (p indexSet) count() (n int) {
	for _, word := range p {
		n += bits.OnesCount64(word)
	}
	return n
}

// plan reads the input once, removes outdated rows, and returns the records to extract.
func (r *run) plan() (pending indexSet, err error) {
	// Until markIncomplete, an error leaves the run as it was.
	for _, step := range []func() error{
		r.assignSequences, r.listInput, r.loadGivenFiles, r.loadDeletions, r.compareWithIndexes, r.checkConflicts, r.countStates,
		r.directory.markIncomplete, r.saveHistory,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	pending = make(indexSet, r.recordCount/64+1)
	err = udf.EachRow(r.ctx, r.Session.Conn, "FROM todo", func(scan func(...any) error) error {
		var word, bits uint64
		err := scan(&word, &bits)
		pending[word] = bits
		return err
	})
	if err == nil {
		err = r.rewriteParts()
	}
	if err != nil {
		return nil, err
	}
	return pending, r.execOnReader("DROP TABLE requested; DROP TABLE stored; RESET memory_limit")
}

func (r *run) listInput() error {
	documents, err := r.Documents(r.readFirst)
	if err != nil {
		return err
	}
	path := r.directory.joinPath(formatStagedPath("input"))
	// One thread reads in order without running ahead.
	return r.execOnReader(fmt.Sprintf(`SET threads = 1; SET temp_directory = %s;
		COPY (SELECT doc_id, source, %s AS digest FROM (%s)) TO %s (FORMAT parquet);
		CREATE VIEW input AS SELECT file_row_number AS record_index, doc_id, source, digest FROM %s`,
		sql.Quote(r.directory.joinPath(formatStagedPath("spill"))), recordDigest, r.buildSerializeQuery(documents), sql.Quote(path), buildParquetScan(path)))
}

// compareWithIndexes creates the tables and views of plan.sql.
func (r *run) compareWithIndexes() error {
	if err := r.execOnReader("SET memory_limit = '" + planMemory + "'; CREATE VIEW document_index AS " + r.buildIndexQuery()); err != nil {
		return err
	}
	if err := r.loadMissingFiles(); err != nil {
		return err
	}
	return r.execOnReader(planScript)
}

// countStates fills in the summary.
func (r *run) countStates() error {
	s := &r.summary
	return r.Session.QueryRowContext(r.ctx, `SELECT (SELECT count(*) FROM input), (SELECT count(*) FROM requested WHERE repeated),
		count(*) FILTER (state = 'superseded')
			+ (SELECT count(*) FROM input JOIN given USING (source) JOIN deletions USING (doc_id) WHERE deletions.sequence > given.sequence),
		count(*) FILTER (state = 'unchanged'), count(*) FILTER (state = 'revised'),
		count(*) FILTER (state = 'deleted'), count(*) FILTER (state = 'elsewhere') FROM stored`).
		Scan(&r.recordCount, &s.Repeated, &s.Superseded, &s.Unchanged, &s.Revised, &s.Deleted, &s.Elsewhere)
}

// rewriteParts replaces each part that has changes.
func (r *run) rewriteParts() error {
	if err := r.execOnReader("CREATE TABLE edits AS FROM changes ORDER BY part"); err != nil {
		return err
	}
	var parts []int
	err := udf.EachRow(r.ctx, r.Session.Conn, "SELECT DISTINCT part FROM edits ORDER BY part", func(scan func(...any) error) error {
		parts = append(parts, 0)
		return scan(&parts[len(parts)-1])
	})
	for i := 0; err == nil && i < len(parts); i++ {
		err = r.rewritePart(parts[i])
	}
	return err
}

func (r *run) rewritePart(part int) error {
	edits := fmt.Sprintf("(FROM edits WHERE part = %d)", part)
	documents := fmt.Sprintf(`SELECT doc_id, coalesce(e.path, l.path) AS path, digest, error, text_digest,
			if(e.path IS NULL, l.sequence, e.sequence) AS sequence, if(e.path IS NULL, l.modified, e.modified) AS modified
		FROM %s AS l LEFT JOIN %s AS e USING (doc_id) WHERE dropped IS NOT TRUE`, buildParquetScan(r.directory.joinPath(formatIndexPath(part))), edits)
	var remainingCount int
	if err := r.Session.QueryRowContext(r.ctx, "SELECT count(*) FROM ("+documents+")").Scan(&remainingCount); err != nil {
		return err
	}
	if remainingCount == 0 {
		return r.directory.removePart(part)
	}
	found := fmt.Sprintf("FROM %s ANTI JOIN (FROM %s WHERE dropped) USING (doc_id) ORDER BY file_row_number", buildParquetScan(r.directory.joinPath(formatRowsPath(part))), edits)
	return r.directory.addPart(part, func(rows, indexPath string) error {
		return r.execOnReader(r.CopyRows(found, rows) + ";" + buildIndexCopy(documents, indexPath))
	})
}

// buildIndexQuery returns a query for the documents of all parts.
func (r *run) buildIndexQuery() string {
	if len(r.directory.Parts) == 0 {
		return "SELECT 0 AS part, '' AS doc_id, '' AS path, 0::UBIGINT AS digest, '' AS error, 0 AS sequence, 0::BIGINT AS modified WHERE false"
	}
	var paths []string
	for _, part := range r.directory.Parts {
		paths = append(paths, r.directory.joinPath(formatIndexPath(part)))
	}
	return `SELECT regexp_extract(filename, '(\d+)\.ledger$', 1)::INTEGER AS part, doc_id, path, digest, error, sequence, modified FROM ` + buildParquetScan(paths...)
}

func buildIndexCopy(query, path string) string {
	return fmt.Sprintf("COPY (%s) TO %s (FORMAT parquet, COMPRESSION zstd)", query, sql.Quote(path))
}

func buildParquetScan(paths ...string) string {
	for i, path := range paths {
		paths[i] = sql.Quote(sql.NoGlob(path))
	}
	return "read_parquet([" + strings.Join(paths, ", ") + "], hive_partitioning := false)"
}

package input

import (
	"fmt"
	"slices"
	"sync"

	"github.com/lamella-sql/lamella/corpus"
	"github.com/lamella-sql/lamella/udf"
)

// documentCounter counts the rows of one query for documents while DuckDB reads them.
type documentCounter struct {
	paths     []string
	predicate string // the name of the SQL function that updates counts
	mutex     sync.Mutex
	counts    corpus.DocumentCounter
}

func (in *Reader) newCounter(paths []string, trackIDs bool) (*documentCounter, error) {
	c := &documentCounter{paths: paths, predicate: fmt.Sprint("_count_document_", len(in.counters))}
	c.counts.TrackIDs = trackIDs
	in.counters = append(in.counters, c)
	return c, udf.RegisterDocumentCallback(in.Conn, c.predicate, func(id, filename string, isEmpty bool) {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.counts.Add(id, filename, isEmpty)
	})
}

// wrapQuery returns query with its rows counted. filename and isEmpty are SQL expressions.
func (c *documentCounter) wrapQuery(query, filename, isEmpty string) string {
	return fmt.Sprintf("FROM (%s) WHERE %s(doc_id, %s, %s)", query, c.predicate, filename, isEmpty)
}

// reportCounts warns of empty texts and repeated ids. Of several passes over the same paths, it reports the one with most rows.
func (in *Reader) reportCounts() {
	for _, c := range in.counters {
		if !slices.ContainsFunc(in.counters, func(other *documentCounter) bool {
			return slices.Equal(other.paths, c.paths) && other.counts.DocumentCount > c.counts.DocumentCount
		}) {
			for _, warning := range c.counts.Warnings() {
				in.warnOnce(warning)
			}
		}
	}
}

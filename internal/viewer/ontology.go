package viewer

import (
	"bytes"
	"errors"

	"github.com/klauspost/compress/gzip"
)

// queryOntology returns the current terms as gzipped JSON, for the page's search and its counts of descendants.
func (r *reader) queryOntology() []byte {
	terms := r.queryJSON(`SELECT id, name, nullif(synonyms, []) AS synonyms, parents, nullif(finding, false) AS finding
		FROM hpo_terms(ontology := getvariable('ontology')) WHERE NOT obsolete`)
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	_, err := writer.Write(terms)
	r.err = errors.Join(r.err, err, writer.Close())
	return compressed.Bytes()
}

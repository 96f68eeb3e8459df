package udf

import (
	"context"
	"strconv"
)

// A DocumentDigest identifies an extracted document without its id or its text.
type DocumentDigest struct{ ID, Text uint64 }

// SetDigestSink makes sink receive the arguments of _record_digest(id, text), which returns true. sink is called concurrently.
func (db *Database) SetDigestSink(sink func([]DocumentDigest)) { db.digestSink.Store(&sink) }

var digestFuncs = []Func{{
	Name: "record_digest", Args: []Field{{Name: "id", Type: Varchar}, {Name: "text", Type: Varchar}},
	Internal: true,
	Returns:  Boolean,
	Eval:     recordDigests,
}}

func recordDigests(_ context.Context, calls []Call) (_ func(int) any, err error) {
	digests := make([]DocumentDigest, len(calls))
	for i, call := range calls {
		for name, digest := range map[string]*uint64{"id": &digests[i].ID, "text": &digests[i].Text} {
			if *digest, err = strconv.ParseUint(call.String(name), 10, 64); err != nil {
				// The parser's own error quotes the argument.
				return nil, strconv.ErrSyntax
			}
		}
	}
	if sink := calls[0].digestSink.Load(); sink != nil {
		(*sink)(digests)
	}
	return func(int) any { return true }, nil
}

package results

import (
	"context"
	"slices"

	"github.com/lamella-sql/lamella/internal/input"
	"github.com/lamella-sql/lamella/internal/schema"
	"github.com/lamella-sql/lamella/internal/session"
	"github.com/lamella-sql/lamella/udf"
)

// ListPassThroughColumns returns the columns of a table of results that came from its documents, such as patient_id.
func ListPassThroughColumns(ctx context.Context, s *session.Session, table string) ([]string, error) {
	columns, _, err := s.QueryStrings(ctx, "FROM "+table+" LIMIT 0")
	return slices.DeleteFunc(columns, func(name string) bool {
		return name == "reviewed" || name == "disputed" || slices.ContainsFunc(schema.All, func(column schema.Field) bool { return column.Name == name })
	}), err
}

// CopyDigests returns a recorder with the digests of the extracted documents, for a file that is derived from these results.
// It needs HasAllTextDigests.
func (p Provenance) CopyDigests(ctx context.Context, s *session.Session) (*DigestRecorder, error) {
	recorder := &DigestRecorder{}
	return recorder, udf.EachRow(ctx, s.Conn, "SELECT id_digest, text_digest FROM ("+p.BuildDigestQuery()+")", func(scan func(...any) error) error {
		var digest udf.DocumentDigest
		err := scan(&digest.ID, &digest.Text)
		recorder.digests = append(recorder.digests, digest)
		return err
	})
}

// BuildDigestQuery returns a query for id_digest and text_digest of each extracted document.
func (p Provenance) BuildDigestQuery() string { return input.UnionByName(p.DigestQueries) }

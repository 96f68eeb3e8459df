package review

import (
	"context"
	"fmt"
	"strings"

	"github.com/lamella-sql/lamella/internal/session"
)

const maxListedConflicts = 10

// reportCounts prints how many rows were reviewed, and how many corrections are for the other type of row.
func (o *Options) reportCounts(ctx context.Context, s *session.Session) error {
	var rowCount, reviewedCount, otherTypeCount int
	err := s.QueryRowContext(ctx, `SELECT count(*), count(*) FILTER (reviewed), (SELECT count(*) FROM corrections WHERE type || 's' <> $1) FROM corrected`,
		o.RowType).Scan(&rowCount, &reviewedCount, &otherTypeCount)
	if err != nil {
		return err
	}
	s.Warn(fmt.Sprintf("rows written: %d, of which reviewed: %d", rowCount, reviewedCount))
	if otherTypeCount > 0 {
		otherType := map[string]string{"mentions": "relations", "relations": "mentions"}[o.RowType]
		s.Warn(fmt.Sprintf("%d corrections are for %s; run lamella review on the %[2]s too", otherTypeCount, otherType))
	}
	return nil
}

// reportConflicts writes --conflicts, and prints each disagreement by file and line, since a doc_id may identify a patient.
func (o *Options) reportConflicts(ctx context.Context, s *session.Session) error {
	if err := s.Exec(ctx, "CREATE TEMP TABLE conflicts AS FROM conflicting_corrections('corrections')"); err != nil {
		return err
	}
	if o.Conflicts.Path != "" {
		if err := o.Conflicts.Write(ctx, s, "FROM conflicts"); err != nil {
			return err
		}
	}
	_, conflicts, err := s.QueryStrings(ctx, `SELECT string_agg(format('{} in {}, line {}', action, filename, line), '; ' ORDER BY filename, line)
		FROM conflicts GROUP BY conflict ORDER BY conflict`)
	if len(conflicts) == 0 {
		return err
	}
	lines := []string{fmt.Sprintf("rows on which reviewers disagree: %d. Those decisions were not applied; "+
		"list them with --conflicts FILE, or load all files into the page and decide", len(conflicts))}
	for _, conflict := range conflicts[:min(len(conflicts), maxListedConflicts)] {
		lines = append(lines, conflict[0].String)
	}
	s.Warn(strings.Join(lines, "\n  "))
	return nil
}

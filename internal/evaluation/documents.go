package evaluation

import (
	"context"
	"errors"
	"fmt"

	"github.com/lamella-sql/lamella/internal/input"
	"github.com/lamella-sql/lamella/internal/results"
	"github.com/lamella-sql/lamella/internal/session"
)

// LoadGold sets s.Gold, and creates the table documents with the scored documents: the documents of the gold files that are
// in --documents, if that is given. Where the gold files have no texts, they are --documents, or else those that gold mentions.
func (s *Scorer) LoadGold(ctx context.Context, in *input.Reader) (err error) {
	if len(s.GoldPaths) == 0 {
		return errors.New("name the gold annotations with --gold FILE")
	}
	if s.Gold, err = results.LoadAnnotations(ctx, in, "gold", s.GoldPaths, s.DocumentPaths); err != nil {
		return err
	}
	if err := in.LoadDocuments(ctx, "documents", s.Gold.DocumentPaths, input.DocumentOptions{}); err != nil {
		return err
	}
	if err := in.Exec(ctx, "INSERT INTO documents (doc_id) SELECT DISTINCT doc_id FROM ("+s.Gold.BuildIDQuery()+") ANTI JOIN documents USING (doc_id)"); err != nil {
		return err
	}
	if s.sourceTable = "documents"; len(s.DocumentPaths) == 0 {
		// Predictions without texts of their own take the gold's.
		s.DocumentPaths = s.Gold.DocumentPaths
		return nil
	}
	return s.limitDocuments(ctx, in)
}

// limitDocuments applies --documents to the table documents, and keeps their texts in the table source_documents.
func (s *Scorer) limitDocuments(ctx context.Context, in *input.Reader) error {
	s.sourceTable = "source_documents"
	if err := in.LoadDocuments(ctx, s.sourceTable, s.DocumentPaths, s.DocumentOptions); err != nil {
		return err
	}
	var excludedCount, unannotatedCount int
	err := in.QueryRowContext(ctx, `SELECT (SELECT count(*) FROM documents ANTI JOIN source_documents USING (doc_id)),
		(SELECT count(*) FROM source_documents ANTI JOIN documents USING (doc_id))`).Scan(&excludedCount, &unannotatedCount)
	if err != nil {
		return err
	}
	if excludedCount > 0 {
		in.Warn(fmt.Sprintf("left out %d gold documents that are not in --documents", excludedCount))
	}
	if len(s.Gold.DocumentPaths) > 0 {
		return in.Exec(ctx, "DELETE FROM documents WHERE NOT EXISTS (FROM source_documents WHERE source_documents.doc_id = documents.doc_id)")
	}
	if unannotatedCount > 0 {
		in.Warn(fmt.Sprintf("%d of the --documents have no gold rows, so every prediction in them is a false positive", unannotatedCount))
	}
	return in.Exec(ctx, "CREATE OR REPLACE TEMP TABLE documents AS FROM source_documents")
}

// CheckSystemTexts fails if a system's predictions were made on other texts than those that are scored.
func (s *Scorer) CheckSystemTexts(ctx context.Context, db *session.Session, system *results.Annotations, comparesSpans bool) error {
	if s.sourceTable != "documents" && system.HasExtractColumns {
		if err := system.CheckTexts(ctx, db, system.BuildOffsetCheck(s.sourceTable, true)); err != nil {
			return err
		}
	}
	if comparesSpans && !system.HasAllTextDigests {
		return system.CheckTexts(ctx, db, system.BuildOffsetCheck("documents", system.HasExtractColumns))
	}
	// Without spans, the gold's copy of a document may be formatted differently and still be scored.
	err := system.CheckDigests(ctx, db, "documents")
	if edited, ok := errors.AsType[results.EditedTextsError](err); ok && !comparesSpans {
		db.Warn(fmt.Sprintf("%s: the text of %d documents differs between the gold and the extraction", edited.Path, edited.Count))
		return nil
	}
	return err
}

// WarnOfCoverage counts the documents that only one of the gold and a system has.
func (s *Scorer) WarnOfCoverage(ctx context.Context, db *session.Session, system *results.Annotations) error {
	var unscoredCount, missingCount, total int
	err := db.QueryRowContext(ctx, fmt.Sprintf(`SELECT (SELECT count(DISTINCT doc_id) FROM (%s) ANTI JOIN documents USING (doc_id)),
		(SELECT count(*) FROM documents SEMI JOIN (%s) AS gold USING (doc_id) ANTI JOIN (%[1]s) AS predicted USING (doc_id)),
		(SELECT count(*) FROM documents)`, system.BuildIDQuery(), s.Gold.BuildIDQuery())).Scan(&unscoredCount, &missingCount, &total)
	if err != nil {
		return err
	}
	limited, problem := s.sourceTable != "documents", "have no predictions"
	if unscoredCount > 0 {
		db.Warn(fmt.Sprintf("%s: left out the predictions for %d documents that are not in the gold%s",
			system.Path, unscoredCount, map[bool]string{true: " or not in --documents"}[limited]))
	}
	if system.ListsAllDocuments && len(system.DigestQueries) > 0 {
		problem = "were never extracted"
		missingCount, err = system.CountUnprocessed(ctx, db, "(SELECT doc_id, NULL::VARCHAR AS text FROM documents)")
	} else if limited {
		return nil
	}
	if missingCount > 0 {
		db.Warn(fmt.Sprintf("%s: %d of the gold's %d documents %s, so their annotations count as missed; "+
			"to score a subset, name it with --documents", system.Path, missingCount, total, problem))
	}
	return err
}

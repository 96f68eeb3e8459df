package viewer

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
)

// Limits that keep a page's load time short.
const (
	maxDocuments = 20_000
	maxTextBytes = 50_000_000
)

// CheckSize fails if the table documents is too large for one page.
func CheckSize(ctx context.Context, conn *sql.Conn) error {
	var documents, bytes int
	if err := conn.QueryRowContext(ctx, "SELECT count(*), coalesce(sum(strlen(text)), 0)::BIGINT FROM documents").Scan(&documents, &bytes); err != nil {
		return err
	}
	if documents > maxDocuments || bytes > maxTextBytes {
		return fmt.Errorf("a page holds at most %d documents and %d MB of text, and these are %d and %d MB; pick some with lamella query first",
			maxDocuments, maxTextBytes/1_000_000, documents, bytes/1_000_000)
	}
	return nil
}

// checkTexts requires a text for each document, and, unless gold chose the documents, for each result.
func checkTexts(ctx context.Context, conn *sql.Conn, hasGold bool) error {
	var documents, missingTextCount int
	err := conn.QueryRowContext(ctx, `SELECT count(*), count(*) - count(text)
		FROM (SELECT doc_id FROM documents UNION SELECT doc_id FROM shown_mentions WHERE NOT $1 UNION SELECT doc_id FROM shown_relations WHERE NOT $1)
		LEFT JOIN documents USING (doc_id)`, hasGold).Scan(&documents, &missingTextCount)
	switch {
	case err != nil:
		return err
	case missingTextCount > 0:
		return fmt.Errorf("%d of %d documents have no text to show; name the files that the results were extracted from with --documents", missingTextCount, documents)
	case documents == 0:
		return errors.New("there is no document to show; check the files, or add --all-documents")
	}
	return nil
}

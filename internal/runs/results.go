package runs

import (
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/lamella-sql/lamella/corpus"
)

// IDDigest is the SQL for the digest of the column doc_id. Like TextDigest it is stored, so it changes only with Format.
const IDDigest = "md5_number_lower(coalesce(doc_id, ''))"

// TextDigest returns the SQL for the digest of the expression text. It ignores what several export formats
// change without moving an offset: line breaks and tabs in place of spaces, and trailing white space.
func TextDigest(text string) string {
	return "md5_number_lower(rtrim(replace(replace(replace(coalesce(" + text + ", ''), chr(10), ' '), chr(13), ' '), chr(9), ' '), ' '))"
}

// FindDirectory returns the run directory that the file at path is a part of, or "".
func FindDirectory(path string) string {
	if !partNamePattern.MatchString(path) {
		return ""
	}
	if _, err := os.Stat(filepath.Join(filepath.Dir(path), corpus.RunManifest)); err != nil {
		return ""
	}
	return filepath.Dir(path)
}

// CheckComplete fails if directory holds a run whose last command did not finish.
func CheckComplete(directory string) error {
	if _, err := os.Stat(filepath.Join(directory, corpus.RunManifest)); err != nil {
		return nil //nolint:nilerr // It is not a run directory.
	}
	_, err := readCompleteManifest(directory)
	return err
}

func readCompleteManifest(directory string) (manifest, error) {
	m, err := parseManifest(os.ReadFile(filepath.Join(directory, corpus.RunManifest)))
	if err != nil {
		return m, fmt.Errorf("%s: %w", directory, err)
	}
	if !m.Complete {
		return m, fmt.Errorf("%s: the run is incomplete, so some documents have no rows yet; run the same lamella extract command to finish it", directory)
	}
	return m, nil
}

// OpenResults fails unless the run in directory is complete and has no failed document. It returns a query for
// id_digest and text_digest of the documents in partFiles. Format 1 has no text digests, and gives NULL.
func OpenResults(ctx context.Context, conn *sql.Conn, directory string, partFiles []string) (query string, hasTextDigests bool, err error) {
	m, err := readCompleteManifest(directory)
	if err != nil {
		return "", false, err
	}
	var allIndexes, selectedIndexes []string
	indexByPart := map[string]string{}
	for _, part := range m.Parts {
		for _, file := range []string{formatRowsPath(part), formatIndexPath(part)} {
			if _, err := os.Stat(filepath.Join(directory, file)); err != nil {
				return "", false, fmt.Errorf("%s: %s is missing; restore it, or extract into another directory", directory, file)
			}
		}
		indexPath := filepath.Join(directory, formatIndexPath(part))
		allIndexes, indexByPart[formatRowsPath(part)] = append(allIndexes, indexPath), indexPath
	}
	for _, file := range partFiles {
		indexPath, listed := indexByPart[filepath.Base(file)]
		if !listed {
			return "", false, fmt.Errorf("%s is not listed in %s; move it out of the run directory", file, corpus.RunManifest)
		}
		selectedIndexes = append(selectedIndexes, indexPath)
	}
	var failedCount int
	if err := conn.QueryRowContext(ctx, "SELECT count(error) FROM "+buildParquetScan(allIndexes...)).Scan(&failedCount); err != nil {
		return "", false, err
	}
	errorsPath := filepath.Join(directory, errorsFile)
	// The document indexes still have the failures if this file was deleted.
	errorLines, _ := os.ReadFile(errorsPath)
	if failedCount = max(failedCount, len(slices.Collect(bytes.Lines(bytes.TrimSpace(errorLines))))); failedCount > 0 {
		return "", false, fmt.Errorf("%s: %d documents could not be processed, and would appear to have no findings; "+
			"correct or remove those listed in %s, and run lamella extract again", directory, failedCount, errorsPath)
	}
	textDigest := map[bool]string{false: "NULL::UBIGINT", true: "text_digest"}[m.Format > 1]
	return fmt.Sprintf("SELECT %s AS id_digest, %s AS text_digest FROM %s", IDDigest, textDigest, buildParquetScan(selectedIndexes...)), m.Format > 1, nil
}

package results

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/lamella-sql/lamella/corpus"
	"github.com/lamella-sql/lamella/internal/input"
	"github.com/lamella-sql/lamella/internal/runs"
	"github.com/lamella-sql/lamella/internal/session"
	"github.com/lamella-sql/lamella/udf"
)

// Provenance is what files of results record about the documents that they were extracted from.
type Provenance struct {
	// Path names the results in messages.
	Path string
	// digestQueries select id_digest and text_digest for each extracted document. text_digest is NULL in a run of format 1.
	DigestQueries []string
	// listsAllDocuments and hasAllTextDigests are whether every file records its documents' ids, and their texts too.
	ListsAllDocuments, HasAllTextDigests bool
	// hasRun is whether a file is part of a run directory, where row-number ids always start with the file's name.
	HasRun bool
}

// readProvenance fails if one of files is part of a run that is incomplete or has failed documents.
func readProvenance(ctx context.Context, s *session.Session, path string, files []*input.File) (Provenance, error) {
	p := Provenance{Path: path, ListsAllDocuments: true, HasAllTextDigests: true}
	partsByRun := map[string][]string{}
	for _, f := range files {
		if directory := runs.FindDirectory(f.Path); directory != "" {
			partsByRun[directory] = append(partsByRun[directory], f.Path)
			continue
		}
		var digests []udf.DocumentDigest
		var found bool
		if f.Table != nil && f.Table.Kind == "parquet" {
			var err error
			if digests, found, err = readDigestBlock(f.Path); err != nil {
				return p, err
			}
		}
		if found {
			p.DigestQueries = append(p.DigestQueries, buildDigestQuery(digests))
		} else if f.Table != nil || f.Mentions || f.Relations {
			p.ListsAllDocuments, p.HasAllTextDigests = false, false
		}
	}
	for directory, parts := range partsByRun {
		query, hasTextDigests, err := runs.OpenResults(ctx, s.Conn, directory, parts)
		if err != nil {
			return p, err
		}
		p.DigestQueries, p.HasRun = append(p.DigestQueries, query), true
		p.HasAllTextDigests = p.HasAllTextDigests && hasTextDigests
	}
	return p, nil
}

// IncludesRun is provenance.hasRun, for a command that reads the documents before the results. It ignores errors, which Open reports.
func IncludesRun(paths []string) bool {
	files, _ := corpus.Files(paths)
	return slices.ContainsFunc(files, func(f corpus.File) bool { return runs.FindDirectory(f.Path) != "" })
}

func buildDigestQuery(digests []udf.DocumentDigest) string {
	var ids, texts []byte
	for _, digest := range digests {
		ids, texts = append(strconv.AppendUint(ids, digest.ID, 10), ' '), append(strconv.AppendUint(texts, digest.Text, 10), ' ')
	}
	const column = "unnest(string_split('%s', ' ')[:-2])::UBIGINT"
	return fmt.Sprintf("SELECT "+column+" AS id_digest, "+column+" AS text_digest", ids, texts)
}

// buildComparison returns the CTEs extracted and given, the latter from the table documents (doc_id, text).
func (p Provenance) buildComparison(documents string) string {
	return fmt.Sprintf("WITH extracted AS (%s), given AS MATERIALIZED (SELECT %s AS id_digest, if(text IS NULL, NULL, %s) AS text_digest FROM %s) ",
		input.UnionByName(p.DigestQueries), runs.IDDigest, runs.TextDigest("text"), documents)
}

// CheckDigests returns an editedTextsError if the table documents has an extracted doc_id with another text.
func (p Provenance) CheckDigests(ctx context.Context, s *session.Session, documents string) error {
	if len(p.DigestQueries) == 0 {
		return nil
	}
	var editedCount int
	err := s.QueryRowContext(ctx, p.buildComparison(documents)+`SELECT count(DISTINCT id_digest)
		FROM (FROM extracted WHERE text_digest IS NOT NULL) AS digested
		SEMI JOIN (FROM given WHERE text_digest IS NOT NULL) AS with_text USING (id_digest)
		ANTI JOIN given USING (id_digest, text_digest)`).Scan(&editedCount)
	if editedCount > 0 {
		return EditedTextsError{p.Path, editedCount}
	}
	return err
}

// EditedTextsError reports that Count documents differ from the texts that the results at Path were extracted from.
type EditedTextsError struct {
	Path  string
	Count int
}

func (e EditedTextsError) Error() string {
	return fmt.Sprintf("%s: the text of %d documents differs from the text that was extracted; "+
		"extract again, or give the original --documents with the same --text-column", e.Path, e.Count)
}

// CountUnprocessed counts the rows of the table documents that were not extracted. It needs listsAllDocuments.
func (p Provenance) CountUnprocessed(ctx context.Context, s *session.Session, documents string) (count int, err error) {
	err = s.QueryRowContext(ctx, p.buildComparison(documents)+`SELECT count(*) FROM given ANTI JOIN extracted
		ON given.id_digest = extracted.id_digest AND coalesce(given.text_digest = extracted.text_digest, true)`).Scan(&count)
	return count, err
}

// CheckProcessed fails if the table documents has a row that was not extracted, which would appear to have no findings.
func (p Provenance) CheckProcessed(ctx context.Context, s *session.Session, documents string) error {
	if !p.ListsAllDocuments || len(p.DigestQueries) == 0 {
		return nil
	}
	count, err := p.CountUnprocessed(ctx, s, documents)
	if count > 0 {
		return fmt.Errorf("%s: %d of the --documents were never extracted, and would appear to have no findings; "+
			"extract them too, or give only the extracted --documents with the same --id-column", p.Path, count)
	}
	return err
}

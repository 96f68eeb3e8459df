package results

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/corpus"
	"github.com/lamella-sql/lamella/internal/input"
	"github.com/lamella-sql/lamella/internal/schema"
	"github.com/lamella-sql/lamella/internal/session"
	"github.com/lamella-sql/lamella/sql"
)

// Annotations are one system's results, or the gold, loaded into the tables NAME_mentions and NAME_relations.
type Annotations struct {
	name string
	// DocumentPaths lists those of the files that hold their documents too.
	DocumentPaths               []string
	MentionCount, RelationCount int
	// HasFindings is whether the mentions are terms with a status, or HPO terms alone. Entities that ner linked to HPO are not.
	HasFindings bool
	// readerChecked is whether read_mentions has reported the spans that disagree with their text.
	readerChecked bool
	// relationLevels lists the levels that every relation has the columns for, the finest first.
	RelationLevels []string
	Provenance
	OnlyTables, HasExtractColumns bool
}

// Queries without rows, which add every column that eval, compare and view read.
var (
	// Offsets, score and evidence stay as the files have them.
	emptyMentionsQuery = schema.BuildEmptyQuery(slices.DeleteFunc(append([]schema.Field{schema.DocID}, schema.Mention...), func(column schema.Field) bool {
		return slices.Contains([]string{"start", "stop", "fragments", "score", "evidence"}, column.Name)
	})...)
	emptyRelationsQuery = schema.BuildEmptyQuery(schema.FileRelation...)
)

// LoadAnnotations reads files of results. texts names the documents, for files that lack them.
func LoadAnnotations(ctx context.Context, in *input.Reader, name string, paths, texts []string) (*Annotations, error) {
	found, err := Open(ctx, in, paths, texts)
	if err != nil {
		return nil, err
	}
	// Annotation files are read twice, and a second read of a pipe returns no data.
	if i := slices.IndexFunc(paths, isPipe); i >= 0 && !in.HasOpenedTable(paths[i]) {
		return nil, errors.New("only a table of results can come through a pipe; save these annotations in a file and name it")
	}
	return CreateAnnotations(ctx, in.Session, name, found)
}

func isPipe(path string) bool {
	info, err := os.Stat(path)
	return path == corpus.Stdin || err == nil && info.Mode()&os.ModeNamedPipe != 0
}

// CreateAnnotations runs the queries of found into the tables NAME_mentions and NAME_relations.
func CreateAnnotations(ctx context.Context, s *session.Session, name string, found Queries) (*Annotations, error) {
	a := &Annotations{
		name: name, DocumentPaths: found.DocumentPaths, readerChecked: strings.HasPrefix(found.Mentions, "FROM read_mentions"),
		Provenance: found.Provenance, OnlyTables: found.OnlyTables, HasExtractColumns: found.HasExtractColumns,
	}
	for _, table := range [][3]string{{"_mentions", found.Mentions, emptyMentionsQuery}, {"_relations", found.Relations, emptyRelationsQuery}} {
		queries := slices.DeleteFunc(table[1:], func(query string) bool { return query == "" })
		if err := s.Exec(ctx, "CREATE TEMP TABLE "+a.name+table[0]+" AS "+input.UnionByName(queries)); err != nil {
			return nil, err
		}
	}
	var levels string
	err := s.QueryRowContext(ctx, fmt.Sprintf(`
		FROM (SELECT count(*), count(concept_id) > 0 AND (count(status) > 0 OR count(label || concept_name) = 0 AND
		                 bool_and(coalesce(concept_id ILIKE 'HP%%', label IS NULL OR label IN ('KEYF', 'NORMF')))) FROM %[1]s_mentions),
		     (SELECT count(*), concat_ws(' ', if(count(subject || predicate || object) = count(*), 'mention', NULL),
		                 if(count(subject_concept_id || predicate || object_concept_id) > 0, 'concept', NULL),
		                 if(count(predicate) = count(*), 'triple', NULL), 'pair') FROM %[1]s_relations)`, a.name),
	).Scan(&a.MentionCount, &a.HasFindings, &a.RelationCount, &levels)
	a.RelationLevels = strings.Fields(levels)
	return a, err
}

// IsEmpty reports whether there are no mentions and no relations.
func (a *Annotations) IsEmpty() bool { return a.MentionCount+a.RelationCount == 0 }

// HasTask reports whether there are rows of the type that task scores.
func (a *Annotations) HasTask(task string) bool {
	return task == "relations" && a.RelationCount > 0 || task != "relations" && a.MentionCount > 0
}

// QuoteTable returns, as a SQL string, the name of the table that a task scores.
func (a *Annotations) QuoteTable(task string) string {
	if task == "relations" {
		return sql.Quote(a.name + "_relations")
	}
	return sql.Quote(a.name + "_mentions")
}

// BuildOffsetCheck returns the check of the annotations against the table documents.
func (a *Annotations) BuildOffsetCheck(documents string, strict bool) OffsetCheck {
	return OffsetCheck{Documents: documents, Mentions: a.name + "_mentions", Relations: a.name + "_relations", Strict: strict, Quiet: a.readerChecked}
}

// BuildIDQuery returns a query for the doc_id of each row.
func (a *Annotations) BuildIDQuery() string {
	return fmt.Sprintf("SELECT doc_id FROM %[1]s_mentions UNION ALL SELECT doc_id FROM %[1]s_relations", a.name)
}

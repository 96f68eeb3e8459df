package runs

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/corpus"
	"github.com/lamella-sql/lamella/internal/session"
	"github.com/lamella-sql/lamella/sql"
)

// A Job is one command's work on a directory.
type Job struct {
	Directory string
	// Settings must equal those that the directory was made with.
	Settings map[string]string
	Files    []InputFile
	// Session reads the input. Its database must be empty, and the run changes its settings.
	Session *session.Session
	// Documents returns a query, valid for one use on Session, for doc_id, text, _source and the Kept columns.
	// It reads the files readFirst before the others.
	Documents func(readFirst []string) (string, error)
	Kept      []Column
	// Rows returns the query that extracts from documents with those columns.
	Rows func(documents string) string
	// CopyRows returns the statement that writes a query to a Parquet file.
	CopyRows func(query, path string) string
}

// A Column is a name and a SQL type.
type Column struct{ Name, Type string }

// Summary counts documents.
type Summary struct {
	// Done includes the Revised ones, and Failed is what the table of errors holds.
	Done, Unchanged, Revised, Deleted, Failed int
	// Elsewhere came from files that were not given this time, and keep their rows.
	Elsewhere int
	// Repeated ids are in several of the files, with equal documents or as PubMed revisions.
	Repeated int
	// Superseded PubMed records were skipped, because a later file in the run's history revised or deleted them.
	Superseded int
	// Errors is the path of the table of errors.
	Errors string
}

type run struct {
	Job
	ctx         context.Context
	directory   *runDirectory
	writer      *session.Connection
	recordCount int
	summary     Summary
	history     []historyEntry
	// readFirst lists the PubMed files, oldest first, if they were given in another order.
	readFirst []string
}

// Run updates the directory from the files. After any interruption, the same job resumes from the last committed part.
func (j Job) Run(ctx context.Context) (_ Summary, err error) {
	r := &run{Job: j, ctx: ctx}
	before, err := j.statInputFiles()
	if err != nil {
		return Summary{}, err
	}
	if r.writer, err = j.Session.Connect(ctx, session.DatabaseOptions{SkipScoring: true}); err != nil {
		return Summary{}, err
	}
	defer func() { err = errors.Join(err, r.writer.Close()) }()
	if err := r.checkConfiguration(); err != nil {
		return Summary{}, err
	}
	if r.directory, err = openDirectory(j.Directory, j.Settings); err != nil {
		return Summary{}, err
	}
	defer func() { err = errors.Join(err, r.directory.close()) }()
	pending, err := r.plan()
	if err == nil {
		err = r.extract(pending)
	}
	if err != nil {
		return Summary{}, errors.Join(err, r.directory.discardPlan())
	}
	if after, err := j.statInputFiles(); err != nil || !slices.Equal(before, after) {
		return Summary{}, errors.New("a file changed while it was being read; run the command again")
	}
	return r.summary, r.directory.finish(r.writeErrors)
}

// statInputFiles returns each file's size and modification time, and rejects files that cannot be read twice or are the run's own.
func (j Job) statInputFiles() (states [][2]int64, err error) {
	outputInfo, _ := os.Stat(j.Directory)
	for _, file := range j.Files {
		info, err := os.Stat(file.Path)
		if file.Path == corpus.Stdin || err == nil && !info.Mode().IsRegular() {
			return nil, errors.New("a run into a directory reads its input twice, so it cannot read a pipe; save the input to a file, or use -o FILE.parquet")
		} else if err != nil {
			return nil, err
		}
		if parent, err := os.Stat(filepath.Dir(file.Path)); err == nil && outputInfo != nil && os.SameFile(parent, outputInfo) {
			return nil, fmt.Errorf("%s is both read and written; choose a directory for -o that does not contain the input", j.Directory)
		}
		states = append(states, [2]int64{info.Size(), info.ModTime().UnixNano()})
	}
	return states, nil
}

func (r *run) writeErrors(path string) error {
	result, err := r.writer.ExecContext(r.ctx, fmt.Sprintf(
		"COPY (SELECT doc_id, path AS filename, error FROM (%s) WHERE error IS NOT NULL) TO %s (FORMAT json)", r.buildIndexQuery(), sql.Quote(path)))
	if err != nil {
		return err
	}
	failed, err := result.RowsAffected()
	r.summary.Failed, r.summary.Errors = int(failed), r.directory.joinPath(errorsFile)
	return err
}

// recordDigest is the SQL for the digest of a serialized document. Document indexes store it, so it changes only with Format.
const recordDigest = "md5_number_lower(to_json(fields)::VARCHAR)"

// buildSerializeQuery turns documents into doc_id, source and fields: the text, then each kept value as a string.
func (r *run) buildSerializeQuery(documents string) string {
	fields := []string{"text"}
	for _, column := range r.Kept {
		fields = append(fields, column.Name+"::VARCHAR")
	}
	return fmt.Sprintf("SELECT doc_id, _source AS source, [%s] AS fields FROM (%s)", strings.Join(fields, ", "), documents)
}

// buildDeserializeQuery is the inverse of buildSerializeQuery.
func (r *run) buildDeserializeQuery(table string) string {
	columns := []string{"doc_id", "fields[1] AS text"}
	for i, column := range r.Kept {
		columns = append(columns, fmt.Sprintf("fields[%d]::%s AS %s", i+2, column.Type, column.Name))
	}
	return "SELECT " + strings.Join(columns, ", ") + " FROM " + table
}

func (r *run) execOnReader(script string) error {
	_, err := r.Session.ExecContext(r.ctx, script)
	return err
}

func (r *run) execOnWriter(statement string, args ...any) error {
	_, err := r.writer.ExecContext(r.ctx, statement, args...)
	return err
}

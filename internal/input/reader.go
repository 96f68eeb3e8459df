// Package input builds the SQL that reads a command's documents and tables from files and pipes.
package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/corpus"
	"github.com/lamella-sql/lamella/internal/session"
	"github.com/lamella-sql/lamella/sql"
	"github.com/lamella-sql/lamella/udf"
)

// A Reader builds the SQL that reads a command's files. The query for a pipe can be run only once.
type Reader struct {
	*session.Session
	outputPath string  // the file that the command writes, which no input may be
	tables     []*File // the opened tables, whose names replace readPath in DuckDB's errors
	pipes      []*os.File
	pipeErrors chan error // the first error in writing to a pipe
	// layouts caches corpus.Inspect, which reads whole tables, by path and options.
	layouts  map[string]corpus.Layout
	counters []*documentCounter
	warned   map[string]bool
}

// A File is an input file and its layout.
type File struct {
	corpus.File
	corpus.Layout
	readPath string // the path from which DuckDB reads a table
	// types holds the SQL type of each column, once OpenTable has been called.
	types map[string]string
}

// Run calls work with a Reader on an in-memory database. No input may be the file at outputPath, which may be "".
func Run(ctx context.Context, s *session.Session, outputPath string, work func(context.Context, *Reader) error) error {
	return s.RunInMemory(ctx, func(ctx context.Context) error {
		in := &Reader{Session: s, outputPath: outputPath, pipeErrors: make(chan error, 1), layouts: map[string]corpus.Layout{}, warned: map[string]bool{}}
		err := work(ctx, in)
		for _, pipe := range in.pipes {
			_ = pipe.Close()
		}
		select {
		case failure := <-in.pipeErrors:
			return failure
		default:
			if err == nil {
				in.reportCounts()
			}
			return in.rewriteTableError(err)
		}
	})
}

// Inspect expands paths. A table's header is the first row that has one of the known columns.
func (in *Reader) Inspect(paths, known []string) ([]*File, error) {
	files, err := in.inspectWithOptions(paths, corpus.InspectOptions{Known: known})
	// Without a table among the files, the SQL readers report what they skip.
	if slices.ContainsFunc(files, func(f *File) bool { return f.Table != nil }) {
		in.reportSkipped(files, func(f *File) bool { return f.Named || f.Format != "" && !f.Auxiliary })
	}
	return files, err
}

func (in *Reader) inspectWithOptions(paths []string, options corpus.InspectOptions) ([]*File, error) {
	files, err := corpus.Files(paths)
	if err != nil {
		return nil, err
	}
	options.Pipes = &in.Pipes
	outputInfo, _ := os.Stat(in.outputPath)
	var found []*File
	for _, file := range files {
		if info, err := os.Stat(file.Path); err == nil && outputInfo != nil && info.Mode().IsRegular() && os.SameFile(info, outputInfo) {
			return nil, fmt.Errorf("%s is both read and written; choose another name for -o", in.outputPath)
		}
		key := fmt.Sprintf("%q %#v", file.Path, options)
		layout, isCached := in.layouts[key]
		if !isCached {
			if layout, err = corpus.Inspect(file.Path, options); err != nil {
				return nil, err
			}
			in.layouts[key] = layout
		}
		if file.Named && layout.Unsupported != nil {
			return nil, layout.Unsupported
		}
		found = append(found, &File{File: file, Layout: layout})
	}
	return found, nil
}

// warnOnce suppresses the repeats that come from several passes over the files.
func (in *Reader) warnOnce(message string) {
	if !in.warned[message] {
		in.warned[message] = true
		in.Warn(message)
	}
}

// DisplayName returns the name of the file for messages.
func (f *File) DisplayName() string {
	if f.Path == corpus.Stdin {
		return "stdin"
	}
	return f.Path
}

// OpenTable returns the call that reads a table, and its columns. Text stays text, so that 007 keeps its zeros;
// types names the exceptions.
func (in *Reader) OpenTable(ctx context.Context, f *File, types map[string]string) (call string, columns []string, err error) {
	t := f.Table
	in.tables = append(in.tables, f)
	f.readPath, f.types = sql.NoGlob(f.Path), map[string]string{}
	if t.Warning != "" {
		in.warnOnce(f.DisplayName() + ": " + t.Warning)
	}
	if t.Kind == "parquet" {
		if t.Streamed {
			return "", nil, errors.New(f.DisplayName() + ": a Parquet file cannot be read from a pipe or through compression; give the plain file by name")
		}
		call = "read_parquet(" + sql.Quote(f.readPath) + ")"
		_, rows, err := in.QueryStrings(ctx, "DESCRIBE FROM "+call)
		for _, row := range rows {
			columns, f.types[row[0].String] = append(columns, row[0].String), row[1].String
		}
		return call, columns, err
	}
	if t.Streamed {
		if f.readPath, err = in.openPipe(f); err != nil {
			return "", nil, err
		}
	}
	var members []string
	columns = corpus.UniqueColumnNames(t.Columns)
	for i, name := range columns {
		f.types[name] = cmp.Or(types[name], map[bool]string{false: "VARCHAR", true: "JSON"}[slices.Contains(t.NotText, t.Columns[i])])
		members = append(members, sql.Quote(name)+": "+sql.Quote(f.types[name]))
	}
	start := fmt.Sprintf("%s, columns := {%s}, hive_partitioning := false", sql.Quote(f.readPath), strings.Join(members, ", "))
	if layout, isJSON := map[string]string{"jsonl": "newline_delimited", "json": "auto"}[t.Kind]; isJSON {
		options := fmt.Sprintf("format := '%s', maximum_object_size := %d", layout, corpus.MaxRowBytes)
		if t.Aliases != nil || !slices.Equal(columns, t.Columns) {
			return f.selectJSONKeys(columns, options), columns, nil
		}
		return fmt.Sprintf("read_json(%s, records := true, %s)", start, options), columns, nil
	}
	quote := map[bool]string{true: `'"'`, false: "''"}[t.Quoted]
	return fmt.Sprintf("read_csv(%s, auto_detect := false, header := true, skip := %d, delim := %s, quote := %s, escape := %[4]s, "+
		"max_line_size := %d, buffer_size := 32000000)", start, t.Skip, sql.Quote(t.Separator), quote, corpus.MaxRowBytes), columns, nil
}

// selectJSONKeys returns a subquery for a table whose keys differ only in spelling. read_json matches each column
// to one key, and rejects columns that differ only in case.
func (f *File) selectJSONKeys(columns []string, options string) string {
	escapePointer := strings.NewReplacer("~", "~0", "/", "~1").Replace
	selected := make([]string, len(columns))
	for i, name := range columns {
		operator := map[bool]string{true: "->>", false: "->"}[f.types[name] == "VARCHAR"]
		var values []string
		for _, key := range append([]string{f.Table.Columns[i]}, f.Table.Aliases[f.Table.Columns[i]]...) {
			values = append(values, fmt.Sprintf("(json %s %s)", operator, sql.Quote("/"+escapePointer(key))))
		}
		selected[i] = fmt.Sprintf("coalesce(%s)::%s AS %s", strings.Join(values, ", "), f.types[name], sql.Name(name))
	}
	return fmt.Sprintf("(SELECT %s FROM read_json_objects(%s, hive_partitioning := false, %s))", strings.Join(selected, ", "), sql.Quote(f.readPath), options)
}

// openPipe returns a path from which DuckDB can read the file's text, without a copy on disk.
func (in *Reader) openPipe(f *File) (string, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return "", err
	}
	in.pipes = append(in.pipes, reader)
	go func() {
		err := f.Table.Copy(writer, f.Path)
		if pathErr, ok := errors.AsType[*os.PathError](err); err != nil && (!ok || pathErr.Op != "write") {
			select {
			case in.pipeErrors <- err:
			default:
			}
			// A byte that is never UTF-8 makes the query fail, so that it writes no partial result.
			_, _ = writer.Write([]byte("\xff\"\xff"))
		}
		_ = writer.Close()
	}()
	return fmt.Sprintf("/dev/fd/%d", reader.Fd()), nil
}

// rewriteTableError rewrites DuckDB's errors about a table, which quote the offending row and may name a pipe.
func (in *Reader) rewriteTableError(err error) error {
	if err == nil || len(in.tables) == 0 {
		return err
	}
	failure, ok := udf.ParseTableError(err)
	if !ok {
		return err
	}
	if i := slices.IndexFunc(in.tables, func(f *File) bool { return f.readPath == failure.File }); i >= 0 || len(in.tables) == 1 && (failure.File == "" || strings.HasPrefix(failure.File, "/dev/")) {
		failure.File = in.tables[max(0, i)].DisplayName()
	}
	failure.Hint = ""
	return failure
}

// QuoteList returns items as a SQL list of strings.
func QuoteList(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = sql.Quote(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// UnionByName joins queries in order, as a balanced tree, since DuckDB limits a query's depth.
func UnionByName(queries []string) string {
	if half := len(queries) / 2; half > 0 {
		return "(" + UnionByName(queries[:half]) + ") UNION ALL BY NAME (" + UnionByName(queries[half:]) + ")"
	}
	return queries[0]
}

// SelectCorpusPaths returns the paths argument for read_documents and the other readers: paths, if all files are selected or
// none of the others is a table, and otherwise the selected files.
func SelectCorpusPaths(paths []string, files []*File, isSelected func(*File) bool) []string {
	if !slices.ContainsFunc(files, func(f *File) bool { return f.Table != nil || f.Named && !isSelected(f) }) {
		return paths
	}
	paths = nil
	for _, f := range files {
		if f.Table == nil && isSelected(f) {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// HasOpenedTable reports whether OpenTable was called for path.
func (in *Reader) HasOpenedTable(path string) bool {
	return slices.ContainsFunc(in.tables, func(f *File) bool { return f.Path == path })
}

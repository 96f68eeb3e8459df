// Package output writes a query's rows as a table, CSV, TSV, JSON Lines or Parquet.
package output

import (
	"bufio"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lamella-sql/lamella/internal/atomicfs"
	"github.com/lamella-sql/lamella/internal/session"
	"github.com/lamella-sql/lamella/sql"
)

// Options give the destination of a command's rows: the flags --format and -o.
type Options struct {
	Format, Path string
	// A Parquet file's footer holds lamella_info(), Metadata, and any other keys of the session's Provenance.
	Metadata map[string]string
	// Finalize, if set, edits a regular Parquet file after its rows are written and before it is committed.
	Finalize func(*os.File) error

	// footerKeys are the keys that PrepareCopy gave to DuckDB, in order.
	footerKeys []string
}

var formatOfExtension = map[string]string{
	".parquet": "parquet", ".csv": "csv", ".tsv": "tsv", ".jsonl": "jsonl", ".ndjson": "jsonl",
}

// ResolveFormat validates Format and Path, and returns the format that they select.
func (o *Options) ResolveFormat() (string, error) {
	format := strings.ToLower(o.Format)
	extensionFormat := formatOfExtension[strings.ToLower(filepath.Ext(o.Path))]
	switch {
	case format == "" && o.Path == "":
		return "table", nil
	case o.IsDirectory():
		return "", fmt.Errorf("%s is a directory, which only lamella extract writes to; name a file", o.Path)
	case format == "" && extensionFormat == "":
		return "", fmt.Errorf("cannot infer a format from the name %s; end it in .parquet, .csv, .tsv or .jsonl, or give --format", o.Path)
	case format == "":
		return extensionFormat, nil
	case !slices.Contains([]string{"table", "csv", "tsv", "jsonl", "parquet"}, format):
		return "", fmt.Errorf("unknown --format %s; choose table, csv, tsv, jsonl or parquet", o.Format)
	case extensionFormat != "" && extensionFormat != format:
		return "", fmt.Errorf("--format %s conflicts with the file name %s; leave out --format", o.Format, o.Path)
	case format == "parquet" && o.Path == "":
		return "", errors.New("--format parquet needs a file; add -o FILE.parquet")
	}
	return format, nil
}

// Write runs the SELECT query and writes its rows. All formats but the table stream.
func (o *Options) Write(ctx context.Context, s *session.Session, query string) error {
	format, err := o.ResolveFormat()
	if err != nil {
		return err
	}
	writeRows := func(w io.Writer) error {
		if format == "table" {
			return writeTable(ctx, s, query, w)
		}
		statement, err := o.PrepareCopy(ctx, s, format)
		if err != nil {
			return err
		}
		return s.StreamCopy(ctx, func(path string) string { return statement(query, path) }, func(r io.Reader) error {
			rows := bufio.NewReader(r)
			if separator, delimited := map[string]rune{"csv": ',', "tsv": '\t'}[format]; delimited {
				if err := copyHeader(w, rows, separator); err != nil {
					return err
				}
			}
			_, err := io.Copy(w, rows)
			return err
		})
	}
	if o.Path == "" {
		return writeRows(s.Stdout())
	}
	if format != "parquet" || isSpecialFile(o.Path) {
		return WriteFile(o.Path, writeRows)
	}
	return atomicfs.WriteFile(o.Path, func(file *os.File) error {
		if err := writeRows(file); err != nil {
			return err
		}
		if err := extendFooter(file, o.footerKeys, s.Provenance()); err != nil || o.Finalize == nil {
			return err
		}
		return o.Finalize(file)
	})
}

// PrepareCopy returns a function that builds the COPY statement for a query and a path, in format.
func (o *Options) PrepareCopy(ctx context.Context, s *session.Session, format string) (func(query, path string) string, error) {
	columns, options := "*", "FORMAT json"
	switch format {
	case "csv":
		columns, options = "_spreadsheet_cell(COLUMNS(*)) AS '\\0'", "FORMAT csv"
	case "tsv":
		columns, options = "_spreadsheet_cell(COLUMNS(*)) AS '\\0'", "FORMAT csv, DELIMITER '\t'"
	case "parquet":
		footer, err := o.buildFooterMetadata(ctx, s)
		if err != nil {
			return nil, err
		}
		options = "FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE 32768, KV_METADATA " + footer
	}
	return func(query, path string) string {
		return fmt.Sprintf("COPY (SELECT %s FROM (%s\n)) TO %s (%s, USE_TMP_FILE false)", columns, query, sql.Quote(path), options)
	}, nil
}

// buildFooterMetadata returns the provenance of a Parquet file as a SQL struct.
func (o *Options) buildFooterMetadata(ctx context.Context, s *session.Session) (string, error) {
	_, info, err := s.QueryStrings(ctx, "FROM lamella_info()")
	if err != nil {
		return "", err
	}
	values := map[string]string{}
	for _, row := range info {
		values[row[0].String] = row[1].String
	}
	maps.Copy(values, o.Metadata)
	var members []string
	o.footerKeys = slices.Sorted(maps.Keys(values))
	for _, name := range o.footerKeys {
		members = append(members, sql.Quote(footerKeyPrefix+name)+": "+sql.Quote(values[name]))
	}
	return "{" + strings.Join(members, ", ") + "}", nil
}

var formulaPrefix = regexp.MustCompile(`^(\s*[=+\-@]|[\t\r])`)

// copyHeader escapes formulas in the header as _spreadsheet_cell does in the rows, since PIVOT turns text into column names.
func copyHeader(w io.Writer, rows *bufio.Reader, separator rune) error {
	reader, writer := csv.NewReader(rows), csv.NewWriter(w)
	reader.Comma, writer.Comma = separator, separator
	names, err := reader.Read()
	if errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return err
	}
	for i, name := range names {
		if _, parseErr := strconv.ParseFloat(name, 64); parseErr != nil && formulaPrefix.MatchString(name) {
			names[i] = "'" + name
		}
	}
	return writer.WriteAll([][]string{names})
}

// isSpecialFile reports whether path is a device or a named pipe, which can be written to but not replaced.
func isSpecialFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

// WriteFile writes path atomically, unless it is a special file.
func WriteFile(path string, write func(io.Writer) error) error {
	if !isSpecialFile(path) {
		return atomicfs.WriteFile(path, func(file *os.File) error { return write(file) })
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

// IsDirectory reports whether Path is an existing directory or ends in a slash.
func (o *Options) IsDirectory() bool {
	info, err := os.Stat(o.Path)
	return strings.HasSuffix(o.Path, "/") || err == nil && info.IsDir()
}

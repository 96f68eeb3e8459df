package corpus

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"

	"github.com/lamella-sql/lamella/internal/delimited"
)

// Table is the detected schema and dialect of a table.
type Table struct {
	Kind    string              // "csv", "xlsx" (which Copy writes as CSV), "jsonl", "json" (a list, or indented objects) or "parquet"
	Columns []string            // as written in the file; nil for Parquet
	NotText []string            // the JSON columns with non-string values
	Aliases map[string][]string // the variant keys of a JSON column
	delimited.Dialect
	Skip     int    // the number of lines above the header
	Streamed bool   // DuckDB must read the output of Copy, not the file
	Warning  string // for the user; may be ""

	encoding string
	pipes    *PipeCache
	rows     [][]string  // of a sheet, below the header
	pipeKeys *keyScanner // the keys at the start of a JSON pipe
}

var jsonTableStart = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"`)

var tableExtensions = []string{".csv", ".tsv", ".tab", ".psv"}

// table returns the schema of s, or nil if it is not a table.
func (s *source) table(lines []string, opts InspectOptions) (t *Table, err error) {
	head, _ := s.Peek(headSize)
	_, ext := splitName(s.path)
	if opts.IsDelimited && !slices.Contains(tableExtensions, ext) {
		ext = ".csv"
	}
	isStreamed := !isRegularFile(s.path) || s.converted
	switch start := jsonTableStart.FindSubmatch(head); {
	case bytes.HasPrefix(head, []byte(parquetMagic)), ext == ".parquet":
		return &Table{Kind: "parquet", Streamed: isStreamed}, nil
	case start != nil && ext != ".txt", ext == ".jsonl", ext == ".ndjson":
		if t, err = s.inspectJSONTable(start != nil && start[1] != nil); err != nil {
			return nil, s.addLocation(err)
		}
	default:
		if t = detectDelimitedTable(lines, opts.Known, ext); t == nil {
			return nil, nil
		}
		isStreamed = isStreamed || t.Padded || hasIrregularLines(head) || mayEndInLongRow(s.path)
	}
	t.Streamed, t.encoding, t.pipes = isStreamed, opts.Encoding, opts.Pipes
	if t.Kind == "csv" && !t.Streamed {
		// DuckDB reads this file itself, and would accept a stray quote.
		err = t.copyDelimited(io.Discard, s)
	}
	return t, err
}

// inspectJSONTable collects the keys of all records of a file, or of the first pipeSchemaBytes of a pipe.
func (s *source) inspectJSONTable(isList bool) (t *Table, err error) {
	t = &Table{Kind: "jsonl"}
	head, _ := s.Peek(headSize)
	if first, _, _ := bytes.Cut(bytes.TrimSpace(head), []byte("\n")); isList || bytes.Equal(bytes.TrimSpace(first), []byte("{")) {
		t.Kind = "json"
	}
	keys := newKeyScanner(isList)
	if isRegularFile(s.path) {
		_, err = io.Copy(keys, transform.NewReader(s, encoding.UTF8Validator))
	} else {
		s.Reader, t.pipeKeys = bufio.NewReaderSize(s.Reader, pipeSchemaBytes), keys
		head, _ = s.Peek(pipeSchemaBytes)
		_, err = keys.Write(head)
	}
	keys.setColumns(t)
	return t, err
}

// detectDelimitedTable returns nil unless ext or a plausible header shows that lines are a table.
func detectDelimitedTable(lines, known []string, ext string) *Table {
	h := delimited.Detect(lines, known, map[string]string{".csv": ",", ".tsv": "\t", ".tab": "\t", ".psv": "\t"}[ext])
	if h == nil {
		return nil
	}
	return &Table{Kind: "csv", Dialect: h.Dialect, Columns: h.Names(), Skip: h.Index}
}

// hasIrregularLines reports whether head has mixed line endings or white-space-only lines, which DuckDB rejects.
func hasIrregularLines(head []byte) bool {
	crlf := bytes.Count(head, []byte("\r\n"))
	return crlf > 0 && crlf != bytes.Count(head, []byte("\n")) || blankLine.Match(head)
}

var blankLine = regexp.MustCompile(`\n[ \t\x1a]+(\r?\n|$)`)

// Copy writes the table at path as UTF-8, decompressed.
func (t *Table) Copy(w io.Writer, path string) error {
	if t.Kind == "xlsx" {
		return t.writeSheet(w)
	}
	s, err := openSource(path, t.encoding, t.pipes)
	if err != nil {
		return err
	}
	defer s.close()
	if t.Kind == "csv" {
		return t.copyDelimited(w, s)
	}
	var r io.Reader = s
	if t.Kind == "jsonl" {
		r = &rowLimitReader{Reader: r}
	}
	if t.pipeKeys != nil {
		r = io.TeeReader(r, t.pipeKeys.restart())
	}
	if _, err := io.Copy(w, r); err != nil {
		return s.addLocation(err)
	}
	return nil
}

// copyDelimited writes the rest of s, and rejects invalid UTF-8 and stray quotes. Outside quoted fields, it
// converts line endings to LF, empties white-space-only lines and removes padding.
func (t *Table) copyDelimited(w io.Writer, s *source) error {
	in, out := bufio.NewReaderSize(&rowLimitReader{Reader: s.Reader}, headSize), bufio.NewWriter(w)
	unpadded := delimited.Dialect{Separator: t.Separator, Quoted: t.Quoted}
	var quotedLines []string // the first lines of a record with an open quoted field
	var recordLine int
	for done := false; !done; {
		line, err := in.ReadString('\n')
		if done = errors.Is(err, io.EOF); err != nil && !done {
			s.line = 0
			return s.addLocation(err)
		}
		if s.line++; !utf8.ValidString(line) {
			return s.addLocation(errEncoding)
		}
		inQuotes := quotedLines != nil
		if t.Padded {
			line = t.RemovePadding(line, inQuotes)
		}
		trimmed := strings.TrimRight(line, "\r\n")
		hasLineEnd := trimmed != line
		switch {
		case inQuotes:
			_, inQuotes = unpadded.Split(`"` + trimmed)
		case strings.Trim(trimmed, " \t\x1a") == "":
			trimmed, line = "", ""
		case strings.Contains(trimmed, `"`):
			_, inQuotes = unpadded.Split(trimmed)
			recordLine = s.line
		}
		if (inQuotes || quotedLines != nil) && len(quotedLines) < delimited.MaxQuotedLines {
			quotedLines = append(quotedLines, trimmed)
		}
		if !inQuotes {
			if quotedLines != nil && recordLine > t.Skip+1 && delimited.HasStrayQuote(quotedLines, t.Separator, len(t.Columns)) {
				s.line = recordLine
				return s.addLocation(delimited.ErrStrayQuote)
			}
			if quotedLines = nil; hasLineEnd {
				line = trimmed + "\n"
			}
		}
		if _, err := out.WriteString(line); err != nil {
			return err
		}
	}
	return out.Flush()
}

// MaxRowBytes is the maximum size of a table row.
const MaxRowBytes = 24_000_000

var errLongRow = fmt.Errorf("a row is too long, at over %d MB; split its text", MaxRowBytes/1_000_000)

// mayEndInLongRow reports whether the last row may exceed MaxRowBytes. DuckDB silently drops such a row if it has no line ending.
func mayEndInLongRow(path string) bool {
	if strings.HasSuffix(path, ".gz") {
		return true
	}
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer func() { _ = file.Close() }()
	if _, err := file.Seek(-MaxRowBytes, io.SeekEnd); err != nil {
		return false
	}
	tail, err := io.ReadAll(file)
	return err != nil || !bytes.ContainsAny(bytes.TrimRight(tail, "\r\n"), "\r\n")
}

// rowLimitReader is a reader that fails at a line longer than MaxRowBytes.
type rowLimitReader struct {
	io.Reader
	length int
}

func (r *rowLimitReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if index := bytes.LastIndexAny(p[:n], "\r\n"); index >= 0 {
		r.length = -index
	}
	if r.length += n; r.length > MaxRowBytes {
		return 0, errLongRow
	}
	return n, err
}

package corpus

import (
	"strings"
	"sync"

	"github.com/lamella-sql/lamella/internal/delimited"
)

// Layout is a file's detected type: a format of this package, a table for DuckDB's readers, or neither.
type Layout struct {
	Format                     string
	Texts, Mentions, Relations bool // the types of row in Format
	Table                      *Table
	Empty                      bool  // the file has no content, and so no format
	Unsupported                error // names a binary format without a reader
	Auxiliary                  bool  // a README or a license, which is read only if given by name
}

// A PipeCache holds the pipes that Inspect has partly read, until a reader or Table.Copy takes them over.
// The zero value is empty. It is safe for concurrent use.
type PipeCache struct{ sources sync.Map }

// InspectOptions are the user's settings for a table.
type InspectOptions struct {
	Known           []string   // the header is the first row with one of these column names, or else the first row
	Encoding, Sheet string     // as in Options
	Pipes           *PipeCache // if nil, the bytes read from a pipe are lost
	IsDelimited     bool       // overrides detection by name and content
}

// Inspect detects a file's layout. It validates a table to its end, unless that is a pipe or needs Copy.
// The bytes that it reads from a pipe stay in opts.Pipes for the next reader.
func Inspect(path string, opts InspectOptions) (layout Layout, err error) {
	s, err := openSource(resolveTextFile(path), opts.Encoding, opts.Pipes)
	if err != nil {
		return Layout{}, err
	}
	if isRegularFile(s.path) || opts.Pipes == nil {
		defer s.close()
	} else {
		defer opts.Pipes.sources.Store(path, s)
	}
	head, _ := s.Peek(headSize)
	if err := checkSupported(s.path, head); err != nil {
		return Layout{Unsupported: s.addLocation(err)}, nil
	}
	f, err := s.detect()
	if err != nil {
		return Layout{}, s.addLocation(err)
	}
	if f == &xlsxFormat {
		if layout.Table, err = s.readWorkbook(opts.Sheet, opts.Known); err != nil {
			return Layout{}, s.addLocation(err)
		}
		return layout, nil
	}
	if f == &csvFormat || opts.IsDelimited {
		f = nil
	}
	var contents rowTypes
	if f != nil {
		layout.Format, contents = f.name, f.contents
	}
	lines := splitHeadLines(head)
	// PubMed's CSV export is read as a table if it has one of the known columns.
	isTable := f == nil || f == &textFormat || f == &pubmedCSVFormat && newHeaderDetector(func(h *delimited.Header) bool { return h.HasAnyName(opts.Known) })(path, string(head))
	// The document tables of these two formats have column names that any table may have.
	if h := delimited.FindHeader(lines, isGutbrainieHeader); h != nil && f == &gutbrainieCSVFormat {
		contents = getGutbrainieRowType(h)
		isTable = contents == documents && h.Separator != "|"
	} else if h := delimited.FindHeader(lines, isExamHeader); h != nil && f == &examFormat {
		isTable = !h.HasKeys("spans")
	}
	if isTable {
		if table, err := s.table(lines, opts); table != nil || err != nil {
			return Layout{Table: table}, err
		}
	}
	layout.Auxiliary = isAuxiliaryFile(path)
	layout.Empty = f == nil && strings.TrimSpace(string(head)) == ""
	layout.Texts, layout.Mentions, layout.Relations = contents&documents != 0, contents&mentions != 0, contents&relations != 0
	return layout, nil
}

// splitHeadLines splits the first bytes of a file into lines, and drops a truncated last line.
func splitHeadLines(head []byte) []string {
	lines := strings.Split(normalizeLineEndings(string(head)), "\n")
	if len(head) == headSize && len(lines) > 1 {
		lines = lines[:len(lines)-1]
	}
	return lines
}

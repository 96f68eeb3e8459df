package corpus

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// rowTypes is a bit set of the types of row that a format contains.
type rowTypes int

const (
	documents rowTypes = 1 << iota
	mentions
	relations
)

func (k rowTypes) String() string {
	return map[rowTypes]string{documents: "texts", mentions: "mentions", relations: "relations"}[k]
}

// emitFunc takes ownership of a record. The reader must stop and return its error.
type emitFunc func(*Record) error

type format struct {
	name     string
	contents rowTypes
	// detect receives the file's path and its first headSize bytes.
	detect func(path, head string) bool
	read   func(*source, emitFunc) error
}

// formats is in detection order.
var formats = []*format{
	&xlsxFormat, &bratFormat, &omimFormat, &pubmedFormat, &jatsFormat, &biocXMLFormat, &gutbrainieJSONFormat, &biocJSONFormat,
	&phenopacketFormat, &pubtatorFormat, &pubtatorRelationsFormat, &medlineFormat, &risFormat, &pubmedCSVFormat, &gutbrainieCSVFormat,
	&examFormat, &gscFormat, &csvFormat, &textFormat,
}

// Formats returns the valid values of Options.Format.
func Formats() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.name
	}
	slices.Sort(names)
	return names
}

func findFormat(name string) (*format, error) {
	for _, f := range formats {
		if f.name == strings.ReplaceAll(strings.ToLower(name), "-", "_") {
			return f, nil
		}
	}
	return nil, fmt.Errorf("unknown format %q; the formats are %s", name, strings.Join(Formats(), ", "))
}

// detect returns the first format that matches the file, or nil.
func (s *source) detect() (*format, error) {
	head, err := s.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	text := normalizeLineEndings(string(head))
	for _, f := range formats {
		if f.detect(s.path, text) {
			return f, nil
		}
	}
	return nil, nil
}

func newPatternDetector(pattern string) func(path, head string) bool {
	re := regexp.MustCompile(pattern)
	return func(_, head string) bool { return re.MatchString(head) }
}

var normalizeLineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace

// newUnknownFormatError returns the most specific error for a file that matches no format.
func (s *source) newUnknownFormatError() error {
	head, _ := s.Peek(headSize)
	start := strings.ToLower(strings.TrimSpace(string(head)))
	_, ext := splitName(s.path)
	choices := "name it with format := or --input-format (" + strings.Join(Formats(), ", ") + ")"
	switch {
	case !slices.Contains([]string{".csv", ".tsv", ".jsonl", ".ndjson", ".parquet", ".xml", ".nxml", ".json", ".nbib", ".ris", ".pubtator", ".txt", ".xlsx", ".gz", ""}, ext):
		return skippableError{errors.New("the format is not recognised; save it as text or CSV, or " + choices)}
	case start == "":
		return errors.New("the file is empty")
	case slices.Contains([]string{".csv", ".tsv", ".jsonl", ".ndjson", ".parquet"}, ext):
		return errors.New("the table lacks the columns of any annotation format; query it directly, as in FROM 'file" + ext + "'")
	case strings.HasPrefix(start, "<!doctype html"), strings.HasPrefix(start, "<html"):
		return errors.New("the file is a web page; download the data again")
	case ext == ".json" && start[0] != '{' && start[0] != '[':
		return errors.New("the JSON is not valid: it must start with { or [")
	case ext == ".xlsx":
		return errWorkbook
	case strings.ContainsRune(start, 0):
		return errEncoding
	case ext == ".ris":
		return errors.New(`no record starts with "TY  - ", as RIS requires; export again with the document type`)
	}
	return errors.New("the format is not recognised; " + choices)
}

package corpus

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	headSize = 64 << 10
	// magicSize covers the signatures of all binary formats; tar's has the highest offset.
	magicSize = 265
	// maxRecordBytes is the maximum size of a record in any format.
	maxRecordBytes = 256 << 20
	// lineOverheadBytes is the approximate memory overhead of a line, which counts toward maxRecordBytes.
	lineOverheadBytes = 64
)

var (
	errEncoding  = errors.New("the text is not UTF-8; name its encoding, as in --encoding windows-1252 (encoding := in SQL), or save the file as UTF-8")
	errTruncated = errors.New("the file is truncated; download or export it again")
	errTooLarge  = fmt.Errorf("a single document is over %d MB; split it", maxRecordBytes>>20)
)

// source is an open file decoded to UTF-8, with the current line number for errors.
type source struct {
	*bufio.Reader
	path        string
	file        io.Closer
	line        int    // 0 where lines are not counted
	ending      string // of the current line
	err         error  // the error that terminated lines
	recordBytes int    // the bytes read for the current record
	// converted is true if DuckDB cannot read the file directly: it is transcoded, or compressed other than as .gz.
	converted bool
	// transcoded is true if the user specified an encoding other than UTF-8.
	transcoded bool
	*job
}

// openSource decompresses the file at path and decodes it from encodingName, a WHATWG label or "" for UTF-8.
// A byte order mark overrides encodingName. pipes may be nil.
func openSource(path, encodingName string, pipes *PipeCache) (*source, error) {
	decoder, err := newDecoder(encodingName)
	if err != nil {
		return nil, err
	}
	if pipes != nil {
		if s, ok := pipes.sources.LoadAndDelete(path); ok {
			return s.(*source), nil
		}
	}
	file := io.NopCloser(os.Stdin)
	if path != Stdin {
		f, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		file = f
	}
	s := &source{path: path, file: file}
	content, compression, err := decompress(bufio.NewReaderSize(file, headSize))
	if err != nil {
		s.close()
		return nil, s.addLocation(err)
	}
	raw := bufio.NewReaderSize(content, headSize)
	s.converted = compression != "" && (compression != ".gz" || !strings.HasSuffix(path, ".gz"))
	magic, _ := raw.Peek(magicSize)
	isBinary := bytes.HasPrefix(magic, []byte(parquetMagic)) || bytes.HasPrefix(magic, []byte(zipMagic)) || checkSupported(path, magic) != nil
	if isBinary {
		s.Reader = raw
		return s, nil
	}
	s.transcoded = decoder != transform.Nop
	s.converted = s.converted || s.transcoded || len(magic) > 0 && magic[0] >= 0xfe
	s.Reader = bufio.NewReaderSize(transform.NewReader(raw, unicode.BOMOverride(decoder)), headSize)
	return s, nil
}

// newDecoder returns transform.Nop for UTF-8, so that invalid bytes are errors and not replaced.
func newDecoder(encodingName string) (transform.Transformer, error) {
	charset, err := htmlindex.Get(cmp.Or(encodingName, "utf-8"))
	if err != nil {
		return nil, fmt.Errorf("unknown encoding %q; give a name such as windows-1252, latin1, macintosh, shift_jis or utf-16le", encodingName)
	}
	if charset == unicode.UTF8 {
		return transform.Nop, nil
	}
	return charset.NewDecoder(), nil
}

func (s *source) close() { _ = s.file.Close() }

func (s *source) name() string {
	if s.path == Stdin {
		return "stdin"
	}
	return s.path
}

// addLocation prefixes err with the file and line.
func (s *source) addLocation(err error) error {
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		err = errTruncated
	case errors.Is(err, bufio.ErrTooLong):
		err = errTooLarge
	case errors.Is(err, encoding.ErrInvalidUTF8):
		err = errEncoding
	}
	if s.line > 0 {
		return fmt.Errorf("%s, line %d: %w", s.name(), s.line, err)
	}
	return fmt.Errorf("%s: %w", s.name(), err)
}

// lines yields each line without its ending. On an error it stops and sets s.err.
func (s *source) lines() iter.Seq[string] {
	scanner := bufio.NewScanner(s)
	scanner.Buffer(nil, maxRecordBytes)
	searched := 0
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		length, n := findLineEnd(data, searched, atEOF)
		if n == 0 {
			searched = max(0, len(data)-1)
			return 0, nil, nil
		}
		s.ending, searched = string(data[length:n]), 0
		return n, data[:length], s.addRecordBytes(n + lineOverheadBytes)
	})
	return func(yield func(string) bool) {
		for scanner.Scan() && scanner.Err() == nil {
			s.line++
			if !utf8.Valid(scanner.Bytes()) {
				s.err = errEncoding
				return
			}
			// Concatenated files have byte order marks at the start of lines.
			if !yield(string(bytes.TrimPrefix(scanner.Bytes(), []byte("\ufeff")))) {
				return
			}
		}
		s.err = scanner.Err()
	}
}

// findLineEnd returns the length of the first line without and with its LF, CRLF or CR, searching from index from.
// Both are 0 if more data is needed.
func findLineEnd(data []byte, from int, atEOF bool) (length, lengthWithEnding int) {
	i := bytes.IndexAny(data[from:], "\r\n")
	switch length = from + i; {
	case i < 0 && atEOF:
		return len(data), len(data)
	case i < 0, !atEOF && data[length] == '\r' && length+1 == len(data):
		return 0, 0
	case bytes.HasPrefix(data[length:], []byte("\r\n")):
		return length, length + 2
	}
	return length, length + 1
}

// addRecordBytes adds size to the current record's size, and returns errTooLarge above maxRecordBytes.
func (s *source) addRecordBytes(size int) error {
	if s.recordBytes += size; s.recordBytes > maxRecordBytes {
		return errTooLarge
	}
	return nil
}

// limitedSource counts the bytes read toward the current record's size.
type limitedSource struct{ *source }

func (h limitedSource) Read(p []byte) (int, error) {
	n, err := h.source.Read(p)
	return n, cmp.Or(h.addRecordBytes(n), err)
}

// text returns the rest of the file verbatim.
func (s *source) text() (string, error) {
	data, err := io.ReadAll(io.LimitReader(s, maxRecordBytes+1))
	switch {
	case err != nil:
		return "", err
	case len(data) > maxRecordBytes:
		return "", errTooLarge
	case !utf8.Valid(data):
		return "", errEncoding
	}
	return string(data), nil
}

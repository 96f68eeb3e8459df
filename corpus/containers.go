package corpus

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"io"
	"regexp"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

var (
	compressionExtensions = []string{".gz", ".bz2", ".zst"}
	// bzip2Magic includes the first block's marker, since a text may start with "BZh".
	bzip2Magic = regexp.MustCompile(`^BZh[1-9](1AY&SY|\x17rE8P)`)
)

// decompress returns the content and extension of a gzip, bzip2 or Zstandard stream, or else raw and "".
func decompress(raw *bufio.Reader) (content io.Reader, extension string, err error) {
	switch magic, _ := raw.Peek(10); {
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		content, err = gzip.NewReader(raw)
		return content, ".gz", err
	case bzip2Magic.Match(magic):
		return bzip2.NewReader(raw), ".bz2", nil
	case bytes.HasPrefix(magic, []byte("\x28\xb5\x2f\xfd")):
		// With a concurrency of 1 the decoder starts no goroutine, and needs no Close.
		content, err = zstd.NewReader(raw, zstd.WithDecoderConcurrency(1))
		return content, ".zst", err
	}
	return raw, "", nil
}

const (
	parquetMagic = "PAR1\x15"
	zipMagic     = "PK\x03\x04"
)

// isWorkbook reports whether a file with that path and first bytes is an Office Open XML workbook.
func isWorkbook(path string, head []byte) bool {
	_, ext := splitName(path)
	return bytes.HasPrefix(head, []byte(zipMagic)) &&
		(ext == ".xlsx" || ext == ".xlsm" || bytes.Contains(head, []byte("xl/workbook.xml")) || bytes.Contains(head, []byte("xl/worksheets/")))
}

// unsupportedFormats lists binary formats by their magic bytes at an offset. The first match applies.
var unsupportedFormats = []struct {
	offset                    int
	magic, extension, message string
}{
	{0, zipMagic, ".docx", "a Word document; save it as plain text"},
	{0, zipMagic, ".ods", "an OpenDocument spreadsheet; save it as .xlsx or CSV"},
	{0, zipMagic, "", "a zip archive; extract it with unzip, and give the directory"},
	{0, "PK\x05\x06", "", "an empty zip archive"},
	{257, "ustar\x00", "", "a tar archive; extract it with tar -xf, and give the directory"},
	{257, "ustar  \x00", "", "a tar archive; extract it with tar -xf, and give the directory"},
	{0, "\xfd7zXZ\x00", "", "xz-compressed; decompress it with unxz"},
	{0, "7z\xbc\xaf\x27\x1c", "", "a 7z archive; extract it, and give the directory"},
	{0, "Rar!\x1a\x07", "", "a RAR archive; extract it, and give the directory"},
	{0, "\xd0\xcf\x11\xe0", "", "a legacy (.xls, .doc) or password-protected Office file; save it as .xlsx without a password, CSV or plain text"},
	{0, "%PDF-", "", "a PDF; convert it to plain text, as with pdftotext"},
}

// checkSupported returns an error that names the format, if head starts a binary format without a reader.
func checkSupported(path string, head []byte) error {
	_, ext := splitName(path)
	for _, f := range unsupportedFormats {
		if len(head) > f.offset && bytes.HasPrefix(head[f.offset:], []byte(f.magic)) && (f.extension == "" || f.extension == ext) && !isWorkbook(path, head) {
			return skippableError{errors.New("the file is " + f.message)}
		}
	}
	return nil
}

package ontology

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"unsafe"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

//go:embed hpo/hp.obo.gz
var builtinHPO []byte

// ReadBuiltin parses a private copy of the built-in release, which the caller may modify.
func ReadBuiltin() (*Ontology, error) { return Parse(builtinHPO) }

// ReadFile reads OBO, OBO Graphs JSON or a table of ids and names, optionally gzipped. It detects the format from the content.
func ReadFile(path string) (*Ontology, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	o, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return o, nil
}

// Parse reads the content of a file. It never writes to data, and the caller must not do so afterwards.
func Parse(data []byte) (*Ontology, error) {
	if bytes.HasPrefix(data, []byte{0x1f, 0x8b}) {
		var err error
		if data, err = gunzip(data); err != nil {
			return nil, fmt.Errorf("the gzip file is corrupt or truncated: %w", err)
		}
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		return parseOBOGraphs(data)
	}
	if !bytes.Contains(data, []byte("[Term]")) {
		source, err := decodeText(data)
		if err != nil {
			return nil, err
		}
		return parseTable(source)
	}
	return parseOBO(unsafe.String(unsafe.SliceData(data), len(data)))
}

// decodeText reads UTF-8, or UTF-16 with its byte order mark.
func decodeText(data []byte) (string, error) {
	content, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(data))
	if err != nil || strings.ContainsRune(content, '\uFFFD') {
		return "", errors.New("it is not UTF-8 text; save it again as UTF-8")
	}
	return content, nil
}

func gunzip(data []byte) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	const typicalRatio = 7
	decompressed := bytes.NewBuffer(make([]byte, 0, typicalRatio*len(data)))
	_, err = reader.WriteTo(decompressed)
	return decompressed.Bytes(), err
}

var isoDate = regexp.MustCompile(`\d{4}-\d\d-\d\d`)

// parseRelease returns the date in a version such as hp/releases/2025-01-16, or else the version itself.
func parseRelease(version string) string {
	if date := isoDate.FindString(version); date != "" {
		return date
	}
	return version
}

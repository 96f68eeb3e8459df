package similarity

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/zstd"
)

// A stored file is one header line, with the format version and the SHA-256 of the rest, then Annotations as gob in zstd.
const (
	storeFormat  = 1
	storeFile    = "annotations.bin"
	headerLayout = "lamella-annotations %d %x\n"
)

//go:embed hpoa/annotations.bin
var builtinAnnotations []byte

// ReadBuiltin decodes a private copy of the built-in annotations.
func ReadBuiltin() (*Annotations, error) { return decode(builtinAnnotations) }

// Save writes a into directory, which must be a staging directory: the write is not atomic.
func (a *Annotations) Save(directory string) error {
	var body bytes.Buffer
	writer, err := zstd.NewWriter(&body, zstd.WithEncoderLevel(zstd.SpeedBestCompression))
	if err != nil {
		return err
	}
	if err := errors.Join(gob.NewEncoder(writer).Encode(a), writer.Close()); err != nil {
		return err
	}
	header := fmt.Appendf(nil, headerLayout, storeFormat, sha256.Sum256(body.Bytes()))
	return os.WriteFile(filepath.Join(directory, storeFile), append(header, body.Bytes()...), 0o600)
}

// ReadDigest identifies the annotations in directory without loading them. It returns "" if there are none.
func ReadDigest(directory string) (string, error) {
	file, err := os.Open(filepath.Join(directory, storeFile))
	if errors.Is(err, os.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", wrapReadError(directory, err)
	}
	defer func() { _ = file.Close() }()
	digest, err := readHeader(file)
	return fmt.Sprintf("%x", digest), wrapReadError(directory, err)
}

// Open loads the annotations that Save wrote to directory.
func Open(directory string) (*Annotations, error) {
	data, err := os.ReadFile(filepath.Join(directory, storeFile))
	if err != nil {
		return nil, wrapReadError(directory, err)
	}
	a, err := decode(data)
	return a, wrapReadError(directory, err)
}

func readHeader(reader io.Reader) (digest []byte, err error) {
	var format int
	if _, err := fmt.Fscanf(reader, headerLayout, &format, &digest); err != nil {
		return nil, fmt.Errorf("%s has an invalid header", storeFile)
	}
	if format != storeFormat {
		return nil, fmt.Errorf("%s has format %d, and this version of Lamella reads format %d", storeFile, format, storeFormat)
	}
	return digest, nil
}

func decode(data []byte) (*Annotations, error) {
	digest, err := readHeader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	_, body, _ := bytes.Cut(data, []byte("\n"))
	if actual := sha256.Sum256(body); !bytes.Equal(actual[:], digest) {
		return nil, fmt.Errorf("the checksum of %s differs from its header's", storeFile)
	}
	reader, err := zstd.NewReader(bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	a := &Annotations{}
	return a, gob.NewDecoder(reader).Decode(a)
}

func wrapReadError(directory string, cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("cannot read the annotations in %s: %w; add them again with `lamella ontology add --replace`", directory, cause)
}

package export

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/lamella-sql/lamella/corpus"
	"github.com/lamella-sql/lamella/internal/atomicfs"
	"github.com/lamella-sql/lamella/internal/output"
	"github.com/lamella-sql/lamella/internal/session"
	"github.com/lamella-sql/lamella/udf"
)

// write writes the rows of an export macro, atomically unless the destination is stdout or a special file.
func (o *Options) write(ctx context.Context, s *session.Session, query string) error {
	if o.isDirectory() {
		return atomicfs.WriteDirectory(o.Path, func(directory string) error {
			types := corpus.BratConfig{}
			err := forEachChunk(ctx, s, query, func(name, content string) error {
				if filepath.Ext(name) == ".ann" {
					types.Add(content)
				}
				return createFile(filepath.Join(directory, name), content)
			})
			if err != nil || o.Format != "brat" {
				return err
			}
			return createFile(filepath.Join(directory, "annotation.conf"), types.String())
		})
	}
	writeLines := func(w io.Writer) error {
		return forEachChunk(ctx, s, query, func(_, content string) error {
			_, err := io.WriteString(w, content+"\n")
			return err
		})
	}
	switch {
	case o.Path == "":
		return writeLines(s.Stdout())
	case strings.HasSuffix(o.Path, ".gz"):
		return output.WriteFile(o.Path, func(w io.Writer) error {
			compressor := gzip.NewWriter(w)
			return errors.Join(writeLines(compressor), compressor.Close())
		})
	}
	return output.WriteFile(o.Path, writeLines)
}

func forEachChunk(ctx context.Context, s *session.Session, query string, consume func(name, content string) error) error {
	return udf.EachRow(ctx, s.Conn, "SELECT coalesce(filename, ''), content::VARCHAR FROM ("+query+")", func(scan func(...any) error) error {
		var name, content string
		if err := scan(&name, &content); err != nil {
			return err
		}
		return consume(name, content)
	})
}

// createFile keeps the name, which is a document's or a patient's id, out of its errors.
func createFile(path, content string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		_, err = file.WriteString(content)
		err = errors.Join(err, file.Close())
	}
	if errors.Is(err, fs.ErrExist) {
		return errors.New("two ids differ only in letter case, and would be one file on this disk; make them distinct")
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write the file for an id: %w", pathErr.Err)
	}
	return err
}

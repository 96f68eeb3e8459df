package results

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/lamella-sql/lamella/internal/output"
	"github.com/lamella-sql/lamella/internal/runs"
	"github.com/lamella-sql/lamella/internal/session"
	"github.com/lamella-sql/lamella/udf"
)

// A Parquet file from lamella extract has a digest block between its last row group and its footer: a DocumentDigest
// for each document, their count as a uint64, and digestBlockMagic, all little-endian. Parquet readers locate the
// footer from the end of the file and the row groups by absolute offset, so they never read the block.
const (
	digestBlockMagic = "LAMELLA-DIGESTS1"
	digestSize       = 16
)

// A DigestRecorder collects the digest of each document in the same pass as the extraction, so it also works on a pipe.
type DigestRecorder struct {
	mutex   sync.Mutex
	digests []udf.DocumentDigest
}

// WrapQuery returns a query with the rows of documents, which records each row that it reads.
func (r *DigestRecorder) WrapQuery(s *session.Session, documents string) string {
	s.SetDigestRecorder(func(digests []udf.DocumentDigest) {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.digests = append(r.digests, digests...)
	})
	return fmt.Sprintf("FROM (%s) WHERE _record_digest(%s::VARCHAR, %s::VARCHAR)", documents, runs.IDDigest, runs.TextDigest("text"))
}

// InsertBlock adds the digest block to a complete Parquet file.
func (r *DigestRecorder) InsertBlock(file *os.File) error {
	footerOffset, fileSize, err := output.LocateParquetFooter(file)
	if err != nil {
		return err
	}
	footer := make([]byte, fileSize-footerOffset)
	if _, err := file.ReadAt(footer, footerOffset); err != nil {
		return err
	}
	slices.SortFunc(r.digests, func(a, b udf.DocumentDigest) int { return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Text, b.Text)) })
	digests := slices.Compact(r.digests)
	block := make([]byte, 0, digestSize*len(digests)+8+len(digestBlockMagic)+len(footer))
	for _, digest := range digests {
		block = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(block, digest.ID), digest.Text)
	}
	block = append(binary.LittleEndian.AppendUint64(block, uint64(len(digests))), digestBlockMagic...)
	_, err = file.WriteAt(append(block, footer...), footerOffset)
	return err
}

// readDigestBlock returns the digests in the Parquet file at path. found is false if it has no digest block.
func readDigestBlock(path string) (digests []udf.DocumentDigest, found bool, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, false, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	footerOffset, _, err := output.LocateParquetFooter(file)
	trailer := make([]byte, 8+len(digestBlockMagic))
	trailerOffset := footerOffset - int64(len(trailer))
	if err != nil || trailerOffset < 0 {
		return nil, false, err
	}
	if _, err := file.ReadAt(trailer, trailerOffset); err != nil || !bytes.HasSuffix(trailer, []byte(digestBlockMagic)) {
		return nil, false, err
	}
	count := binary.LittleEndian.Uint64(trailer)
	if count > uint64(trailerOffset)/digestSize {
		return nil, false, fmt.Errorf("%s is corrupt: it is too short for its %d document digests; extract it again", path, count)
	}
	block := make([]byte, count*digestSize)
	if _, err := file.ReadAt(block, trailerOffset-int64(len(block))); err != nil {
		return nil, false, err
	}
	for entry := range slices.Chunk(block, digestSize) {
		digests = append(digests, udf.DocumentDigest{ID: binary.LittleEndian.Uint64(entry), Text: binary.LittleEndian.Uint64(entry[8:])})
	}
	return digests, true, nil
}

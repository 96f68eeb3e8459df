package hub

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
)

var hexadecimal = regexp.MustCompile(`^[0-9a-f]+$`)

// Read returns a file, verified against its listed checksum. Downloaded bytes stay in the user's cache
// directory until RemoveDownloads, so that an interrupted download resumes.
func (r *Repository) Read(ctx context.Context, path string) ([]byte, error) {
	if _, err := r.Size(path); err != nil {
		return nil, err
	}
	file := r.files[path]
	cachePath, err := file.getCachePath(r.downloadDirectory)
	if err == nil {
		err = r.download(ctx, file, cachePath)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	data, err := os.ReadFile(cachePath)
	if err == nil && file.computeChecksum(data) != filepath.Base(cachePath) {
		return nil, errors.Join(fmt.Errorf("%s differs from its checksum; run the command again", path), os.Remove(cachePath))
	}
	return data, err
}

// RemoveDownloads deletes the files that Read has cached.
func (r *Repository) RemoveDownloads() {
	for _, file := range r.files {
		if cachePath, err := file.getCachePath(r.downloadDirectory); err == nil {
			_ = os.Remove(cachePath)
		}
	}
}

func (f fileEntry) getCachePath(directory string) (string, error) {
	checksum := f.OID
	if f.LFS != nil {
		checksum = f.LFS.OID
	}
	if !hexadecimal.MatchString(checksum) {
		return "", errors.New("the hub lists no checksum for it; if the model is gated, accept its terms on the hub and set HF_TOKEN")
	}
	return filepath.Join(directory, checksum), nil
}

func (f fileEntry) computeChecksum(data []byte) string {
	hash := sha256.New()
	if f.LFS == nil {
		hash = sha1.New()
		_, _ = fmt.Fprintf(hash, "blob %d\x00", len(data))
	}
	hash.Write(data)
	return hex.EncodeToString(hash.Sum(nil))
}

func (r *Repository) download(ctx context.Context, file fileEntry, cachePath string) (err error) {
	if err := os.MkdirAll(filepath.Dir(cachePath), 0o700); err != nil {
		return err
	}
	output, err := os.OpenFile(cachePath, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, output.Close()) }()
	offset, err := output.Seek(0, io.SeekEnd)
	if err != nil || offset >= file.Size {
		return err
	}
	address := fmt.Sprintf("%s/%s/resolve/%s/%s", r.client.endpoint, r.name, r.revision, (&url.URL{Path: file.Path}).EscapedPath())
	response, err := r.client.get(ctx, address, offset)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusPartialContent {
		if offset, err = 0, output.Truncate(0); err != nil {
			return err
		}
	}
	if _, err := io.CopyN(output, response.Body, file.Size-offset); err != nil {
		return fmt.Errorf("%w; run the command again to go on with the download", err)
	}
	return nil
}

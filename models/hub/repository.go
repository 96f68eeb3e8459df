package hub

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"regexp"
)

// A Repository is the files of one revision of a model.
type Repository struct {
	downloadDirectory string
	client            *client
	// revision is escaped as one path segment.
	name, revision string
	files          map[string]fileEntry
}

type fileEntry struct {
	Type string `json:"type"`
	Path string `json:"path"`
	Size int64  `json:"size"`
	// OID is the git blob hash. For a file in LFS that is the pointer's, and LFS has the content's SHA-256.
	OID string `json:"oid"`
	LFS *struct {
		OID string `json:"oid"`
	} `json:"lfs"`
}

var (
	repositoryName = regexp.MustCompile(`^\w[\w.-]*/\w[\w.-]*$`)
	// nextPageLink matches the next page's URL in a Link header.
	nextPageLink = regexp.MustCompile(`<([^>]*)>[^<]*;\s*rel="?next\b`)
)

// OpenRepository lists the files of the model owner/name.
func OpenRepository(ctx context.Context, name string, config Config) (*Repository, error) {
	if !repositoryName.MatchString(name) {
		return nil, errors.New("give the model as owner/name, such as Xenova/all-MiniLM-L6-v2")
	}
	client, err := newClient(config)
	if err != nil {
		return nil, err
	}
	r := &Repository{config.DownloadDirectory, client, name, url.PathEscape(cmp.Or(config.Revision, "main")), map[string]fileEntry{}}
	visited := map[string]bool{}
	for page := fmt.Sprintf("%s/api/models/%s/tree/%s?recursive=true", client.endpoint, name, r.revision); page != ""; {
		if visited[page] {
			return nil, fmt.Errorf("%s: the hub's file list repeats a page; check HF_ENDPOINT", name)
		}
		visited[page] = true
		if page, err = r.readPage(ctx, page); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return r, nil
}

// readPage adds one page of the file list, and returns the next page's URL, or "" after the last.
func (r *Repository) readPage(ctx context.Context, address string) (string, error) {
	response, err := r.client.get(ctx, address, 0)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	var entries []fileEntry
	if err := json.NewDecoder(response.Body).Decode(&entries); err != nil {
		return "", fmt.Errorf("the hub's file list is invalid: %w", err)
	}
	for _, entry := range entries {
		if entry.Type != "directory" {
			r.files[entry.Path] = entry
		}
	}
	for _, header := range response.Header.Values("Link") {
		if match := nextPageLink.FindStringSubmatch(header); match != nil {
			next, err := response.Request.URL.Parse(match[1])
			if err != nil {
				return "", errors.New("the hub's file list has an invalid link to its next page")
			}
			return next.String(), nil
		}
	}
	return "", nil
}

// Size returns a file's size in bytes, or fs.ErrNotExist.
func (r *Repository) Size(path string) (int64, error) {
	file, listed := r.files[path]
	if !listed {
		return 0, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	}
	return file.Size, nil
}

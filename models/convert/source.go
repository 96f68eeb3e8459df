package convert

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// A Source is a model's files in Hugging Face's layout, on the hub or on disk. Paths are relative, with slashes.
type Source interface {
	// Size returns a file's size in bytes, or an error if there is no such file.
	Size(path string) (int64, error)
	Read(ctx context.Context, path string) ([]byte, error)
}

// Directory is a Source on disk.
type Directory string

// Size implements Source.
func (d Directory) Size(path string) (int64, error) {
	info, err := os.Stat(filepath.Join(string(d), path))
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

// Read implements Source.
func (d Directory) Read(_ context.Context, path string) ([]byte, error) {
	return os.ReadFile(filepath.Join(string(d), path))
}

func hasFile(source Source, path string) bool {
	_, err := source.Size(path)
	return err == nil
}

func readJSON(ctx context.Context, source Source, path string, value any) error {
	data, err := source.Read(ctx, path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

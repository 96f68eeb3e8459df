package tests

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// float16Model computes the logits of storedBundle, in float16 and with its weights in an external file.
var float16Model = filepath.Join(repository, "tests", "testdata", "float16-external")

func TestPullPrivateModelWithExternalDataAndFloat16Outputs(t *testing.T) {
	directory := t.TempDir()
	t.Setenv("LAMELLA_CACHE", directory)
	var listing []map[string]any
	for _, path := range []string{"config.json", "tokenizer.json", "onnx/model.onnx", "onnx/model.onnx_data"} {
		content := load(t, float16Model, path)
		listing = append(listing, map[string]any{"path": path, "size": len(content), "lfs": map[string]string{"oid": fmt.Sprintf("%x", sha256.Sum256([]byte(content)))}})
	}
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Authorization") != "Bearer hf_marker":
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/api/models/owner/lookup/tree/v2":
			_ = json.NewEncoder(w).Encode(listing)
		default:
			http.StripPrefix("/owner/lookup/resolve/v2", http.FileServer(http.Dir(float16Model))).ServeHTTP(w, r)
		}
	}))
	defer hub.Close()
	t.Setenv("HF_ENDPOINT", hub.URL)
	t.Setenv("HF_TOKEN", "")
	pull := []string{"models", "pull", "owner/lookup", "--revision", "v2"}
	refusal(t, directory, pull, "401", "set HF_TOKEN")
	t.Setenv("HF_TOKEN", "hf_marker")
	if got := finish(t, command(t, directory, pull...)); got.status != 0 || strings.Contains(got.stdout+got.stderr, "hf_marker") {
		t.Fatalf("got %+v", got)
	}
	assertLookupRows(t, "lookup")
}

func TestAddModelWithoutItsExternalDataNamesTheFile(t *testing.T) {
	directory := t.TempDir()
	t.Setenv("LAMELLA_CACHE", directory)
	copyBundle(t, float16Model, filepath.Join(directory, "lookup"))
	if err := os.Remove(filepath.Join(directory, "lookup", "onnx", "model.onnx_data")); err != nil {
		t.Fatal(err)
	}
	refusal(t, directory, []string{"models", "add", "lookup"}, "external data", "model.onnx_data")
}

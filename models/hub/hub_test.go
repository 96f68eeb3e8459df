package hub

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

const (
	testToken = "hf_marker"
	weights   = "0123456789"
	treePath  = "/api/models/owner/name/tree/"
)

var weightsListing = fmt.Sprintf(`[{"type": "file", "path": "onnx/a #1.onnx", "size": 10, "oid": "00", "lfs": {"oid": "%x"}}]`, sha256.Sum256([]byte(weights)))

func startServer(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func openRepository(t *testing.T, config Config) *Repository {
	t.Helper()
	config.DownloadDirectory = cmp.Or(config.DownloadDirectory, t.TempDir())
	repository, err := OpenRepository(t.Context(), "owner/name", config)
	if err != nil {
		t.Fatal(err)
	}
	return repository
}

func TestPagedListingRevisionAndTokenScope(t *testing.T) {
	storage := startServer(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Errorf("the token was sent to another server, for %s", r.URL)
		}
		_, _ = fmt.Fprint(w, map[string]string{"/page3": weightsListing, "/blob": weights}[r.URL.Path])
	})
	endpoint := startServer(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+testToken {
			t.Errorf("no token for %s", r.URL)
		}
		switch r.RequestURI {
		case treePath + "refs%2Fpr%2F1?recursive=true":
			w.Header().Set("Link", `</first>; rel="prev", </page2?cursor=a,b>; rel="next"`)
			_, _ = fmt.Fprint(w, `[{"type": "directory", "path": "onnx"}]`)
		case "/page2?cursor=a,b":
			w.Header().Set("Link", "<"+storage+`/page3>; rel="next"`)
			// The hash is that of git hash-object.
			_, _ = fmt.Fprint(w, `[{"type": "file", "path": "config.json", "size": 2, "oid": "9e26dfeeb6e641a33dae4961196235bdb965b21b"}]`)
		case "/owner/name/resolve/refs%2Fpr%2F1/config.json":
			http.Redirect(w, r, "/cached", http.StatusTemporaryRedirect)
		case "/cached":
			_, _ = fmt.Fprint(w, "{}")
		case "/owner/name/resolve/refs%2Fpr%2F1/onnx/a%20%231.onnx":
			http.Redirect(w, r, storage+"/blob", http.StatusFound)
		default:
			http.NotFound(w, r)
		}
	})
	repository := openRepository(t, Config{Endpoint: endpoint + "/", Token: testToken + "\n", Revision: "refs/pr/1"})
	for path, expected := range map[string]string{"config.json": "{}", "onnx/a #1.onnx": weights} {
		if data, err := repository.Read(t.Context(), path); string(data) != expected || err != nil {
			t.Errorf("%s: got %q, %v", path, data, err)
		}
	}
	if _, err := repository.Size("onnx"); err == nil {
		t.Error("a directory is listed as a file")
	}
}

func TestErrorsNameTheCauseAndNeverTheToken(t *testing.T) {
	for _, c := range []struct {
		status                         int
		header, value, token, expected string
	}{
		{401, "X-Error-Code", "RepoNotFound", "", "401 Unauthorized: check the model's name; if it is private, set HF_TOKEN"},
		{401, "X-Error-Message", "Invalid " + testToken, testToken, "check that HF_TOKEN is valid"},
		{403, "X-Error-Code", "GatedRepo", testToken, "accept its terms"},
		{404, "X-Error-Code", "RevisionNotFound", "", "the revision does not exist"},
		{429, "RateLimit", `"api";r=0;t=240`, "", "retry in 4m0s, or set HF_TOKEN"},
		{429, "Retry-After", "0", testToken, "the rate limit is reached"},
		{503, "Retry-After", "0", "", "503 Service Unavailable"},
		{200, "Link", `<?recursive=true>; rel="next"`, "", "repeats a page"},
		{200, "Server", "mock", testToken + "\n" + testToken, `header field value for "Authorization"`},
	} {
		endpoint := startServer(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set(c.header, c.value)
			w.WriteHeader(c.status)
			_, _ = fmt.Fprint(w, "[] "+testToken)
		})
		_, err := OpenRepository(t.Context(), "owner/name", Config{Endpoint: endpoint, Token: c.token})
		if err == nil || !strings.Contains(err.Error(), c.expected) || strings.Contains(err.Error(), testToken) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestDownloadIsRetriedVerifiedAndResumed(t *testing.T) {
	var requestCount atomic.Int64
	endpoint := startServer(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, treePath) {
			_, _ = fmt.Fprint(w, weightsListing)
			return
		}
		switch requestCount.Add(1) {
		case 1:
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
		case 2:
			_, _ = fmt.Fprint(w, "9876543210")
		case 3:
			_, _ = fmt.Fprint(w, weights[:4])
		default:
			if got := r.Header.Get("Range"); got != "bytes=4-" {
				t.Errorf("got the range %q, expected bytes=4-", got)
			}
			http.ServeContent(w, r, "", time.Time{}, strings.NewReader(weights))
		}
	})
	repository := openRepository(t, Config{Endpoint: endpoint})
	for _, expected := range []string{"differs from its checksum", "again to go on"} {
		if _, err := repository.Read(t.Context(), "onnx/a #1.onnx"); err == nil || !strings.Contains(err.Error(), expected) {
			t.Fatalf("got %v, expected %q", err, expected)
		}
	}
	if data, err := repository.Read(t.Context(), "onnx/a #1.onnx"); string(data) != weights || err != nil {
		t.Errorf("got %q, %v", data, err)
	}
}

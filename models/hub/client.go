// Package hub downloads a model's files from the Hugging Face hub, or from a mirror of it.
package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Config selects a hub, and the revision to read. The zero value reads main from huggingface.co, anonymously.
type Config struct {
	Endpoint string
	// Token is sent only to the scheme, host and port of Endpoint, and is in no error.
	Token string
	// Revision is a branch, a tag or a commit hash.
	Revision string
	// DownloadDirectory keeps verified files, so that an interrupted pull resumes.
	DownloadDirectory string
}

const (
	// A rate-limited request is repeated up to maxRetries times, if the hub's delay is at most maxRetryDelay.
	maxRetries    = 3
	maxRetryDelay = 30 * time.Second
)

type client struct {
	endpoint *url.URL
	token    string
}

func newClient(config Config) (*client, error) {
	endpoint, err := url.Parse(strings.TrimRight(cmp.Or(config.Endpoint, "https://huggingface.co"), "/"))
	if err != nil || endpoint.Host == "" {
		return nil, errors.New("HF_ENDPOINT is not a URL such as https://huggingface.co")
	}
	return &client{endpoint, strings.TrimSpace(config.Token)}, nil
}

// RoundTrip adds the token for each hop separately: http.Client would forward a header to subdomains and other ports.
func (c *client) RoundTrip(request *http.Request) (*http.Response, error) {
	if c.token != "" && request.URL.Scheme == c.endpoint.Scheme && strings.EqualFold(request.URL.Host, c.endpoint.Host) {
		request = request.Clone(request.Context())
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	return http.DefaultTransport.RoundTrip(request)
}

// get returns a successful response for the bytes of address from offset on. The server may ignore offset.
func (c *client) get(ctx context.Context, address string, offset int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	for retryCount := 0; ; retryCount++ {
		response, err := (&http.Client{Transport: c}).Do(request)
		if err != nil {
			// The URL is dropped, since that of a redirect holds a signature.
			return nil, fmt.Errorf("the request to %s failed: %w", request.URL.Host, errors.Unwrap(err))
		}
		if response.StatusCode/100 == 2 {
			return response, nil
		}
		_ = response.Body.Close()
		delay := parseRetryDelay(response.Header)
		if response.StatusCode != http.StatusTooManyRequests || retryCount == maxRetries || delay > maxRetryDelay {
			return nil, fmt.Errorf("the hub returned %d %s: %s", response.StatusCode, http.StatusText(response.StatusCode), c.explainFailure(response))
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(delay):
		}
	}
}

// rateLimitReset matches the seconds in a RateLimit header, such as "api";r=0;t=55.
var rateLimitReset = regexp.MustCompile(`;\s*t\s*=\s*(\d+)`)

func parseRetryDelay(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if match := rateLimitReset.FindStringSubmatch(header.Get("RateLimit")); match != nil {
		value = match[1]
	}
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(time.Until(date).Round(time.Second), 0)
	}
	return 2 * time.Second
}

// explainFailure returns the cause and the fix. It quotes nothing from the response, which could repeat the token.
func (c *client) explainFailure(response *http.Response) string {
	tokenAdvice := "set HF_TOKEN to an access token"
	if c.token != "" {
		tokenAdvice = "check that HF_TOKEN is valid and has access to it"
	}
	switch code, status := response.Header.Get("X-Error-Code"), response.StatusCode; {
	case code == "RevisionNotFound":
		return "the revision does not exist; give --revision a branch, tag or commit of this model"
	case code == "GatedRepo":
		return "the model is gated; accept its terms on the hub, and " + tokenAdvice
	case status == http.StatusUnauthorized || status == http.StatusForbidden || status == http.StatusNotFound:
		return "check the model's name; if it is private, " + tokenAdvice
	case status == http.StatusTooManyRequests && c.token == "":
		return fmt.Sprintf("the rate limit is reached; retry in %s, or set HF_TOKEN for a higher limit", parseRetryDelay(response.Header))
	case status == http.StatusTooManyRequests:
		return fmt.Sprintf("the rate limit is reached; retry in %s", parseRetryDelay(response.Header))
	}
	return "retry later"
}

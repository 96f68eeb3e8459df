package tests

import (
	"errors"
	"flag"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lamella-sql/lamella/udf"
)

var update = flag.Bool("update", false, "write docs/reference.md, and the outputs that the docs show")

// examplePattern matches a block of SQL or shell, and any block of output straight after it.
var examplePattern = regexp.MustCompile("(?ms)^```(sql|sh)\n(.*?)^```\n(?:\n?```text\n(.*?)^```\n)?")

// scoreTolerance allows for the rounding of 8-bit inference on other processors.
const scoreTolerance = 0.02

var (
	decimalPattern = regexp.MustCompile(`\b(0\.\d+|1\.0+)\b`)
	// paddingPattern matches a table's padding, which depends on the number of digits in a score.
	paddingPattern = regexp.MustCompile(`[ ─]+`)
)

// matchesOutput compares decimals in [0, 1] within scoreTolerance, and all else but padding exactly.
func matchesOutput(actual, expected string) bool {
	mask := func(output string) string {
		return paddingPattern.ReplaceAllString(decimalPattern.ReplaceAllString(output, "\x00"), "")
	}
	return mask(actual) == mask(expected) &&
		slices.EqualFunc(decimalPattern.FindAllString(actual, -1), decimalPattern.FindAllString(expected, -1), func(a, b string) bool {
			// decimalPattern matches only valid numbers.
			x, _ := strconv.ParseFloat(a, 64)
			y, _ := strconv.ParseFloat(b, 64)
			return math.Abs(x-y) <= scoreTolerance
		})
}

func TestOutputComparisonChecksScores(t *testing.T) {
	for actual, expected := range map[string]bool{"│ a │ 0.995 │": true, "│ a │ 1.0   │": true, "│ a │ 0.95 │": false, "│ b │ 0.99 │": false, "│ a │ │": false} {
		if matchesOutput(actual, "│ a │ 0.99 │") != expected {
			t.Errorf("matchesOutput(%q) is not %t", actual, expected)
		}
	}
}

// TestDocs runs each page's SQL, and its shell blocks that call lamella, in order in a copy of docs/samples.
func TestDocs(t *testing.T) {
	pages, _ := filepath.Glob(filepath.Join(repository, "docs", "*.md"))
	for _, path := range append(pages, filepath.Join(repository, "README.md")) {
		if filepath.Base(path) == "reference.md" {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			directory, cache := copySamples(t), t.TempDir()
			page := examplePattern.ReplaceAllStringFunc(load(t, path), func(block string) string {
				parts := examplePattern.FindStringSubmatch(block)
				language, code, expected := parts[1], parts[2], parts[3]
				cmd := command(t, directory, "query", "--", code)
				if language == "sh" {
					if !regexp.MustCompile(`(?m)(^|\| )(bin/)?lamella\b`).MatchString(code) {
						return block
					}
					cmd = exec.CommandContext(t.Context(), "bash", "-eo", "pipefail", "-c", strings.ReplaceAll(code, "bin/lamella", "lamella"))
				}
				cmd.Dir = directory
				cmd.Env = append(os.Environ(), "LAMELLA_CACHE="+cache, "PATH="+filepath.Join(repository, "bin")+":"+os.Getenv("PATH"))
				got := finish(t, cmd)
				if got.status != 0 || expected != "" && !matchesOutput(got.stdout, expected) && !*update {
					t.Errorf("%s\ngot status %d\n%s%s\nexpected\n%s", code, got.status, got.stdout, got.stderr, expected)
				}
				if expected == "" || got.status != 0 {
					return block
				}
				return strings.TrimSuffix(block, expected+"```\n") + got.stdout + "```\n"
			})
			if *update {
				save(t, filepath.Dir(path), filepath.Base(path), page)
			}
		})
	}
}

func TestReferenceIsCurrent(t *testing.T) {
	t.Parallel()
	directory := copySamples(t)
	page, err := udf.Reference(func(query string) (string, error) {
		cmd := command(t, directory, "query", "--", query)
		cmd.Env = append(os.Environ(), "LAMELLA_CACHE="+t.TempDir())
		if got := finish(t, cmd); got.status == 0 {
			return got.stdout, nil
		} else {
			return "", errors.New(got.stderr)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	if *update {
		save(t, filepath.Join(repository, "docs"), "reference.md", page)
	}
	if !matchesOutput(page, load(t, repository, "docs", "reference.md")) {
		t.Error("docs/reference.md is out of date; run make reference")
	}
}

func TestDocsLinkToFilesThatExist(t *testing.T) {
	pages, _ := filepath.Glob(filepath.Join(repository, "docs", "*.md"))
	readme := load(t, repository, "README.md")
	for _, path := range append(pages, filepath.Join(repository, "README.md")) {
		if name := filepath.Base(path); name != "README.md" && !strings.Contains(readme, "docs/"+name) {
			t.Errorf("the README does not list docs/%s", name)
		}
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+)(#[^)]*)?\)`).FindAllStringSubmatch(load(t, path), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), link[1])); err != nil {
				t.Errorf("%s links to %s, which is missing", path, link[1])
			}
		}
	}
}

package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func output(t *testing.T, name string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir = repository
	got := finish(t, cmd)
	if got.status != 0 {
		t.Fatalf("%s: %s", name, got.stderr)
	}
	return got.stdout
}

func TestImportsRunOneWay(t *testing.T) {
	const root = "github.com/lamella-sql/lamella"
	const module = root + "/"
	// A package may import those of later layers, and those of its own group. A leaf imports none, and any package may import it.
	leaves := []string{"engine/text", "internal/schema", "internal/delimited", "internal/xmlscan", "internal/atomicfs"}
	layers := map[string]int{"cmd": 1, "internal/cli": 2, "internal": 3, root: 4, "udf": 5, "engine": 6, "corpus": 7, "sql": 7, "index": 7, "models": 7}
	getGroup := func(path string) string {
		if layers[path] > 0 {
			return path
		}
		return strings.Split(path, "/")[0]
	}
	isAllowed := func(from, to string) bool {
		if from == "engine" && (to == "corpus" || to == "sql") {
			return false
		}
		return from == to || 0 < layers[from] && layers[from] < layers[to]
	}
	owners := map[string]string{"github.com/duckdb/": "udf", "github.com/yalue/": "engine/infer", "github.com/daulet/": "engine/infer"}
	seen := 0
	for line := range strings.Lines(output(t, "go", "list", "-f", "{{.ImportPath}} {{join .Imports \" \"}}", "./...")) {
		fields := strings.Fields(line)
		from := strings.TrimPrefix(fields[0], module)
		for _, path := range fields[1:] {
			for prefix, owner := range owners {
				if strings.HasPrefix(path, prefix) && from != owner {
					t.Errorf("%s imports %s, which only %s may know", from, path, owner)
				}
			}
			to, ours := strings.CutPrefix(path, module)
			if !ours && path != root {
				continue
			}
			seen++
			if slices.Contains(leaves, from) || !slices.Contains(leaves, to) && !isAllowed(getGroup(from), getGroup(to)) {
				t.Errorf("%s imports %s", from, to)
			}
		}
	}
	if seen == 0 {
		t.Error("go list showed none of the project's imports")
	}
}

func TestTrackedFilesStayUnder120MB(t *testing.T) {
	if _, err := os.Stat(filepath.Join(repository, ".git")); err != nil {
		t.Skip("not a git checkout")
	}
	total := int64(0)
	for name := range strings.SplitSeq(strings.TrimSuffix(output(t, "git", "ls-files", "-z"), "\x00"), "\x00") {
		if info, err := os.Lstat(filepath.Join(repository, name)); err == nil {
			total += info.Size()
		}
	}
	if total > 120e6 {
		t.Errorf("tracked files take %d bytes", total)
	}
}

func TestArchitecturePageListsEveryPackage(t *testing.T) {
	_, table, _ := strings.Cut(load(t, repository, "docs", "architecture.md"), "| Package |")
	table, _, _ = strings.Cut(table, "\n\n")
	var listed []string
	for _, row := range strings.Split(table, "\n")[2:] {
		listed = append(listed, strings.Fields(strings.NewReplacer("`", "", ",", "").Replace(strings.Split(row, "|")[1]))...)
	}
	actual := strings.Fields(strings.ReplaceAll(output(t, "go", "list", "-tags", "duckdb_use_static_lib", "./..."), "github.com/lamella-sql/lamella/", ""))
	actual[slices.Index(actual, "github.com/lamella-sql/lamella")] = "lamella"
	slices.Sort(listed)
	if slices.Sort(actual); !slices.Equal(listed, actual) {
		t.Errorf("docs/architecture.md lists\n%v\nexpected\n%v", listed, actual)
	}
}

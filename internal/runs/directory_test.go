package runs

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lamella-sql/lamella/corpus"
)

func requireNoError(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func assertErrorContains(t *testing.T, err error, expected string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), expected) {
		t.Errorf("got error %v, expected %q", err, expected)
	}
}

func writePart(rowsPath, indexPath string) error {
	return errors.Join(os.WriteFile(rowsPath, nil, 0o600), os.WriteFile(indexPath, nil, 0o600))
}

// createRun returns an open run directory with part 1 committed.
func createRun(t *testing.T) *runDirectory {
	t.Helper()
	d, err := openDirectory(t.TempDir(), map[string]string{"model": "a"})
	requireNoError(t, err)
	t.Cleanup(func() { _ = d.close() })
	requireNoError(t, d.addPart(0, writePart))
	return d
}

// assertPartsAfterReopening closes d, opens it again, and checks that its only part is expectedPart.
func assertPartsAfterReopening(t *testing.T, d *runDirectory, expectedPart int) {
	t.Helper()
	requireNoError(t, d.close())
	reopened, err := openDirectory(d.path, d.Settings)
	requireNoError(t, err)
	requireNoError(t, reopened.close())
	rowsPaths, _ := filepath.Glob(d.joinPath("part-*"))
	nestedPaths, _ := filepath.Glob(d.joinPath("*/part-*"))
	expected := []string{d.joinPath(formatRowsPath(expectedPart)), d.joinPath(formatIndexPath(expectedPart))}
	if actual := slices.Concat(rowsPaths, nestedPaths); !slices.Equal(actual, expected) || !slices.Equal(reopened.Parts, []int{expectedPart}) {
		t.Errorf("got parts %v in %q, expected %q", reopened.Parts, actual, expected)
	}
}

func TestCrashDuringReplacementLeavesOnePart(t *testing.T) {
	for _, committedPart := range []int{1, 2} {
		d := createRun(t)
		requireNoError(t, writePart(d.joinPath(formatStagedPath(formatRowsPath(2))), d.joinPath(formatStagedPath(formatIndexPath(2)))))
		d.Parts = []int{committedPart}
		requireNoError(t, d.writeManifest())
		assertPartsAfterReopening(t, d, committedPart)
	}
}

func TestFailedWriteKeepsTheReplacedPart(t *testing.T) {
	d := createRun(t)
	assertErrorContains(t, d.addPart(1, func(rowsPath, indexPath string) error {
		return errors.Join(writePart(rowsPath, indexPath), errors.New("disk full"))
	}), "disk full")
	assertPartsAfterReopening(t, d, 1)
}

func TestOpenRejectsSecondWriterAndOtherSettings(t *testing.T) {
	d := createRun(t)
	_, err := openDirectory(d.path, d.Settings)
	assertErrorContains(t, err, "another lamella is writing")
	requireNoError(t, d.close())
	_, err = openDirectory(d.path, map[string]string{"model": "b"})
	assertErrorContains(t, err, "model was [a] and is now [b]")
}

func TestRunIsCompleteOnlyAfterFinish(t *testing.T) {
	d := createRun(t)
	assertErrorContains(t, CheckComplete(d.path), "incomplete")
	requireNoError(t, d.finish(func(path string) error { return os.WriteFile(path, nil, 0o600) }), CheckComplete(d.path))
}

func TestParseManifestRejectsInvalidData(t *testing.T) {
	for data, expected := range map[string]string{
		"{": corpus.RunManifest + " is corrupt", `{"format": 2, "settings": {}}`: "is corrupt", `{"format": 99}`: "upgrade Lamella",
	} {
		_, err := parseManifest([]byte(data), nil)
		assertErrorContains(t, err, expected)
	}
}

func TestIndexSetCountMatchesMembership(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	set := indexSet{random.Uint64(), random.Uint64(), 1 << 63}
	memberCount := 0
	for index := range 300 {
		if set.has(index) {
			memberCount++
		}
	}
	if memberCount != set.count() || !set.has(191) || set.has(128) {
		t.Errorf("%x: %d members, and count() = %d", set, memberCount, set.count())
	}
}

package models

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func assertErrorContains(t *testing.T, err error, expected string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), expected) {
		t.Errorf("got %v, expected an error with %q", err, expected)
	}
}

var sample = Contents{
	Manifest: Manifest{Tasks: []string{"ner"}, Method: "test", Labels: []Label{{Name: "drug", Threshold: 0.5}}, Settings: []byte(`{"inner": {"size": 3}}`)},
	Files:    map[string][]byte{"tables/a.bin": []byte("weights")},
}

// installSample installs the bundle "sample" in a new cache directory, with no built-in bundles.
func installSample(t *testing.T) (*Catalog, *Bundle) {
	t.Helper()
	home := t.TempDir()
	requireNoError(t, os.Mkdir(filepath.Join(home, "models"), 0o700))
	catalog := NewCatalog(home, t.TempDir())
	requireNoError(t, catalog.Install("sample", sample, func(string) error { return nil }))
	bundle, err := catalog.Find("sample", "ner")
	requireNoError(t, err)
	return catalog, bundle
}

func TestReadVerifiesChecksums(t *testing.T) {
	_, bundle := installSample(t)
	if data, err := bundle.Read("tables/a.bin"); string(data) != "weights" || err != nil {
		t.Errorf("got %q, %v", data, err)
	}
	requireNoError(t, os.WriteFile(filepath.Join(bundle.Directory, "tables", "a.bin"), []byte("changed"), 0o600))
	_, err := bundle.Read("tables/a.bin")
	assertErrorContains(t, err, "checksum")
	_, err = bundle.Read("unlisted")
	assertErrorContains(t, err, "does not list")
}

func TestFailedInstallLeavesNothing(t *testing.T) {
	catalog, bundle := installSample(t)
	reject := func(string) error { return errors.New("rejected") }
	assertErrorContains(t, catalog.Install("other", sample, reject), "rejected")
	assertErrorContains(t, catalog.Install("SAMPLE", sample, reject), "exists")
	assertErrorContains(t, catalog.Install("../other", sample, reject), "letters, digits")
	if entries, _ := os.ReadDir(filepath.Dir(bundle.Directory)); len(entries) != 1 {
		t.Errorf("got %v, expected only sample", entries)
	}
}

func TestFindChecksTheTaskAndOmitsAnUnknownName(t *testing.T) {
	catalog, _ := installSample(t)
	_, err := catalog.Find("sample", "phenotypes")
	assertErrorContains(t, err, "is for ner, not phenotypes")
	if _, err = catalog.Find("a patient's note", "ner"); err == nil || strings.Contains(err.Error(), "patient") {
		t.Errorf("got %v", err)
	}
}

func TestReadSettingsRejectsNestedUnknownKeys(t *testing.T) {
	_, bundle := installSample(t)
	var matching struct{ Inner struct{ Size int } }
	if err := bundle.ReadSettings(&matching); err != nil || matching.Inner.Size != 3 {
		t.Errorf("got %+v, %v", matching, err)
	}
	assertErrorContains(t, bundle.ReadSettings(&struct{ Inner struct{ Width int } }{}), `unknown field "size"`)
}

func TestCopyWithThresholdsLeavesTheOriginal(t *testing.T) {
	catalog, bundle := installSample(t)
	directory := filepath.Join(t.TempDir(), "copy")
	assertErrorContains(t, bundle.CopyWithThresholds(directory, map[string]float64{"gene": 0.9}), `no class "gene"`)
	requireNoError(t, bundle.CopyWithThresholds(directory, map[string]float64{"drug": 0.9}))
	copied, err := catalog.Find(directory, "ner")
	requireNoError(t, err)
	if got := []float64{bundle.Labels[0].Threshold, copied.Labels[0].Threshold}; !slices.Equal(got, []float64{0.5, 0.9}) {
		t.Errorf("got the thresholds %v, expected 0.5 and 0.9", got)
	}
}

func TestFindNoticesAReplacedBundle(t *testing.T) {
	catalog, original := installSample(t)
	if cached, _ := catalog.Find("sample", "ner"); cached != original {
		t.Error("an unchanged manifest was decoded again")
	}
	requireNoError(t, catalog.Remove("sample"))
	if _, err := catalog.Find("sample", "ner"); !errors.Is(err, ErrUnknownModel) {
		t.Errorf("got %v after Remove", err)
	}
	replacement := sample
	replacement.Manifest.WeightBits = 7
	requireNoError(t, catalog.Install("sample", replacement, func(string) error { return nil }))
	if bundle, err := catalog.Find("sample", "ner"); err != nil || bundle.WeightBits != 7 {
		t.Errorf("got %+v, %v", bundle, err)
	}
}

func TestBuiltInBundlesShareDifferentFilesOfOneName(t *testing.T) {
	catalog, _ := installSample(t)
	root := filepath.Join(catalog.home, "models")
	requireNoError(t, os.Mkdir(filepath.Join(root, sharedDirectory), 0o700))
	for _, name := range []string{"first", "second"} {
		contents := Contents{sample.Manifest, map[string][]byte{"a.bin": []byte(name)}}
		requireNoError(t, contents.write(filepath.Join(root, name), func(string) error { return nil }))
		requireNoError(t, os.Rename(filepath.Join(root, name, "a.bin"), filepath.Join(root, sharedDirectory, computeDigest([]byte(name))[:12]+"-a.bin")))
		bundle, err := catalog.Find(name, "")
		requireNoError(t, err)
		if data, err := bundle.Read("a.bin"); string(data) != name || err != nil {
			t.Errorf("%s: got %q, %v", name, data, err)
		}
	}
}

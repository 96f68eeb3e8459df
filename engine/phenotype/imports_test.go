package phenotype

import (
	"go/build"
	"path"
	"slices"
	"testing"
)

func TestStepsDoNotImportEachOther(t *testing.T) {
	steps := []string{"span", "matcher", "linking", "assertion", "measurement"}
	for _, step := range steps {
		pkg, err := build.ImportDir("../"+step, 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, imported := range pkg.Imports {
			if slices.Contains(steps, path.Base(imported)) {
				t.Errorf("%s imports %s; only package phenotype composes the steps", step, imported)
			}
		}
	}
}

package engine

import (
	"errors"
	"fmt"

	"github.com/lamella-sql/lamella/models"
)

// checkThreshold accepts a value in [0, 1], or nil for the model's default.
func checkThreshold(threshold *float64) error {
	if threshold == nil || *threshold >= 0 && *threshold <= 1 {
		return nil
	}
	return errors.New("threshold must be from 0 to 1")
}

// chooseThreshold returns requested or, if that is nil, the threshold of the bundle's only label.
func chooseThreshold(bundle *models.Bundle, requested *float64) (float64, error) {
	switch {
	case len(bundle.Labels) != 1:
		return 0, bundle.WrapCorrupt(models.ManifestFile, fmt.Errorf("expected 1 label, which holds the threshold, got %d", len(bundle.Labels)))
	case requested == nil:
		return bundle.Labels[0].Threshold, nil
	}
	return *requested, checkThreshold(requested)
}

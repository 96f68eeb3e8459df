package models

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// ReadSettings decodes the manifest's settings into value, which must declare every setting
// of the bundle's method: an unknown key, at any depth, is an error.
func (b *Bundle) ReadSettings(value any) error {
	if len(b.Settings) == 0 {
		return b.WrapCorrupt(ManifestFile, fmt.Errorf("the method %s requires settings", b.Method))
	}
	decoder := json.NewDecoder(bytes.NewReader(b.Settings))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(value); err != nil {
		return b.WrapCorrupt(ManifestFile, fmt.Errorf("invalid settings for the method %s: %w", b.Method, err))
	}
	return nil
}

// ReadOptionalSettings is ReadSettings for a method whose manifest may omit its settings.
func (b *Bundle) ReadOptionalSettings(value any) error {
	if len(b.Settings) == 0 {
		return nil
	}
	return b.ReadSettings(value)
}

// CheckLabelSetting returns an error unless label, the value of b's setting key, is empty or a label of part.
func (b *Bundle) CheckLabelSetting(key, label string, part *Bundle) error {
	if names := Names(part.Labels); label != "" && !slices.Contains(names, label) {
		return b.WrapCorrupt(ManifestFile, fmt.Errorf("invalid settings: %s=%q is not a label of the model %s, which has %s",
			key, label, part.Name, strings.Join(names, ", ")))
	}
	return nil
}

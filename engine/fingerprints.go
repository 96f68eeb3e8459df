package engine

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/lamella-sql/lamella/models"
)

// A Fingerprint identifies all that a task's rows depend on in its bundles and its ontology.
// The ontology's fields are empty if it uses none, and a built-in ontology has a release but no hash.
type Fingerprint struct{ ModelHash, OntologyHash, OntologyRelease string }

// ComputeFingerprint takes the values of the options model and ontology; "" is the default.
func (e *Engine) ComputeFingerprint(task, model, ontology string) (Fingerprint, error) {
	bundle, err := e.Catalog.Find(model, task)
	if err != nil {
		return Fingerprint{}, err
	}
	fingerprint := Fingerprint{ModelHash: bundle.Hash}
	components, err := e.Catalog.OpenComponents(bundle)
	if len(components) > 0 {
		fingerprint.ModelHash = fmt.Sprintf("%x", sha256.Sum256([]byte(combineHashes(bundle, components))))
	}
	if err == nil && (task == taskNER || task == taskRelations) {
		var l *conceptLinker
		if l, err = e.loadConcepts(context.Background(), bundle, bundle.Labels, ontology); err == nil {
			fingerprint.OntologyHash, fingerprint.OntologyRelease = l.getFingerprint(ontology)
		}
		return fingerprint, err
	}
	if err != nil || ontology == "" && task != taskPhenotypes {
		return fingerprint, err
	}
	o, err := e.Ontology(ontology)
	if err != nil {
		return Fingerprint{}, err
	}
	fingerprint.OntologyHash, fingerprint.OntologyRelease = o.Hash, o.Release
	return fingerprint, nil
}

// combineHashes identifies a bundle and its components.
func combineHashes(bundle *models.Bundle, components []*models.Bundle) string {
	var hash strings.Builder
	hash.WriteString(bundle.Hash)
	for _, component := range components {
		hash.WriteString(component.Hash)
	}
	return hash.String()
}

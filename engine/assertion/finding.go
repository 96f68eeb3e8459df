// Package assertion classifies the status, experiencer and other attributes of findings, by rules over cue phrases.
package assertion

import (
	"github.com/lamella-sql/lamella/engine/text"
	"github.com/lamella-sql/lamella/index/ontology"
	"github.com/lamella-sql/lamella/internal/schema"
)

// The attributes are declared in package schema, from which their columns are derived.
type (
	Attributes  = schema.FindingAttributes
	Status      = schema.Status
	Experiencer = schema.Experiencer
)

// The values of Status and Experiencer.
const (
	Present, Uncertain, Absent, Normal = schema.Present, schema.Uncertain, schema.Absent, schema.Normal
	Patient, Other                     = schema.Patient, schema.Other
)

// A Finding is a mention of an ontology term.
type Finding struct {
	// Fragments are non-empty ranges of words, in text order. There is at least one.
	Fragments []text.Range
	Term      *ontology.Term
	Attributes
	// Measured is set by the caller if the finding rests on a stated value, to which no negation applies.
	Measured bool
	// Unasserted is set by Classify if the mention says nothing about its term, as in a section heading or "no other anomalies".
	Unasserted bool
}

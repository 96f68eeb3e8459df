package schema

import (
	"fmt"
	"reflect"
	"strings"
)

// FindingAttributes holds what the text asserts about a finding. The zero value is a finding that the patient has.
//
// Each field is a column of phenotypes. To add one, append a field here and set it in engine/assertion. A bool is a
// BOOLEAN. A string or a fmt.Stringer is a VARCHAR, which is NULL if it is empty.
type FindingAttributes struct {
	Status      Status      `column:"status" doc:"'present', 'uncertain', 'absent' (negated) or 'normal'"`
	Experiencer Experiencer `column:"experiencer" doc:"'patient' or 'other'"`
	Onset       string      `column:"onset" doc:"the age at onset as an ISO 8601 duration, such as 'P4M'; 'P0D' is at birth"`
	Resolved    bool        `column:"resolved" doc:"whether the text says that the finding ended"`
	Severity    string      `column:"severity" doc:"'borderline', 'mild', 'moderate', 'severe' or 'profound'"`
	Laterality  string      `column:"laterality" doc:"'left', 'right', 'bilateral' or 'unilateral'"`
	Relative    string      `column:"relative" doc:"the relative who has the finding, such as 'mother' or 'maternal uncle'"`
}

// AttributeColumns has a column for each field of FindingAttributes.
var AttributeColumns = listColumns[FindingAttributes]()

// FillRow sets the AttributeColumns of row.
func (a *FindingAttributes) FillRow(row map[string]any) { fillRow(row, AttributeColumns, a) }

func listColumns[Attributes any]() (columns []Field) {
	for field := range reflect.TypeFor[Attributes]().Fields() {
		// A struct tag cannot hold the backticks of Markdown.
		column := Field{Name: field.Tag.Get("column"), Type: Varchar, Doc: strings.ReplaceAll(field.Tag.Get("doc"), "'", "`")}
		if field.Type.Kind() == reflect.Bool {
			column.Type = Boolean
		}
		columns = append(columns, column)
	}
	return columns
}

func fillRow(row map[string]any, columns []Field, attributes any) {
	fields := reflect.ValueOf(attributes).Elem()
	for i, column := range columns {
		value := fields.Field(i).Interface()
		if enum, ok := value.(fmt.Stringer); ok {
			value = enum.String()
		}
		if value == "" {
			value = nil
		}
		row[column.Name] = value
	}
}

// Status is whether a finding was observed.
type Status uint8

// Absent is a negation, as in "no ptosis". Normal is as in "normal lips", whose term is the lip abnormality.
const (
	Present Status = iota
	Uncertain
	Absent
	Normal
)

func (s Status) String() string { return [...]string{"present", "uncertain", "absent", "normal"}[s] }

// Experiencer is the person who has a finding.
type Experiencer uint8

// The experiencers.
const (
	Patient Experiencer = iota
	Other
)

func (e Experiencer) String() string { return [...]string{"patient", "other"}[e] }

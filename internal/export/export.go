// Package export writes results in other tools' formats.
package export

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/corpus"
	"github.com/lamella-sql/lamella/internal/atomicfs"
	"github.com/lamella-sql/lamella/internal/input"
	"github.com/lamella-sql/lamella/internal/output"
	"github.com/lamella-sql/lamella/internal/results"
	"github.com/lamella-sql/lamella/internal/session"
	"github.com/lamella-sql/lamella/sql"
)

// rowTypesByFormat lists the row types of each format, at least one of which must be present.
var rowTypesByFormat = map[string][]string{
	"gutbrainie_6.1": {"mentions"}, "gutbrainie_6.2.1": {"relations"}, "gutbrainie_6.2.2": {"relations"}, "gutbrainie_6.2.3": {"relations"},
	"gutbrainie_2026_6.1.1": {"mentions"}, "gutbrainie_2026_6.1.2": {"mentions"}, "gutbrainie_2026_6.2.1": {"relations"}, "gutbrainie_2026_6.2.2": {"relations"},
	"biocreative": {"mentions"}, "biocreative_gold": {"mentions"}, "phenopackets": {"mentions"}, "graph": {"relations"},
	"brat": {"mentions", "relations"}, "pubtator": {"mentions", "relations"}, "bioc_xml": {"mentions", "relations"}, "bioc_json": {"mentions", "relations"},
}

// FormatList names the formats, for help and error messages.
const FormatList = "gutbrainie, biocreative, biocreative_gold, brat, pubtator, bioc, bioc_json, phenopackets or graph"

// Options are the arguments and flags of lamella export.
type Options struct {
	Format, Path, Task, PatientColumn, Ontology string
	Year                                        int
	DocumentPaths                               []string
	DocumentOptions                             input.DocumentOptions
}

// Run writes the results in the files at paths in options.Format.
func Run(ctx context.Context, s *session.Session, options Options, paths []string) error {
	if err := options.normalizeFormat(options.Format); err != nil {
		return err
	}
	return input.Run(ctx, s, options.Path, func(ctx context.Context, in *input.Reader) error { return options.run(ctx, in, paths) })
}

func (o *Options) isDirectory() bool {
	return slices.Contains([]string{"brat", "phenopackets", "graph"}, o.Format)
}

func (o *Options) normalizeFormat(name string) error {
	switch o.Format = strings.ReplaceAll(strings.ToLower(name), "-", "_"); o.Format {
	case "gutbrainie":
		infix, isKnownYear := map[int]string{2025: "_", 2026: "_2026_"}[o.Year]
		if !isKnownYear {
			return fmt.Errorf("unknown --year %d; choose 2025 or 2026", o.Year)
		}
		if o.Format += infix + o.Task; rowTypesByFormat[o.Format] == nil {
			return errors.New("name the submission to write: --task 6.1 (entities), 6.2.1 (label pairs), 6.2.2 (triples) or 6.2.3 (mentions); " +
				"or --year 2026 with --task 6.1.1 (entities), 6.1.2 (linked entities), 6.2.1 (mentions) or 6.2.2 (concepts)")
		}
	case "bioc":
		o.Format = map[bool]string{true: "bioc_json", false: "bioc_xml"}[strings.EqualFold(filepath.Ext(o.Path), ".json")]
	case "phenopacket":
		o.Format = "phenopackets"
	}
	if rowTypesByFormat[o.Format] == nil {
		return fmt.Errorf("unknown format %s; choose %s", name, FormatList)
	}
	if o.isDirectory() && o.Path == "" {
		return fmt.Errorf("%s is several files; name a new directory for them with -o", o.Format)
	}
	return nil
}

func (o *Options) run(ctx context.Context, in *input.Reader, paths []string) error {
	found, err := results.Open(ctx, in, paths, o.DocumentPaths)
	if err != nil {
		return err
	}
	// Each argument of the macros is the name of a table, or NULL.
	tables := map[string]string{"mentions": "NULL", "relations": "NULL", "documents": "NULL"}
	check := results.OffsetCheck{Documents: "documents", Strict: found.OnlyTables, Quiet: true}
	for _, rowType := range rowTypesByFormat[o.Format] {
		if query := map[string]string{"mentions": found.Mentions, "relations": found.Relations}[rowType]; query != "" {
			if err := in.Exec(ctx, "CREATE TEMP TABLE "+rowType+" AS "+query); err != nil {
				return err
			}
			tables[rowType] = sql.Quote(rowType)
			*map[string]*string{"mentions": &check.Mentions, "relations": &check.Relations}[rowType] = rowType
		}
	}
	if tables["mentions"] == "NULL" && tables["relations"] == "NULL" {
		return fmt.Errorf("%s holds no %s, which %s needs", paths[0], rowTypesByFormat[o.Format][0], o.Format)
	}
	if o.Format == "graph" {
		return atomicfs.WriteDirectory(o.Path, func(directory string) error { return writeGraph(ctx, in.Session, directory) })
	}
	if len(o.DocumentPaths) == 0 {
		o.DocumentPaths = found.DocumentPaths
	}
	if o.Format == "phenopackets" {
		return o.writePhenopackets(ctx, in, found.Provenance, check)
	}
	if len(o.DocumentPaths) > 0 {
		if err := o.loadDocuments(ctx, in, found.Provenance, check); err != nil {
			return err
		}
		tables["documents"] = sql.Quote("documents")
	}
	return o.write(ctx, in.Session, fmt.Sprintf("FROM export_annotations(%s, %s, mentions := %s, relations := %s)",
		sql.Quote(o.Format), tables["documents"], tables["mentions"], tables["relations"]))
}

// loadDocuments creates the table documents, and fails unless the results were extracted from all of them as they are now.
func (o *Options) loadDocuments(ctx context.Context, in *input.Reader, recorded results.Provenance, check results.OffsetCheck) error {
	o.DocumentOptions.PrefixRowIDs = recorded.HasRun
	query, err := in.BuildDocumentQuery(ctx, o.DocumentPaths, o.DocumentOptions)
	if err != nil {
		return err
	}
	if err := in.Exec(ctx, "CREATE TEMP TABLE documents AS "+query); err != nil {
		return err
	}
	if err := recorded.CheckTexts(ctx, in.Session, check); err != nil {
		return err
	}
	return recorded.CheckProcessed(ctx, in.Session, "documents")
}

// writePhenopackets takes the patients from the documents, if there are any, so that those without findings get a packet too.
func (o *Options) writePhenopackets(ctx context.Context, in *input.Reader, recorded results.Provenance, check results.OffsetCheck) error {
	columns, _, err := in.QueryStrings(ctx, "FROM mentions LIMIT 0")
	if err != nil {
		return err
	}
	if o.PatientColumn == "" {
		if o.PatientColumn = corpus.FindColumn(columns, "patient_id", "doc_id"); o.PatientColumn == "doc_id" {
			in.Warn("the findings have no patient_id, so each document gets a phenopacket; name the patients with --patient-column")
		}
	}
	column := corpus.FindColumn(columns, o.PatientColumn)
	findings := "SELECT *, " + sql.Name(column) + " AS _subject FROM mentions"
	if len(o.DocumentPaths) > 0 {
		o.DocumentOptions.KeptColumns = []string{o.PatientColumn}
		if err := o.loadDocuments(ctx, in, recorded, check); err != nil {
			return err
		}
		patients := fmt.Sprintf("SELECT DISTINCT doc_id, %s::VARCHAR AS _subject FROM documents",
			map[bool]string{true: "doc_id", false: input.FormatKeptColumn(0)}[strings.EqualFold(o.PatientColumn, "doc_id")])
		if column == "" {
			findings = "FROM (" + patients + ") FULL JOIN mentions USING (doc_id)"
		} else {
			findings = input.UnionByName([]string{findings, patients})
		}
	} else if column == "" {
		return fmt.Errorf("--patient-column: there is no column %s; extract with --keep %[1]s, or add --documents", o.PatientColumn)
	}
	return o.write(ctx, in.Session, fmt.Sprintf("WITH findings AS (%s) FROM export_phenopackets('findings', patient := '_subject', ontology := nullif(%s, ''))",
		findings, sql.Quote(o.Ontology)))
}

func writeGraph(ctx context.Context, s *session.Session, directory string) error {
	for name, query := range map[string]string{
		"nodes.csv": "FROM graph_nodes('relations')",
		"edges.csv": "SELECT * REPLACE (array_to_string(doc_ids, '|') AS doc_ids, array_to_string(evidence, ' | ') AS evidence) FROM graph_edges('relations')",
	} {
		if err := (&output.Options{Path: filepath.Join(directory, name)}).Write(ctx, s, query); err != nil {
			return err
		}
	}
	return nil
}

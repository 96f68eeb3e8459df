package udf

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	macros "github.com/lamella-sql/lamella/sql"
)

// firstSections lead the reference; any other follows in alphabetical order.
var firstSections = []string{"Extraction", "Reading", "Ontology", "Scoring"}

// A referenceEntry is one public function, whether Go or SQL declares it.
type referenceEntry struct {
	Entry
	parameters, returns string
	columns             []Field
}

// Reference writes the function reference in Markdown. run returns the output of an example.
func Reference(run func(query string) (string, error)) (string, error) {
	var page strings.Builder
	page.WriteString("# Function reference\n\n<!-- make reference writes this page from the declarations in udf/ and sql/. -->\n\n" +
		"Arguments with `:=` are optional and named. A function that returns a list of structs is also a table:\n" +
		"see [Queries](queries.md). The examples run in [samples/](samples).\n")
	section := ""
	for _, e := range listReferenceEntries() {
		if e.Doc == "" || e.Section == "" || e.Example == "" {
			return "", fmt.Errorf("%s lacks a description, a section or an example", e.Name)
		}
		output, err := run(e.Example)
		if err != nil {
			return "", fmt.Errorf("the example of %s: %w", e.Name, err)
		}
		if e.Section != section {
			section = e.Section
			fmt.Fprintf(&page, "\n## %s\n", section)
		}
		fmt.Fprintf(&page, "\n### %s\n\n`%s(%s)` → %s\n\n%s\n", e.Name, e.Name, e.parameters, e.returns, e.Doc)
		writeFields(&page, "Argument", slices.Concat(e.Args, e.Options))
		writeFields(&page, "Column", e.columns)
		fmt.Fprintf(&page, "\n```sql\n%s\n```\n```text\n%s```\n", e.Example, output)
	}
	return page.String(), nil
}

func listReferenceEntries() []referenceEntry {
	var entries []referenceEntry
	for _, f := range funcs {
		returns := "`" + f.Returns.SQL + "`"
		if f.Ranked {
			returns = "struct, or table"
		} else if f.hasTableForm() {
			returns = "list of structs, or table"
		} else if f.Returns.Fields != nil {
			returns = "struct"
		}
		if !f.Internal {
			entries = append(entries, referenceEntry{f.Entry, f.parameters(), returns, f.Returns.Fields})
		}
	}
	columnsOf := map[string][]Field{}
	for _, f := range tableFuncs {
		if name, private := strings.CutPrefix(f.Name, "_"); private {
			columnsOf[name] = f.Columns
		} else {
			entries = append(entries, referenceEntry{f.Entry, f.parameters(), "table", f.Columns})
		}
	}
	for _, m := range macros.Public() {
		entry := Entry{Name: m.Name, Section: m.Section, Doc: m.Doc, Example: m.Example}
		entries = append(entries, referenceEntry{entry, m.Parameters, "table", columnsOf[m.Name]})
	}
	rankSection := func(section string) int {
		if i := slices.Index(firstSections, section); i >= 0 {
			return i
		}
		return len(firstSections)
	}
	slices.SortFunc(entries, func(a, b referenceEntry) int {
		return cmp.Or(rankSection(a.Section)-rankSection(b.Section), strings.Compare(a.Section, b.Section), strings.Compare(a.Name, b.Name))
	})
	return entries
}

func (e *Entry) parameters() string {
	var names []string
	for _, field := range e.Args {
		names = append(names, field.Name)
	}
	for _, field := range e.Options {
		names = append(names, field.Name+" := NULL")
	}
	return strings.Join(names, ", ")
}

func writeFields(page *strings.Builder, heading string, fields []Field) {
	if len(fields) > 0 {
		fmt.Fprintf(page, "\n| %s | Type | |\n|---|---|---|\n", heading)
	}
	for _, field := range fields {
		fmt.Fprintf(page, "| `%s` | `%s` | %s |\n", field.Name, field.Type.SQL, field.Doc)
	}
}

package corpus

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/internal/delimited"
)

var (
	// TextColumnNames are the names that select a table's text column and identify its header row.
	TextColumnNames = []string{
		"text", "abstract", "note", "notes", "note_text", "clinical_note", "report", "report_text", "free_text", "full_text",
		"body", "content", "sentence", "observation", "narrative", "description",
	}
	// idColumnNames is in order of preference.
	idColumnNames = []string{"doc_id", "document_id", "note_id", "report_id", "observation_id", "string_id", "pmid", "pubmed_id", "id", "row_id"}

	// textSuffix matches the last word of a name such as note_body or "Discharge summary".
	textSuffix     = regexp.MustCompile(`^(text|notes?|body|report|content|narrative|abstract|transcript(ion)?|summary|letter)$`)
	metadataSuffix = regexp.MustCompile(`^(id|pmid|doi|mrn|date|time|dob|year|age|sex|gender|type|name|number|code|status|authors?|journal)$`)
	flagPrefix     = regexp.MustCompile(`^(has|is|n|num)$`)
	nameWord       = regexp.MustCompile(`\p{Lu}+\p{Ll}*|\p{Ll}+`)
)

// Columns names the id column and the text columns of a table. Empty fields are inferred from the header.
type Columns struct {
	ID   string   // after Resolve, "" if the table has no id column
	Text []string // joined with a newline
}

// Selection is a Columns in the header's spelling.
type Selection struct {
	Columns
	Title    string   // "" if the table has no title column
	Warnings []string // one for each ambiguous inference
}

// Resolve finds the requested columns in header and infers the rest. kept lists columns that are known not to be the text.
func (c Columns) Resolve(header, kept []string) (s Selection, err error) {
	if s.ID = FindColumn(header, idColumnNames...); c.ID != "" {
		if s.ID, err = RequireColumn(header, c.ID, "--id-column"); err != nil {
			return s, err
		}
	}
	for _, name := range c.Text {
		column, err := RequireColumn(header, name, "--text-column")
		if err != nil {
			return s, err
		}
		s.Text = append(s.Text, column)
	}
	if len(c.Text) == 0 {
		if s.Text = inferTextColumns(header); s.Text == nil {
			return s, newTextColumnError(header)
		}
		if others := s.listAlternatives(header, kept); len(others) > 0 {
			message := "the text is read from the column " + strings.Join(s.Text, " and ")
			if isHeaderRow(header) {
				message += ", not from " + joinAtMost(others, 5)
			}
			s.Warnings = append(s.Warnings, message+"; name other columns with --text-column (text_column := in SQL)")
		}
	}
	if s.Title = FindColumn(header, "title"); len(s.Text) > 1 {
		s.Title = s.Text[0]
	}
	if s.ID == "" && len(header) > 1 {
		s.Warnings = append(s.Warnings, "doc_id is the row's number; name a column of ids with --id-column (id_column := in SQL)")
	}
	return s, nil
}

// inferTextColumns returns the column text, or a title and an abstract, or the only column with a name for text, or nil.
func inferTextColumns(header []string) []string {
	if text := FindColumn(header, "text"); text != "" {
		return []string{text}
	}
	if title, abstract := FindColumn(header, "title", "article_title", "document_title"), FindColumn(header, "abstract", "abstract_note"); title != "" && abstract != "" {
		return []string{title, abstract}
	}
	// description has the lowest precedence: next to a note column, it is usually the note's type.
	for _, isCandidate := range []func(string) bool{
		func(column string) bool {
			return isKnownTextName(column) && delimited.ColumnKey(column) != "description"
		},
		hasTextSuffix,
		isKnownTextName,
	} {
		switch candidates := slices.DeleteFunc(slices.Clone(header), func(column string) bool { return !isCandidate(column) }); {
		case len(candidates) > 1, len(candidates) == 1 && !isKnownTextName(candidates[0]) && !isHeaderRow(header):
			return nil
		case len(candidates) == 1:
			return candidates
		}
	}
	return nil
}

func isKnownTextName(column string) bool { return FindColumn(TextColumnNames, column) != "" }

func hasTextSuffix(column string) bool {
	words := nameWord.FindAllString(column, -1)
	return hasLastWord(column, textSuffix) && !flagPrefix.MatchString(strings.ToLower(words[0]))
}

func hasLastWord(column string, pattern *regexp.Regexp) bool {
	words := nameWord.FindAllString(column, -1)
	return len(words) > 0 && pattern.MatchString(strings.ToLower(words[len(words)-1]))
}

// listAlternatives returns the unselected columns that could be the text. If the selection is the column text, or a
// title and an abstract, only columns with a text-like name qualify.
func (s *Selection) listAlternatives(header, kept []string) []string {
	isConventional := len(s.Text) > 1 || delimited.ColumnKey(s.Text[0]) == "text"
	return slices.DeleteFunc(slices.Clone(header), func(column string) bool {
		if column == s.ID || slices.Contains(s.Text, column) || FindColumn(kept, column) != "" {
			return true
		}
		return !isKnownTextName(column) && !hasTextSuffix(column) && (isConventional || hasLastWord(column, metadataSuffix) || !nameWord.MatchString(column))
	})
}

func newTextColumnError(header []string) error {
	if !slices.ContainsFunc(header, isKnownTextName) && FindColumn(header, "title") != "" {
		return fmt.Errorf("the table has titles but no abstracts; export it again with them, as RIS, .nbib or CSV, "+
			"or name the text with --text-column (text_column := in SQL); %s", DescribeColumns(header))
	}
	return fmt.Errorf("cannot tell which column holds the text; name it with --text-column (text_column := in SQL); %s", DescribeColumns(header))
}

// FindColumn returns the column that matches the earliest of names, ignoring case and punctuation, or "".
func FindColumn(columns []string, names ...string) string {
	for _, name := range names {
		if slices.Contains(columns, name) {
			return name
		}
		if i := slices.IndexFunc(columns, func(column string) bool { return delimited.ColumnKey(column) == delimited.ColumnKey(name) }); i >= 0 {
			return columns[i]
		}
	}
	return ""
}

// RequireColumn is FindColumn for the value of the option flag; a missing column is an error.
func RequireColumn(columns []string, name, flag string) (string, error) {
	if column := FindColumn(columns, name); column != "" {
		return column, nil
	}
	return "", fmt.Errorf("%s: there is no column %s; %s", flag, name, DescribeColumns(columns))
}

// UniqueColumnNames suffixes each empty or repeated name with its 1-based index. As in SQL, case does not distinguish names.
func UniqueColumnNames(header []string) (names []string) {
	seen := map[string]bool{"": true}
	for i, name := range header {
		for seen[strings.ToLower(name)] {
			name = fmt.Sprintf("%s_%d", name, i+1)
		}
		names, seen[strings.ToLower(name)] = append(names, name), true
	}
	return names
}

var headerWord = regexp.MustCompile(`(?i)^([a-z]+(_[a-z]+)+|([a-z]+ )?(id|mrn|date|title|name))$`)

// isHeaderRow reports whether columns are clearly names. In a file without a header, the first row is patient data.
func isHeaderRow(columns []string) bool {
	hasName := slices.ContainsFunc(columns, headerWord.MatchString) || FindColumn(columns, slices.Concat(idColumnNames, TextColumnNames)...) != ""
	return hasName && !slices.ContainsFunc(columns, func(name string) bool { return len(name) > 40 || strings.Count(name, " ") > 3 })
}

// DescribeColumns lists columns for an error message, or only counts them if they may be data.
func DescribeColumns(columns []string) string {
	if !isHeaderRow(columns) {
		return fmt.Sprintf("the first row, which must name the columns, has %d fields", len(columns))
	}
	return "the columns are " + strings.Join(columns, ", ")
}

// joinAtMost joins the first limit items with commas, and counts the rest.
func joinAtMost(items []string, limit int) string {
	if len(items) > limit {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:limit], ", "), len(items)-limit)
	}
	return strings.Join(items, ", ")
}

package sql

import (
	"slices"
	"strings"
	"testing"
)

func TestSplitFollowsDuckDBsLexer(t *testing.T) {
	for _, test := range []struct {
		script     string
		statements []string
		rest       string
	}{
		{"/*\nDROP TABLE t;\n*/", nil, ""},
		{"/*\nDROP TABLE t;\n", nil, "/*\nDROP TABLE t;"},
		{"/* a /* b */ DROP TABLE t; */ FROM t;", []string{"FROM t"}, ""},
		{"/*/ DROP TABLE t; */", nil, ""},
		{"-- /*\nFROM t; -- a\rFROM u;", []string{"FROM t", "FROM u"}, ""},
		{"SELECT '/*'; SELECT 1 AS a$b$; SELECT $é$;$é$;", []string{"SELECT '/*'", "SELECT 1 AS a$b$", "SELECT $é$;$é$"}, ""},
		{`SELECT e'\';'; SELECT date'\'; SELECT $$;`, []string{`SELECT e'\';'`, `SELECT date'\'`}, "SELECT $$;"},
	} {
		if statements, rest := Split(test.script); !slices.Equal(statements, test.statements) || rest != test.rest {
			t.Errorf("%q splits into %q and %q", test.script, statements, rest)
		}
	}
}

// FuzzSplit holds any text, once quoted, inside its own statement.
func FuzzSplit(f *testing.F) {
	for _, seed := range []string{"a; b", "it's -- so\n;", `\'; /* $$ "`, "$a$;$a$ e'\\"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		Split(text)
		expected := []string{"SELECT " + Quote(text), "SELECT 1 AS " + Name(text)}
		if got, rest := Split(expected[0] + "; -- note\n" + expected[1] + "; FROM"); !slices.Equal(got, expected) || rest != "FROM" {
			t.Errorf("%q splits into %q and %q", text, got, rest)
		}
	})
}

func TestNeedsScoringReadsIdentifiers(t *testing.T) {
	for _, macro := range Public() {
		if expected := strings.Contains(Scoring(), "MACRO "+macro.Name+"("); NeedsScoring(`FROM "`+strings.ToUpper(macro.Name)+`" ()`) != expected {
			t.Errorf("%s: expected %t", macro.Name, expected)
		}
	}
	if NeedsScoring("SELECT 'score_entities', top_scores -- attach") || !NeedsScoring("FROM query(getvariable('q'))") {
		t.Error("strings and comments must not count, and query() must")
	}
}

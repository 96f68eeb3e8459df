// Generate writes the repetitive C of the extension: generate HEADERS OUT.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lamella-sql/lamella/sql"
	"github.com/lamella-sql/lamella/udf"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: generate HEADERS OUT")
	}
	if err := generate(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func generate(headers, out string) error {
	header, err := os.ReadFile(filepath.Join(headers, "duckdb_extension.h"))
	if err != nil {
		return err
	}
	table, err := macros(udf.Macros())
	if err != nil {
		return err
	}
	return errors.Join(os.MkdirAll(out, 0o755),
		os.WriteFile(filepath.Join(out, "forwarders.inc"), []byte(forwarders(string(header))), 0o644),
		os.WriteFile(filepath.Join(out, "macros.inc"), []byte(table), 0o644))
}

var (
	apiMember = regexp.MustCompile(`(?m)^\t([\w *]+?)\s*\(\*(duckdb_\w+)\)\s*\(([^;]*)\);`)
	// A parameter's name is its last word, unless it is a pointer to a function.
	parameterName = regexp.MustCompile(`\(\*(\w+)\)\([^)]*\)|(\w+)\s*(?:,|$)`)
	// host.c defines these itself.
	intercepted = []string{
		"duckdb_open_ext", "duckdb_close", "duckdb_vector_size", "duckdb_bind_set_bind_data", "duckdb_init_set_init_data",
		"duckdb_scalar_function_set_function", "duckdb_scalar_function_set_bind", "duckdb_scalar_function_set_bind_data",
		"duckdb_scalar_function_set_extra_info", "duckdb_scalar_function_set_error",
		"duckdb_table_function_set_function", "duckdb_table_function_set_bind", "duckdb_table_function_set_init",
		"duckdb_table_function_set_local_init", "duckdb_table_function_set_extra_info",
	}
)

// forwarders defines each member of the API's struct as a function that calls the host's.
func forwarders(header string) string {
	var code strings.Builder
	for _, member := range apiMember.FindAllStringSubmatch(header, -1) {
		result, name, parameters := member[1], member[2], member[3]
		var arguments []string
		for _, p := range parameterName.FindAllStringSubmatch(parameters, -1) {
			if p[2] != "void" {
				arguments = append(arguments, p[1]+p[2])
			}
		}
		if !slices.Contains(intercepted, name) {
			fmt.Fprintf(&code, "%s %s(%s) { return host.%[2]s(%[4]s); }\n", result, name, parameters, strings.Join(arguments, ", "))
		}
	}
	return code.String()
}

var macroDefinition = regexp.MustCompile(`(?s)^CREATE TEMP MACRO (\w+)\((.*?)\)\s+AS(\s+TABLE)?\s+(.*)$`)

// macros spells a script's macros as the rows of macros.c's table.
func macros(script string) (string, error) {
	statements, _ := sql.Split(script)
	var code strings.Builder
	for _, statement := range statements {
		parts := macroDefinition.FindStringSubmatch(statement)
		if parts == nil {
			return "", fmt.Errorf("not a macro: %.60s", statement)
		}
		kind := "SCALAR"
		if parts[3] != "" {
			kind = "TABLE"
		}
		fmt.Fprintf(&code, "{%q, DUCKDB_V2_MACRO_FUNCTION_TYPE_%s, %q, (const parameter[]){", parts[1], kind, parts[4])
		for parameter := range strings.FieldsFuncSeq(parts[2], func(r rune) bool { return r == ',' }) {
			declaration, value, _ := strings.Cut(parameter, ":=")
			name, typeName, _ := strings.Cut(strings.TrimSpace(declaration), " ")
			fmt.Fprintf(&code, "{%q, %q, %s}, ", strings.Trim(name, `"`), strings.TrimSpace(typeName), defaultValue(strings.TrimSpace(value)))
		}
		code.WriteString("{0}}},\n")
	}
	return code.String(), nil
}

func defaultValue(literal string) string {
	switch {
	case literal == "":
		return "REQUIRED"
	case literal == "NULL":
		return "NULL_VALUE"
	case literal == "true", literal == "false":
		return "BOOLEAN, " + literal
	case literal[0] == '\'':
		return "VARCHAR, 0, " + strconv.Quote(strings.Trim(literal, "'"))
	case strings.Contains(literal, "."):
		return "DOUBLE, " + literal
	}
	return "INTEGER, " + literal
}

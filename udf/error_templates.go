package udf

import (
	_ "embed"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	macros "github.com/lamella-sql/lamella/sql"
)

// hidden replaces a placeholder that may hold a value.
const hidden = "…"

//go:embed error_templates.txt
var errorTemplateText string

// errorTemplate is a line of error_templates.txt, which describes the format.
type errorTemplate struct {
	text, hint string
	pattern    *regexp.Regexp
}

// placeholder is a variable part of a template. Unless render knows the text to be no value, it returns hidden.
type placeholder struct {
	pattern string
	render  func(text string, source errorSource) string
}

// errorSource is the SQL that failed, or "" if that is unknown, and the error's byte offset in it, or -1.
type errorSource struct {
	query  string
	offset int
}

func renderVerbatim(text string, _ errorSource) string { return text }

var placeholders = map[string]placeholder{
	"{value}":      {`(?s:.*)`, func(string, errorSource) string { return hidden }},
	"{count}":      {`\d+`, renderVerbatim},
	"{entry}":      {`[\w.]+|[-+*/<>=~!@#%^&|]+`, renderVerbatim},
	"{kind}":       {`(?:[A-Z][a-z]+ )?[A-Z][a-z]+`, renderVerbatim},
	"{reference}":  {`(?s:.*?)`, renderReference},
	"{name}":       {`(?s:.*)`, renderName},
	"{names}":      {`(?s:.*)`, renderNames},
	"{token}":      {`(?s:.*)`, renderToken},
	"{type}":       {`(?s:.*)`, renderType},
	"{path}":       {`[^\n]*`, renderPath},
	"{signatures}": {`(?:\n\t[^\n]*)+\s*$`, renderSignatures},
}

// errorPatterns are compiled at the first error, to keep them out of start-up.
var errorPatterns = sync.OnceValue(func() (p struct{ placeholder, identifier, path, quoted, typeToken, rawCall *regexp.Regexp }) {
	p.placeholder = regexp.MustCompile(`\{[a-z]+\}`)
	p.identifier = regexp.MustCompile(`^[\pL_][\pL\pN_]{0,63}$`)
	p.path = regexp.MustCompile(`(?i)^\S*(?:/\S*|\.[a-z]\w{0,7})$|\.(?:[ct]sv|jsonl?|ndjson|parquet|txt|xml|xlsx|duckdb|db|gz|zst)$`)
	p.quoted = regexp.MustCompile(`"[^"]*"|'[^']*'`)
	p.typeToken = regexp.MustCompile(`"NULL"|"[^"]*"|'[^']*'|DECIMAL\(\d\d?, ?\d\d?\)|\w+|(?s:.)`)
	p.rawCall = regexp.MustCompile(`^No function matches the given name and argument types '_(\w+)\(`)
	return p
})

var errorTemplates = sync.OnceValue(func() (templates []errorTemplate) {
	for line := range strings.Lines(errorTemplateText) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		text, hint, _ := strings.Cut(strings.NewReplacer(`\n`, "\n", `\t`, "\t").Replace(line), " => ")
		pattern := regexp.QuoteMeta(text)
		for name, p := range placeholders {
			pattern = strings.ReplaceAll(pattern, regexp.QuoteMeta(name), "("+p.pattern+")")
		}
		templates = append(templates, errorTemplate{text, hint, regexp.MustCompile("^" + pattern)})
	}
	return templates
})

// renderKnownMessage rebuilds a message's body from the first template that matches its start.
func renderKnownMessage(message errorMessage, query string) (body string, isKnown bool) {
	if match := errorPatterns().rawCall.FindStringSubmatch(message.body); match != nil {
		if i := slices.IndexFunc(funcs, func(f Func) bool { return f.Name == match[1] && !f.Internal }); i >= 0 {
			return "an argument of " + funcs[i].Name + " has the wrong type; expected " + funcs[i].formatSignature(), true
		}
	}
	for _, template := range errorTemplates() {
		match := template.pattern.FindStringSubmatch(message.body)
		if match == nil {
			continue
		}
		body = errorPatterns().placeholder.ReplaceAllStringFunc(template.text, func(name string) string {
			match = match[1:]
			return placeholders[name].render(match[0], errorSource{query, message.offset})
		})
		if template.hint != "" {
			body += "\nHint: " + template.hint
		}
		return body, true
	}
	return "", false
}

// renderReference shows a one-word identifier. Several words in double quotes may be a misquoted text.
func renderReference(text string, source errorSource) string {
	if source.query == "" && errorPatterns().identifier.MatchString(text) {
		return text
	}
	return renderName(text, source)
}

// renderName shows a name that the query holds or that Lamella declares. Any other may be a value, or a row that was read as a header.
func renderName(text string, source errorSource) string {
	name := strings.Trim(text, `"`)
	if isDeclaredColumn(name) || errorPatterns().identifier.MatchString(name) && macros.HasIdentifier(source.query, name) {
		return text
	}
	return hidden
}

func renderNames(text string, source errorSource) string {
	var names []string
	for _, quoted := range errorPatterns().quoted.FindAllString(text, -1) {
		names = append(names, renderName(quoted, source))
	}
	return strings.Join(slices.Compact(names), ", ")
}

func isDeclaredColumn(name string) bool {
	hasName := func(fields []Field) bool {
		return slices.ContainsFunc(fields, func(field Field) bool { return field.Name == name })
	}
	return slices.ContainsFunc(funcs, func(f Func) bool { return hasName(f.Returns.Fields) }) ||
		slices.ContainsFunc(tableFuncs, func(f TableFunc) bool { return hasName(f.Columns) })
}

// renderToken hides a word after a quote: an unescaped apostrophe turns the rest of a string into tokens.
func renderToken(text string, source errorSource) string {
	if len(text) == 1 && strings.Contains("()[]{},;.*=<>", text) {
		return text
	}
	if source.offset < 0 || source.offset >= len(source.query) || strings.Contains(source.query[:source.offset], "'") {
		return hidden
	}
	return renderName(text, source)
}

var typeWords = strings.Fields(`ANY ARRAY BIGINT BIGNUM BIT BLOB BOOL BOOLEAN DATE DECIMAL DOUBLE ENUM FLOAT GEOMETRY HUGEINT INT8 INT16 INT32 INT64
	INT128 INTEGER INTEGER_LITERAL INTERVAL JSON LAMBDA LIST MAP "NULL" SMALLINT STRING_LITERAL STRUCT TIME TIMESTAMP TIMESTAMP_MS TIMESTAMP_NS
	TIMESTAMP_S TINYINT TUPLE UBIGINT UHUGEINT UINT8 UINT16 UINT32 UINT64 UINT128 UINTEGER UNION UNKNOWN USMALLINT UTINYINT UUID VARCHAR VARIANT WITH ZONE`)

// renderType shows a list of types without the members of a STRUCT, UNION or ENUM, which data can name.
func renderType(text string, _ errorSource) string {
	var rendered strings.Builder
	depth, previous := 0, ""
	for _, token := range errorPatterns().typeToken.FindAllString(text, -1) {
		switch {
		case token == "(" && (depth > 0 || previous == "STRUCT" || previous == "UNION" || previous == "ENUM"):
			depth++
		case token == ")" && depth > 0:
			depth--
		case depth > 0:
		case slices.Contains(typeWords, token), strings.HasPrefix(token, "DECIMAL("), len(token) == 1 && strings.Contains("()[], ", token):
			rendered.WriteString(token)
		default:
			return rendered.String() + hidden
		}
		previous = token
	}
	return rendered.String()
}

// renderPath shows a path that exists, or that has the form of one and is in the query, if that is known.
func renderPath(text string, source errorSource) string {
	isInQuery := source.query == "" || strings.Contains(source.query, strings.ReplaceAll(text, "'", "''"))
	if _, err := os.Lstat(text); err == nil || isInQuery && errorPatterns().path.MatchString(text) {
		return text
	}
	return hidden
}

// renderSignatures shows the catalog's signatures without string constants, which a macro may have as defaults.
func renderSignatures(text string, _ errorSource) string {
	return errorPatterns().quoted.ReplaceAllStringFunc(strings.TrimRight(text, "\n"), func(quoted string) string {
		if quoted[0] == '"' {
			return quoted
		}
		return "'" + hidden + "'"
	})
}

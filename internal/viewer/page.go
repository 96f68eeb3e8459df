// Package viewer writes results as one HTML page that needs no server and loads nothing.
//
// Users' text reaches the page only as JSON, and the script puts it only into text nodes.
// The page's own policy allows its one script and one style sheet, and no request.
package viewer

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"strings"
)

//go:embed page.html style/*.css script/*.js sql/*.sql
var files embed.FS

// Page is the data that the script renders.
type Page struct {
	Title      string `json:"-"`
	Provenance string `json:"-"`
	// HasFindings is whether mentions are terms with a status.
	HasFindings  bool            `json:"hasFindings"`
	IsReviewable bool            `json:"isReviewable"`
	Documents    json.RawMessage `json:"documents"`
	Mentions     json.RawMessage `json:"mentions"`
	Relations    json.RawMessage `json:"relations"`
	Charts       []chart         `json:"charts"`
	// Glossary maps labels to descriptions.
	Glossary map[string]string `json:"glossary"`
	// MentionColumns and RelationColumns are the columns that the results have, and so a reviewer can set.
	MentionColumns  []string `json:"mentionColumns"`
	RelationColumns []string `json:"relationColumns"`
	// Labels and Predicates are offered to a reviewer, besides those in the results.
	Labels     []string `json:"labels"`
	Predicates []string `json:"predicates"`
	// Ontology is gzipped JSON.
	Ontology []byte `json:"ontology"`
}

type chart struct {
	Title  string          `json:"title"`
	Scores json.RawMessage `json:"scores"`
	Sweep  json.RawMessage `json:"sweep"`
}

// Write writes the whole page.
func (p *Page) Write(w io.Writer) error {
	layout, err := template.ParseFS(files, "page.html")
	if err != nil {
		return err
	}
	script, style := concatenateFiles("script"), concatenateFiles("style")
	return layout.Execute(w, map[string]any{
		"Page": p, "Style": template.CSS(style), "Script": template.JS(script),
		"Policy": fmt.Sprintf("default-src 'none'; script-src %s; style-src %s; img-src data:; base-uri 'none'; form-action 'none'", computeCSPHash(script), computeCSPHash(style)),
	})
}

// concatenateFiles joins the files of an embedded directory in the order of their names.
func concatenateFiles(directory string) string {
	// Reading an embedded directory cannot fail.
	entries, _ := files.ReadDir(directory)
	var content strings.Builder
	for _, entry := range entries {
		content.WriteString(readEmbeddedFile(directory + "/" + entry.Name()))
	}
	return content.String()
}

// readEmbeddedFile returns an embedded file. A browser hashes a script after it has turned CRLF into LF.
func readEmbeddedFile(name string) string {
	data, err := files.ReadFile(name)
	if err != nil {
		panic(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func computeCSPHash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

package viewer

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/lamella-sql/lamella/internal/input"
	macros "github.com/lamella-sql/lamella/sql"
)

// Source describes the tables that a page is read from: documents (doc_id, text, title), and predicted_mentions
// and predicted_relations, which have every column of extraction.
type Source struct {
	HasFindings bool
	Ontology    string
	// KeptColumns names the kept columns of documents. PMIDCondition is the SQL for whether a document's numeric id is a PMID.
	KeptColumns   []string
	PMIDCondition string
	// Scored is empty without gold. With it, results outside documents are left out.
	Scored []Scored
}

// Scored is a task that was matched against gold.
type Scored struct {
	Task, Level  string
	MatchTable   string // a table from the task's match_ macro
	OutcomeQuery string // a query of the task's errors, true positives included
}

// Read queries the data of a page.
func Read(ctx context.Context, conn *sql.Conn, source Source) (*Page, error) {
	if err := CheckSize(ctx, conn); err != nil {
		return nil, err
	}
	if _, err := conn.ExecContext(ctx, source.buildScript()); err != nil {
		return nil, err
	}
	if err := checkTexts(ctx, conn, len(source.Scored) > 0); err != nil {
		return nil, err
	}
	r := reader{ctx: ctx, conn: conn}
	page := &Page{
		Title:        map[bool]string{false: "Annotated documents", true: "Clinical findings"}[source.HasFindings],
		HasFindings:  source.HasFindings,
		IsReviewable: len(source.Scored) == 0,
		Documents: r.queryJSON(`SELECT doc_id, text, if(starts_with(text, title), length(title), 0) AS title_length, text_digest(text) AS text_digest, fields,
			nullif(` + source.PMIDCondition + `, false) AS has_pmid FROM documents LEFT JOIN document_fields USING (doc_id) ORDER BY documents.rowid`),
		Mentions: r.queryJSON("FROM shown_mentions SEMI JOIN documents USING (doc_id) ORDER BY doc_id, fragments, concept_id, COLUMNS(*)"),
		Relations: r.queryJSON("FROM shown_relations SEMI JOIN documents USING (doc_id) " +
			"ORDER BY doc_id, least(subject_start, object_start), greatest(subject_start, object_start), COLUMNS(*)"),
		Charts: []chart{},
	}
	for _, s := range source.Scored {
		page.Charts = append(page.Charts, r.buildChart(s))
	}
	if source.HasFindings {
		page.Ontology = r.queryOntology()
	}
	if r.err != nil {
		return nil, r.err
	}
	var mentionColumns, relationColumns []byte
	if err := conn.QueryRowContext(ctx, readEmbeddedFile("sql/editable_columns.sql")).Scan(&mentionColumns, &relationColumns); err != nil {
		return nil, err
	}
	return page, errors.Join(json.Unmarshal(mentionColumns, &page.MentionColumns), json.Unmarshal(relationColumns, &page.RelationColumns))
}

// buildScript returns the SQL that creates the tables shown_mentions and shown_relations.
func (s Source) buildScript() string {
	mentions, relations := "FROM plain_mentions", "FROM plain_relations"
	var script strings.Builder
	fmt.Fprintf(&script, "SET VARIABLE has_findings = %t; SET VARIABLE ontology = nullif(%s, ''); SET VARIABLE kept_columns = %s::VARCHAR[];\n%s",
		s.HasFindings, macros.Quote(s.Ontology), input.QuoteList(s.KeptColumns), readEmbeddedFile("sql/rows.sql"))
	for _, scored := range s.Scored {
		fmt.Fprintf(&script, "CREATE TEMP TABLE %s_outcomes AS %s;\n", scored.Task, scored.OutcomeQuery)
		if scored.Task == "relations" {
			relations = readEmbeddedFile("sql/scored_relations.sql")
		} else {
			mentions = readEmbeddedFile("sql/scored_" + scored.Task + ".sql")
		}
	}
	return script.String() + "CREATE TEMP TABLE shown_mentions AS " + mentions + ";\nCREATE TEMP TABLE shown_relations AS " + relations
}

// reader runs queries until one fails.
type reader struct {
	ctx  context.Context
	conn *sql.Conn
	err  error
}

// queryJSON returns a query's rows, in order, as a JSON array of objects without their NULLs.
func (r *reader) queryJSON(query string) json.RawMessage {
	var array string
	if r.err == nil {
		r.err = r.conn.QueryRowContext(r.ctx, `SELECT concat('[', string_agg(json_merge_patch('{}', object)::VARCHAR, ',' ORDER BY row_index), ']')
			FROM (SELECT row_number() OVER () AS row_index, to_json(_row) AS object FROM (`+query+`) AS _row)`).Scan(&array)
	}
	return json.RawMessage(array)
}

var chartTitles = map[string]string{
	"exact": "Mentions, by label and exact span", "mention": "Relations, by their two mentions and predicate",
	"concept": "Relations, by their two concepts and predicate", "triple": "Relations, by labels and predicate", "pair": "Relations, by their two labels",
}

func (r *reader) buildChart(s Scored) chart {
	c := chart{Title: chartTitles[s.Level], Sweep: json.RawMessage("[]")}
	name := "class"
	if s.Task == "phenotypes" {
		c.Title, name = "Findings, by term", "hpo_name(class, ontology := getvariable('ontology'))"
	}
	c.Scores = r.queryJSON(fmt.Sprintf("SELECT *, %s AS name FROM bootstrap_scores('%s')", name, s.MatchTable))
	var scored bool
	if r.err == nil {
		r.err = r.conn.QueryRowContext(r.ctx, "SELECT count(score) > 0 FROM "+s.MatchTable).Scan(&scored)
	}
	if scored {
		c.Sweep = r.queryJSON(fmt.Sprintf("FROM sweep_thresholds('%s', step := 0.02) WHERE class = 'micro' ORDER BY threshold", s.MatchTable))
	}
	return c
}

package results

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lamella-sql/lamella/internal/input"
	"github.com/lamella-sql/lamella/internal/session"
	"github.com/lamella-sql/lamella/udf"
)

// An OffsetCheck compares results with the texts of the table documents (doc_id, text).
type OffsetCheck struct {
	// Mentions and Relations name tables, or are "".
	Documents, Mentions, Relations string
	// Strict makes one mismatch an error, and also compares relations' ends and each row's evidence. Otherwise
	// a minority of mismatches is tolerated, since published annotations have some.
	Strict bool
	// Quiet omits the warning about such a minority.
	Quiet bool
}

// run compares the offsets. path names the results in messages.
func (c OffsetCheck) run(ctx context.Context, s *session.Session, path string) error {
	var total, mismatchCount int
	err := udf.EachRow(ctx, s.Conn, c.buildQuery(), func(scan func(...any) error) error {
		var textsJSON, mentionsJSON string
		var texts []string
		var mentions []locatedMention
		if err := scan(&textsJSON, &mentionsJSON); err != nil {
			return err
		}
		if err := errors.Join(json.Unmarshal([]byte(textsJSON), &texts), json.Unmarshal([]byte(mentionsJSON), &mentions)); err != nil {
			return err
		}
		total += len(mentions)
		// The rows of a table may share a doc_id.
		for _, text := range texts {
			runes := []rune(text)
			mentions = slices.DeleteFunc(mentions, func(m locatedMention) bool { return m.isIn(runes) && (!c.Strict || m.hasEvidenceIn(runes)) })
		}
		mismatchCount += len(mentions)
		return nil
	})
	if err != nil {
		return err
	}
	problem := fmt.Sprintf("%s: %d of %d mentions are not in the text at their offsets", path, mismatchCount, total)
	if 2*mismatchCount > total || c.Strict && mismatchCount > 0 {
		return errors.New(problem + "; if the texts were edited, extract again. start and stop must be 0-based, half-open code points " +
			"into the whole text, title included, and --documents and --text-column the same as in the extraction")
	} else if mismatchCount > 0 && !c.Quiet {
		s.Warn(problem + "; they are kept as written")
	}
	return nil
}

// buildQuery selects, for each doc_id, its texts and its locatedMentions as JSON.
func (c OffsetCheck) buildQuery() string {
	const fragmentsType = "STRUCT(start BIGINT, stop BIGINT)[]"
	sources := []string{"SELECT NULL::VARCHAR AS doc_id, NULL::VARCHAR AS mention, NULL::VARCHAR AS evidence, NULL::BIGINT AS start, " +
		"NULL::BIGINT AS stop, NULL::" + fragmentsType + " AS fragments, false AS _extent WHERE false"}
	if c.Mentions != "" {
		sources = append(sources, "FROM "+c.Mentions)
	}
	if c.Relations != "" && c.Strict {
		sources = append(sources, `SELECT doc_id, evidence, unnest([subject, object]) AS mention, true AS _extent,
			unnest([subject_start, object_start]) AS start, unnest([subject_stop, object_stop]) AS stop
			FROM (`+input.UnionByName([]string{"FROM " + c.Relations, emptyRelationsQuery})+")")
	}
	return fmt.Sprintf(`WITH _located AS (
			SELECT doc_id::VARCHAR AS doc_id, mention::VARCHAR AS mention, evidence::VARCHAR AS evidence, _extent,
			       CASE WHEN len(fragments) > 0 THEN list_sort(fragments::%s)
			            WHEN start IS NOT NULL AND stop IS NOT NULL THEN [{start: start::BIGINT, stop: stop::BIGINT}] END AS spans
			FROM (%s))
		SELECT texts::VARCHAR, found::VARCHAR
		FROM (SELECT doc_id, to_json(list(text)) AS texts FROM %s WHERE text IS NOT NULL GROUP BY doc_id)
		JOIN (SELECT doc_id, to_json(list({mention: mention, fragments: spans, evidence: evidence, extent: _extent})) AS found
		      FROM _located WHERE mention IS NOT NULL AND spans IS NOT NULL GROUP BY doc_id) USING (doc_id)`,
		fragmentsType, input.UnionByName(sources), c.Documents)
}

type locatedMention struct {
	Mention, Evidence string
	Fragments         []struct{ Start, Stop int }
	// Extent is whether the one fragment may span the gaps of a discontinuous mention, as a relation's end does.
	Extent bool
}

// isIn reports whether the fragments of text equal the mention, ignoring white space and letter case.
func (m locatedMention) isIn(text []rune) bool {
	var actual string
	for _, f := range m.Fragments {
		if f.Start < 0 || f.Start > f.Stop || f.Stop > len(text) {
			return false
		}
		actual += normalizeForComparison(string(text[f.Start:f.Stop]))
	}
	if words := strings.Fields(strings.ToLower(m.Mention)); m.Extent && len(words) > 1 {
		return strings.HasPrefix(actual, words[0]) && strings.HasSuffix(actual, words[len(words)-1])
	}
	return actual == normalizeForComparison(m.Mention)
}

// hasEvidenceIn reports whether text has the evidence around the mention, which must satisfy isIn.
// Evidence without the mention is not a quotation, such as another tool's evidence code, and passes.
func (m locatedMention) hasEvidenceIn(text []rune) bool {
	first, evidence := m.Fragments[0], normalizeForComparison(m.Evidence)
	if !strings.Contains(evidence, normalizeForComparison(string(text[first.Start:first.Stop]))) {
		return true
	}
	margin := 2 * len(m.Evidence)
	return strings.Contains(normalizeForComparison(string(text[max(0, first.Start-margin):min(len(text), first.Stop+margin)])), evidence)
}

func normalizeForComparison(text string) string {
	return strings.ToLower(strings.Join(strings.Fields(text), ""))
}

// CheckTexts fails unless the results were extracted from the texts in check.Documents: by their digests, or else by their mentions.
func (p Provenance) CheckTexts(ctx context.Context, s *session.Session, check OffsetCheck) error {
	if err := p.CheckDigests(ctx, s, check.Documents); err != nil || p.HasAllTextDigests {
		return err
	}
	return check.run(ctx, s, p.Path)
}

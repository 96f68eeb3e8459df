-- The rows of a page without gold. `key` is a row's identity in corrections.jsonl.

-- Adds the columns that only some results have.
CREATE TEMP VIEW optional_columns AS
SELECT NULL::VARCHAR AS evidence, NULL::BOOLEAN AS reviewed, NULL::BOOLEAN AS disputed, NULL::VARCHAR AS onset, NULL::BOOLEAN AS resolved,
       NULL::VARCHAR AS severity, NULL::VARCHAR AS laterality, NULL::VARCHAR AS "relative" WHERE false;

-- The arguments of relations serve as the mentions where there are no others. They have no key, since they are not rows of the results.
CREATE TEMP VIEW relation_arguments AS
SELECT DISTINCT doc_id, unnest([subject, object]) AS mention, unnest([subject_label, object_label]) AS label,
       unnest([subject_start, object_start]) AS start, unnest([subject_stop, object_stop]) AS stop,
       unnest([subject_concept_id, object_concept_id]) AS concept_id, unnest([subject_concept_name, object_concept_name]) AS concept_name
FROM predicted_relations WHERE subject_start IS NOT NULL AND NOT EXISTS (FROM predicted_mentions);

CREATE TEMP TABLE plain_mentions AS
WITH given AS (
    SELECT *, _review_key(to_json(_row)) AS _key FROM predicted_mentions AS _row
    UNION ALL BY NAME FROM relation_arguments UNION ALL BY NAME FROM optional_columns),
coded AS (
    SELECT *, if(getvariable('has_findings'), hpo_resolve(concept_id, ontology := getvariable('ontology')), NULL) AS _term,
           -- Entities shown beside findings keep their labels.
           getvariable('has_findings') AND (status IS NOT NULL OR label IS NULL OR count(status) OVER () = 0) AS _is_finding
    FROM _mention_rows('given'))
SELECT doc_id, fragments, mention, CASE WHEN _is_finding THEN _status(status) END AS status,
       CASE WHEN NOT _is_finding THEN coalesce(label::VARCHAR, 'unlabelled') END AS label,
       coalesce(_term, concept_id) AS concept_id, coalesce(concept_name, hpo_name(_term, ontology := getvariable('ontology'))) AS concept_name,
       experiencer, score, onset, nullif(resolved::BOOLEAN, false) AS resolved, severity, laterality, "relative",
       _key AS key, text_digest(evidence::VARCHAR) AS evidence_digest, nullif(reviewed::BOOLEAN, false) AS reviewed, nullif(disputed::BOOLEAN, false) AS disputed
FROM coded QUALIFY 1 = row_number() OVER (PARTITION BY doc_id, fragments, mention, coded.label, coded.status, coded.concept_id, experiencer ORDER BY score DESC);

CREATE TEMP TABLE plain_relations AS
SELECT doc_id, coalesce(subject, subject_concept_id) AS subject, predicate, coalesce(object, object_concept_id) AS object,
       COLUMNS('^(subject|object)_(label|start|stop|concept_id|concept_name)$'), score, evidence, negated, direction, speculative,
       _key AS key, text_digest(evidence) AS evidence_digest, nullif(reviewed::BOOLEAN, false) AS reviewed, nullif(disputed::BOOLEAN, false) AS disputed
FROM (SELECT *, _review_key(to_json(_row)) AS _key FROM predicted_relations AS _row UNION ALL BY NAME FROM optional_columns)
QUALIFY 1 = row_number() OVER (PARTITION BY doc_id, _key, negated, direction, speculative, evidence ORDER BY score DESC);

-- The pass-through columns that have one value in a document: those of its results, and those of the table documents,
-- where the variable kept_columns has the names of _kept0, _kept1 and so on.
CREATE TEMP TABLE document_fields AS
WITH result_fields AS (
    SELECT DISTINCT doc_id, _pass_through_fields(to_json(_row)) AS fields FROM predicted_mentions AS _row
    UNION SELECT doc_id, _pass_through_fields(to_json(_row)) FROM predicted_relations AS _row),
pairs AS (
    SELECT doc_id, name, json_extract(fields, name) ->> '$' AS value FROM (SELECT *, unnest(json_keys(fields)) AS name FROM result_fields)
    UNION ALL
    SELECT doc_id, name, to_json(_row) ->> ('_kept' || (position - 1))
    FROM documents AS _row, unnest(getvariable('kept_columns')) WITH ORDINALITY AS kept(name, position))
SELECT doc_id, json_group_object(name, value) AS fields
FROM (SELECT doc_id, name, min(value) AS value FROM pairs WHERE value <> '' GROUP BY ALL HAVING count(DISTINCT value) = 1 ORDER BY ALL)
JOIN documents USING (doc_id) WHERE value <> text GROUP BY doc_id;

-- The digest that ties a correction to a document's text. It ignores trailing white space, and line breaks or tabs in
-- place of spaces.
-- Section: Review
-- Example: SELECT text_digest('Mild ptosis.') AS digest
CREATE TEMP MACRO text_digest(text) AS
md5_number_lower(rtrim(replace(replace(replace(text, chr(10), ' '), chr(13), ' '), chr(9), ' '), ' '))::VARCHAR;

-- The identity of a result row, given as JSON. The key of a key is the same key.
CREATE TEMP MACRO _review_key(fields) AS
json_merge_patch('{}',
    json_object('fragments', if((fields ->> 'start') IS NULL, NULL, [{start: (fields ->> 'start')::BIGINT, stop: (fields ->> 'stop')::BIGINT}])),
    json_merge_patch('{}', to_json(from_json(fields, '{"fragments": [{"start": "BIGINT", "stop": "BIGINT"}], "mention": "VARCHAR",
        "label": "VARCHAR", "concept_id": "VARCHAR", "status": "VARCHAR", "experiencer": "VARCHAR", "predicate": "VARCHAR",
        "subject": "VARCHAR", "subject_label": "VARCHAR", "subject_start": "BIGINT", "subject_stop": "BIGINT", "subject_concept_id": "VARCHAR",
        "object": "VARCHAR", "object_label": "VARCHAR", "object_start": "BIGINT", "object_stop": "BIGINT", "object_concept_id": "VARCHAR"}'))));

-- The members of a row that describe its document, such as patient_id: all that no extraction function returns.
CREATE TEMP MACRO _pass_through_fields(fields) AS
json_merge_patch(coalesce(fields, '{}'), '{"doc_id": null, "start": null, "stop": null, "fragments": null, "mention": null, "label": null,
    "concept_id": null, "concept_name": null, "status": null, "experiencer": null, "score": null, "evidence": null, "onset": null,
    "resolved": null, "severity": null, "laterality": null, "relative": null, "predicate": null, "negated": null, "direction": null,
    "speculative": null, "subject": null, "subject_label": null, "subject_start": null, "subject_stop": null, "subject_concept_id": null,
    "subject_concept_name": null, "object": null, "object_label": null, "object_start": null, "object_stop": null,
    "object_concept_id": null, "object_concept_name": null, "reviewed": null, "disputed": null}');

-- A row for each decision in files that the review page saved: `version, doc_id, text_digest, evidence_digest, type, action,
-- key, new_values, reviewer, filename, line`. `path` is a file or glob, or a list of them.
-- Section: Review
-- Example: SELECT doc_id, action, reviewer FROM read_corrections('corrections.jsonl')
CREATE TEMP MACRO read_corrections(path) AS TABLE
SELECT try_cast(json ->> 'version' AS INTEGER) AS version, json ->> 'doc_id' AS doc_id, json ->> 'text_digest' AS text_digest,
       json ->> 'evidence_digest' AS evidence_digest, json ->> 'type' AS type, json ->> 'action' AS action, json -> 'key' AS key,
       json -> 'new_values' AS new_values, json ->> 'reviewer' AS reviewer, filename,
       row_number() OVER (PARTITION BY filename ORDER BY row_index) AS line
FROM (SELECT json, filename, row_number() OVER () AS row_index FROM read_ndjson_objects(path, filename := true));

CREATE TEMP MACRO _correction_error(location, problem) AS error('lamella: ' || location || ': ' || problem);

-- The validated decisions in a table or in files. Decisions with one `target` are about the same row or, for additions, the
-- same span. They are `disputed` unless all reviewers of that target reached the same outcomes.
CREATE TEMP MACRO _decisions(corrections) AS TABLE
WITH _given AS (
    SELECT *, concat_ws(', line ', coalesce(filename, 'corrections'), coalesce(line, row_number() OVER ())) AS location,
           json_merge_patch('{}', coalesce(nullif(to_json(new_values), 'null'), '{}')) AS patch
    FROM (
        FROM query(if(typeof(corrections) = 'VARCHAR' AND NOT regexp_matches(corrections::VARCHAR, '(?i)\.(jsonl?|ndjson)$'),
            'FROM query_table(''' || replace(corrections::VARCHAR, '''', '''''') || ''')',
            'FROM read_corrections(from_json(''' || replace(_path_list(corrections), '''', '''''') || ''', ''["VARCHAR"]''))'))
        UNION ALL BY NAME
        SELECT NULL::VARCHAR AS filename, NULL::BIGINT AS line, NULL::VARCHAR AS reviewer, NULL::VARCHAR AS evidence_digest,
               NULL::JSON AS key, NULL::JSON AS new_values WHERE false)),
_valid AS MATERIALIZED (
    SELECT doc_id::VARCHAR AS doc_id, text_digest::VARCHAR AS text_digest, evidence_digest, type, action, reviewer, filename, line, location, patch,
           _review_key(if(action = 'add', patch, key))::VARCHAR AS row_key
    FROM _given
    WHERE CASE
        WHEN version > 1 THEN _correction_error(location, 'the correction has format version ' || version || ', and this release reads version 1; upgrade Lamella')
        WHEN version IS NULL OR doc_id IS NULL OR text_digest IS NULL OR coalesce(type, '') NOT IN ('mention', 'relation')
            THEN _correction_error(location, 'a correction needs version, doc_id, text_digest, and the type mention or relation; give a file that the review page saved')
        WHEN coalesce(action, '') NOT IN ('accept', 'reject', 'change', 'add') THEN _correction_error(location, 'action must be accept, reject, change or add')
        WHEN action <> 'add' AND json_type(key) IS DISTINCT FROM 'OBJECT' THEN _correction_error(location, 'the correction has no key')
        WHEN (action IN ('change', 'add')) <> (json_type(patch) = 'OBJECT' AND patch <> '{}')
            THEN _correction_error(location, 'change and add need new_values, and accept and reject take none')
        WHEN (patch ->> 'status') NOT IN ('present', 'uncertain', 'absent', 'normal') THEN _correction_error(location, 'status must be present, uncertain, absent or normal')
        WHEN (patch ->> 'experiencer') NOT IN ('patient', 'other') THEN _correction_error(location, 'experiencer must be patient or other')
        WHEN (patch ->> 'direction') NOT IN ('positive', 'negative', '') THEN _correction_error(location, 'direction must be positive, negative or empty')
        ELSE true END),
_targeted AS (
    SELECT *, if(action = 'add', concat_ws(' ', 'add', row_key -> 'fragments', row_key -> 'subject_start', row_key -> 'object_start'), row_key) AS target,
           concat(action, list_sort([name || '=' || (patch ->> name) FOR name IN json_keys(patch)
                                     IF NOT suffix(name, 'concept_name') AND (action <> 'add' OR name <> 'evidence' AND NOT list_contains(json_keys(_pass_through_fields(patch)), name))])::VARCHAR) AS outcome
    FROM _valid),
_by_reviewer AS (
    SELECT *, list_sort(list_distinct(list(outcome) OVER (PARTITION BY doc_id, type, target, filename, reviewer))) AS outcomes FROM _targeted)
SELECT * EXCLUDE (outcome, outcomes),
       count(DISTINCT if(action = 'add', outcomes, [outcome])) OVER (PARTITION BY doc_id, type, target) > 1
           OR count(DISTINCT outcome) OVER (PARTITION BY doc_id, type, row_key) > 1 AS disputed
FROM _by_reviewer;

-- The decisions on which reviewers disagree, which `apply_corrections` does not apply: `conflict, doc_id, mention, action, new_values,
-- reviewer, filename, line`. Rows with one `conflict` number are about the same result.
-- Section: Review
-- Example: SELECT conflict, doc_id, mention, action, reviewer FROM conflicting_corrections(['corrections.jsonl', 'second-opinion.jsonl'])
CREATE TEMP MACRO conflicting_corrections(corrections) AS TABLE
SELECT dense_rank() OVER (ORDER BY doc_id, type, target) AS conflict, doc_id,
       coalesce(row_key ->> 'mention', concat_ws(' ', row_key ->> 'subject', row_key ->> 'predicate', row_key ->> 'object')) AS mention,
       action, nullif(patch::VARCHAR, '{}') AS new_values, reviewer, filename, line
FROM _decisions(corrections) WHERE disputed ORDER BY conflict, filename, line;

-- The part of a mention's patch that applies to a relation's subject or object.
CREATE TEMP MACRO _argument_patch(role, patch) AS
json_merge_patch('{}', json_object(role || '_label', patch ->> 'label', role || '_concept_id', patch ->> 'concept_id', role || '_concept_name', patch ->> 'concept_name'));

-- The rows of the table `results` with a review applied, and two more columns. `reviewed` is true of a row that was accepted,
-- changed or added. `disputed` is true of one on which reviewers disagree, which is left as it was. Rejected rows are dropped.
-- `corrections` is a `.jsonl` file, a list of them, or the name of a table from `read_corrections`. `documents` names a table of
-- `doc_id, text`. It is an error if a correction's row is not in `results`, or if its sentence or, with `documents`, any
-- of its document's text has changed.
-- Section: Review
-- Example: WITH notes AS (FROM read_documents('clinic.csv')), findings AS (FROM 'clinic-findings.csv')
--   SELECT doc_id, mention, concept_name, status FROM apply_corrections('findings', 'corrections.jsonl', documents := 'notes') WHERE reviewed
CREATE TEMP MACRO apply_corrections(results, corrections, documents := NULL) AS TABLE
WITH _columns AS MATERIALIZED (
    SELECT list(lower(column_name)) AS column_names, if(list_has_any(column_names, ['predicate', 'subject_label']), 'relation', 'mention') AS row_type
    FROM (DESCRIBE FROM query_table(results))),
_no_documents AS (SELECT NULL::VARCHAR AS doc_id WHERE false),
_all_decisions AS MATERIALIZED (FROM _decisions(corrections)),
_documents AS MATERIALIZED (
    SELECT doc_id::VARCHAR AS doc_id, coalesce(fields ->> 'text_digest', text_digest(fields ->> 'text')) AS text_digest, fields
    FROM (SELECT _row.doc_id, to_json(_row) AS fields FROM query_table(coalesce(documents, '_no_documents')) AS _row
          WHERE _row.doc_id::VARCHAR IN (SELECT doc_id FROM _all_decisions))),
_results AS MATERIALIZED (SELECT *, row_number() OVER () AS _index FROM query_table(results)),
_reviewable AS MATERIALIZED (
    SELECT _index, doc_id, fields, _review_key(fields)::VARCHAR AS row_key
    FROM (SELECT _row._index, _row.doc_id::VARCHAR AS doc_id, to_json(_row) AS fields FROM _results AS _row
          WHERE _row.doc_id::VARCHAR IN (SELECT doc_id FROM _all_decisions))),
_checked AS MATERIALIZED (
    SELECT d.* REPLACE (CASE
        WHEN documents IS NOT NULL AND t.doc_id IS NULL
            THEN _correction_error(location, 'the correction is for a document that is not among these; give the results and documents that were reviewed')
        WHEN documents IS NOT NULL AND NOT list_contains(t.digests, d.text_digest) OR documents IS NULL AND NOT list_contains(r.digests, d.evidence_digest) AND len(r.digests) > 0
            THEN _correction_error(location, 'the text of the document has changed since the review; use the original text, or review the document again')
        WHEN type = row_type AND action <> 'add' AND r.doc_id IS NULL
            THEN _correction_error(location, 'the results lack the row that was reviewed, so the text or the model has changed; give the results that the page was made from')
        WHEN type = row_type AND len(missing_columns) > 0
            THEN _correction_error(location, 'the correction sets the column ' || missing_columns[1] || ', which the results lack; give the results that the page was made from')
        WHEN (patch ->> 'concept_id') IS NOT NULL AND (patch ->> 'concept_name') IS NULL
            THEN json_merge_patch(patch, json_object('concept_name', coalesce(hpo_name(patch ->> 'concept_id'), '')))
        ELSE patch END AS patch), row_type
    FROM (
        SELECT *, [name FOR name IN ['label', 'concept_id', 'status', 'experiencer', 'onset', 'resolved', 'severity', 'laterality', 'relative', 'predicate', 'negated', 'direction', 'speculative']
                   IF list_contains(json_keys(patch), name) AND NOT list_contains(column_names, name)] AS missing_columns
        FROM _all_decisions, _columns) AS d
    LEFT JOIN (SELECT doc_id, list(text_digest) AS digests FROM _documents GROUP BY doc_id) AS t ON t.doc_id = d.doc_id
    LEFT JOIN (SELECT doc_id, row_key, list_distinct(list(text_digest(fields ->> 'evidence'))) AS digests FROM _reviewable GROUP BY doc_id, row_key) AS r
        ON r.doc_id = d.doc_id AND r.row_key = d.row_key),
_merged AS MATERIALIZED (
    SELECT DISTINCT ON (doc_id, type, row_key) doc_id, type, row_key, row_type, if(disputed, 'dispute', action) AS action, if(disputed, '{}'::JSON, patch) AS patch
    FROM _checked ORDER BY doc_id, type, row_key, filename, line),
-- A row for each result of a reviewed document, and for each addition, which takes its document's pass-through columns.
_patches AS (
    SELECT r._index, r.doc_id, r.fields, m.action, coalesce(m.patch, '{}') AS patch
    FROM _reviewable AS r LEFT JOIN (FROM _merged WHERE type = row_type) AS m USING (doc_id, row_key)
    UNION ALL
    SELECT NULL, doc_id, '{}', action,
           json_merge_patch(json_object('doc_id', doc_id, 'score', 1, 'negated', false, 'speculative', false, 'resolved', false),
                            json_merge_patch('{}', _pass_through_fields(t.fields)), json_merge_patch('{}', _pass_through_fields(sibling.fields)), patch)
    FROM (FROM _merged ANTI JOIN _reviewable USING (doc_id, row_key) WHERE action = 'add' AND type = row_type)
    LEFT JOIN (SELECT doc_id, any_value(fields) AS fields FROM _documents GROUP BY doc_id) AS t USING (doc_id)
    LEFT JOIN (SELECT doc_id, arg_min(fields, _index) AS fields FROM _reviewable GROUP BY doc_id) AS sibling USING (doc_id)),
-- A relation follows the decisions on the mentions that are its subject and object.
_arguments AS MATERIALIZED (
    SELECT DISTINCT ON (doc_id, argument) doc_id, concat_ws(' ', row_key ->> '$.fragments[0].start', row_key ->> '$.fragments[#-1].stop', row_key ->> 'label') AS argument, action, patch
    FROM _merged WHERE type <> row_type AND action IN ('reject', 'change') AND (row_key -> 'fragments') IS NOT NULL ORDER BY action, row_key),
_updates AS MATERIALIZED (
    SELECT p._index, p.doc_id AS _doc_id, coalesce(p.action, if('reject' IN (s.action, o.action), 'reject', NULL)) AS _action,
           json_merge_patch(p.patch, _argument_patch('subject', s.patch), _argument_patch('object', o.patch)) AS _patch
    FROM (SELECT *, json_merge_patch(fields, patch) AS patched FROM _patches) AS p
    LEFT JOIN _arguments AS s ON s.doc_id = p.doc_id AND s.argument = concat_ws(' ', patched ->> 'subject_start', patched ->> 'subject_stop', patched ->> 'subject_label')
    LEFT JOIN _arguments AS o ON o.doc_id = p.doc_id AND o.argument = concat_ws(' ', patched ->> 'object_start', patched ->> 'object_stop', patched ->> 'object_label')),
_joined AS (
    FROM _results FULL JOIN _updates USING (_index)
    UNION ALL BY NAME SELECT NULL::BOOLEAN AS reviewed, NULL::BOOLEAN AS disputed WHERE false)
-- An empty string in a patch stands for NULL.
SELECT CASE WHEN (_patch ->> alias(COLUMNS(* EXCLUDE (_index, _doc_id, _action, _patch, reviewed, disputed)))) IS NULL
            THEN COLUMNS(* EXCLUDE (_index, _doc_id, _action, _patch, reviewed, disputed))
            ELSE cast_to_type(nullif(_patch ->> alias(COLUMNS(* EXCLUDE (_index, _doc_id, _action, _patch, reviewed, disputed))), ''),
                              COLUMNS(* EXCLUDE (_index, _doc_id, _action, _patch, reviewed, disputed))) END AS '\0',
       coalesce(_action <> 'dispute', reviewed::BOOLEAN, false) AS reviewed, coalesce(_action = 'dispute', disputed::BOOLEAN, false) AS disputed
FROM _joined
WHERE _action IS DISTINCT FROM 'reject'
ORDER BY coalesce(_index, max(_index) OVER (PARTITION BY _doc_id) + 0.5), _doc_id, try_cast(_patch ->> 'start' AS BIGINT), _patch;

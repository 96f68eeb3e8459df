-- Matching of predicted rows with gold rows: one row per true positive (tp), false negative (fn) or false positive (fp).
-- Names that start with an underscore cannot shadow a user's table from query_table.

-- A table's mentions in a uniform schema. Optional columns are NULL where the table lacks them.
CREATE TEMP MACRO _mention_rows(source) AS TABLE
SELECT * REPLACE (
    doc_id::VARCHAR AS doc_id,
    start::BIGINT AS start,
    stop::BIGINT AS stop,
    score::DOUBLE AS score,
    CASE
        WHEN len(fragments) > 0 THEN list_sort(fragments::STRUCT(start BIGINT, stop BIGINT)[])
        WHEN start IS NOT NULL AND stop IS NOT NULL THEN [{start: start::BIGINT, stop: stop::BIGINT}]
    END AS fragments)
FROM (
    FROM query_table(source)
    UNION ALL BY NAME
    SELECT NULL::BIGINT AS start, NULL::BIGINT AS stop, NULL::STRUCT(start BIGINT, stop BIGINT)[] AS fragments,
           NULL::VARCHAR AS mention, NULL::VARCHAR AS status, NULL::DOUBLE AS score
    WHERE false);

-- The doc_id and text of each row of a table; no rows for NULL, and NULL for a table without text.
CREATE TEMP MACRO _document_rows(documents) AS TABLE
WITH _no_documents AS (SELECT NULL::VARCHAR AS doc_id WHERE false)
SELECT doc_id::VARCHAR AS doc_id, text
FROM (FROM query_table(coalesce(documents, '_no_documents')) UNION ALL BY NAME SELECT NULL::VARCHAR AS text WHERE false);

-- The rows of both sides (is_gold, doc_id, ...) that are in the annotated documents.
-- Fails if the sides share no document. An empty table of predictions is valid, with a recall of 0.
CREATE TEMP MACRO _filter_scorable_rows(sides, documents) AS TABLE
WITH _annotated AS MATERIALIZED (SELECT doc_id FROM _document_rows(documents)),
_by_document AS (
    SELECT bool_or(is_gold) AS in_gold, bool_or(NOT is_gold) AS in_predicted,
           documents IS NULL OR doc_id IN (FROM _annotated) AS in_scope
    FROM query_table(sides) GROUP BY doc_id)
FROM query_table(sides)
WHERE (documents IS NULL OR doc_id IN (FROM _annotated)) AND (
    SELECT CASE
        WHEN count(*) FILTER (in_gold) = 0
            THEN error('lamella: nothing to compare: gold has no rows to score; check that it holds annotations of this kind')
        WHEN count(*) FILTER (in_gold AND in_scope) = 0
            THEN error('lamella: nothing to compare: gold and documents share no doc_id; spell the ids alike in both')
        WHEN count(*) FILTER (in_predicted) > 0 AND count(*) FILTER (in_predicted AND in_scope AND (in_gold OR documents IS NOT NULL)) = 0
            THEN error('lamella: nothing to compare: gold and predictions share no doc_id; spell the ids alike in both')
        ELSE true END
    FROM _by_document);

-- True for a valid level, and an error otherwise.
CREATE TEMP MACRO _check_level(level, choices) AS
CASE WHEN list_contains(choices, level) THEN true
     ELSE error('lamella: unknown level; the choices are ' || array_to_string(choices, ', ')) END;

-- The label that label_map, a map or a struct, gives for label: itself if it has no entry, and NULL if it is excluded.
CREATE TEMP MACRO _map_label(label, label_map) AS
CASE WHEN map_contains(to_json(label_map)::MAP(VARCHAR, VARCHAR), label) THEN (to_json(label_map)::MAP(VARCHAR, VARCHAR))[label] ELSE label END;

-- The sorted CURIEs in a concept id. Either spelling of the label can show that a bare number is a gene or a taxon.
CREATE TEMP MACRO _concept_ids(id, label, label_map) AS
coalesce(_normalize_concept_ids(coalesce(id::VARCHAR, ''), concat_ws(' ', label, _map_label(label, label_map))), []);

-- Whether the rules of GutBrainIE's 2026 script apply.
CREATE TEMP MACRO _is_official_2026(official, year) AS
CASE WHEN year = 2025 OR year = 2026 AND official THEN year = 2026
     WHEN year = 2026 THEN error('lamella: year selects the official script; add official := true')
     ELSE error('lamella: unknown year; the choices are 2025, 2026') END;

-- A table's entities. If remove_overlaps, only the longest of each cluster of overlapping spans, and of equal spans the
-- first row, as in GutBrainIE's 2026 script. That script compares inclusive offsets, so one shared character is no overlap.
CREATE TEMP MACRO _entity_rows(source, remove_overlaps) AS TABLE
WITH _entity_input AS MATERIALIZED (
    SELECT doc_id, coalesce(label::VARCHAR, 'unlabelled') AS label, concept_id::VARCHAR AS concept_id, fragments, mention, score,
           fragments[1].start AS start, _stop(fragments) AS stop, row_number() OVER () AS row_index
    FROM (FROM _mention_rows(source) UNION ALL BY NAME SELECT NULL::VARCHAR AS concept_id WHERE false)),
_cluster_starts AS (
    SELECT *, coalesce(start + 1 >= max(stop) OVER (
        PARTITION BY doc_id ORDER BY start, row_index ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), true) AS starts_cluster
    FROM (FROM _entity_input WHERE remove_overlaps QUALIFY row_index = min(row_index) OVER (PARTITION BY doc_id, start, stop))),
_clusters AS (SELECT *, countif(starts_cluster) OVER (PARTITION BY doc_id ORDER BY start, row_index) AS cluster FROM _cluster_starts)
FROM _entity_input
WHERE NOT remove_overlaps OR row_index IN (
    SELECT first(row_index ORDER BY stop - start DESC, start, row_index) FROM _clusters GROUP BY doc_id, cluster);

-- Both sides' distinct entities, numbered in text order. `item` is what a match must agree on.
CREATE TEMP MACRO _entity_sides(gold, predicted, documents, level, label_map, is_official_2026) AS TABLE
WITH _entities AS MATERIALIZED (
    SELECT true AS is_gold, * FROM _entity_rows(gold, false) UNION ALL SELECT false, * FROM _entity_rows(predicted, is_official_2026)),
_mapped AS MATERIALIZED (
    SELECT * REPLACE (_map_label(label, label_map) AS label),
           CASE WHEN level IN ('linked', 'document') THEN _concept_ids(concept_id, label, label_map) END AS ids
    FROM _filter_scorable_rows('_entities', documents)
    WHERE _map_label(label, label_map) IS NOT NULL AND CASE WHEN fragments IS NOT NULL OR level = 'document' THEN true
        ELSE error('lamella: an entity has no offsets; give each row start and stop, or leave it out') END),
_linked AS (
    SELECT is_gold, doc_id, label, if(level = 'document', NULL, fragments) AS fragments, mention, score, unnest(CASE
        WHEN ids IS NULL THEN [NULL]
        WHEN level = 'document' THEN ids
        WHEN len(ids) > 0 THEN [array_to_string(ids, ',')]
        WHEN is_official_2026 THEN ['NA'] END) AS concept_id
    FROM _mapped
    WHERE (SELECT CASE WHEN bool_or(len(ids) > 0) FILTER (is_gold) IS NOT false THEN true
                       ELSE error('lamella: gold has no concept_id; score it at level exact or overlap') END FROM _mapped))
SELECT row_number() OVER (ORDER BY doc_id, fragments, item, is_gold) AS id, *
FROM (
    SELECT is_gold, doc_id, label, concept_id, concat_ws(' ', label, concept_id) AS item, fragments, min(mention) AS mention, max(score) AS score
    FROM _linked GROUP BY ALL);

-- Normalizes a status. An unknown value is an error, since it may be another tool's negation.
CREATE TEMP MACRO _status(given) AS
CASE WHEN coalesce(trim(given), '') = '' THEN 'present'
     WHEN lower(trim(given)) IN ('present', 'uncertain', 'absent', 'normal') THEN lower(trim(given))
     ELSE error('lamella: a finding has an unknown status; the choices are present, uncertain, absent, normal') END;

-- Both sides' distinct findings, numbered in text order. Rows without a concept are ignored.
CREATE TEMP MACRO _phenotype_sides(gold, predicted, documents, ontology) AS TABLE
WITH _coded AS MATERIALIZED (
    SELECT true AS is_gold, doc_id, concept_id::VARCHAR AS given_id, status, fragments, mention, score
    FROM _mention_rows(gold) WHERE concept_id IS NOT NULL
    UNION ALL
    SELECT false, doc_id, concept_id::VARCHAR, status, fragments, mention, score
    FROM _mention_rows(predicted) WHERE concept_id IS NOT NULL),
_resolved AS (
    SELECT * EXCLUDE (given_id, status), coalesce(hpo_resolve(given_id, ontology := ontology), given_id) AS concept_id,
           _status(status) AS status, _status(status) IN ('absent', 'normal') AS is_negated
    FROM _filter_scorable_rows('_coded', documents))
SELECT row_number() OVER (ORDER BY doc_id, fragments NULLS FIRST, concept_id, is_negated, is_gold, score) AS id, *,
       concept_id || if(is_negated, ' negated', '') AS item
FROM (
    FROM _resolved
    QUALIFY 1 = row_number() OVER (
        PARTITION BY is_gold, doc_id, concept_id, is_negated, fragments ORDER BY score DESC, status, mention));

-- Rows of `sides` as matches: a row for each pair (gold_id, predicted_id), and for each row in no pair.
-- `row` is the gold row, or the predicted one where there is none.
CREATE TEMP MACRO _outcomes(sides, pairs) AS TABLE
SELECT CASE WHEN _p.id IS NULL THEN 'fn' WHEN _g.id IS NULL THEN 'fp' ELSE 'tp' END AS outcome,
       if(_g.id IS NULL, _p, _g) AS row, if(_g.id IS NULL, NULL, _g) AS g, if(_p.id IS NULL, NULL, _p) AS p
FROM (FROM query_table(sides) WHERE is_gold) AS _g
LEFT JOIN query_table(pairs) AS _pair ON _pair.gold_id = _g.id
FULL JOIN (FROM query_table(sides) WHERE NOT is_gold) AS _p ON _pair.predicted_id = _p.id;

-- Matches gold and predicted entities by label and fragments: a row per true positive (`outcome` is `tp`),
-- false negative (`fn`) or false positive (`fp`). `level := 'overlap'` also pairs, one to one, spans that share a character. Repeated rows count once.
-- `'linked'` also compares `concept_id`, and `'document'` compares each document's set of labels and ids; both ignore
-- rows without an id. `label_map` renames the labels of both sides, and a NULL excludes one: `MAP {'Disease': 'DDF', 'OTHER': NULL}`.
-- `official := true` follows GutBrainIE's script of `year`: it compares the mention strings too, and ignores predictions of a label that gold lacks.
-- `documents` names a table of the annotated `doc_id`s.
-- Section: Scoring
-- Example: WITH gold(doc_id, start, stop, label) AS (VALUES ('a', 0, 6, 'food'), ('a', 13, 20, 'DDF')),
--      found(doc_id, start, stop, label) AS (VALUES ('a', 0, 6, 'food'), ('a', 7, 20, 'DDF'))
-- SELECT class, outcome, start, stop FROM match_entities('gold', 'found')
CREATE TEMP MACRO match_entities(
    gold, predicted, level := 'exact', official := false, documents := NULL, label_map := NULL, year := 2025) AS TABLE
WITH _all_sides AS MATERIALIZED (
    FROM _entity_sides(gold, predicted, documents, level, label_map, _is_official_2026(official, year))
    WHERE _check_level(level, ['exact', 'overlap', 'linked', 'document'])),
_sides AS MATERIALIZED (FROM _all_sides WHERE NOT official OR label IN (SELECT label FROM _all_sides WHERE is_gold)),
_pairs AS (
    SELECT gold_id, predicted_id
    FROM _span_pairs('_sides', level = 'overlap', false) JOIN _sides AS _g ON _g.id = gold_id JOIN _sides AS _p ON _p.id = predicted_id
    WHERE NOT official OR level IN ('overlap', 'document') OR coalesce(_g.mention = _p.mention, true))
SELECT row.doc_id, row.label AS class, outcome, row.fragments[1].start AS start, _stop(row.fragments) AS stop,
       row.fragments, row.mention, p.fragments AS predicted_fragments, p.score, row.concept_id
FROM _outcomes('_sides', '_pairs')
ORDER BY row.id;

-- A table's relations in a uniform schema.
CREATE TEMP MACRO _relation_rows(source) AS TABLE
SELECT doc_id::VARCHAR AS doc_id, subject, subject_label::VARCHAR AS subject_label, predicate,
       object, object_label::VARCHAR AS object_label, subject_start, object_start, subject_concept_id, object_concept_id,
       score::DOUBLE AS score
FROM (
    FROM query_table(source)
    UNION ALL BY NAME
    SELECT NULL::VARCHAR AS subject, NULL::VARCHAR AS predicate, NULL::VARCHAR AS object, NULL::DOUBLE AS score,
           NULL::BIGINT AS subject_start, NULL::BIGINT AS object_start, NULL::VARCHAR AS subject_concept_id, NULL::VARCHAR AS object_concept_id
    WHERE false);

-- One argument of a relation. `keys` has what a match must agree on at `level`: one key, or one for each id of a composite.
-- It is empty if the relation is to be ignored.
CREATE TEMP MACRO _relation_argument(mention, label, start, concept_id, level, label_map, is_official_2026) AS
{label: _map_label(label, label_map), start: start, keys: CASE
    WHEN label IS NOT NULL AND _map_label(label, label_map) IS NULL THEN []
    WHEN contains(level, 'id_') THEN _concept_ids(concept_id, label, label_map)
    WHEN level = 'concept' THEN [coalesce(
        nullif(array_to_string(_concept_ids(concept_id, label, label_map), ','), ''), if(is_official_2026, 'NA', mention))]
    ELSE [if(level = 'mention', mention, NULL)] END};

-- Matches gold and predicted relations within each document: by the two labels (`level := 'pair'`), with the predicate
-- too (`'triple'`), or also with both mention strings (`'mention'`) or both concept ids (`'concept'`). Repeats within a
-- document are one row, with their best score. `'id_pair'` compares only the two ids, in either order, and `'id_triple'` also the
-- predicate, as BioRED is scored; `'ordered_id_pair'` and `'ordered_id_triple'` also compare the order. These four ignore rows without
-- both ids. `official := true` ignores predictions of a class that gold lacks. The other arguments are those of `match_entities`.
-- Section: Scoring
-- Example: WITH gold(doc_id, subject_label, predicate, object_label) AS (VALUES ('a', 'DDF', 'affect', 'DDF')),
--      found AS (SELECT * REPLACE ('is a' AS predicate) FROM gold)
-- SELECT class, outcome FROM match_relations('gold', 'found', level := 'triple')
CREATE TEMP MACRO match_relations(
    gold, predicted, level := 'mention', official := false, documents := NULL, label_map := NULL, year := 2025) AS TABLE
WITH _relations AS MATERIALIZED (
    SELECT true AS is_gold, * FROM _relation_rows(gold) UNION ALL SELECT false, * FROM _relation_rows(predicted)),
_arguments AS MATERIALIZED (
    SELECT is_gold, doc_id, score, if(level LIKE '%pair', NULL, predicate) AS predicate,
           _relation_argument(subject, subject_label, subject_start, subject_concept_id, level, label_map, is_official_2026) AS s,
           _relation_argument(object, object_label, object_start, object_concept_id, level, label_map, is_official_2026) AS o
    FROM (SELECT *, _is_official_2026(official, year) AS is_official_2026 FROM _filter_scorable_rows('_relations', documents))
    WHERE CASE
        WHEN NOT _check_level(level, ['pair', 'triple', 'mention', 'concept', 'id_pair', 'id_triple', 'ordered_id_pair', 'ordered_id_triple']) THEN false
        WHEN level NOT LIKE '%pair' AND predicate IS NULL THEN error('lamella: a relation has no predicate; score these at level pair')
        WHEN level = 'mention' AND (subject IS NULL OR object IS NULL)
            THEN error('lamella: a relation has no subject or object string; score these at level concept or triple')
        WHEN level = 'concept' AND NOT is_official_2026 AND (coalesce(subject_concept_id, subject) IS NULL OR coalesce(object_concept_id, object) IS NULL)
            THEN error('lamella: a relation has no subject or object; score these at level triple')
        ELSE true END),
_expanded AS (
    SELECT *, unnest(o.keys) AS object_key FROM (SELECT *, unnest(s.keys) AS subject_key FROM _arguments)
    WHERE (SELECT CASE WHEN NOT contains(level, 'id_') OR bool_or(len(s.keys) * len(o.keys) > 0) FILTER (is_gold) THEN true
                       ELSE error('lamella: no gold relation has two concept ids; score these at level mention or triple') END FROM _arguments)),
_keyed AS (
    SELECT is_gold, doc_id, score, predicate, if(is_swapped, object_key, subject_key) AS subject, if(is_swapped, subject_key, object_key) AS object,
           if(is_swapped, [o.label, s.label], [s.label, o.label]) AS labels,
           {side: NOT is_gold, rank: -score, subject: if(is_swapped, o.start, s.start), object: if(is_swapped, s.start, o.start)} AS first_seen
    FROM (SELECT *, starts_with(level, 'id_') AND subject_key > object_key AS is_swapped FROM _expanded)),
-- At the id levels a match need not agree on labels, and has those of gold.
_matched AS (
    SELECT doc_id, subject, predicate, object, first(labels ORDER BY is_gold DESC, labels) AS match_labels,
           CASE WHEN bool_and(is_gold) THEN 'fn' WHEN bool_or(is_gold) THEN 'tp' ELSE 'fp' END AS outcome,
           max(score) FILTER (NOT is_gold) AS score, min(first_seen) FILTER (first_seen.subject IS NOT NULL) AS offsets,
           if(starts_with(level, 'id_'), list_sort(match_labels), match_labels) AS class_labels
    FROM _keyed GROUP BY doc_id, subject, predicate, object, if(contains(level, 'id_'), NULL, labels))
SELECT doc_id, concat_ws(' | ', class_labels[1], predicate, class_labels[2]) AS class, outcome,
       subject, match_labels[1] AS subject_label, predicate, object, match_labels[2] AS object_label, score,
       offsets.subject AS subject_start, offsets.object AS object_start
FROM _matched
QUALIFY NOT official OR bool_or(outcome <> 'fp') OVER (PARTITION BY class_labels, predicate)
ORDER BY doc_id, class, subject, object;

-- Matches gold and predicted findings by concept: once per document (`level := 'document'`), as often as it is
-- mentioned (`'concept'`), on overlapping fragments (`'overlap'`) or on equal ones (`'exact'`). Retired ids match their
-- replacements. Rows that are `absent` or `normal` match only each other, in the class `absent or normal`.
-- `official := true` follows the BioCreative VIII script: it drops those rows, and a right term on a wrong span is not a false positive.
-- Section: Scoring
-- Example: WITH gold(doc_id, concept_id) AS (VALUES ('a', 'HP:0000508'), ('a', 'HP:0008936')),
--      found(doc_id, concept_id) AS (VALUES ('a', 'HP:0000508'), ('a', 'HP:0001252'))
-- SELECT class, outcome FROM match_phenotypes('gold', 'found')
CREATE TEMP MACRO match_phenotypes(gold, predicted, level := 'concept', official := false, documents := NULL, ontology := NULL) AS TABLE
WITH _sides AS MATERIALIZED (
    FROM _phenotype_sides(gold, predicted, documents, ontology)
    WHERE _check_level(level, ['document', 'concept', 'overlap', 'exact']) AND NOT (official AND is_negated)
    QUALIFY level <> 'document' OR 1 = row_number() OVER (PARTITION BY is_gold, doc_id, item ORDER BY score DESC, id)),
_located AS (
    FROM _sides
    WHERE level IN ('overlap', 'exact') AND fragments IS NOT NULL AND (
        SELECT CASE WHEN level IN ('document', 'concept') OR coalesce(min(located) > 0, true) THEN true
                    ELSE error('lamella: these findings have no offsets; score them at level concept or document') END
        FROM (SELECT count(fragments) AS located FROM _sides GROUP BY is_gold))),
_unlocated AS (SELECT * REPLACE (NULL::INTEGER AS fragments) FROM _sides WHERE level IN ('document', 'concept')),
_pairs AS (FROM _span_pairs('_located', level = 'overlap', official) UNION ALL FROM _equal_pairs('_unlocated'))
SELECT row.doc_id, if(row.is_negated, 'absent or normal', row.concept_id) AS class, outcome,
       spans[1].start AS start, _stop(spans) AS stop, spans AS fragments, row.mention, row.concept_id, row.status,
       if(spans IS NULL, NULL, p.fragments) AS predicted_fragments, p.score
FROM (SELECT *, if(level IN ('overlap', 'exact'), row.fragments, NULL) AS spans FROM _outcomes('_sides', '_pairs'))
QUALIFY NOT official OR outcome <> 'fp'
    OR row_number() OVER (PARTITION BY row.doc_id, row.item, outcome ORDER BY p.score DESC, row.id)
       > count(*) FILTER (outcome = 'fn') OVER (PARTITION BY row.doc_id, row.item)
ORDER BY row.id;

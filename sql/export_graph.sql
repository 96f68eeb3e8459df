-- Mentions are one node if they share a concept or, without one, a label and a name.
CREATE TEMP MACRO _node_id(concept_id, label, name) AS
coalesce(concept_id, concat_ws(':', label, coalesce(lower(name), error('lamella: a graph needs a mention or a concept for both arguments of each relation'))));

-- The relations that are not speculative, in a uniform schema.
CREATE TEMP MACRO _graph_relations(relations) AS TABLE
SELECT doc_id::VARCHAR AS doc_id, predicate, score, evidence, coalesce(negated, false) AS negated,
       CASE WHEN coalesce(lower(trim(direction)), '') IN ('positive', 'negative', '') THEN lower(trim(direction))
            ELSE error('lamella: a direction is none of positive, negative and NULL') END AS direction,
       subject_label, subject_concept_id, coalesce(subject_concept_name, subject) AS subject_name,
       object_label, object_concept_id, coalesce(object_concept_name, object) AS object_name,
       _node_id(subject_concept_id, subject_label, subject_name) AS source,
       _node_id(object_concept_id, object_label, object_name) AS target
FROM (
    FROM query_table(relations)
    UNION ALL BY NAME
    FROM (SELECT NULL::DOUBLE, NULL::BOOLEAN, unnest([]::STRUCT(a TEXT, b TEXT, c TEXT, d TEXT, e TEXT, f TEXT, g TEXT, h TEXT, i TEXT)[], max_depth := 2))
        AS _optional(score, negated, evidence, subject, subject_label, subject_concept_id, subject_concept_name,
                     object, object_label, object_concept_id, object_concept_name)
    UNION ALL BY NAME
    SELECT NULL::VARCHAR AS direction, NULL::BOOLEAN AS speculative WHERE false)
WHERE NOT coalesce(nullif(speculative::VARCHAR, '')::BOOLEAN, false);

-- The nodes of the graph that a table of relations makes: `id, name, label, concept_id, papers`.
-- Section: Export
-- Example: WITH found AS (FROM read_relations('gold.pubtator')) FROM graph_nodes('found')
CREATE TEMP MACRO graph_nodes(relations) AS TABLE
WITH _asserted AS MATERIALIZED (FROM _graph_relations(relations) WHERE NOT negated),
_arguments AS (
    SELECT source AS id, subject_name AS name, subject_label AS label, subject_concept_id AS concept_id, doc_id FROM _asserted
    UNION ALL
    SELECT target, object_name, object_label, object_concept_id, doc_id FROM _asserted),
_counted AS (
    SELECT *, count(name) OVER (PARTITION BY id, name) AS name_count, count(label) OVER (PARTITION BY id, label) AS label_count FROM _arguments)
SELECT id, coalesce(first(name ORDER BY name_count DESC, name), id) AS name, first(label ORDER BY label_count DESC, label) AS label,
       min(concept_id) AS concept_id, count(DISTINCT doc_id) AS papers
FROM _counted GROUP BY id ORDER BY papers DESC, id;

-- The edges of the graph that a table of relations makes: `source, target, predicate, papers, denials, score, doc_ids, evidence,
-- positive, negative`. `papers` counts the documents that assert an edge, `positive` and `negative` those that assert it with that
-- `direction`, and `denials` those that negate it. `evidence` has the best passage of each of `doc_ids`. Speculative relations
-- are omitted, here and in `graph_nodes`.
-- Section: Export
-- Example: WITH found AS (FROM read_relations('gold.pubtator')) SELECT source, predicate, target, papers FROM graph_edges('found')
CREATE TEMP MACRO graph_edges(relations) AS TABLE
WITH _by_paper AS (
    SELECT source, target, predicate, negated, doc_id, max(score) AS best, first(evidence ORDER BY score DESC, evidence) AS passage,
           bool_or(direction = 'positive') AS is_positive, bool_or(direction = 'negative') AS is_negative
    FROM _graph_relations(relations) GROUP BY source, target, predicate, negated, doc_id)
SELECT source, target, predicate, count(*) FILTER (NOT negated) AS papers, count(*) FILTER (negated) AS denials,
       max(best) FILTER (NOT negated) AS score,
       list(doc_id ORDER BY doc_id) FILTER (NOT negated) AS doc_ids, list(passage ORDER BY doc_id) FILTER (NOT negated) AS evidence,
       count(*) FILTER (is_positive AND NOT negated) AS positive, count(*) FILTER (is_negative AND NOT negated) AS negative
FROM _by_paper GROUP BY source, target, predicate HAVING papers > 0 ORDER BY papers DESC, source, target, predicate;

-- Error analysis. A false negative and a false positive on the same text are merged into one row with an error type.

-- The sentences of each document. The first is extended to offset 0, so that every offset has a sentence at or before it.
CREATE TEMP MACRO _sentence_rows(documents) AS TABLE
SELECT doc_id, if(row_index = 1, 0, part.start) AS sentence_start, part.sentence
FROM (
    SELECT doc_id, unnest(parts) AS part, generate_subscripts(parts, 1) AS row_index
    FROM (SELECT doc_id, _sentences(min(text)) AS parts FROM _document_rows(documents) GROUP BY doc_id));

-- Rows with a doc_id and a start, and the sentence that each starts in.
CREATE TEMP MACRO _with_context(located, documents) AS TABLE
SELECT _row.*, sentence AS context
FROM query_table(located) AS _row
ASOF LEFT JOIN _sentence_rows(documents) AS _sentence ON _row.doc_id = _sentence.doc_id AND _row.start >= sentence_start;

-- One row per entity error. `kind` is `missed`, `spurious`, `wrong boundary` (the right label on an overlapping span)
-- or `wrong label` (on an equal or overlapping span). `correct := true` adds the true positives, as the kind `correct`.
-- With `level := 'overlap'`, the right label on an overlapping span is correct. With `'linked'`, another id on the right span is
-- `wrong concept`, and `gold_concept_id` and `predicted_concept_id` are set. `label_map` is that of `match_entities`.
-- `context` is the sentence, if `documents` names a table with `doc_id` and `text`.
-- Section: Scoring
-- Example: WITH gold(doc_id, start, stop, label) AS (VALUES ('a', 0, 6, 'food'), ('a', 13, 20, 'DDF')),
--      found(doc_id, start, stop, label) AS (VALUES ('a', 0, 6, 'food'), ('a', 7, 20, 'DDF'))
-- SELECT kind, start, stop, gold_label FROM entity_errors('gold', 'found')
CREATE TEMP MACRO entity_errors(gold, predicted, documents := NULL, correct := false, level := 'exact', label_map := NULL) AS TABLE
WITH _sides AS MATERIALIZED (
    FROM _entity_sides(gold, predicted, documents, level, label_map, false) WHERE _check_level(level, ['exact', 'overlap', 'linked'])),
_true_positives AS MATERIALIZED (FROM _span_pairs('_sides', level = 'overlap', false)),
_unmatched AS (SELECT * REPLACE ('' AS item) FROM _unpaired('_sides', '_true_positives')),
_near_matches AS (
    SELECT island, g.id AS gold_id, p.id AS predicted_id,
           [CASE WHEN g.fragments = p.fragments THEN 1 WHEN g.label = p.label THEN 2 ELSE 3 END, -shared] AS preference
    FROM _overlap_candidates('_unmatched') WHERE shared > 0),
_pairs AS (FROM _true_positives UNION ALL FROM _pair_greedily('_near_matches')),
_classified AS (
    SELECT row.id, row.doc_id,
           CASE WHEN outcome = 'fn' THEN 'missed' WHEN outcome = 'fp' THEN 'spurious' WHEN g.label <> p.label THEN 'wrong label'
                WHEN level <> 'overlap' AND g.fragments <> p.fragments THEN 'wrong boundary'
                WHEN g.concept_id <> p.concept_id THEN 'wrong concept' ELSE 'correct' END AS kind,
           row.fragments[1].start AS start, _stop(row.fragments) AS stop,
           g.mention AS gold_mention, p.mention AS predicted_mention, g.label AS gold_label, p.label AS predicted_label,
           g.fragments AS gold_fragments, p.fragments AS predicted_fragments, p.score,
           g.concept_id AS gold_concept_id, p.concept_id AS predicted_concept_id
    FROM _outcomes('_sides', '_pairs') WHERE correct OR kind <> 'correct')
SELECT * EXCLUDE (id, gold_concept_id, predicted_concept_id), gold_concept_id, predicted_concept_id
FROM _with_context('_classified', documents) ORDER BY id;

-- One row per phenotype error. `kind` is `missed`, `spurious`, or, for a prediction that overlaps a gold finding,
-- `wrong boundary`, `wrong status` (a finding against absent or normal), `parent` (any ancestor of the gold term), `child`
-- (any descendant) or `unrelated`. A row without offsets pairs with a related term anywhere in its document.
-- What `match_phenotypes` counts as a true positive at `level` is not an error.
-- The other arguments are those of `entity_errors`.
-- Section: Scoring
-- Example: WITH gold(doc_id, concept_id) AS (VALUES ('a', 'HP:0000508'), ('a', 'HP:0008936')),
--      found(doc_id, concept_id) AS (VALUES ('a', 'HP:0000508'), ('a', 'HP:0001252'))
-- SELECT kind, gold_concept_name, predicted_concept_name FROM phenotype_errors('gold', 'found')
CREATE TEMP MACRO phenotype_errors(gold, predicted, documents := NULL, correct := false, ontology := NULL, level := 'exact') AS TABLE
WITH _sides AS MATERIALIZED (
    FROM _phenotype_sides(gold, predicted, documents, ontology)
    WHERE _check_level(level, ['document', 'concept', 'overlap', 'exact'])
    QUALIFY level <> 'document' OR 1 = row_number() OVER (PARTITION BY is_gold, doc_id, item ORDER BY score DESC, id)),
_span_matches AS MATERIALIZED (FROM _span_pairs('_sides', level <> 'exact', false)),
_unlocated AS (SELECT * REPLACE (NULL::INTEGER AS fragments) FROM _unpaired('_sides', '_span_matches') WHERE level IN ('document', 'concept')),
_true_positives AS MATERIALIZED (FROM _span_matches UNION ALL FROM _equal_pairs('_unlocated')),
_unmatched AS (
    SELECT * REPLACE ('' AS item, coalesce(fragments, [{start: 0, stop: 2147483647}]) AS fragments), fragments IS NOT NULL AS located
    FROM _unpaired('_sides', '_true_positives')),
_near_matches AS MATERIALIZED (
    SELECT island, g.id AS gold_id, p.id AS predicted_id,
           CASE WHEN g.concept_id = p.concept_id AND g.is_negated <> p.is_negated THEN 'wrong status'
                WHEN g.concept_id = p.concept_id THEN if(g.located AND p.located, 'wrong boundary', 'correct')
                WHEN hpo_is_a(g.concept_id, p.concept_id, ontology := ontology) THEN 'parent'
                WHEN hpo_is_a(p.concept_id, g.concept_id, ontology := ontology) THEN 'child'
                ELSE 'unrelated' END AS near_kind,
           [list_position(['correct', 'wrong boundary', 'wrong status', 'parent', 'child', 'unrelated'], near_kind),
            (g.fragments <> p.fragments)::INTEGER, -shared] AS preference
    FROM _overlap_candidates('_unmatched') WHERE shared > 0 AND (g.located AND p.located OR near_kind <> 'unrelated')),
_pairs AS (FROM _true_positives UNION ALL FROM _pair_greedily('_near_matches')),
_classified AS (
    SELECT row.id, row.doc_id,
           CASE WHEN outcome = 'fn' THEN 'missed' WHEN outcome = 'fp' THEN 'spurious' ELSE coalesce(near_kind, 'correct') END AS kind,
           coalesce(g.fragments, p.fragments)[1].start AS start, _stop(coalesce(g.fragments, p.fragments)) AS stop,
           g.mention AS gold_mention, p.mention AS predicted_mention,
           g.concept_id AS gold_concept_id, hpo_name(g.concept_id, ontology := ontology) AS gold_concept_name,
           p.concept_id AS predicted_concept_id, hpo_name(p.concept_id, ontology := ontology) AS predicted_concept_name,
           g.status AS gold_status, p.status AS predicted_status, g.fragments AS gold_fragments, p.fragments AS predicted_fragments, p.score
    FROM _outcomes('_sides', '_pairs') LEFT JOIN _near_matches ON gold_id = g.id AND predicted_id = p.id
    WHERE correct OR kind <> 'correct')
SELECT * EXCLUDE (id) FROM _with_context('_classified', documents) ORDER BY id;

-- One row per relation error, at a `level` of `match_relations`. `kind` is `missed`, `spurious`, or, for a prediction
-- between the same two arguments as a gold relation, `wrong direction`, `wrong predicate` or `wrong label`.
-- A row shows the prediction, or the gold relation that was missed.
-- The other arguments are those of `entity_errors`.
-- Section: Scoring
-- Example: WITH gold(doc_id, subject_label, predicate, object_label) AS (VALUES ('a', 'DDF', 'affect', 'DDF')),
--      found AS (SELECT * REPLACE ('is a' AS predicate) FROM gold)
-- SELECT kind, predicate, gold_class FROM relation_errors('gold', 'found', level := 'triple')
CREATE TEMP MACRO relation_errors(gold, predicted, level := 'mention', documents := NULL, correct := false, label_map := NULL) AS TABLE
WITH _sides AS MATERIALIZED (
    SELECT row_number() OVER (ORDER BY doc_id, class, subject, object) AS id, outcome = 'fn' AS is_gold, *,
           [coalesce(subject, subject_label), coalesce(object, object_label)] AS arguments
    FROM match_relations(gold, predicted, level := level, documents := documents, label_map := label_map)),
_near_matches AS (
    SELECT [_g.doc_id] || list_sort(_g.arguments) AS island, _g.id AS gold_id, _p.id AS predicted_id,
           [_g.arguments <> _p.arguments, _g.predicate <> _p.predicate] AS preference
    FROM _sides AS _g JOIN _sides AS _p ON _g.doc_id = _p.doc_id AND list_sort(_g.arguments) = list_sort(_p.arguments)
    WHERE _g.outcome = 'fn' AND _p.outcome = 'fp'),
_pairs AS (FROM _pair_greedily('_near_matches')),
_classified AS (
    SELECT unnest(coalesce(p, g)), if(p.outcome = 'tp', p.class, g.class) AS gold_class,
           CASE WHEN p.outcome = 'tp' THEN 'correct' WHEN p IS NULL THEN 'missed' WHEN g IS NULL THEN 'spurious'
                WHEN g.arguments <> p.arguments THEN 'wrong direction' WHEN g.predicate <> p.predicate THEN 'wrong predicate'
                ELSE 'wrong label' END AS kind
    FROM _outcomes('_sides', '_pairs') WHERE correct OR kind <> 'correct'),
_earlier AS (SELECT *, least(subject_start, object_start) AS start FROM _classified),
_later AS (
    SELECT * EXCLUDE (context) REPLACE (greatest(subject_start, object_start) AS start), context AS first_context
    FROM _with_context('_earlier', documents))
SELECT doc_id, kind, subject, subject_label, predicate, object, object_label, gold_class, subject_start, object_start,
       score, if(context = first_context, context, first_context || ' … ' || context) AS context
FROM _with_context('_later', documents) ORDER BY id;

-- The analyses of DiscHPO (Alhassan et al., 2025): scores by slice of the mentions.

-- How each mention (id, doc_id, is_gold, fragments) shares fragments with the others of its side.
CREATE TEMP MACRO _overlap_kinds(mentions) AS TABLE
WITH _fragments AS (
    SELECT id, doc_id, is_gold, len(fragments) AS total, generate_subscripts(fragments, 1) AS row_index, unnest(fragments, recursive := true)
    FROM query_table(mentions)),
_marked AS (
    SELECT *, max(stop) OVER (_order ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) > start OR lead(start) OVER _order < stop AS shared
    FROM _fragments WINDOW _order AS (PARTITION BY doc_id, is_gold ORDER BY start, stop, id))
SELECT id, is_gold, CASE
    WHEN count(*) FILTER (shared) = 0 THEN 'none'
    WHEN max(row_index) FILTER (shared) = 1 THEN 'left'
    WHEN min(row_index) FILTER (shared) = max(total) THEN 'right'
    ELSE 'multiple' END AS overlap
FROM _marked GROUP BY id, is_gold;

-- Micro scores of slices of a table from `match_entities`, or from `match_phenotypes` with spans. `analysis` is `label`
-- (KEYF against NORMF), `shape` (continuous or discontinuous), `overlap` (which fragment of a discontinuous mention another
-- mention shares: none, left, right or multiple) and, if `documents` names a table with `doc_id` and `text`,
-- `sentence length` (in words) and `density` (gold mentions per word of the sentence).
-- Section: Scoring
-- Example: WITH gold(doc_id, start, stop, label) AS (VALUES ('a', 0, 6, 'food'), ('a', 13, 20, 'DDF')),
--      found(doc_id, start, stop, label) AS (VALUES ('a', 0, 6, 'food'), ('a', 7, 20, 'DDF')),
--      matches AS (FROM match_entities('gold', 'found'))
-- SELECT analysis, slice, f1 FROM score_slices('matches')
CREATE TEMP MACRO score_slices(matches, documents := NULL) AS TABLE
WITH _input AS MATERIALIZED (
    SELECT row_number() OVER () AS id, doc_id, outcome, start, fragments, predicted_fragments,
           CASE WHEN status IS NULL THEN class WHEN _is_pooled(class) THEN 'KEYF' ELSE 'NORMF' END AS label, _is_pooled(class) AS pooled
    FROM (FROM query_table(matches) UNION ALL BY NAME SELECT NULL::VARCHAR AS status WHERE false)),
_spans AS MATERIALIZED (FROM _input WHERE pooled AND fragments IS NOT NULL),
_mentions AS (
    SELECT id, doc_id, true AS is_gold, fragments FROM _input WHERE outcome <> 'fp'
    UNION ALL SELECT id, doc_id, false, predicted_fragments FROM _input WHERE outcome <> 'fn'),
_in_sentences AS MATERIALIZED (
    SELECT outcome, words, countif(outcome <> 'fp') OVER (PARTITION BY _spans.doc_id, sentence_start) AS gold_mentions
    FROM _spans ASOF JOIN (
        SELECT doc_id, sentence_start, greatest(1, len(regexp_extract_all(sentence, '\S+'))) AS words FROM _sentence_rows(documents)
    ) AS _sentence ON _spans.doc_id = _sentence.doc_id AND start >= sentence_start),
_sliced AS (
    SELECT 1 AS ordinal, 'label' AS analysis, 0 AS bin, label AS slice, outcome FROM _input
    UNION ALL
    SELECT 2, 'shape', 0, if(len(fragments) > 1, 'discontinuous', 'continuous'), outcome FROM _spans
    UNION ALL
    SELECT 3, 'overlap', list_position(['none', 'left', 'right', 'multiple'], overlap), overlap, outcome
    FROM _spans JOIN _overlap_kinds('_mentions') USING (id) WHERE len(fragments) > 1 AND is_gold = (outcome <> 'fp')
    UNION ALL
    SELECT 4, 'sentence length', bin, if(bin = 8, '41+', format('{}-{}', 5 * bin + 1, 5 * bin + 5)), outcome
    FROM (SELECT outcome, least((words - 1) // 5, 8) AS bin FROM _in_sentences)
    UNION ALL
    SELECT 5, 'density', bin, if(bin = 5, '0.5+', format('{:.1f}-{:.1f}', bin / 10, (bin + 1) / 10)), outcome
    FROM (SELECT outcome, least(10 * gold_mentions::BIGINT // words, 5) AS bin FROM _in_sentences))
SELECT analysis, slice, countif(outcome = 'tp')::BIGINT AS tp, countif(outcome = 'fp')::BIGINT AS fp, countif(outcome = 'fn')::BIGINT AS fn,
       _ratio(tp, tp + fp) AS precision, _ratio(tp, tp + fn) AS recall, _f1(tp, fp, fn) AS f1
FROM _sliced GROUP BY ordinal, analysis, bin, slice ORDER BY ordinal, bin, slice;

-- Precision, recall and F1, as aggregates over matches.

-- Division that returns 0 for a denominator of 0.
CREATE TEMP MACRO _ratio(numerator, denominator) AS if(denominator = 0, 0, numerator / denominator)::DOUBLE;

CREATE TEMP MACRO _f1(tp, fp, fn) AS _ratio(2 * tp, 2 * tp + fp + fn);

-- Whether a class counts towards micro and macro. Absent and normal findings are scored separately.
CREATE TEMP MACRO _is_pooled(class) AS class <> 'absent or normal';

-- The scores of each group, from counts (group_id, class, tp, fp, fn): a row per class, then micro and macro.
-- `ordinal` orders the rows. Macro averages over the classes that occur in the group.
CREATE TEMP MACRO _scores(counts) AS TABLE
WITH _classes AS MATERIALIZED (
    SELECT group_id, class, if(_is_pooled(class), 1, 4) AS ordinal, tp::BIGINT AS tp, fp::BIGINT AS fp, fn::BIGINT AS fn,
           _ratio(tp, tp + fp) AS precision, _ratio(tp, tp + fn) AS recall, _f1(tp, fp, fn) AS f1
    FROM query_table(counts) WHERE tp + fp + fn > 0),
_totals AS MATERIALIZED (
    SELECT group_id, coalesce(sum(tp) FILTER (ordinal = 1), 0)::BIGINT AS tp, coalesce(sum(fp) FILTER (ordinal = 1), 0)::BIGINT AS fp,
           coalesce(sum(fn) FILTER (ordinal = 1), 0)::BIGINT AS fn, avg(precision ORDER BY class) FILTER (ordinal = 1) AS precision,
           avg(recall ORDER BY class) FILTER (ordinal = 1) AS recall, avg(f1 ORDER BY class) FILTER (ordinal = 1) AS f1
    FROM _classes GROUP BY group_id)
FROM _classes
UNION ALL SELECT group_id, 'micro', 2, tp, fp, fn, _ratio(tp, tp + fp), _ratio(tp, tp + fn), _f1(tp, fp, fn) FROM _totals
UNION ALL SELECT group_id, 'macro', 3, tp, fp, fn, coalesce(precision, 0), coalesce(recall, 0), coalesce(f1, 0) FROM _totals;

-- The scores of a table of matches, with their ordinal.
CREATE TEMP MACRO _class_scores(matches) AS TABLE
WITH _counts AS (
    SELECT 0 AS group_id, class, countif(outcome = 'tp') AS tp, countif(outcome = 'fp') AS fp, countif(outcome = 'fn') AS fn
    FROM query_table(matches) GROUP BY class)
SELECT * EXCLUDE (group_id) FROM _scores('_counts');

-- Scores a table of rows from a `match_*` function, or any subset of one: `class, tp, fp, fn, precision, recall, f1`
-- for each class, then `micro` (from the summed counts) and `macro` (the mean over classes).
-- Section: Scoring
-- Example: WITH matches(doc_id, class, outcome, score) AS (
--     VALUES ('a', 'DDF', 'tp', 0.9), ('b', 'DDF', 'tp', 0.6), ('b', 'DDF', 'fp', 0.3), ('c', 'DDF', 'fn', NULL))
-- SELECT class, tp, fp, fn, round(f1, 2) AS f1 FROM score_matches('matches')
CREATE TEMP MACRO score_matches(matches) AS TABLE
SELECT * EXCLUDE (ordinal) FROM _class_scores(matches) ORDER BY ordinal, class;

-- Scores entities, or `disc_spans` by their fragments, per label. The arguments are those of `match_entities`.
-- Section: Scoring
-- Example: WITH gold(doc_id, start, stop, label) AS (VALUES ('a', 0, 6, 'food'), ('a', 13, 20, 'DDF')),
--      found(doc_id, start, stop, label) AS (VALUES ('a', 0, 6, 'food'), ('a', 7, 20, 'DDF'))
-- FROM score_entities('gold', 'found')
CREATE TEMP MACRO score_entities(
    gold, predicted, level := 'exact', official := false, documents := NULL, label_map := NULL, year := 2025) AS TABLE
WITH _matches AS (
    FROM match_entities(gold, predicted, level := level, official := official, documents := documents, label_map := label_map, year := year))
FROM score_matches('_matches');

-- Scores relations per pair or triple of labels. The arguments are those of `match_relations`.
-- Section: Scoring
-- Example: WITH gold(doc_id, subject_label, predicate, object_label) AS (VALUES ('a', 'DDF', 'affect', 'DDF')),
--      found AS (SELECT * REPLACE ('is a' AS predicate) FROM gold)
-- FROM score_relations('gold', 'found', level := 'pair')
CREATE TEMP MACRO score_relations(
    gold, predicted, level := 'mention', official := false, documents := NULL, label_map := NULL, year := 2025) AS TABLE
WITH _matches AS (
    FROM match_relations(gold, predicted, level := level, official := official, documents := documents, label_map := label_map, year := year))
FROM score_matches('_matches');

-- Scores findings per concept. The row `absent or normal` is excluded from `micro` or `macro`.
-- The arguments are those of `match_phenotypes`.
-- Section: Scoring
-- Example: WITH gold(doc_id, concept_id) AS (VALUES ('a', 'HP:0000508'), ('a', 'HP:0008936')),
--      found(doc_id, concept_id) AS (VALUES ('a', 'HP:0000508'), ('a', 'HP:0001252'))
-- FROM score_phenotypes('gold', 'found')
CREATE TEMP MACRO score_phenotypes(gold, predicted, level := 'concept', official := false, documents := NULL, ontology := NULL) AS TABLE
WITH _matches AS (
    FROM match_phenotypes(gold, predicted, level := level, official := official, documents := documents, ontology := ontology))
FROM score_matches('_matches');

-- Scores as a function of the threshold. They can only drop predictions, so extract with a low threshold first.

-- The scores of a table of matches when predictions below each `threshold` (0, `step`, ... below 1) are dropped:
-- a true positive becomes a false negative, and a false positive is removed. Predictions without a score are always kept.
-- Section: Scoring
-- Example: WITH matches(doc_id, class, outcome, score) AS (
--     VALUES ('a', 'DDF', 'tp', 0.9), ('b', 'DDF', 'tp', 0.6), ('b', 'DDF', 'fp', 0.3), ('c', 'DDF', 'fn', NULL))
-- SELECT threshold, tp, fp, fn FROM sweep_thresholds('matches', step := 0.25) WHERE class = 'micro'
CREATE TEMP MACRO sweep_thresholds(matches, step := 0.05) AS TABLE
WITH _input AS MATERIALIZED (SELECT class, outcome, score::FLOAT AS score FROM query_table(matches)),
_threshold_values AS (
    SELECT round(row_index * step::DOUBLE, 6) AS threshold
    FROM range(CASE WHEN step BETWEEN 0.001 AND 1 THEN ceil(round(1 / step, 6))::BIGINT
                    ELSE error('lamella: step must be between 0.001 and 1') END) AS _steps(row_index)
    WHERE (SELECT CASE WHEN count(score) > 0 THEN true ELSE error('lamella: these predictions have no score to put a threshold on') END FROM _input)),
_counts AS (
    SELECT threshold AS group_id, class, countif(outcome = 'tp' AND kept) AS tp, countif(outcome = 'fp' AND kept) AS fp,
           countif(outcome <> 'fp') - tp AS fn
    FROM (SELECT *, coalesce(score >= threshold::FLOAT, true) AS kept FROM _input, _threshold_values) GROUP BY threshold, class)
SELECT group_id AS threshold, * EXCLUDE (group_id, ordinal) FROM _scores('_counts') ORDER BY ordinal, class, threshold;

-- The `threshold` with the best F1 for each class of a table of matches, and for `micro`, with the scores it gives.
-- A class with fewer than `min_gold` gold rows, or no prediction, is omitted. Ties resolve to the lowest
-- threshold, bounded by the lowest predicted score of the class.
-- Section: Scoring
-- Example: WITH matches(doc_id, class, outcome, score) AS (
--     VALUES ('a', 'DDF', 'tp', 0.9), ('b', 'DDF', 'tp', 0.6), ('b', 'DDF', 'fp', 0.3), ('c', 'DDF', 'fn', NULL))
-- SELECT class, threshold, f1 FROM best_thresholds('matches', min_gold := 1)
CREATE TEMP MACRO best_thresholds(matches, step := 0.05, min_gold := 10) AS TABLE
WITH _tuned AS MATERIALIZED (SELECT class, outcome, score FROM query_table(matches)),
_min_scores AS (SELECT class, min(score) AS lowest FROM (SELECT unnest([class, 'micro']) AS class, score FROM _tuned) GROUP BY class)
SELECT class, threshold, tp, fp, fn, precision, recall, f1
FROM sweep_thresholds('_tuned', step := step) JOIN _min_scores USING (class)
WHERE tp + fn >= min_gold AND lowest IS NOT NULL AND (threshold + step)::FLOAT > least(lowest, 0.999)::FLOAT
QUALIFY row_number() OVER (PARTITION BY class ORDER BY f1 DESC, threshold) = 1
ORDER BY class = 'micro', class;

-- Uncertainty of scores. Documents, not rows, are resampled, because the errors in one document are not independent.

-- Draws (sample, doc_id) with replacement, with the number of documents as the sample size. The same seed gives the same draws.
CREATE TEMP MACRO _resamples(matches, samples, seed) AS TABLE
WITH _numbered AS MATERIALIZED (
    SELECT doc_id, row_number() OVER (ORDER BY doc_id) - 1 AS row_index, count(*) OVER () AS total
    FROM (SELECT DISTINCT doc_id FROM query_table(matches))),
_draws AS (
    SELECT sample, (hash(xor(hash(seed::BIGINT), (sample * total + row_index)::UBIGINT)) % total::UBIGINT)::BIGINT AS row_index
    FROM _numbered, range(CASE WHEN samples BETWEEN 1 AND 100000 THEN samples
                               ELSE error('lamella: samples must be between 1 and 100000') END) AS _samples(sample))
SELECT sample, doc_id FROM _draws JOIN _numbered USING (row_index);

-- The scores of each sample in draws, with the sample as `group_id`.
CREATE TEMP MACRO _resampled_scores(matches, draws) AS TABLE
WITH _document_counts AS (
    SELECT doc_id, class, countif(outcome = 'tp')::BIGINT AS tp, countif(outcome = 'fp')::BIGINT AS fp, countif(outcome = 'fn')::BIGINT AS fn
    FROM query_table(matches) GROUP BY ALL),
_sample_counts AS (
    SELECT sample AS group_id, class, sum(tp)::BIGINT AS tp, sum(fp)::BIGINT AS fp, sum(fn)::BIGINT AS fn
    FROM query_table(draws) JOIN _document_counts USING (doc_id) GROUP BY ALL)
FROM _scores('_sample_counts');

-- The document count of each class, micro and macro, where it is at least 2, as resampling requires.
CREATE TEMP MACRO _resampled_classes(matches) AS TABLE
SELECT class, count(DISTINCT doc_id) AS documents
FROM (SELECT doc_id, unnest(if(_is_pooled(class), [class, 'micro', 'macro'], [class])) AS class FROM query_table(matches))
GROUP BY class HAVING documents > 1;

-- The rows of `score_matches` with 95% bootstrap intervals, from resampling documents: `precision_low`,
-- `precision_high`, and the same for `recall` and `f1`. They are NULL for a class that occurs in only one document.
-- Section: Scoring
-- Example: WITH matches(doc_id, class, outcome, score) AS (
--     VALUES ('a', 'DDF', 'tp', 0.9), ('b', 'DDF', 'tp', 0.6), ('b', 'DDF', 'fp', 0.3), ('c', 'DDF', 'fn', NULL))
-- SELECT class, round(f1, 2) AS f1, f1_low, f1_high FROM bootstrap_scores('matches')
CREATE TEMP MACRO bootstrap_scores(matches, samples := 1000, seed := 1) AS TABLE
WITH _input AS MATERIALIZED (SELECT doc_id, class, outcome FROM query_table(matches)),
_sampled AS (FROM _resamples('_input', samples, seed)),
_intervals AS (
    SELECT class, ordinal,
           quantile_cont(precision, 0.025) AS precision_low, quantile_cont(precision, 0.975) AS precision_high,
           quantile_cont(recall, 0.025) AS recall_low, quantile_cont(recall, 0.975) AS recall_high,
           quantile_cont(f1, 0.025) AS f1_low, quantile_cont(f1, 0.975) AS f1_high
    FROM _resampled_scores('_input', '_sampled') SEMI JOIN _resampled_classes('_input') USING (class) GROUP BY ALL)
SELECT * EXCLUDE (ordinal) FROM _class_scores('_input') LEFT JOIN _intervals USING (class, ordinal) ORDER BY ordinal, class;

-- The two-sided exact binomial test of a against b with p = 0.5. Terms further than 10 deviations from the first are negligible.
CREATE TEMP MACRO _sign_test(a, b) AS
least(1, 2 * list_sum([exp(lgamma(a + b + 1) - lgamma(k + 1) - lgamma(a + b - k + 1) - (a + b) * ln(2))
                       FOR k IN generate_series(greatest(0, least(a, b) - 5 * ceil(sqrt(a + b))::BIGINT), least(a, b))]));

-- The identifying columns of each false negative and false positive in a table of matches.
CREATE TEMP MACRO _error_keys(matches) AS TABLE
SELECT COLUMNS(lambda name: name NOT IN ('mention', 'status', 'score', 'predicted_fragments', 'subject_start', 'object_start'))
FROM query_table(matches) WHERE outcome <> 'tp';

-- Whether system B differs from system A, given their matches against the same gold. For each class, `micro` and `macro`:
-- `f1_a, f1_b`, their `difference` (B minus A) with its 95% interval `low, high` and `p_bootstrap` from the paired
-- bootstrap by document; then the errors that only one system makes, `errors_only_a, errors_only_b`,
-- and `p_mcnemar`, McNemar's exact test on them. Both p-values are two-sided.
-- Section: Scoring
-- Example: WITH a AS (SELECT n AS doc_id, 'DDF' AS class, if(n < 10, 'tp', 'fn') AS outcome FROM range(30) AS t(n)),
--      b AS (SELECT * REPLACE ('tp' AS outcome) FROM a)
-- SELECT class, difference, p_bootstrap < 0.05 AS significant, errors_only_a FROM compare_matches('a', 'b')
CREATE TEMP MACRO compare_matches(a, b, samples := 1000, seed := 1) AS TABLE
WITH _a AS MATERIALIZED (FROM query_table(a)),
_b AS MATERIALIZED (FROM query_table(b)),
_union AS (SELECT doc_id, class FROM _a UNION SELECT doc_id, class FROM _b),
_sampled AS NOT MATERIALIZED (FROM _resamples('_union', samples, seed)),
_differences AS (
    SELECT class, ordinal, round(coalesce(_of_b.f1, 0) - coalesce(_of_a.f1, 0), 12) AS difference
    FROM _resampled_scores('_a', '_sampled') AS _of_a FULL JOIN _resampled_scores('_b', '_sampled') AS _of_b USING (group_id, class, ordinal)),
_bootstrap AS (
    SELECT class, ordinal, quantile_cont(difference, 0.025) AS low, quantile_cont(difference, 0.975) AS high,
           -- The bootstrap is overconfident on few documents, so p is at least the sign test's minimum, 2^(1-n).
           least(1, greatest(2 * (1 + least(countif(difference <= 0), countif(difference >= 0))) / (1 + count(*)),
                             0.5 ** (least(min(documents), 50) - 1))) AS p_bootstrap
    FROM _differences JOIN _resampled_classes('_union') USING (class) GROUP BY class, ordinal),
_discordant AS MATERIALIZED (
    SELECT class, true AS by_a FROM (FROM _error_keys('_a') EXCEPT ALL FROM _error_keys('_b'))
    UNION ALL SELECT class, false FROM (FROM _error_keys('_b') EXCEPT ALL FROM _error_keys('_a'))),
_mcnemar AS (
    SELECT class, count(*) FILTER (by_a) AS only_a, count(*) FILTER (NOT by_a) AS only_b
    FROM (FROM _discordant UNION ALL SELECT 'micro', by_a FROM _discordant WHERE _is_pooled(class)) GROUP BY class)
SELECT class, coalesce(_of_a.f1, 0) AS f1_a, coalesce(_of_b.f1, 0) AS f1_b, f1_b - f1_a AS difference, low, high, p_bootstrap,
       if(ordinal = 3, NULL, coalesce(only_a, 0)) AS errors_only_a, if(ordinal = 3, NULL, coalesce(only_b, 0)) AS errors_only_b,
       if(ordinal = 3, NULL, _sign_test(coalesce(only_a, 0), coalesce(only_b, 0))) AS p_mcnemar
FROM _class_scores('_a') AS _of_a FULL JOIN _class_scores('_b') AS _of_b USING (class, ordinal)
LEFT JOIN _bootstrap USING (class, ordinal)
LEFT JOIN _mcnemar USING (class)
WHERE CASE WHEN coalesce(_of_a.tp + _of_a.fn, 0) = coalesce(_of_b.tp + _of_b.fn, 0) THEN true
           ELSE error('lamella: A and B were matched against different gold; use the same gold, level and documents for both') END
ORDER BY ordinal, class;

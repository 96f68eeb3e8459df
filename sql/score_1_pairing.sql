-- One-to-one pairing of gold rows with predicted rows, independent of row order. Each macro takes the name of a table
-- of (id, is_gold, doc_id, item, fragments, score), with ids in text order, and pairs rows of one doc_id and item.

-- The largest stop offset of the fragments.
CREATE TEMP MACRO _stop(fragments) AS list_max([f.stop FOR f IN fragments]);

-- The number of characters in both lists of fragments: 0 if they are only adjacent, and NULL if they are disjoint.
CREATE TEMP MACRO _overlap_length(a, b) AS
list_sum(list_filter(flatten([[least(x.stop, y.stop) - greatest(x.start, y.start) FOR y IN b] FOR x IN a]), lambda n: n >= 0));

-- Pairs (gold_id, predicted_id) with equal fragments. Of several predictions, the best-scored are taken first.
CREATE TEMP MACRO _equal_pairs(sides) AS TABLE
SELECT min(id) FILTER (is_gold) AS gold_id, min(id) FILTER (NOT is_gold) AS predicted_id
FROM (
    SELECT id, is_gold, doc_id, item, fragments,
           row_number() OVER (PARTITION BY is_gold, doc_id, item, fragments ORDER BY score DESC, id) AS row_index
    FROM query_table(sides))
GROUP BY doc_id, item, fragments, row_index
HAVING count(*) = 2;

-- The rows that are in none of the pairs.
CREATE TEMP MACRO _unpaired(sides, pairs) AS TABLE
FROM query_table(sides) ANTI JOIN (SELECT unnest([gold_id, predicted_id]) AS id FROM query_table(pairs)) USING (id);

-- Every gold row g and predicted row p that overlap or touch, with their shared length.
-- An island is a connected component of overlapping spans; only rows of one island are compared.
CREATE TEMP MACRO _overlap_candidates(sides) AS TABLE
WITH _running_stop AS (
    SELECT _row AS row, doc_id, item, id, max(_stop(fragments)) OVER (
        PARTITION BY doc_id, item ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS previous_stop
    FROM query_table(sides) AS _row),
_islands AS (
    SELECT row, max(id) FILTER (previous_stop IS NULL OR previous_stop < row.fragments[1].start) OVER (
        PARTITION BY doc_id, item ORDER BY id ROWS UNBOUNDED PRECEDING) AS island
    FROM _running_stop),
_ambiguous AS MATERIALIZED (
    FROM _islands
    QUALIFY CASE
        WHEN bool_and(row.is_gold) OVER (PARTITION BY island) OR NOT bool_or(row.is_gold) OVER (PARTITION BY island) THEN false
        WHEN count(*) OVER (PARTITION BY island) <= 2000 THEN true
        ELSE error('lamella: over 2000 inexact mentions overlap in one connected group; check their offsets, or score at level exact') END)
SELECT island, _g.row AS g, _p.row AS p, _overlap_length(_g.row.fragments, _p.row.fragments) AS shared
FROM (FROM _ambiguous WHERE row.is_gold) AS _g JOIN (FROM _ambiguous WHERE NOT row.is_gold) AS _p USING (island)
WHERE shared IS NOT NULL;

-- Greedy one-to-one matching of candidates (island, gold_id, predicted_id, preference), in increasing order of preference.
CREATE TEMP MACRO _pair_greedily(candidates) AS TABLE
SELECT pair[1] AS gold_id, pair[2] AS predicted_id
FROM (
    SELECT unnest(list_reduce(ranked, lambda taken, next: if(list_has_any(flatten(taken), next[1]), taken, taken || next))) AS pair
    FROM (
        SELECT [[[c.gold_id, c.predicted_id]] FOR c IN list_sort(list({preference: preference, gold_id: gold_id, predicted_id: predicted_id}))] AS ranked
        FROM query_table(candidates) GROUP BY island));

-- Pairs with equal fragments, and then, if `overlap`, those that overlap. Ordering by stop offset maximizes
-- the number of pairs. The BioCreative VIII script (`official`) uses gold order, prefers the least overlap, and accepts adjacency.
CREATE TEMP MACRO _span_pairs(sides, overlap, official) AS TABLE
WITH _equal AS MATERIALIZED (FROM _equal_pairs(sides)),
_inexact AS (FROM _unpaired(sides, '_equal') WHERE overlap),
_candidates AS (
    SELECT island, g.id AS gold_id, p.id AS predicted_id,
           if(official, [g.id, shared], [_stop(g.fragments), g.id, _stop(p.fragments)]) AS preference
    FROM _overlap_candidates('_inexact') WHERE official OR shared > 0)
FROM _equal UNION ALL FROM _pair_greedily('_candidates');

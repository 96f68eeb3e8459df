-- Each prediction with its outcome and all sentences that state it, and each gold relation that was missed.
SELECT * EXCLUDE (context, gold_class, kind), kind AS outcome, gold_class AS gold_category, context AS evidence
FROM relations_outcomes
LEFT JOIN (
    SELECT doc_id, subject, predicate, object, bool_and(negated) AS negated, bool_and(speculative) AS speculative,
           list({evidence: evidence, negated: negated, direction: direction, speculative: speculative} ORDER BY subject_start, object_start)
               FILTER (evidence IS NOT NULL) AS occurrences
    FROM plain_relations GROUP BY ALL) USING (doc_id, subject, predicate, object)

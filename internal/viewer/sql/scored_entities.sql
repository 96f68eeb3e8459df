-- Each prediction with its outcome, and each gold entity that was missed.
SELECT o.doc_id, coalesce(predicted_fragments, gold_fragments) AS fragments, if(kind = 'missed', gold_mention, predicted_mention) AS mention,
       coalesce(predicted_label, gold_label) AS label, concept_id, concept_name, o.score, kind AS outcome, gold_mention, gold_label AS gold_category
FROM entities_outcomes AS o
LEFT JOIN (SELECT DISTINCT ON (doc_id, fragments, label) * FROM plain_mentions ORDER BY score DESC, concept_id) AS p
    ON p.doc_id = o.doc_id AND p.fragments = predicted_fragments AND p.label = predicted_label

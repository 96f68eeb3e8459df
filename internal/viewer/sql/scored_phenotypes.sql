-- Each prediction with its outcome, and each gold finding that was missed.
SELECT o.doc_id, coalesce(predicted_fragments, gold_fragments) AS fragments, if(kind = 'missed', gold_mention, predicted_mention) AS mention,
       coalesce(predicted_status, gold_status) AS status, coalesce(predicted_concept_id, gold_concept_id) AS concept_id,
       if(kind = 'missed', gold_concept_name, predicted_concept_name) AS concept_name, experiencer, onset, resolved, severity, laterality, "relative",
       o.score, kind AS outcome, gold_mention, gold_status AS gold_category, coalesce(gold_concept_name, gold_concept_id) AS gold_name
FROM phenotypes_outcomes AS o
LEFT JOIN (SELECT DISTINCT ON (doc_id, fragments, concept_id) * FROM plain_mentions ORDER BY score DESC, experiencer) AS p
    ON p.doc_id = o.doc_id AND p.fragments IS NOT DISTINCT FROM predicted_fragments AND p.concept_id = predicted_concept_id

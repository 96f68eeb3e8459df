-- HPO's disease annotations: a row for each disease and phenotype term, with its frequency. See [Diagnosis](diagnosis.md).
-- Section: Diagnosis
-- Example: SELECT concept_name, affected, examined FROM hpo_annotations() WHERE disease_id = 'OMIM:619340' ORDER BY ALL LIMIT 3
CREATE TEMP MACRO hpo_annotations(ontology := NULL) AS TABLE FROM _hpo_annotations(coalesce(ontology, ''));

-- Every term of an ontology, obsolete ones too, in order of id: `id, name, synonyms, definition, parents, obsolete, finding,
-- replaced_by, consider, alt_ids, xrefs, synonym_scopes, synonym_types`. `finding` is true of the terms that `phenotypes` can report.
-- Section: Ontology
-- Example: SELECT id, name, parents FROM hpo_terms() WHERE list_contains(synonyms, 'Small jaw')
CREATE TEMP MACRO hpo_terms(ontology := NULL) AS TABLE FROM _hpo_terms(coalesce(ontology, ''));

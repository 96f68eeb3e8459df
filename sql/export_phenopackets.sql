-- An age as an ISO 8601 duration, from one, from a number of years, or from text such as '18 months'. Anything else is NULL.
CREATE TEMP MACRO _age_duration(age) AS CASE
    WHEN regexp_full_match(upper(trim(age)), 'P(\d+[YMWD])+') THEN upper(trim(age))
    WHEN regexp_full_match(lower(trim(age)), '\d{1,3} ?(y|yrs?|years?|mos?|months?|wks?|weeks?|d|days?)( old)?')
        THEN 'P' || upper(replace(regexp_extract(lower(age), '\d+ ?[ymwd]'), ' ', ''))
    WHEN try_cast(age AS DOUBLE) BETWEEN 0 AND 130
        THEN 'P' || (try_cast(round(try_cast(age AS DOUBLE) * 12) AS INTEGER) // 12) || 'Y' ||
             coalesce(nullif(try_cast(round(try_cast(age AS DOUBLE) * 12) AS INTEGER) % 12, 0) || 'M', '') END;

-- The approximate length of an ISO 8601 duration in days, or NULL.
CREATE TEMP MACRO _duration_days(duration) AS list_sum([
    try_cast(part[:-2] AS DOUBLE) * CASE part[-1] WHEN 'Y' THEN 365.25 WHEN 'M' THEN 30.44 WHEN 'W' THEN 7 ELSE 1 END
    FOR part IN regexp_extract_all(duration, '\d+[YMWD]')]);

-- A GA4GH phenopacket (version 2) for each patient in a table of findings, as rows of `filename, content`. `patient` names
-- the column that identifies one. The most specific `present` terms are observed, and the most general `absent` terms that no
-- present one contradicts are excluded. Uncertain and normal findings, and other people's, are left out, as is the negation of one
-- side or severity. A term has its rows' earliest `onset`, highest `severity`, `laterality` and mentions. The columns `sex` and `age`
-- (years, or an ISO 8601 duration) describe the subject. A row with a value in a
-- column `error`, such as one from a run's `_errors.jsonl`, is a failed document and fails the export.
-- Section: Export
-- Example: WITH found AS (FROM (VALUES ('p1', 'HP:0001252', 'present'), ('p1', 'HP:0001250', 'absent')) AS t(doc_id, concept_id, status))
--   SELECT filename, content ->> '$.phenotypicFeatures[*].type.label' AS terms FROM export_phenopackets('found')
CREATE TEMP MACRO export_phenopackets(findings, patient := 'doc_id', ontology := NULL) AS TABLE
WITH _findings AS MATERIALIZED (
    SELECT coalesce(nullif(_patient::VARCHAR, ''), error('lamella: a finding has no patient id')) AS subject_id,
           concept_id::VARCHAR AS concept_id,
           CASE WHEN lower(trim(coalesce(status, 'present'))) IN ('present', 'uncertain', 'absent', 'normal') THEN lower(trim(coalesce(status, 'present')))
                ELSE error('lamella: a status is none of present, uncertain, absent and normal') END AS status,
           lower(trim(coalesce(experiencer, 'patient'))) AS experiencer,
           doc_id::VARCHAR AS doc_id, mention::VARCHAR AS mention, nullif(upper(trim(onset::VARCHAR)), '') AS onset,
           coalesce(try_cast(resolved AS BOOLEAN), false) AS resolved,
           nullif(lower(trim(severity::VARCHAR)), '') AS severity, nullif(lower(trim(laterality::VARCHAR)), '') AS laterality,
           CASE lower(trim(coalesce(sex::VARCHAR, gender::VARCHAR)))
               WHEN 'f' THEN 'FEMALE' WHEN 'female' THEN 'FEMALE' WHEN 'm' THEN 'MALE' WHEN 'male' THEN 'MALE' WHEN 'other' THEN 'OTHER_SEX' END AS sex,
           _age_duration(age::VARCHAR) AS age
    FROM (
        SELECT *, COLUMNS(lambda name: lower(name) = lower(patient)) AS _patient FROM query_table(findings)
        UNION ALL BY NAME
        SELECT NULL::VARCHAR AS status, NULL::VARCHAR AS experiencer, NULL::VARCHAR AS "error",
               NULL AS doc_id, NULL AS mention, NULL AS onset, NULL AS resolved, NULL AS severity, NULL AS laterality,
               NULL AS sex, NULL AS gender, NULL AS age WHERE false)
    WHERE _check_processed("error")),
_rows AS MATERIALIZED (
    SELECT *, status = 'absent' AS excluded,
           -- A term that was retired without a replacement keeps its id.
           coalesce(hpo_resolve(concept_id, ontology := ontology), if(hpo_name(concept_id, ontology := ontology) IS NOT NULL, concept_id, NULL),
                    error('lamella: a concept_id is no term of this HPO release; export the rows of phenotypes, with the same ontology')) AS term
    FROM _findings
    WHERE concept_id IS NOT NULL AND experiencer = 'patient' AND status IN ('present', 'absent')
      AND (status = 'present' OR list_bool_and([modifier IS NULL OR contains(lower(hpo_name(concept_id, ontology := ontology)), modifier)
                                                FOR modifier IN [severity, nullif(laterality, 'bilateral')]]))),
_terms AS MATERIALIZED (SELECT DISTINCT subject_id, excluded, term FROM _rows),
_ancestors AS MATERIALIZED (
    FROM (SELECT *, unnest(hpo_ancestors(term, ontology := ontology)) AS ancestor FROM _terms) WHERE ancestor <> term),
-- A present term implies its ancestors, and overrides a negation of them or of itself.
_consistent AS MATERIALIZED (
    FROM _terms
    EXCEPT
    (SELECT subject_id, unnest([false, true]), ancestor FROM _ancestors WHERE NOT excluded
     UNION ALL
     SELECT subject_id, true, term FROM _terms WHERE NOT excluded)),
-- An excluded term implies the exclusion of its descendants.
_minimal AS (
    FROM _consistent
    EXCEPT
    SELECT _ancestors.subject_id, true, _ancestors.term FROM _ancestors
    JOIN _consistent ON _consistent.excluded AND _consistent.subject_id = _ancestors.subject_id AND _consistent.term = _ancestors.ancestor),
_modifiers(modifier, rank, class) AS (
    SELECT lower(label), rank, {id: id, label: label} FROM (VALUES
        ('Borderline', 'HP:0012827', 1), ('Mild', 'HP:0012825', 2), ('Moderate', 'HP:0012826', 3), ('Severe', 'HP:0012828', 4), ('Profound', 'HP:0012829', 5),
        ('Unilateral', 'HP:0012833', 1), ('Left', 'HP:0012835', 2), ('Right', 'HP:0012834', 2), ('Bilateral', 'HP:0012832', 3)) AS _values(label, id, rank)),
_attributes AS (
    SELECT subject_id, excluded, term, arg_min(onset, _duration_days(onset)) AS earliest_onset, bool_or(resolved) AS any_resolved,
           arg_max(_severity.class, _severity.rank) AS severity_class,
           if(bool_or(laterality = 'left') AND bool_or(laterality = 'right'), 'bilateral', arg_max(laterality, _side.rank)) AS side,
           list_sort(list(DISTINCT {id: doc_id, description: mention}) FILTER (mention IS NOT NULL)) AS mentions
    FROM _rows LEFT JOIN _modifiers AS _severity ON _severity.modifier = severity LEFT JOIN _modifiers AS _side ON _side.modifier = laterality
    GROUP BY subject_id, excluded, term),
_features AS (
    SELECT subject_id, bool_or(mentions IS NOT NULL) AS has_evidence, list(json_merge_patch('{}', to_json({
        type: {id: term, label: hpo_name(term, ontology := ontology)}, excluded: nullif(excluded, false),
        -- The schema's `resolution` needs a time, which the rows lack.
        description: if(any_resolved AND NOT excluded, 'resolved', NULL),
        severity: severity_class, modifiers: if(class IS NULL, NULL, [class]),
        onset: if(earliest_onset IS NULL, NULL, {age: {iso8601duration: earliest_onset}}),
        evidence: [{evidenceCode: {id: 'ECO:0000203', label: 'automatic assertion'}, reference: reference} FOR reference IN mentions]
    })) ORDER BY excluded, term) AS features
    FROM _minimal JOIN _attributes USING (subject_id, excluded, term) LEFT JOIN _modifiers ON modifier = side GROUP BY subject_id),
-- A sex on which the rows disagree is left out.
_subjects AS (
    SELECT subject_id, if(count(DISTINCT sex) = 1, any_value(sex), NULL) AS subject_sex, arg_max(age, _duration_days(age)) AS last_age
    FROM _findings GROUP BY subject_id),
_release AS (
    SELECT any_value(release) AS version FROM lamella_ontologies() WHERE name = coalesce(ontology, 'hpo') AND (name = 'hpo' OR NOT built_in))
SELECT _file_stem(subject_id) || '.json' AS filename,
       json_pretty(to_json({
           id: subject_id,
           subject: json_merge_patch('{}', to_json({
               id: subject_id, sex: subject_sex, timeAtLastEncounter: if(last_age IS NULL, NULL, {age: {iso8601duration: last_age}})})),
           phenotypicFeatures: coalesce(features, []),
           metaData: {
               created: strftime(make_timestamp(epoch_us(now())), '%Y-%m-%dT%H:%M:%SZ'),
               createdBy: 'Lamella',
               resources: [{
                   id: 'hp', name: 'human phenotype ontology', url: 'http://purl.obolibrary.org/obo/hp.owl',
                   version: coalesce(version, 'unknown'), namespacePrefix: 'HP', iriPrefix: 'http://purl.obolibrary.org/obo/HP_'}] || if(has_evidence, [{
                   id: 'eco', name: 'Evidence and Conclusion Ontology', url: 'http://purl.obolibrary.org/obo/eco.owl',
                   version: 'unknown', namespacePrefix: 'ECO', iriPrefix: 'http://purl.obolibrary.org/obo/ECO_'}], []),
               phenopacketSchemaVersion: '2.0'}})) || chr(10) AS content
FROM _subjects LEFT JOIN _features USING (subject_id), _release
ORDER BY subject_id;

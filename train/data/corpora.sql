-- Table macros that a recipe's queries can call. The *_pairs macros give a row for each labelled pair: doc_id, text,
-- the start, stop and label of subject and object, predicate and direction. Rows of one bag assert one relation together.

-- The annotator of each document in a GutBrainIE entities file.
CREATE TEMP MACRO gutbrainie_annotators(path) AS TABLE
SELECT DISTINCT pmid AS doc_id, annotator FROM read_csv(path, delim = '|', quote = '', all_varchar = true);

-- MINERVA's sentences. They have no offsets, so each name is taken at its first occurrence as a whole word.
-- The files have ? for each non-ASCII character, of which the apostrophe is restored.
CREATE TEMP MACRO microbe_disease_pairs(path, microbe_label, disease_label) AS TABLE
WITH restored AS (
    SELECT regexp_replace(COLUMNS(['EVIDENCE', 'MICROBE', 'DISEASE']), '(\w)\?s\b', '\1''s', 'g'), RELATION
    FROM read_csv(path, all_varchar = true)
), located AS (
    SELECT *, ' ' || regexp_replace(EVIDENCE, '[^[:alnum:]]', ' ', 'g') || ' ' AS words,
        instr(words, ' ' || regexp_replace(MICROBE, '[^[:alnum:]]', ' ', 'g') || ' ') - 1 AS subject_start,
        instr(words, ' ' || regexp_replace(DISEASE, '[^[:alnum:]]', ' ', 'g') || ' ') - 1 AS object_start
    FROM restored
)
SELECT md5(EVIDENCE) AS doc_id, EVIDENCE AS text, MICROBE AS subject, DISEASE AS object,
    subject_start, subject_start + length(MICROBE) AS subject_stop, microbe_label AS subject_label,
    object_start, object_start + length(DISEASE) AS object_stop, disease_label AS object_label,
    CASE WHEN RELATION <> 'na' THEN 'associated with' END AS predicate,
    CASE WHEN RELATION IN ('positive', 'negative') THEN RELATION END AS direction
FROM located WHERE subject_start >= 0 AND object_start >= 0;

-- DiMB-RE's relations, a sentence to a document, with its own labels. Spans are inclusive token indexes into the article.
-- To improve or worsen has a direction only for a disease.
CREATE TEMP MACRO dimb_re_pairs(path) AS TABLE
WITH sentences AS (
    SELECT doc_key::VARCHAR AS article, unnest(sentences) AS tokens, unnest(ner) AS entities,
        unnest(relations) AS relation_list, generate_subscripts(sentences, 1) AS sentence_number
    FROM read_json(path, columns = {doc_key: 'VARCHAR', sentences: 'VARCHAR[][]', ner: 'VARCHAR[][][]', relations: 'VARCHAR[][][]'})
), numbered AS (
    SELECT *, (sum(len(tokens)) OVER (PARTITION BY article ORDER BY sentence_number) - len(tokens))::INT AS first_token
    FROM sentences
), spans AS (
    SELECT article || ':' || sentence_number AS doc_id, array_to_string(tokens, ' ') AS text, r[5] AS type, r[6] AS factuality,
        [length(array_to_string(tokens[:r[i]::INT - first_token + 1], ' ')) FOR i IN [1, 2, 3, 4]] AS stops,
        [length(tokens[r[i]::INT - first_token + 1]) FOR i IN [1, 2, 3, 4]] AS lengths,
        [e[3] FOR e IN entities IF e[1:2] = r[1:2]][1] AS subject_label, [e[3] FOR e IN entities IF e[1:2] = r[3:4]][1] AS object_label
    FROM numbered, unnest(relation_list) AS relation_rows(r)
)
SELECT doc_id, text, stops[1] - lengths[1] AS subject_start, stops[2] AS subject_stop, subject_label,
    stops[3] - lengths[3] AS object_start, stops[4] AS object_stop, object_label, 'associated with' AS predicate,
    CASE WHEN type IN ('INCREASES', 'POS_ASSOCIATED_WITH', 'CAUSES', 'PREDISPOSES', 'WORSENS') THEN 'positive'
        WHEN type IN ('DECREASES', 'NEG_ASSOCIATED_WITH', 'PREVENTS', 'IMPROVES') THEN 'negative' END AS direction
FROM spans
WHERE subject_label IS NOT NULL AND object_label IS NOT NULL AND (object_label = 'Disease' OR type NOT IN ('IMPROVES', 'WORSENS'));

-- BioRED relates ids, without order. A relation is the bag of all pairs of their mentions: in both orders where the labels
-- differ, so that the allowed triples choose one, and in text order otherwise. A composite mention lists several ids.
CREATE TEMP MACRO biored_relations(path) AS TABLE
WITH mentions AS (
    SELECT doc_id, start, stop, label,
        unnest(CASE WHEN label = 'SequenceVariant' THEN [concept_id] ELSE regexp_split_to_array(concept_id, '[,;|]') END) AS concept_id
    FROM read_mentions(path)
), related AS (
    SELECT doc_id, predicate, subject_concept_id || ' ' || object_concept_id AS bag,
        unnest([subject_concept_id, object_concept_id]) AS subject_id, unnest([object_concept_id, subject_concept_id]) AS object_id
    FROM read_relations(path)
)
SELECT r.doc_id, s.start AS subject_start, s.stop AS subject_stop, s.label AS subject_label,
    o.start AS object_start, o.stop AS object_stop, o.label AS object_label, predicate, bag,
    subject_id AS subject_concept_id, object_id AS object_concept_id,
    CASE predicate WHEN 'Positive_Correlation' THEN 'positive' WHEN 'Negative_Correlation' THEN 'negative' END AS direction
FROM related r
JOIN mentions s ON s.doc_id = r.doc_id AND s.concept_id = subject_id
JOIN mentions o ON o.doc_id = r.doc_id AND o.concept_id = object_id
WHERE s.label <> o.label OR s.start < o.start;

-- NLM-Chem repeats an article's id for each of its passages. This gives each passage an id, its text and its mentions.
CREATE TEMP MACRO pubtator_passages(path) AS TABLE
WITH lines AS (
    SELECT row_number() OVER () AS line_number, line, string_split(line, chr(9)) AS fields
    FROM read_csv(path, columns = {line: 'VARCHAR'}, header = false, delim = chr(1), quote = '', auto_detect = false)
), numbered AS (
    SELECT *, count(*) FILTER (regexp_matches(line, '^\d+\|t\|')) OVER (ORDER BY line_number) AS passage FROM lines
)
SELECT 'passage ' || passage AS doc_id, regexp_extract(arg_min(line, line_number), '^(\d+)\|t\|(.*)', 2) AS text,
    regexp_extract(arg_min(line, line_number), '^\d+') AS pmid,
    list({start: try_cast(fields[2] AS INT), stop: try_cast(fields[3] AS INT), label: fields[5]}) FILTER (len(fields) > 4) AS mentions
FROM numbered GROUP BY passage;

-- The taxa that gutbrain finds and the diseases that pubmed finds in MINERVA's sentences, which label only a few of them.
CREATE TEMP MACRO microbe_disease_mentions(path) AS TABLE
WITH sentences AS (SELECT DISTINCT doc_id, text FROM microbe_disease_pairs(path, '', ''))
SELECT doc_id, m.start, m.stop, CASE m.label WHEN 'bacteria' THEN 'taxon' ELSE 'disease' END AS label FROM (
    SELECT doc_id, unnest(ner(text, model := 'gutbrain', labels := ['bacteria'])
        || ner(text, model := 'pubmed', labels := ['DiseaseOrPhenotypicFeature'])) AS m
    FROM sentences
);

-- Matches predicted relations to labelled pairs, for a set that labels only some pairs of each text. A pair's prediction
-- is the best row that is not negated and whose arguments overlap the pair's, or repeat their words. It is correct if the
-- pair is related and the directions agree, where no direction is a class of its own.
CREATE TEMP MACRO match_labelled_pairs(gold, predicted) AS TABLE
WITH pairs AS (
    SELECT g.doc_id, g.subject, g.object, if(g.predicate IS NULL, NULL, coalesce(g.direction, 'none')) AS expected,
        arg_max(coalesce(p.direction, 'none'), p.score) AS actual
    FROM query_table(gold) g LEFT JOIN query_table(predicted) p ON p.doc_id = g.doc_id AND NOT p.negated
        AND (p.subject = g.subject OR p.subject_start < g.subject_stop AND g.subject_start < p.subject_stop)
        AND (p.object = g.object OR p.object_start < g.object_stop AND g.object_start < p.object_stop)
    GROUP BY ALL
)
SELECT doc_id, expected AS class, if(actual = expected, 'tp', 'fn') AS outcome FROM pairs WHERE expected IS NOT NULL
UNION ALL SELECT doc_id, actual, 'fp' FROM pairs WHERE actual IS NOT NULL AND actual IS DISTINCT FROM expected;

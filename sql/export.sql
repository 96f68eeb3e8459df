-- True for a row without an error message. A failed document must not be exported as one without annotations.
CREATE TEMP MACRO _check_processed(message) AS
CASE WHEN coalesce(message::VARCHAR, '') = '' THEN true
     ELSE error('lamella: a row has a value in the column error, so its document was not processed; extract it again, or leave it out') END;

-- The rows of a table as JSON, numbered in their order; no rows for NULL.
CREATE TEMP MACRO _json_rows(source) AS TABLE
WITH _no_rows AS (SELECT NULL::VARCHAR AS doc_id WHERE false)
FROM (SELECT row_number() OVER () AS ordinal, _row.doc_id::VARCHAR AS id, to_json(_row) AS fields
      FROM query_table(coalesce(source, '_no_rows')) AS _row)
WHERE _check_processed(fields ->> 'error');

-- Documents and their annotations in another tool's format, as rows of `filename, content`. `format` is `pubtator`,
-- `bioc_xml`, `bioc_json`, `brat`, `biocreative`, `biocreative_gold`, `gutbrainie_` and `6.1`, `6.2.1`, `6.2.2` or `6.2.3`,
-- or `gutbrainie_2026_` and `6.1.1`, `6.1.2`, `6.2.1` or `6.2.2`.
-- The other arguments name tables. brat has a row for each file. The other formats are one file, of which the rows are consecutive lines.
-- Section: Export
-- Example: WITH docs AS (FROM read_documents('gold.pubtator')), found AS (FROM read_mentions('gold.pubtator'))
--   SELECT filename, length(content) AS characters FROM export_annotations('brat', 'docs', mentions := 'found')
CREATE TEMP MACRO export_annotations(format, documents, mentions := NULL, relations := NULL) AS TABLE
WITH _mentions AS MATERIALIZED (SELECT id, list(fields ORDER BY ordinal) AS annotations FROM _json_rows(mentions) GROUP BY id),
_relations AS MATERIALIZED (SELECT id, list(fields ORDER BY ordinal) AS annotations FROM _json_rows(relations) GROUP BY id),
_annotated AS (SELECT id FROM _mentions UNION SELECT id FROM _relations),
_documents AS MATERIALIZED (
    FROM _json_rows(documents)
    UNION ALL
    SELECT row_number() OVER (ORDER BY id), id, NULL FROM _annotated WHERE documents IS NULL),
_total AS (
    SELECT CASE
        WHEN count(*) = 0 THEN error('lamella: there are no documents to export')
        WHEN count(id) < count(*) THEN error('lamella: a doc_id is NULL')
        WHEN count(DISTINCT id) < count(*) THEN error('lamella: several documents have the same doc_id; give each its own')
        WHEN EXISTS (FROM _annotated ANTI JOIN _documents USING (id))
            THEN error('lamella: some rows have a doc_id that the documents lack; pass the documents that they were extracted from')
        ELSE count(*) END AS total
    FROM _documents),
_rendered AS (
    SELECT ordinal, _export_record(lower(format),
        to_json({id: id, document: fields, mentions: _mentions.annotations, relations: _relations.annotations})::VARCHAR,
        ordinal = 1, ordinal = total) AS pieces
    FROM _total LEFT JOIN _documents ON true LEFT JOIN _mentions USING (id) LEFT JOIN _relations USING (id)
    ORDER BY ordinal)
SELECT unnest(pieces, max_depth := 2) FROM _rendered;

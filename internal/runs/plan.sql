-- Compares the input with the document indexes. It reads:
--   input (record_index, doc_id, source, digest)         a row for each record of the files, without its text
--   given (source, path, rank, sequence, modified)       the files, in order
--   document_index (part, doc_id, path, digest, error, sequence, modified)
--   missing (path)                                       the document indexes' files that are no longer at their path
--   deletions (doc_id, sequence)
-- sequence is NULL except for PubMed files, and modified, the modification time, except for plain text files.

-- An id's records are those of the last file that has any. conflict holds the ranks of two files that disagree.
CREATE TABLE requested AS
SELECT doc_id, max(rank) AS rank, arg_max(digest, rank) AS digest, count(*) > 1 AS repeated,
       if(min(digest) <> max(digest) AND count(sequence) < count(*), [arg_min(rank, digest), arg_max(rank, digest)], NULL) AS conflict
FROM (SELECT doc_id, rank, given.sequence, sum(digest) AS digest
      FROM input JOIN given USING (source) LEFT JOIN deletions USING (doc_id)
      WHERE (deletions.sequence > given.sequence) IS NOT TRUE GROUP BY ALL)
GROUP BY doc_id;

-- What identifies a document when its file is renamed. Row numbers and text files have ids made from the file's name.
CREATE MACRO rename_key(doc_id, path, modified) AS
CASE WHEN regexp_matches(doc_id, ':\d+$') AND parse_filename(regexp_replace(doc_id, ':\d+$', '')) = parse_filename(path) THEN 'row'
     WHEN modified IS NOT NULL THEN 'modified ' || modified
     ELSE 'id ' || doc_id END;

-- A missing file has moved to a file that is new to the run and has over half of its distinct documents.
CREATE TABLE moves AS
WITH old_documents AS MATERIALIZED (
    SELECT DISTINCT path AS old_path, rename_key(doc_id, path, modified) AS key, digest
    FROM document_index SEMI JOIN missing USING (path) WHERE sequence IS NULL),
new_documents AS (
    SELECT DISTINCT path AS new_path, rename_key(doc_id, path, modified) AS key, digest
    FROM input SEMI JOIN old_documents USING (digest) JOIN (FROM given ANTI JOIN document_index USING (path)) USING (source))
SELECT old_path, arg_max(new_path, shared_count) AS new_path
FROM (SELECT old_path, new_path, count(DISTINCT digest) AS shared_count FROM old_documents JOIN new_documents USING (key, digest) GROUP BY ALL)
JOIN (SELECT old_path, count(DISTINCT digest) AS total FROM old_documents GROUP BY ALL) USING (old_path)
WHERE 2 * shared_count > total GROUP BY old_path;

-- origin is the file that a stored document came from, if it is given now; latest is the one that has the id now.
CREATE TABLE stored AS
SELECT doc_id, old_path, latest.rank,
       CASE WHEN requested.doc_id IS NULL THEN
                if(deletions.sequence > old_sequence OR origin.path IS NOT NULL AND (origin.sequence <= old_sequence) IS NOT TRUE,
                   'deleted', 'elsewhere')
            WHEN latest.sequence < old_sequence THEN 'superseded'
            WHEN old_digest <> requested.digest AND origin.path IS NULL AND (old_sequence IS NULL OR latest.sequence IS NULL) THEN 'conflict'
            WHEN failed THEN 'failed'
            WHEN old_digest = requested.digest THEN 'unchanged'
            ELSE 'revised' END AS state,
       latest.sequence > old_sequence
           OR latest.path <> old_path AND (origin.path IS NOT NULL OR old_path IN (FROM missing)) AS has_new_source
FROM (SELECT doc_id, min(path) AS old_path, max(sequence) AS old_sequence, sum(digest) AS old_digest, count(error) > 0 AS failed
      FROM document_index GROUP BY doc_id)
LEFT JOIN requested USING (doc_id) LEFT JOIN deletions USING (doc_id) LEFT JOIN moves USING (old_path)
LEFT JOIN given AS latest ON latest.rank = requested.rank
LEFT JOIN given AS origin ON origin.path = coalesce(new_path, old_path);

-- The pairs of files that give one id to different documents.
CREATE VIEW conflicts AS
SELECT a.path AS first_path, b.path AS second_path
FROM requested JOIN given AS a ON a.rank = list_min(conflict) JOIN given AS b ON b.rank = list_max(conflict)
UNION ALL
SELECT old_path, path FROM stored JOIN given USING (rank) WHERE state = 'conflict';

-- The record indexes to extract, 64 to a row.
CREATE VIEW todo AS
SELECT record_index >> 6 AS word, bit_or(1::UBIGINT << (record_index & 63)::UBIGINT) AS bits
FROM input JOIN given USING (source) SEMI JOIN requested USING (doc_id, rank)
ANTI JOIN (FROM stored WHERE state IN ('unchanged', 'superseded')) USING (doc_id)
GROUP BY word;

-- What each part must drop, or attribute to another file.
CREATE VIEW changes AS
SELECT DISTINCT part, doc_id, state <> 'unchanged' AS dropped, given.path, given.sequence, given.modified
FROM document_index JOIN stored USING (doc_id) LEFT JOIN given USING (rank)
WHERE state IN ('deleted', 'failed', 'revised') OR state = 'unchanged' AND has_new_source;

CREATE TEMP MACRO _path_list(path) AS
CASE WHEN path IS NULL THEN '[]' WHEN typeof(path) = 'VARCHAR' THEN to_json([path])::VARCHAR ELSE to_json(path)::VARCHAR END;

-- A row for each document in files of literature, annotations or plain text, or in a CSV or Excel table: `doc_id, text,
-- title, year, journal, doi, authors, publication_types, mesh, retracted, filename, sections`. `retracted` is false, and the others
-- NULL, where the file has none. `sections` lists the `{name, start, stop}` of JATS sections and labelled abstracts.
-- `path` is a file, directory or glob, or a list of them; files may be compressed with
-- gzip, bzip2 or zstd. `format` overrides detection, and `encoding` replaces UTF-8. `text_column` (a name or
-- a list), `id_column` and `sheet` select from a table.
-- Section: Reading
-- Example: SELECT doc_id, year, title FROM read_documents('search.nbib')
CREATE TEMP MACRO read_documents(path, format := NULL, encoding := NULL, text_column := NULL, id_column := NULL, sheet := NULL) AS TABLE
FROM _read_documents(_path_list(path), _path_list(NULL), coalesce(format, ''), coalesce(encoding, ''),
    _path_list(text_column), coalesce(id_column, ''), coalesce(sheet::VARCHAR, ''));

-- A row for each mention in annotation files: `doc_id, start, stop, fragments, mention, label, concept_id,
-- status, score, experiencer, onset, resolved, severity, laterality, relative`, NULL where the file has none. Offsets count into the text of `read_documents`.
-- `documents` names the files with the texts, for annotation files that lack them.
-- Section: Reading
-- Example: SELECT doc_id, start, stop, mention, label FROM read_mentions('gold.pubtator')
CREATE TEMP MACRO read_mentions(path, documents := NULL, format := NULL, encoding := NULL) AS TABLE
FROM _read_mentions(_path_list(path), _path_list(documents), coalesce(format, ''), coalesce(encoding, ''));

-- A row for each relation in annotation files: `doc_id` and the columns of `relations`, NULL where the file has none.
-- Section: Reading
-- Example: SELECT doc_id, subject_concept_id, predicate, object_concept_id FROM read_relations('gold.pubtator')
CREATE TEMP MACRO read_relations(path, documents := NULL, format := NULL, encoding := NULL) AS TABLE
FROM _read_relations(_path_list(path), _path_list(documents), coalesce(format, ''), coalesce(encoding, ''));

-- Removes the apostrophe that CSV output puts before text that a spreadsheet would run as a formula.
CREATE TEMP MACRO _from_spreadsheet(cell) AS regexp_replace(cell, '^''(\s*[=+\-@]|[\t\r])', '\1');

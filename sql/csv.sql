-- Formats a value for a CSV file. Text that a spreadsheet would run as a formula gets a leading apostrophe.
CREATE TEMP MACRO _spreadsheet_cell(value) AS
CASE
    WHEN regexp_matches(value::VARCHAR, '^(\s*[=+\-@]|[\t\r])')
        AND try_cast(value::VARCHAR AS DOUBLE) IS NULL AND typeof(value) <> 'INTERVAL'
        THEN '''' || value::VARCHAR
    ELSE value::VARCHAR
END;

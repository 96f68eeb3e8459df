-- The columns of mentions and of relations that the results have, as two JSON arrays. A column without a value counts if
-- `resolved` or `speculative`, which are never NULL, shows that the results have the attributes.
WITH mention_columns AS (SELECT DISTINCT unnest(json_keys(json_merge_patch('{}', to_json(_row)))) AS name FROM predicted_mentions AS _row),
relation_columns AS (SELECT DISTINCT unnest(json_keys(json_merge_patch('{}', to_json(_row)))) AS name FROM predicted_relations AS _row)
SELECT (SELECT to_json(coalesce(list(name ORDER BY name), []))::VARCHAR FROM (
            FROM mention_columns UNION SELECT unnest(['onset', 'severity', 'laterality', 'relative']) FROM mention_columns WHERE name = 'resolved')),
       (SELECT to_json(coalesce(list(name ORDER BY name), []))::VARCHAR FROM (
            FROM relation_columns UNION SELECT 'direction' FROM relation_columns WHERE name = 'speculative'))

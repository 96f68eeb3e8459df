"""The one-pass model of entities and relations."""

"""Redaction of DuckDB's exceptions.

A wrapper around the connection would hide the caller's DataFrames from DuckDB, which finds them in the calling frame.
So messages are redacted as duckdb.Error is constructed. Those of lamella.connect() are recognized by their JSON form.
"""

import re
import sys
from functools import cache

from lamella._native import redact_message

_JSON_MESSAGE = re.compile(r'(?:[A-Za-z ]+ Error: )?\{"exception_type":')


@cache
def install_redaction() -> None:
    """Redact the errors of connections that have errors_as_json set, and the errors of relations."""
    import duckdb

    def initialize_error(error: Exception, *args: object) -> None:
        if len(args) == 1 and isinstance(message := args[0], str):
            # The methods of a relation ignore errors_as_json as they bind.
            is_from_relation = sys._getframe(1).f_globals.get("__name__") in ("duckdb._relation", "duckdb._seam")
            if is_from_relation or _JSON_MESSAGE.match(message):
                args = (redact_message(message),)
        Exception.__init__(error, *args)

    duckdb.Error.__init__ = initialize_error  # type: ignore[method-assign, assignment]

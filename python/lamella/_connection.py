"""Loading the extension. duckdb is imported late, so that the command starts without it."""

from __future__ import annotations

import os
import uuid
from typing import TYPE_CHECKING, Any

from lamella._files import EXTENSION, locate_onnxruntime
from lamella._native import get_spill_directory
from lamella._redaction import install_redaction

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


def connect(
    database: str | os.PathLike[str] = ":memory:", read_only: bool = False, config: dict[str, Any] | None = None
) -> DuckDBPyConnection:
    """duckdb.connect, with Lamella loaded.

    DuckDB's errors are redacted, it spills to a private directory, and it installs no extension by itself.
    """
    import duckdb

    settings = {"allow_unsigned_extensions": True, "autoinstall_known_extensions": False, **(config or {})}
    connection = load(duckdb.connect(os.fspath(database), read_only, {"errors_as_json": True, **settings}))
    install_redaction()
    spill = get_spill_directory()
    if "temp_directory" not in settings and not _setting(connection, "temp_directory").startswith(spill):
        connection.execute("SET temp_directory = ?", [os.path.join(spill, uuid.uuid4().hex)])
    return connection


def load(connection: DuckDBPyConnection) -> DuckDBPyConnection:
    """Give Lamella's functions to every connection to this one's database, and return it. Nothing is written there."""
    if not _setting(connection, "allow_unsigned_extensions"):
        raise ValueError(
            "DuckDB loads Lamella only if told so as the database opens: use lamella.connect(path),"
            " or duckdb.connect(path, config={'allow_unsigned_extensions': True})"
        )
    locate_onnxruntime()
    connection.load_extension(str(EXTENSION))
    return connection


def _setting(connection: DuckDBPyConnection, name: str) -> Any:
    return connection.execute("SELECT current_setting(?)", [name]).fetchall()[0][0]

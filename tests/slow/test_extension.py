"""The extension in an unmodified DuckDB: the binary's SQL tests, and its isolation from the host."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import duckdb
import pytest

from bench.harness import LAMELLA, REPOSITORY

EXTENSION = LAMELLA.with_suffix(".duckdb_extension")
# This takes about 15 minutes unless it is interrupted within a chunk.
SLOW_QUERY = "SELECT sum(len(ner(repeat('Mice had colitis. ', 2000) || range))) FROM range(4096)"


def connect(*path, **options):
    connection = duckdb.connect(*path, config={"allow_unsigned_extensions": True}, **options)
    connection.load_extension(str(EXTENSION))
    return connection


def format_value(value):
    return "NULL" if value is None else value.replace("\n", r"\n").replace("\t", r"\t") or "(empty)"


@pytest.mark.parametrize("file", sorted((REPOSITORY / "tests" / "sql").glob("*.test")), ids=lambda file: file.name)
def test_sql(file, tmp_path, monkeypatch):
    """tests/sql_test.go explains the format."""
    monkeypatch.chdir(REPOSITORY / "tests")
    connection = connect()
    script = re.sub(r"(?m)^#.*\n", "", file.read_text().replace("__TEMP__", str(tmp_path)))
    for record in re.split(r"\n{2,}", script.strip("\n")):
        kind, _, body = record.partition("\n")
        statement, _, expected = body.partition("\n----")
        if kind == "statement ok":
            connection.execute(statement)
        elif kind == "statement error":
            with pytest.raises(duckdb.Error, match=re.escape(expected[1:])):
                connection.execute(statement).fetchall()
        else:
            rows = connection.execute(f"SELECT COLUMNS(*)::VARCHAR FROM ({statement.rstrip('; ')}\n)").fetchall()
            assert "\n".join("\t".join(map(format_value, row)) for row in rows) == expected[1:], statement


def test_duckdb_cli_loads_extension(tmp_path):
    script = f"LOAD '{EXTENSION}'; SELECT mention FROM ner('Mice had colitis.', labels := ['DDF'])"
    client = Path(sys.executable).with_name("duckdb")
    environment = {name: value for name, value in os.environ.items() if name != "LAMELLA_HOME"}
    command = [client, "-unsigned", "-csv", "-c", script]
    assert subprocess.check_output(command, cwd=tmp_path, env=environment) == b"mention\ncolitis\n"


@pytest.mark.parametrize("read_only", [False, True])
def test_database_file_is_unmodified_and_closed(read_only, tmp_path):
    path = tmp_path / "notes.duckdb"
    with duckdb.connect(path) as connection:
        connection.execute("CREATE TABLE notes AS SELECT 'No ptosis.' AS note")
    before = path.read_bytes()
    with connect(path, read_only=read_only) as connection:
        connection.load_extension(str(EXTENSION))
        assert connection.cursor().sql("SELECT status FROM notes, phenotypes(note)").fetchall() == [("absent",)]
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]
    subprocess.run([LAMELLA, "query", "--db", path, "DROP TABLE notes"], check=True)


def test_another_thread_interrupts_a_query():
    connection = connect()
    threading.Timer(3, connection.interrupt).start()
    with pytest.raises(duckdb.Error, match=r"(?i)interrupt"):
        connection.execute(SLOW_QUERY)
    assert connection.sql("SELECT len(ner('Mice had colitis.'))").fetchall() == [(2,)]


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_interrupts_a_query(threads):
    # A job that a shell starts in the background ignores the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    connection = connect().execute(f"SET threads = {threads}")
    threading.Timer(3, os.kill, [os.getpid(), signal.SIGINT]).start()
    # The query's error may come first. DuckDB raises RuntimeError if it receives the signal itself.
    with pytest.raises((KeyboardInterrupt, RuntimeError)):
        with contextlib.suppress(duckdb.Error):
            connection.execute(SLOW_QUERY)
        time.sleep(10)
    assert connection.sql("SELECT len(ner('Mice had colitis.'))").fetchall() == [(2,)]


def test_errors_leave_the_host_running_and_quote_no_text(tmp_path):
    connection = connect().execute("CREATE TABLE notes AS SELECT 'Zyxwvut has colitis' AS note")
    (tmp_path / "manifest.json").write_text("{")
    for call in ["ner(note, model := note)", f"ner(note, model := '{tmp_path}')", "phenotypes(repeat(note, 600000))"]:
        with pytest.raises(duckdb.Error, match="lamella: ") as failure:
            connection.execute(f"SELECT {call} FROM notes")
        assert "Zyxwvut" not in str(failure.value) and "driver" not in str(failure.value)
    assert connection.sql("SELECT label FROM notes, ner(note) WHERE mention = 'colitis'").fetchall() == [("DDF",)]

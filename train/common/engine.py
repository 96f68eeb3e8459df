"""Client for the lamella binary, which reads files, splits words and computes scores for training."""

import json
import os
import subprocess
import tempfile
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parents[2]
Row = dict[str, Any]


def quote(value: object) -> str:
    """Format value as a SQL string literal."""
    return "'" + str(value).replace("'", "''") + "'"


def run_lamella(*arguments: object, stdin: str = "") -> bytes:
    """Run a lamella command and return its stdout. Exit with its stderr if it fails."""
    binary = os.environ.get("LAMELLA_BINARY", REPOSITORY / "bin" / "lamella")
    process = subprocess.run(
        [str(argument) for argument in (binary, *arguments)], input=stdin.encode(), capture_output=True
    )
    if process.returncode:
        raise SystemExit(process.stderr.decode())
    return process.stdout


def query(sql: str, **tables: Iterable[Mapping[str, Any]]) -> list[Row]:
    """Run SQL in lamella. Each keyword becomes a table of its rows, in order, which must not be empty."""
    with tempfile.TemporaryDirectory() as directory:
        script = ""
        for name, rows in tables.items():
            path = Path(directory) / f"{name}.jsonl"
            path.write_text("".join(json.dumps(row) + "\n" for row in rows))
            # Formats that never match disable date detection.
            script += (
                f"CREATE TABLE {name} AS FROM read_json({quote(path)}, sample_size = -1,"
                " dateformat = '\x01%Y', timestampformat = '\x01%Y');\n"
            )
        output = run_lamella("query", "--format", "jsonl", "-f", "-", stdin=script + sql)
    return [json.loads(line) for line in output.splitlines()]


@dataclass
class Words:
    """A text as the engine splits it. Every list except sentences has one item per word."""

    sentences: list[int]  # index of each sentence's first word
    starts: list[int]
    stops: list[int]
    forms: list[str]
    keys: list[str]
    shapes: list[int]

    def find_overlapping(self, start: int, stop: int) -> range:
        """Return the indexes of the words that overlap the code point range [start, stop)."""
        return range(bisect_right(self.stops, start), bisect_left(self.starts, stop))

    def is_spaced(self, word: int) -> bool:
        """Report whether a space precedes the word. Shapes 8 to 15 and 24 to 31 have none."""
        return self.shapes[word] // 8 % 2 == 0

    def join_forms(self, start: int, stop: int) -> str:
        """Join words [start, stop) without markup, with at most one space between them."""
        return "".join(" " * self.is_spaced(w) + self.forms[w] for w in range(start, stop)).lstrip(" ")

    def sentence_ranges(self) -> list[range]:
        """Return the word range of each sentence."""
        return [range(a, b) for a, b in pairwise([*self.sentences, len(self.forms)])]


def split_words(texts: Iterable[str]) -> list[Words]:
    """Split texts into words and sentences."""
    rows = query("SELECT unnest(_words(text::VARCHAR)) FROM texts", texts=({"text": text} for text in texts))
    return [Words(**row) for row in rows]


@cache
def hash_spelling(key: str) -> list[int]:
    """Hash key as the engine does: the whole word three times, against collisions, then its prefixes and suffixes."""
    raw = key.encode()
    parts = [raw, raw[::-1], raw + raw, raw[:3], raw[:5], raw[-2:], raw[-3:], raw[-5:]]
    return [zlib.crc32(bytes([i]) + part) for i, part in enumerate(parts)]

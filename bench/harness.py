"""Shared benchmark code: timing the binary and the baselines, and the result row."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
LAMELLA = REPOSITORY / "bin" / "lamella"
CACHE = REPOSITORY / ".build" / "bench"
CORE_COUNT = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
# Fraction of each model's input to use. Set it below 1 on a slow machine.
INPUT_FRACTION = float(os.environ.get("BENCH_SHARE", "1"))


@dataclass(frozen=True)
class Row:
    """One measurement. If there is a baseline, its value has the same unit and the ratio is printed."""

    name: str
    value: float
    unit: str
    baseline: str = ""
    baseline_value: float = 0


@dataclass(frozen=True)
class Run:
    """One process of the binary, from start to exit."""

    seconds: float
    peak_megabytes: float
    stdout: str
    stderr: str

    def get_statistic(self, name: str) -> float:
        """Parse the named value from the --stats output."""
        return float(re.findall(rf"^{name}: ([\d.]+)", self.stderr, re.MULTILINE)[-1])


def format_number(value: float) -> str:
    """Format value with three significant digits, or as an integer from 100 up."""
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def select_articles(data: Path) -> str:
    """Return a SQL table expression for the 1,647 GutBrainIE abstracts."""
    return f"read_documents('{data}/gutbrainie/articles/articles_*.csv')"


def select_abstracts(data: Path, count: int) -> str:
    """Return a query for scale_count(count) abstracts."""
    return f"SELECT doc_id, text FROM {select_articles(data)} ORDER BY md5(text) LIMIT {scale_count(count)}"


def scale_count(count: int) -> int:
    """Multiply count by INPUT_FRACTION, with a minimum of 2."""
    return max(2, round(count * INPUT_FRACTION))


def run_lamella(*arguments: str, expected_status: int = 0, binary: Path = LAMELLA) -> Run:
    """Run the binary, which must exit with expected_status. The time includes start-up and model loading."""
    start = time.perf_counter()
    process = subprocess.run([binary, "--stats", *arguments], capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if process.returncode != expected_status:
        raise RuntimeError(process.stderr)
    peak = Run(seconds, 0, process.stdout, process.stderr).get_statistic("peak memory")
    return Run(seconds, peak, process.stdout, process.stderr)


def query(sql: str) -> list[dict[str, str]]:
    """Run sql and return its rows."""
    return [json.loads(line) for line in run_lamella("query", "--format", "jsonl", sql).stdout.split("\n") if line]


def run_to_parquet(query: str, binary: Path = LAMELLA) -> Run:
    """Run query with its output written to a temporary Parquet file."""
    with tempfile.TemporaryDirectory() as directory:
        return run_lamella("query", query, "-o", f"{directory}/rows.parquet", binary=binary)


def time_call(function: Callable[[], object]) -> float:
    """Return the wall-clock duration of function() in seconds."""
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def install_wheel(directory: Path) -> dict[str, str]:
    """Install the built wheel in directory, and return an environment that imports it."""
    (wheel,) = (REPOSITORY / "dist").glob("*.whl")
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", directory, wheel], check=True
    )
    return {**os.environ, "PYTHONPATH": str(directory)}

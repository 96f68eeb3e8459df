"""Peak memory, as the number of distinct documents grows tenfold."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench.harness import Row, run_lamella, run_to_parquet, select_articles


def select_copies(data: Path, count: int) -> str:
    """Return a subquery for count distinct copies of each abstract."""
    return f"(SELECT doc_id, text || repeat(' .', i) AS text FROM {select_articles(data)}, range({count}) t(i))"


def select_recombined(data: Path, count: int, sentences: int) -> str:
    """Return a query for count distinct documents, each made of the given number of sampled sentences."""
    picks = ", ".join(f"pool[1 + (hash(range, {i}) % len(pool))::BIGINT]" for i in range(sentences))
    return f"""
        SET VARIABLE pool = (
            SELECT list(s ORDER BY s) FROM {select_articles(data)}, unnest(string_split(text, '. ')) t(s));
        SELECT range::VARCHAR AS doc_id, concat_ws('. ', {picks}, 'Record ' || range) AS text
        FROM (SELECT range, getvariable('pool') AS pool FROM range({count}))"""


def measure_run_directories(data: Path, directory: Path) -> Iterator[Row]:
    """Measure the peak memory of extraction into a run directory, at two input sizes."""
    for model, max_count in [("fast", 1_000_000), ("phenotypes", 20_000)]:
        for count in (max_count // 10, max_count):
            texts = f"{directory}/{count}.parquet"
            run_lamella("query", select_recombined(data, count, sentences=2), "-o", texts)
            run = run_lamella("extract", "phenotypes", "--model", model, texts, "-o", f"{directory}/run{count}/")
            yield Row(f"run directory, model {model}: peak memory, {count:,} documents", run.peak_megabytes, "MB")


def run_benchmark(data: Path) -> Iterator[Row]:
    """Measure run directories, then a plain query."""
    with tempfile.TemporaryDirectory() as directory:
        yield from measure_run_directories(data, Path(directory))
    for count in (1, 10):
        run = run_to_parquet(
            f"SELECT doc_id, unnest(relations(text), max_depth := 2) FROM {select_copies(data, count)}"
        )
        yield Row(f"relations: peak memory, {run.get_statistic('documents'):,.0f} abstracts", run.peak_megabytes, "MB")

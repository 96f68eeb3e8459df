"""phenotypes on whole abstracts: throughput, time in onnxruntime, first-result latency and memory."""

from collections.abc import Iterator
from pathlib import Path

from bench import bert
from bench.harness import Row, run_lamella, run_to_parquet, select_abstracts

SHORT_TEXT = "Lactobacillus reuteri eased anxiety, but not the seizures."


def measure_latency(function: str) -> Row:
    """Time a whole process on one short text, as the best of three runs."""
    runs = [run_lamella("query", f"FROM {function}('{SHORT_TEXT}')") for _ in range(3)]
    return Row(f"{function}: first answer", min(run.seconds for run in runs), "s")


def measure_query(name: str, query: str, data: Path) -> Iterator[Row]:
    """Measure throughput over the whole process, including start-up, loading and I/O."""
    run = run_to_parquet(query)
    yield from bert.compare_with_baseline(name, run.get_statistic("documents") / run.seconds, data)
    fraction = run.get_statistic("inside onnxruntime") / run.get_statistic("processor time")
    yield Row(f"{name}: processor time inside onnxruntime", 100 * fraction, "%")
    yield Row(f"{name}: peak memory", run.peak_megabytes, "MB")


def run_benchmark(data: Path) -> Iterator[Row]:
    """Measure phenotypes."""
    source = f"({select_abstracts(data, 2000)})"
    yield from measure_query(
        "phenotypes", f"SELECT doc_id, unnest(phenotypes(text), max_depth := 2) FROM {source}", data
    )
    yield measure_latency("phenotypes")

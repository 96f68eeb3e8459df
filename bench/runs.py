"""Extraction into a run directory and on Ray, compared with a plain query."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench.harness import CORE_COUNT, REPOSITORY, Row, install_wheel, run_lamella, run_to_parquet, select_abstracts

PUBMED_RECORDS = 38e6
RAY_SCRIPT = f"""
import sys, time, lamella.ray, ray
ray.init(num_cpus={CORE_COUNT + 1}, include_dashboard=False)
texts = ray.data.read_parquet(sys.argv[1]).materialize()
start = time.perf_counter()
lamella.ray.extract(texts, "relations", workers={CORE_COUNT}, batch_size=128).materialize()
print(time.perf_counter() - start)
"""


def run_benchmark(data: Path) -> Iterator[Row]:
    """Time whole processes that read Parquet."""
    with tempfile.TemporaryDirectory() as directory:
        texts = f"{directory}/texts.parquet"
        run_lamella("query", select_abstracts(data, 2000), "-o", texts)
        plain = run_to_parquet(f"SELECT doc_id, unnest(relations(text), max_depth := 2) FROM '{texts}'")
        durations = {
            "extract -o folder/": run_lamella("extract", "relations", texts, "-o", f"{directory}/run/").seconds
        }
        if sys.platform == "linux":
            command = [str(REPOSITORY / "bench" / "isolated.sh"), sys.executable, "-c", RAY_SCRIPT, texts]
            output = subprocess.run(command, check=True, capture_output=True, env=install_wheel(Path(directory))).stdout
            durations["Ray, with its workers' start"] = float(output.split()[-1])
    count = plain.get_statistic("documents")
    for name, seconds in durations.items():
        yield Row(f"relations through {name}", count / seconds, "abstracts/s", "a plain query", count / plain.seconds)
    hours = PUBMED_RECORDS / count * plain.seconds * CORE_COUNT / 3600
    yield Row("relations for 38 million abstracts, at the plain rate", hours, "core-hours")

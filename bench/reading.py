"""Reading PubMed XML: records per second against pubmed_parser, and memory against input size."""

import gzip
import re
from collections.abc import Iterator
from itertools import cycle
from multiprocessing import Pool
from pathlib import Path

import pubmed_parser

from bench.harness import CACHE, CORE_COUNT, Row, run_lamella, time_call

RECORDS_PER_FILE = 10_000  # in each file


def build_pubmed_file(data: Path, number: int) -> Path:
    """Write, once, a gzipped file of the public sample's articles, repeated under distinct PMIDs."""
    path = CACHE / "pubmed" / f"baseline{number}.xml.gz"
    if path.exists():
        return path
    samples = "".join(file.read_text() for file in sorted((data / "formats" / "pubmed-xml").glob("*.xml")))
    articles = re.findall(r"<PubmedArticle>.*?</PubmedArticle>", samples, re.DOTALL)
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_suffix(".tmp")
    with gzip.open(temporary_path, "wt", compresslevel=6) as out:
        out.write('<?xml version="1.0" encoding="utf-8"?>\n<PubmedArticleSet>\n')
        for pmid, article in zip(
            range(number * RECORDS_PER_FILE + 1, (number + 1) * RECORDS_PER_FILE + 1), cycle(articles)
        ):
            out.write(re.sub(r"(<PMID[^>]*>)\d+", rf"\g<1>{pmid}", article, count=1) + "\n")
        out.write("</PubmedArticleSet>\n")
    return temporary_path.rename(path)


def count_baseline_records(path: Path) -> int:
    return sum(1 for _ in pubmed_parser.parse_medline_xml(str(path)))


def read_all_columns(paths: list[Path]) -> tuple[float, float]:
    """Return records per second and peak MB for the whole process."""
    query = f"SELECT count(*), max(hash(d)) FROM read_documents({[str(path) for path in paths]}) AS d"
    run = run_lamella("query", query, "--format", "csv")
    records = int(run.stdout.splitlines()[1].split(",")[0])
    assert records == RECORDS_PER_FILE * len(paths)
    return records / run.seconds, run.peak_megabytes


def run_benchmark(data: Path) -> Iterator[Row]:
    paths = [build_pubmed_file(data, number) for number in range(2 * min(CORE_COUNT, 4))]
    one_rate, one_memory = read_all_columns(paths[:1])
    yield Row(
        "PubMed XML, one file",
        one_rate,
        "records/s",
        "pubmed_parser",
        RECORDS_PER_FILE / time_call(lambda: count_baseline_records(paths[0])),
    )
    rate, memory = read_all_columns(paths)
    with Pool(CORE_COUNT) as pool:
        baseline_rate = (
            RECORDS_PER_FILE * len(paths) / time_call(lambda: pool.map(count_baseline_records, paths, chunksize=1))
        )
    yield Row(
        f"PubMed XML, {len(paths)} files", rate, "records/s", "pubmed_parser, a process for each core", baseline_rate
    )
    yield Row("Peak memory reading one file", one_memory, "MB")
    yield Row(f"Peak memory reading {len(paths)} files", memory, "MB")

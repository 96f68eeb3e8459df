"""phenotypes(model := 'fast') against FastHPOCR: abstracts per second on all cores, and F1."""

import contextlib
import csv
import gzip
import multiprocessing
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from FastHPOCR.HPOAnnotator import HPOAnnotator
from FastHPOCR.IndexHPO import IndexHPO

from bench.harness import CACHE, CORE_COUNT, REPOSITORY, Row, query, run_lamella, time_call

BASELINE = "FastHPOCR"


def build_baseline_index() -> Path:
    """Return the path of FastHPOCR's index of the built-in HPO release, building it on first use."""
    path = CACHE / "fasthpocr" / "hp.index"
    if path.exists():
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as directory, contextlib.redirect_stdout(sys.stderr):
        release = Path(directory) / "hp.obo"
        release.write_bytes(gzip.decompress((REPOSITORY / "index" / "ontology" / "hpo" / "hp.obo.gz").read_bytes()))
        indexer = IndexHPO(str(release), directory, indexConfig={"rootConcepts": ["HP:0000118"]})
        # FastHPOCR scans its whole vocabulary for each cluster's words. Grouping them once gives the same lists.
        indexer.loadClusterData()
        members = defaultdict(list)
        for word, cluster in indexer.clusters.items():
            members[cluster].append(word)
        indexer.crIndexKB.compileClusterList = lambda cluster, _: list(members[cluster])
        indexer.index()
        (Path(directory) / path.name).rename(path)
    return path


@cache
def load_baseline() -> HPOAnnotator:
    """Load FastHPOCR once. Forked workers share it."""
    return HPOAnnotator(str(build_baseline_index()))


def count_findings(text: str) -> int:
    """Return only the count, so that serializing results does not slow the baseline."""
    return len(load_baseline().annotate(text))


def measure_speed(data: Path, directory: Path) -> Row:
    """Measure distinct abstracts per second, excluding load time."""
    abstracts = directory / "abstracts.parquet"
    query(f"""COPY (SELECT abstract AS text FROM '{data}/abstracts/neuroscience.jsonl.gz'
        UNION SELECT abstract FROM '{data}/abstracts/rare-disease.csv.gz') TO '{abstracts}'""")
    texts = [row["text"] for row in query(f"FROM '{abstracts}' WHERE text IS NOT NULL")]
    loading = run_lamella("query", "FROM phenotypes('ataxia', model := 'fast')").seconds
    lamella_seconds = run_lamella(
        "query", f"SELECT sum(len(phenotypes(text, model := 'fast'))) FROM '{abstracts}'"
    ).seconds
    load_baseline()
    with multiprocessing.get_context("fork").Pool(CORE_COUNT) as pool:
        baseline_seconds = time_call(lambda: pool.map(count_findings, texts, chunksize=64))
    return Row(
        "phenotypes, fast",
        len(texts) / (lamella_seconds - loading),
        "abstracts/s",
        BASELINE,
        len(texts) / baseline_seconds,
    )


def measure_accuracy(name: str, gold: Path, directory: Path, *, nested: bool) -> Row:
    """Score both tools with one scorer. GSC+ annotates nested and negated mentions; the exam set does not."""
    baseline_path = directory / "baseline.csv"
    with baseline_path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["doc_id", "start", "stop", "concept_id"])
        for row in query(f"SELECT doc_id, text FROM read_documents('{gold}')"):
            for annotation in load_baseline().annotate(row["text"], longestMatch=not nested):
                writer.writerow([row["doc_id"], annotation.startOffset, annotation.endOffset, annotation.hpoUri])
    columns, scoring = ("* EXCLUDE (status)", "level := 'document'") if nested else ("*", "official := true")
    (f1,) = query(f"""
        CREATE TABLE gold AS FROM read_mentions('{gold}');
        CREATE TABLE baseline AS FROM read_csv('{baseline_path}', types := {{doc_id: 'VARCHAR'}});
        CREATE TABLE lamella AS SELECT {columns} FROM (
            SELECT doc_id, unnest(phenotypes(text, model := 'fast', nested := {nested}), max_depth := 2)
            FROM read_documents('{gold}'));
        SELECT (SELECT f1 FROM score_phenotypes('gold', 'lamella', {scoring}) WHERE class = 'micro') AS lamella,
               (SELECT f1 FROM score_phenotypes('gold', 'baseline', {scoring}) WHERE class = 'micro') AS baseline""")
    return Row(f"phenotypes, fast: {name}", float(f1["lamella"]), "F1", BASELINE, float(f1["baseline"]))


def run_benchmark(data: Path) -> Iterator[Row]:
    """Measure speed, then accuracy."""
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        yield measure_speed(data, directory)
        yield measure_accuracy("physical-exam dev", data / "physical-exam" / "dev.tsv", directory, nested=False)
        yield measure_accuracy("GSC+ test", data / "gsc-plus" / "GSCplus_test_gold.tsv", directory, nested=True)

"""The entity and relation models on whole abstracts, with linking: against BERT-base, each other and another build."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

import torch
from sentence_transformers import SentenceTransformer, util

from bench import bert
from bench.harness import CORE_COUNT, Row, query, run_lamella, run_to_parquet, select_abstracts, time_call
from bench.normalize import BATCH_SIZE, BI_ENCODER

MODELS = "gutbrain", "gutbrain-fast", "pubmed"
PUBMED_ABSTRACT_COUNT = 38e6
SHORT_TEXT = "Lactobacillus reuteri eased anxiety in mice that lacked IL6."


def build_query(model: str, source: str) -> str:
    """Return a query for model's entities and relations."""
    return f"SELECT doc_id, ner(text, model := '{model}'), relations(text, model := '{model}') FROM ({source})"


def measure_linking_baseline(data: Path) -> float:
    """Return abstracts per second of a BERT-base tagger, then exact search of each distinct mention among MeSH's names.

    The time of exact search does not depend on the vectors, so they are random, and one per concept.
    """
    sample = select_abstracts(data, 200)
    (counts,) = query(
        f"SELECT (SELECT count(*) FROM concepts('mesh')) AS concepts, count(*) AS abstracts FROM ({sample})"
    )
    rows = query(f"SELECT DISTINCT mention FROM ({sample}), ner(text, model := 'pubmed')")
    encoder = SentenceTransformer(BI_ENCODER, device="cpu")
    vectors = torch.randn(int(counts["concepts"]), len(encoder.encode(SHORT_TEXT)))

    def link_mentions() -> None:
        mentions = encoder.encode([row["mention"] for row in rows], batch_size=BATCH_SIZE, convert_to_tensor=True)
        util.semantic_search(mentions, vectors, top_k=1, score_function=util.dot_score)

    return 1 / (1 / max(bert.measure_rates(data).values()) + time_call(link_mentions) / int(counts["abstracts"]))


def run_benchmark(data: Path) -> Iterator[Row]:
    """Measure whole processes. BENCH_BASELINE may name another lamella binary, whose gutbrain is timed too."""
    source, baseline_binary = select_abstracts(data, 2000), os.environ.get("BENCH_BASELINE")
    runs = {model: run_to_parquet(build_query(model, source)) for model in MODELS}
    rates = {model: run.get_statistic("documents") / run.seconds for model, run in runs.items()}
    if baseline_binary:
        run = run_to_parquet(build_query("gutbrain", source), Path(baseline_binary))
        version = subprocess.check_output([baseline_binary, "--version"], text=True).split()[-1]
        for model in MODELS[:2]:
            yield Row(
                model,
                rates[model],
                "abstracts/s",
                f"gutbrain in {version}",
                run.get_statistic("documents") / run.seconds,
            )
    yield from bert.compare_with_baseline("gutbrain", rates["gutbrain"], data)
    for model in MODELS[1:]:
        yield Row(model, rates[model], "abstracts/s", "gutbrain", rates["gutbrain"])
    yield Row(
        "pubmed", rates["pubmed"], "abstracts/s", "BERT-base and sentence-transformers", measure_linking_baseline(data)
    )
    for model, run in runs.items():
        yield Row(f"{model}: all of PubMed", PUBMED_ABSTRACT_COUNT / rates[model] * CORE_COUNT / 3600, "core-hours")
        first_runs = [run_lamella("query", f"FROM relations('{SHORT_TEXT}', model := '{model}')") for _ in range(3)]
        yield Row(f"{model}: first answer", min(run.seconds for run in first_runs), "s")
        yield Row(f"{model}: peak memory", run.peak_megabytes, "MB")

"""The baseline for the extractors: a BERT-base token classifier in the transformers pipeline."""

from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import torch
from transformers import pipeline

from bench.harness import CORE_COUNT, Row, query, select_articles, time_call

MODEL = "dslim/bert-base-NER"
TIMED_COUNT, TRIAL_COUNT = 32, 4  # abstracts


@cache
def measure_rates(data: Path) -> dict[str, float]:
    """Return abstracts per second on all cores for each dtype, at its best batch size, excluding load time."""
    sample = f"SELECT text FROM {select_articles(data)} ORDER BY md5(text) LIMIT {TIMED_COUNT}"
    texts = [row["text"] for row in query(sample)]
    # Sort by length to minimize padding.
    texts.sort(key=len)
    torch.set_num_threads(CORE_COUNT)
    rate_by_dtype = {}
    for dtype in [torch.float32] + [torch.bfloat16] * torch.cpu._is_avx512_bf16_supported():
        tagger = pipeline(
            "token-classification", MODEL, device="cpu", dtype=dtype, aggregation_strategy="simple", stride=16
        )
        trial = texts[TIMED_COUNT // 2 :][:TRIAL_COUNT]
        tagger(trial[:1])
        size = min((1, 4), key=lambda size: time_call(partial(tagger, trial, batch_size=size)))
        rate_by_dtype[str(dtype).removeprefix("torch.")] = len(texts) / time_call(
            partial(tagger, texts, batch_size=size)
        )
    return rate_by_dtype


def compare_with_baseline(name: str, rate: float, data: Path) -> Iterator[Row]:
    """Yield a row that compares rate with the pipeline, for each dtype."""
    for dtype, baseline_rate in measure_rates(data).items():
        yield Row(name, rate, "abstracts/s", f"BERT-base pipeline, {dtype}", baseline_rate)

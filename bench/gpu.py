"""Entities and relations on a GPU, against PyTorch running only an encoder of the same shape."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from bench.harness import Row, query, run_lamella, time_call
from train.common.encoder import DEFAULT_ENCODER

WINDOW, BATCH_SIZE = 96, 256


@torch.inference_mode()
def encode(model: Any, tokenizer: Any, texts: Sequence[str]) -> None:
    """Tokenize and encode, in windows. The states stay on the GPU."""
    for i in range(0, len(texts), BATCH_SIZE):
        windows = tokenizer(
            texts[i : i + BATCH_SIZE],
            truncation=True,
            max_length=WINDOW + 2,
            padding=True,
            return_overflowing_tokens=True,
            return_tensors="np",
        )
        model(*(torch.from_numpy(windows[name]).cuda() for name in ("input_ids", "attention_mask")))
    torch.cuda.synchronize()


def run_benchmark(data: Path) -> Iterator[Row]:
    """Measure distinct abstracts per second, excluding load time."""
    texts = f"SELECT DISTINCT abstract AS text FROM '{data}/abstracts/neuroscience.jsonl.gz' WHERE abstract <> ''"
    sql = "SELECT sum(len(ner(text)) + len(relations(text))) FROM"
    loading, total = (run_lamella("--device", "cuda", "query", f"{sql} ({texts} {limit})") for limit in ("LIMIT 1", ""))
    abstracts = [row["text"] for row in query(texts)]
    baseline = AutoModel.from_config(AutoConfig.from_pretrained(DEFAULT_ENCODER))
    run = partial(encode, baseline.half().cuda().eval(), AutoTokenizer.from_pretrained(DEFAULT_ENCODER))
    run(abstracts[:BATCH_SIZE])
    lamella_rate, baseline_rate = (
        len(abstracts) / duration for duration in (total.seconds - loading.seconds, time_call(partial(run, abstracts)))
    )
    yield Row(
        "ner and relations on a GPU",
        lamella_rate,
        "abstracts/s",
        "its encoder alone in PyTorch, float16",
        baseline_rate,
    )
    yield Row("ner and relations on a GPU: first answer", loading.seconds, "s")

"""The throughput upper bound: bare onnxruntime on the default encoder and tagger, same tokens, no padding."""

import json
import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Tokenizer as SubwordTokenizer

from bench.harness import CORE_COUNT, REPOSITORY, Row, query, run_lamella, select_abstracts, time_call
from train.common.encoder import Tokenizer, split_windows
from train.common.engine import Words, split_words

BUNDLE = REPOSITORY / "models" / "builtin" / "gutbrain"
BATCH_TOKENS = 256
Call = tuple[onnxruntime.InferenceSession, dict[str, Any]]


def create_session(path: Path) -> onnxruntime.InferenceSession:
    """Create a single-threaded session, which is fastest when every core has work."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.enable_mem_pattern = 1, False
    options.add_session_config_entry("optimization.disable_specified_optimizers", "MatMulAddFusion")
    return onnxruntime.InferenceSession(path, options)


def build_call(graph: onnxruntime.InferenceSession, *sizes: int) -> Call:
    """Build dummy inputs for graph with the given dynamic axis sizes. Their values do not affect timing."""
    shapes = {i.name: ([*sizes, *i.shape[len(sizes) :]], i.type) for i in graph.get_inputs()}
    return graph, {
        name: np.ones(shape, np.float32 if "float" in kind else np.int64) for name, (shape, kind) in shapes.items()
    }


def build_calls(texts: Sequence[Words]) -> list[Call]:
    """Build the inputs of every inference that texts need, except the pair head's."""
    tokenizer = Tokenizer(SubwordTokenizer.from_file(str(BUNDLE / "tokenizer.json")))
    limit, lengths = json.loads((BUNDLE / "manifest.json").read_text())["settings"]["window"], Counter[int]()
    for words in texts:
        sizes = [len(tokenizer.encode_word(form)) for form in words.forms]
        lengths.update(2 + sum(sizes[w.start : w.stop]) for w in split_windows(sizes, words.sentence_ranges(), limit))
    encoder, tagger = create_session(BUNDLE / "encoder.onnx"), create_session(BUNDLE / "tagger.onnx")
    batches = [
        (min(BATCH_TOKENS // n, count - i), n)
        for n, count in lengths.items()
        for i in range(0, count, BATCH_TOKENS // n)
    ]
    return [build_call(encoder, *batch) for batch in batches] + [
        build_call(tagger, len(words.forms)) for words in texts
    ]


@contextmanager
def restrict_cores(count: int) -> Iterator[None]:
    """Restrict this thread and its children to count cores."""
    if sys.platform != "linux":
        raise SystemExit("the limit benchmark needs Linux CPU affinity; exclude it with --only")
    affinity = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(affinity)[:count])
    yield
    os.sched_setaffinity(0, affinity)


def run_benchmark(data: Path) -> Iterator[Row]:
    """Measure on one core and on two, excluding load time."""
    texts = select_abstracts(data, 1000)
    words = split_words(row["text"] for row in query(texts))
    runs, lamella_rates, baseline_rates = build_calls(words), [], []
    for cores in 1, min(2, CORE_COUNT):
        with restrict_cores(cores), ThreadPoolExecutor(cores) as pool:
            sql = "SELECT sum(len(relations(text))) FROM (FROM ({}) {})"
            loading, total = (run_lamella("query", sql.format(texts, limit)).seconds for limit in ("LIMIT 1", ""))
            lamella_rates.append((len(words) - 1) / (total - loading))
            baseline_rates.append(
                len(words) / time_call(lambda: sum(pool.map(lambda run: len(run[0].run(None, run[1])), runs)))
            )
    yield Row("relations, loaded", lamella_rates[1], "abstracts/s", "bare onnxruntime", baseline_rates[1])
    yield Row(
        "relations: gain from a second core",
        lamella_rates[1] / lamella_rates[0],
        "times",
        "bare onnxruntime",
        baseline_rates[1] / baseline_rates[0],
    )

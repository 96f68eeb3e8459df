"""One pretrained ONNX token classifier, run by ner, by a batched DuckDB Python UDF, and by hugot."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from unittest.mock import patch

import duckdb
import duckdb.func
import numpy as np
import onnxruntime
import pyarrow as pa
from tokenizers import Tokenizer
from transformers import AutoModelForTokenClassification, AutoTokenizer

from bench.bert import MODEL
from bench.harness import (
    CACHE,
    CORE_COUNT,
    REPOSITORY,
    Row,
    query,
    run_lamella,
    scale_count,
    select_articles,
    time_call,
)
from bench.pretrained import INPUTS, export_model

MODEL_DIRECTORY = CACHE / "classifier"
ENTITIES = "STRUCT(start BIGINT, stop BIGINT, label VARCHAR, score DOUBLE)[]"


class PythonUDF:
    """Runs one text per core at a time, longest first, without padding."""

    def __init__(self) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.graph = onnxruntime.InferenceSession(MODEL_DIRECTORY / "model.onnx", options)
        self.tokenizer = Tokenizer.from_file(str(MODEL_DIRECTORY / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tags = json.loads((MODEL_DIRECTORY / "config.json").read_text())["id2label"]

    def extract_entities(self, tokens: Any) -> list[dict[str, Any]]:
        """Decode the entities of one tokenized text."""
        columns = tokens.ids, tokens.attention_mask, tokens.type_ids
        odds = np.exp(
            self.graph.run(None, {name: np.array([c]) for name, c in zip(INPUTS, columns, strict=True)})[0][0]
        )
        entities: list[dict[str, Any]] = []
        for i in np.flatnonzero(odds.argmax(1)):
            tag, (start, stop) = self.tags[str(odds[i].argmax())], tokens.offsets[i]
            if entities and entities[-1]["label"] == tag[2:] and start - entities[-1]["stop"] <= (tag[0] == "I"):
                entities[-1]["stop"] = stop
            else:
                entities.append(
                    {"start": start, "stop": stop, "label": tag[2:], "score": float(odds[i].max() / odds[i].sum())}
                )
        return entities

    def measure_rate(self, texts: Sequence[str]) -> float:
        """Return texts per second through DuckDB."""

        def tag(column: Any) -> Any:
            return pa.array(pool.map(self.extract_entities, self.tokenizer.encode_batch(column.to_pylist())))

        with duckdb.connect() as database, ThreadPoolExecutor(CORE_COUNT) as pool:
            database.create_function(
                "tag", tag, [duckdb.dtype("VARCHAR")], duckdb.dtype(ENTITIES), type=duckdb.func.ARROW
            )
            database.execute("CREATE TABLE texts AS SELECT unnest(?) AS text ORDER BY length(text) DESC", [texts])
            return len(texts) / time_call(lambda: database.execute("SELECT sum(len(tag(text))) FROM texts").fetchall())


def measure_hugot_rate(texts: Sequence[str]) -> float:
    """Return texts per second for the program in bench/hugot."""
    command = ["go", "run", "-tags", "ORT", ".", str(MODEL_DIRECTORY), str(REPOSITORY / "lib" / "lamella")]
    environment = {**os.environ, "CGO_LDFLAGS": f"-L{REPOSITORY / '.build'}", "ORT_DISABLE_TELEMETRY": "1"}
    stdin = json.dumps(sorted(texts, key=len, reverse=True)).encode()
    return len(texts) / float(
        subprocess.check_output(command, cwd=Path(__file__).with_name("hugot"), env=environment, input=stdin)
    )


def run_benchmark(data: Path) -> Iterator[Row]:
    """Compare on abstracts that fit the model's window, since both baselines truncate. Load time is excluded."""
    if not (MODEL_DIRECTORY / "model.onnx").exists():
        export_model(
            AutoModelForTokenClassification.from_pretrained(MODEL),
            AutoTokenizer.from_pretrained(MODEL),
            MODEL_DIRECTORY,
        )
    short_texts = f"SELECT text FROM {select_articles(data)} WHERE length(text) < 1500"
    sample = f"{short_texts} ORDER BY md5(text) LIMIT {scale_count(200)}"
    texts = [row["text"] for row in query(sample)]
    with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, LAMELLA_CACHE=cache):
        run_lamella("models", "add", str(MODEL_DIRECTORY))
        sql = f"SELECT sum(len(ner(text, model := '{MODEL_DIRECTORY.name}'))) FROM"
        sources = "SELECT 'A.' AS text", sample
        loading, total = (run_lamella("query", f"{sql} ({source})").seconds for source in sources)
    lamella_rate = len(texts) / (total - loading)
    measurement = "ner with BERT-base in ONNX", lamella_rate, "abstracts/s"
    yield Row(*measurement, "a Python UDF in DuckDB", PythonUDF().measure_rate(texts))
    yield Row(*measurement, "hugot", measure_hugot_rate(texts))

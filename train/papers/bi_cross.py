"""DiscHPO's normaliser: a bi-encoder finds the nearest terms, and a cross-encoder may choose among them."""

import json
import random
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from train.common import loop
from train.common.encoder import Tokenizer
from train.common.engine import query, quote
from train.packaging import bundle, export
from train.papers.job import Job

INPUTS = "input_ids", "attention_mask", "token_type_ids"
# MegaBatchMarginLoss's, in sentence-transformers.
POSITIVE_MARGIN, NEGATIVE_MARGIN = 0.8, 0.3


class SurfaceForm(NamedTuple):
    """A tokenized phrase and its term id."""

    forms: tuple[str, ...]
    term: str


class BiEncoder(nn.Module):
    """Any encoder, with mean pooling."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.transformer: Any = AutoModel.from_pretrained(name, attn_implementation="eager").float()
        self.transformer.pooler = None
        self.transformer.get_input_embeddings().requires_grad_(False)
        self.tokenizer = Tokenizer.from_transformers(AutoTokenizer.from_pretrained(name))

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        states, weights = self.transformer(input_ids=ids, attention_mask=mask).last_hidden_state, mask[:, None].float()
        mean: Tensor = (weights @ states.float()).squeeze(1) / weights.sum(2)
        return mean

    def compute_vectors(self, entries: Sequence[SurfaceForm]) -> Tensor:
        """Return unit vectors."""
        rows = [
            torch.tensor(self.tokenizer.prefix_ids + self.tokenizer.encode_words(w.forms) + self.tokenizer.suffix_ids)
            for w in entries
        ]
        ids = pad_sequence(rows, batch_first=True, padding_value=-1).to(self.transformer.device)
        return nn.functional.normalize(self(ids.clamp(min=0), (ids >= 0).long()).float())


class CrossEncoder(nn.Module):
    """A BERT-style reranker, as it was published."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.model = AutoModelForSequenceClassification.from_pretrained(name, attn_implementation="eager").float()
        self.tokenizer = Tokenizer.from_transformers(AutoTokenizer.from_pretrained(name))

    def forward(self, ids: Tensor, mask: Tensor, types: Tensor) -> Tensor:
        logits: Tensor = self.model(input_ids=ids, attention_mask=mask, token_type_ids=types).logits
        return logits


def _query_forms(sql: str) -> list[SurfaceForm]:
    rows = query(f"""SELECT DISTINCT _words(form).forms AS forms, hpo_resolve(id) AS term
        FROM ({sql}) AS t(form, id) WHERE term IN (SELECT id FROM hpo_terms() WHERE finding)
        AND len(forms) > 0 ORDER BY ALL""")
    return [SurfaceForm(tuple(row["forms"]), row["term"]) for row in rows]


def _read_mentions(path: Path) -> list[SurfaceForm]:
    return _query_forms(
        f"SELECT mention, concept_id FROM read_mentions({quote(path)}) WHERE status IS DISTINCT FROM 'normal'"
    )


def _build_batches(mentions: list[SurfaceForm], size: int, _: int, rng: random.Random) -> list[list[SurfaceForm]]:
    """Spread each term's mentions across batches, since the loss uses in-batch negatives."""
    order = {term: rng.random() for term in sorted({m.term for m in mentions})}
    ordered, count = sorted(mentions, key=lambda m: (order[m.term], rng.random())), -(-len(mentions) // size)
    return [ordered[i::count] for i in range(count)]


def _compute_loss(model: BiEncoder, names: dict[str, SurfaceForm], batch: list[SurfaceForm]) -> Tensor:
    """MegaBatchMarginLoss: a mention must be near its term's name, and far from the nearest other in the batch."""
    cosines = model.compute_vectors(batch) @ model.compute_vectors([names[m.term] for m in batch]).T
    same = torch.tensor([[a.term == b.term for b in batch] for a in batch], device=cosines.device)
    nearest = cosines.masked_fill(same, -1).amax(1)
    return ((POSITIVE_MARGIN - cosines.diagonal()).relu() + (nearest - NEGATIVE_MARGIN).relu()).mean()


def _export_pretrained(directory: str, model: BiEncoder | CrossEncoder, inputs: int) -> dict[str, bytes]:
    example = {name: (torch.ones(2, 5, dtype=torch.long), export.SEQUENCES) for name in INPUTS[:inputs]}
    graph = export.export_graph(model, example, {"states": {0: "batch"}})
    return {f"{directory}/model.onnx": graph, f"{directory}/tokenizer.json": model.tokenizer.serialize()}


def build_bundle(job: Job) -> tuple[BiEncoder, CrossEncoder | None, list[SurfaceForm]]:
    """Fine-tune on each file of findings. The dictionary is the terms' names and, if augmented, the mentions."""
    model, names = BiEncoder(job["base_model"]), _query_forms("SELECT name, id FROM hpo_terms()")
    stages = [_read_mentions(path) for path in job.get_finding_paths()]
    for stage, mentions in enumerate(stages):
        loss = partial(_compute_loss, model, {name.term: name for name in names})
        loop.fit(
            model, partial(_build_batches, mentions, job["batch_size"]), loss, job.build_schedule(f"stage-{stage}")
        )
    dictionary = names + [mention for mentions in stages for mention in mentions if job["augmented"]]
    dictionary.sort(key=lambda entry: len(model.tokenizer.encode_words(entry.forms)))
    with torch.no_grad():
        model.to(loop.DEVICE).eval()
        vectors = torch.cat(
            [model.compute_vectors(dictionary[i : i + 128]).cpu() for i in range(0, len(dictionary), 128)]
        )
    files = _export_pretrained("retriever", model.cpu(), 2) | {
        "examples.bin": export.serialize_table(vectors),
        "examples.json": json.dumps([{"term": entry.term} for entry in dictionary]).encode(),
    }
    reranker = CrossEncoder(job["reranker"]) if "reranker" in job.values else None
    files |= _export_pretrained("reranker", reranker, 3) if reranker else {}
    job.write("hpo_normalize", files, labels=bundle.build_classes({"finding": "A phenotypic abnormality"}, 0))
    return model, reranker, dictionary

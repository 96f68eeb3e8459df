"""Exports the trained networks and the labelled mentions as bundle files."""

import copy
import json
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from train.common.encoder import Encoder
from train.linker.data import Dataset, Mention
from train.linker.networks import BiEncoder, CrossEncoder, tokenize_mention
from train.packaging import bundle, export

# The engine's longest sequence: a heading, a mention, a surface form and four separator tokens.
MAX_SEQUENCE_LENGTH = 12 + 64 + 64 + 4
CALIBRATION_SIZE = 240


def export_retriever(model: BiEncoder, data: Dataset) -> dict[str, bytes]:
    """Export the bi-encoder, its vocabulary, and its vectors of the labelled mentions."""
    files = {**bundle.export_vocabulary(model.encoder), **_export_examples(model, data.exam + data.lay_synonyms)}
    model = copy.deepcopy(model, {id(model.encoder.tokenizer): model.encoder.tokenizer})
    sequences = [tokenize_mention(model.encoder, mention) for mention in _sample_calibration(data)]
    return {**files, "retriever.onnx": bundle.export_encoder(_truncate_positions(model.encoder), sequences, model)}


def export_reranker(model: CrossEncoder, data: Dataset) -> dict[str, bytes]:
    """Export the cross-encoder."""
    model = copy.deepcopy(model, {id(model.encoder.tokenizer): model.encoder.tokenizer})
    terms = data.terms
    pairs = [
        (m, terms[key].forms[0])
        for m in _sample_calibration(data)
        if m.term
        for key in (m.term, *terms[m.term].parents[:1])
    ]
    sequences, segment_starts = model.tokenize_pairs(pairs[:CALIBRATION_SIZE])
    return {
        "reranker.onnx": bundle.export_encoder(_truncate_positions(model.encoder), sequences, model, segment_starts)
    }


def _truncate_positions(encoder: Encoder) -> Encoder:
    positions = encoder.transformer.embeddings.position_embeddings.weight
    positions.data = positions.data[:MAX_SEQUENCE_LENGTH].clone()
    return encoder


def _sample_calibration(data: Dataset) -> list[Mention]:
    rng = random.Random(0)
    quarter = CALIBRATION_SIZE // 4
    forms = [Mention(rng.choice(data.terms[key].forms), key) for key in rng.choices(list(data.terms), k=2 * quarter)]
    mentions = [*forms, *rng.choices(data.exam, k=quarter), *rng.choices(data.negatives, k=quarter)]
    return rng.sample(mentions, len(mentions))


def _export_examples(model: BiEncoder, labelled: Sequence[Mention]) -> dict[str, bytes]:
    """Export each distinct mention, with and without its heading, as a vector and a term id. No text is stored."""
    counts = Counter([*labelled, *(replace(mention, heading=()) for mention in labelled if mention.heading)])
    mentions = sorted(counts, key=lambda mention: str(mention.term))
    rows = [{"term": m.term, "headed": bool(m.heading), "count": counts[m] * (m.source == "exam")} for m in mentions]
    return {
        "examples.bin": export.serialize_table(model.compute_vectors(mentions)),
        "examples.json": json.dumps(rows, separators=(",", ":")).encode(),
    }

"""Trains a tiny span model, and compares the engine's output with PyTorch's."""

import random

import pytest
import torch

from train.common import loop
from train.common.encoder import Encoder
from train.common.engine import query, quote
from train.data.markup import NORMF, add_fragment, annotate_span, concatenate
from train.findings import __main__ as findings
from train.findings.model import FindingModel
from train.findings.phrases import join_list


def sample_observation(rng):
    parts = join_list([annotate_span(part) for part in rng.sample(["fingers", "toes", "nails", "ears"], 2)], rng)
    # Label it only sometimes, since a score saturated at 0 or 1 would mask numerical errors.
    lips = annotate_span("Normal lips", NORMF) if rng.random() < 0.6 else "Normal lips"
    return concatenate(["Seen: ", add_fragment(rng.choice(["short", "broad"]), parts), ". ", lips, "."])


def test_engine_matches_pytorch(tiny_encoder, tmp_path):
    torch.manual_seed(0)
    rng, model = random.Random(0), FindingModel(Encoder(str(tiny_encoder)))
    examples = findings.build_examples([sample_observation(rng) for _ in range(40)])
    schedule = loop.Schedule(tmp_path / "checkpoint.pt", epochs=6, encoder_rate=5e-4, head_rate=3e-3)
    loop.fit(model, lambda *_: [examples[i::10] for i in range(10)], model.compute_loss, schedule)
    findings.write_bundle(tmp_path / "bundle", model, examples)

    text = "Seen: broad ears and toes. Normal lips."
    rows = query(f"FROM disc_spans({quote(text)}, model := {quote(tmp_path / 'bundle')}, threshold := 0.1)")
    assert [(row["mention"], row["label"], len(row["fragments"])) for row in rows] == [
        ("broad ears", "KEYF", 1),
        ("broad toes", "KEYF", 2),
        ("Normal lips", "NORMF", 1),
    ]
    with torch.no_grad():
        cells = model.grid(*model.encode_words(findings.build_examples([concatenate([text])]))).sigmoid()
    # Adjacent words have a single path, so the score equals their cell's.
    assert rows[2]["score"] == pytest.approx(cells[7, 1, 1].item(), abs=0.01) and rows[2]["score"] < 0.97

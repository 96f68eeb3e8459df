"""A trained joint model as a bundle."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from torch import nn

from train.common.engine import Row
from train.data.examples import Example
from train.data.recipe import Recipe
from train.joint import heads
from train.joint.model import Joint
from train.joint.snapshot import TRAINING_FILE, Snapshot
from train.packaging import bundle, export
from train.packaging.quantize import WEIGHT_BITS, quantize

MIN_HEAD_WEIGHTS = 1 << 12  # a smaller layer stays in floats


def write_bundle(directory: Path, model: Joint, snapshot: Snapshot, recipe: Recipe, sample: Sequence[Example]) -> None:
    """Quantize model in place, calibrated on sample, and write it with thresholds yet to be tuned."""
    encoder, schema, features = model.encoder, model.schema, model.features
    with torch.no_grad():
        inputs = [model.compute_tagger_inputs(features.build_texts([example])) for example in sample]

    def run_heads() -> None:
        for example, tagger_inputs in zip(sample, inputs, strict=True):
            _, states = model.tagger(*tagger_inputs)
            mentions, pairs, _ = map(torch.from_numpy, features.build_candidates([example]))
            if len(pairs):
                model.pairs(states, mentions, pairs)

    quantize(nn.ModuleList([model.tagger, model.pairs]), run_heads, MIN_HEAD_WEIGHTS)
    if recipe.exclusive_predicates:
        model.pairs.allowed = torch.from_numpy(features.allowed).flatten(0, 1).float()
    sequences = [
        encoder.build_sequence(window) for e in sample for window in encoder.build_windows(e.words, features.window)
    ]
    words, pairs = {0: "words"}, {0: "pairs"}
    files = {
        **bundle.export_vocabulary(encoder),
        "encoder.onnx": bundle.export_encoder(encoder, sequences),
        "tagger.onnx": export.export_graph(
            model.tagger,
            {name: (value, words) for name, value in zip(("words", "hints", "ids"), inputs[0], strict=True)},
            {"tags": words, "states": words},
        ),
        "pairs.onnx": export.export_graph(
            model.pairs,
            {
                "states": (torch.zeros(5, model.pairs.width), words),
                "mentions": (torch.tensor([[0, 1, 0, 0, 0], [1, 2, 0, 0, 1], [3, 5, 0, 1, 2]]), {0: "mentions"}),
                "pairs": (torch.tensor([[0, 1], [2, 0]]), pairs),
            },
            {"logits": pairs},
        ),
        "phrases.json": features.phrases.serialize(),
        TRAINING_FILE: snapshot.serialize_training_file(),
        "lexicon.bin": export.serialize_table(model.lexicon),
    }

    def describe_classes(
        names: list[str], meanings: dict[str, str], key: str, values: Mapping[str, object]
    ) -> list[Row]:
        classes = bundle.build_classes({name: meanings.get(name, "") for name in names}, 0.5)
        return [entry | ({key: values[entry["name"]]} if entry["name"] in values else {}) for entry in classes]

    manifest = {
        "tasks": recipe.tasks or (["ner", "relations"] if schema.triples else ["ner"]),
        "method": "joint",
        "weight_bits": WEIGHT_BITS,
        "description": recipe.description,
        "labels": describe_classes(schema.labels, recipe.labels, "vocabularies", recipe.vocabularies),
        "predicates": describe_classes(schema.predicates, recipe.predicates, "direction", recipe.directions),
        "triples": schema.triples,
        "settings": {
            "window": features.window,
            "affix_rows": heads.AFFIX_ROWS,
            "max_sentences_apart": schema.max_sentences_apart,
            "max_mentions_apart": heads.MAX_MENTIONS_APART,
        },
    }
    bundle.write_bundle(directory, manifest, files)

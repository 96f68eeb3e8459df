"""A trained joint model in a form that training can continue from: read from a finished run, or from a bundle."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor
from transformers import AutoConfig

from train.common.encoder import Encoder
from train.data.examples import DIRECTIONS, Example, Schema
from train.joint import heads
from train.joint.model import Joint
from train.packaging import bundle, restore

RUN_FILE = "model.pt"
TRAINING_FILE = "training.json"


@dataclass
class Snapshot:
    """weights is a Joint's state dict."""

    config: dict[str, Any]  # the encoder's, before pruning
    checksums: list[int]  # of the documents that it was trained on
    tokenizer: str
    weights: dict[str, Tensor]
    lexicon: Tensor
    phrases: dict[str, dict[str, float]]
    labels: list[str]
    predicates: list[str]
    window: int

    @classmethod
    def capture(cls, model: Joint, checksums: Sequence[int]) -> "Snapshot":
        """The current state of model."""
        return cls(
            model.encoder.transformer.config.to_dict() | {"_name_or_path": ""},
            sorted(set(checksums)),
            model.encoder.tokenizer.serialize().decode(),
            model.state_dict(),
            model.lexicon,
            json.loads(model.features.phrases.serialize()),
            model.schema.labels,
            model.schema.predicates,
            model.features.window,
        )

    def save(self, work_directory: Path) -> None:
        """Write it where read finds it."""
        torch.save(vars(self), work_directory / RUN_FILE)

    def serialize_training_file(self) -> bytes:
        """The content of a bundle's training.json: what read cannot derive from the other files."""
        return json.dumps({"config": self.config, "checksums": self.checksums}, separators=(",", ":")).encode()

    @classmethod
    def read(cls, location: str | Path, base_model: str) -> "Snapshot":
        """From a run's --work directory, or a bundle's directory or name.

        base_model supplies the encoder's architecture for a bundle that has no training.json.
        """
        if (Path(location) / RUN_FILE).exists():
            return cls(**torch.load(Path(location) / RUN_FILE))
        directory = bundle.find_directory(location)
        manifest = bundle.read_manifest(directory)
        if manifest["method"] != "joint":
            raise SystemExit(
                f"{location} has the method {manifest['method']!r}; only a joint bundle can be trained further"
            )
        files = {name: bundle.read_file(directory, name) for name in manifest["files"]}
        weights = {
            f"{module}.{name}": value
            for module in ("encoder", "tagger", "pairs")
            for name, value in restore.read_weights(files[f"{module}.onnx"]).items()
        }
        weights["embeddings"] = restore.read_table(files["embeddings.bin"])
        if TRAINING_FILE in files:
            training = json.loads(files[TRAINING_FILE])
        else:
            training = {
                "config": AutoConfig.from_pretrained(base_model).to_dict() | {"hidden_act": "silu"},
                "checksums": [],
            }
            _fold_style_constants(weights)
        return cls(
            **training,
            tokenizer=files["tokenizer.json"].decode(),
            weights=weights,
            lexicon=restore.read_table(files["lexicon.bin"]),
            phrases=json.loads(files["phrases.json"]),
            labels=[label["name"] for label in manifest["labels"]],
            predicates=[predicate["name"] for predicate in manifest["predicates"]],
            window=manifest["settings"]["window"],
        )

    @property
    def head_width(self) -> int:
        """The width of the tagger's states."""
        return len(self.weights["pairs.labels.weight"][0])

    def count_trained_on(self, examples: Sequence[Example]) -> int:
        """How many of examples were among its training documents."""
        checksums = set(self.checksums)
        return sum(example.compute_checksum() in checksums for example in examples)

    def build_encoder(self) -> Encoder:
        """The encoder, with frozen word embeddings."""
        prefix = "encoder.transformer."
        weights = {name.removeprefix(prefix): value for name, value in self.weights.items() if name.startswith(prefix)}
        if "embeddings" in self.weights:
            weights["embeddings.word_embeddings.weight"] = self.weights["embeddings"]
        return Encoder.restore(AutoConfig.for_model(**self.config), Tokenizer.from_str(self.tokenizer), weights)

    def copy_heads(self, model: Joint) -> None:
        """Copy into model's heads, of the same width. The weights of new labels and predicates are left unchanged."""
        indexes = self._align_classes(model.schema)
        for name, parameter in model.named_parameters():
            if name.startswith(("tagger.", "pairs.")) and name in self.weights:
                source, target = self.weights[name], parameter.data
                if name == "tagger.project_hints.weight":
                    source, target = source.T, target.T
                if name in indexes:
                    for old, new in indexes[name]:
                        target[new] = source[old]
                elif source.shape == target.shape:
                    target.copy_(source)

    def _align_classes(self, schema: Schema) -> dict[str, list[tuple[int, int]]]:
        """For each weight that has rows for classes, the pairs of an old and a new row that mean the same."""
        labels, predicates = (
            [(old.index(name), i) for i, name in enumerate(new) if name in old]
            for old, new in [(self.labels, schema.labels), (self.predicates, schema.predicates)]
        )
        if schema.learns_direction and len(self.weights["pairs.predicates.bias"]) > max(1, len(self.predicates)):
            predicates += [(-i - 1, -i - 1) for i in range(len(DIRECTIONS))]
        old_count, new_count, layout = len(self.labels), len(schema.labels), heads.LAYOUT_ROWS
        tags = [(0, 0), *((1 + 4 * old + i, 1 + 4 * new + i) for old, new in labels for i in range(4))]
        return {
            "tagger.project_hints.weight": [
                (i * old_count + old, i * new_count + new) for old, new in labels for i in range(3)
            ]
            + [(-i - 1, -i - 1) for i in range(self.lexicon.shape[1])],
            "tagger.tags.weight": tags,
            "tagger.tags.bias": tags,
            "pairs.labels.weight": labels,
            "pairs.layout.weight": [(i, i) for i in range(layout)]
            + [(layout + a * old_count + b, layout + c * new_count + d) for a, c in labels for b, d in labels],
            "pairs.predicates.weight": predicates,
            "pairs.predicates.bias": predicates,
        }


def _fold_style_constants(weights: dict[str, Tensor]) -> None:
    """The heads of a bundle without training.json add the first style's offset as an unnamed constant."""
    for name, value in list(weights.items()):
        for bias in ("tagger.project.bias", "tagger.tags.bias", "pairs.mix.bias"):
            if name.startswith(bias.split(".")[0] + ".onnx::Add") and value.shape == (1, *weights[bias].shape):
                weights[bias] = weights[bias] + value[0]

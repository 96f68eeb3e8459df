"""One training run: its flags, its documents and its model."""

import argparse
import random
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import torch

from train.common.encoder import DEFAULT_ENCODER, Encoder, add_encoder_arguments
from train.common.engine import Words
from train.data.examples import Example, Schema, build_schema, read_examples, split_held_out
from train.data.recipe import Recipe, Source, read_recipe
from train.joint.model import Joint
from train.joint.phrases import PhraseTable
from train.joint.snapshot import Snapshot
from train.joint.statements import Statements
from train.joint.swaps import read_swap_names

DEFAULT_WINDOW = 96
DEFAULT_HEAD_WIDTH = 256


def add_data_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the flags that Corpus.read reads."""
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--train", help="annotated files in any format that lamella reads, such as a brat directory")
    source.add_argument("--recipe", type=Path, help="a TOML file of several sources, as in train/recipes")
    parser.add_argument("--dev", help="annotated files to score the bundle on, with --train")
    parser.add_argument("--data", type=Path, default=Path(), help="the directory that a recipe's paths start from")
    parser.add_argument(
        "--held-back", type=float, default=0.1, help="fraction of documents held out to tune thresholds"
    )
    parser.add_argument("--fold", type=int, default=0, help="which such fraction, to cross-validate")


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the flags that Corpus.build_model reads."""
    add_encoder_arguments(parser)
    parser.add_argument("--start", help="a joint bundle's name or directory, or a finished run's --work, to fine-tune")
    parser.add_argument("--attention-heads", type=int, help="keep only this many attention heads in each layer")
    parser.add_argument(
        "--head-width", type=int, help=f"of the tagger and the pair head (default {DEFAULT_HEAD_WIDTH})"
    )
    parser.add_argument("--window", type=int, help=f"tokens that the encoder reads at once (default {DEFAULT_WINDOW})")


@dataclass
class Corpus:
    """A recipe's documents. examples are trained on; held_out tunes thresholds; validation is only scored."""

    recipe: Recipe
    schema: Schema
    examples: list[Example]
    held_out: list[Example]
    validation: list[Example]

    @classmethod
    def read(cls, arguments: argparse.Namespace) -> "Corpus":
        """Read the recipe file, or one set of annotated files."""
        if arguments.recipe:
            recipe = read_recipe(arguments.recipe, arguments.data)
        else:
            dev = Source(arguments.dev, arguments.dev, arguments.dev) if arguments.dev else None
            recipe = Recipe([Source(arguments.train, arguments.train, arguments.train)], dev=dev)
        examples, ids = [e for source in recipe.sources for e in read_examples(source)], recipe.read_validation_ids()
        validation = [e for e in examples if e.doc_id in ids and e.source is recipe.sources[0]]
        examples = [e for e in examples if e.doc_id not in ids]
        schema = build_schema(recipe, examples)
        return cls(
            recipe, schema, *split_held_out(examples, schema.styles[0], arguments.held_back, arguments.fold), validation
        )

    @cached_property
    def names(self) -> dict[str, list[Words]]:
        """Names to swap in, by kind."""
        return read_swap_names(self.recipe)

    @cached_property
    def statements(self) -> Statements | None:
        """The generator of the recipe's synthetic statements, if it has frames."""
        reference = [e for e in self.examples if e.source in self.get_reference_sources()]
        return Statements(self.recipe, reference, self.names) if self.recipe.statements else None

    def get_reference_sources(self) -> list[Source]:
        """The sources of the style that the model predicts in."""
        return [s for s in self.recipe.sources if s.style == self.schema.styles[0] and not s.directions_only]

    def build_model(self, arguments: argparse.Namespace, start: Snapshot | None) -> Joint:
        """The model to train. An encoder from train.field brings a lexicon, and its word embeddings are trained."""
        if start:
            encoder, lexicon = start.build_encoder(), start.lexicon
        else:
            lexicon_file = Path(arguments.encoder) / "lexicon.pt"
            lexicon = torch.load(lexicon_file) if lexicon_file.exists() else torch.zeros(1, 1)
            encoder = Encoder(arguments.encoder, train_embeddings=lexicon_file.exists(), layers=arguments.layers)
        sample = [example.words for example in random.Random(0).choices(self.examples, k=24)]
        encoder.prune(sample, arguments.layers, arguments.feed_forward, arguments.attention_heads)
        # The start's table would leak the labels of the documents that it was counted from.
        prior = start.phrases if start and 2 * start.count_trained_on(self.examples) < len(self.examples) else None
        window = arguments.window or (start.window if start else DEFAULT_WINDOW)
        head_width = arguments.head_width or (start.head_width if start else DEFAULT_HEAD_WIDTH)
        model = Joint(
            encoder, self.schema, PhraseTable(self.examples, self.schema.labels, prior), lexicon, window, head_width
        )
        if start and start.head_width == head_width:
            start.copy_heads(model)
        return model

    def read_snapshot(self, location: str | Path, base_model: str = DEFAULT_ENCODER) -> Snapshot:
        """Read a trained model, and reject one that was trained on a document which is held out here."""
        snapshot = Snapshot.read(location, base_model)
        self.check_not_trained_on(snapshot.checksums, location)
        return snapshot

    def load_teacher(self, work_directory: Path) -> Joint:
        """The model of a finished run on this corpus."""
        snapshot = self.read_snapshot(work_directory)
        phrases = PhraseTable(self.examples, self.schema.labels)
        model = Joint(
            snapshot.build_encoder(), self.schema, phrases, snapshot.lexicon, snapshot.window, snapshot.head_width
        )
        snapshot.copy_heads(model)
        return model.eval()

    def compute_checksums(self) -> list[int]:
        """The checksums of the documents whose mentions or relations are trained on, except for a held-out text."""
        trained = {e.compute_checksum() for e in self.examples if not e.source.directions_only}
        return sorted(trained - {e.compute_checksum() for e in self.held_out})

    def check_not_trained_on(self, checksums: list[int], origin: str | Path) -> None:
        """Exit if checksums, the training documents of origin, include a held-out or validation document."""
        if count := len({e.compute_checksum() for e in self.held_out + self.validation}.intersection(checksums)):
            raise SystemExit(
                f"{origin} was trained on {count} documents that are held out here; "
                "give both runs the same data, --held-back and --fold"
            )

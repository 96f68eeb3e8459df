"""Train the linker and write its bundle: python -m train.linker --data DATA --work WORK --out BUNDLE."""

import argparse
import random
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import yaml

from train.common import loop
from train.common.encoder import DEFAULT_ENCODER
from train.linker import card, data, files, ranker, reranker, retriever
from train.linker.networks import BiEncoder, CrossEncoder
from train.packaging import bundle

DEFAULT_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
THRESHOLD = 0.25
# Candidates with at least RERANK_THRESHOLD probability are reranked, unless one reaches ACCEPT_THRESHOLD.
ACCEPT_THRESHOLD, RERANK_THRESHOLD = 0.9, 0.02


@dataclass
class BundleBuilder:
    """A partial bundle. Each stage trains on the engine's output for the previous stages."""

    directory: Path
    files: dict[str, bytes]
    settings: dict[str, Any] = field(default_factory=dict)

    def write(self, **settings: Any) -> None:
        """Merge settings into the current ones and write the bundle."""
        self.settings.update(settings)
        manifest = {
            "tasks": ["hpo_normalize"],
            "method": "retrieve-rerank",
            "description": "Links a phrase to an HPO term, with a bi-encoder, lexical scores and a cross-encoder",
            "labels": [{"name": "finding", "description": "A phenotypic abnormality", "threshold": THRESHOLD}],
            "settings": self.settings,
        }
        bundle.write_bundle(self.directory, manifest, self.files)


def parse_arguments() -> argparse.Namespace:
    """Parse the flags."""
    parser = argparse.ArgumentParser(prog="python -m train.linker", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="directory of the public data sets")
    parser.add_argument("--out", type=Path, required=True, help="directory for the bundle")
    parser.add_argument("--encoder", default=DEFAULT_ENCODER, help="a BERT-style model, for the bi-encoder")
    parser.add_argument("--reranker", default=DEFAULT_RERANKER, help="one with the same vocabulary and width")
    parser.add_argument("--reranker-layers", type=int, default=3)
    parser.add_argument(
        "--questions", type=int, default=20000, help="number of synthetic mentions for the cross-encoder"
    )
    loop.add_arguments(parser, epochs=4, encoder_rate=2e-4, head_rate=1e-3)
    return parser.parse_args()


def read_word_rules() -> dict[str, str]:
    """Read the dictionary's plural and spelling rules. The bundle stores a copy, since its rankers depend on them."""
    rules = yaml.safe_load((bundle.SHARED.parent / "fast" / "words.yaml").read_text())
    return {name: rules[name] for name in ("spellings", "plurals", "glue")}


def train(examples: data.Dataset, arguments: argparse.Namespace) -> tuple[BiEncoder, CrossEncoder]:
    """Train both networks and both rankers, and write the bundle to arguments.out."""
    schedule = loop.build_schedule(arguments, examples, "retriever")
    bi_encoder = BiEncoder(arguments.encoder)
    retriever.train(bi_encoder, examples, schedule)

    schedule = replace(loop.build_schedule(arguments, examples, "reranker"), epochs=1)
    cross_encoder = CrossEncoder(arguments.reranker, arguments.reranker_layers, bi_encoder.encoder).eval()
    builder = BundleBuilder(
        arguments.work / "draft",
        files.export_retriever(bi_encoder, examples) | files.export_reranker(cross_encoder, examples),
    )
    builder.write(
        words=read_word_rules(),
        exact=ranker.estimate_exact_precision(examples),
        sure=0,
        rival=RERANK_THRESHOLD,
        first=ranker.COSINE_PRIOR,
    )
    first = ranker.fit_first(ranker.build_examples(builder.directory, examples))
    builder.write(first=first)

    def build_queries() -> list[reranker.Query]:
        return reranker.build_queries(builder.directory, examples, arguments.questions, random.Random(arguments.seed))

    reranker.train(cross_encoder, build_queries, schedule)
    builder.files |= files.export_reranker(cross_encoder, examples)
    builder.write(sure=ACCEPT_THRESHOLD, second=first)
    second = ranker.fit_second(ranker.build_examples(builder.directory, examples), first)
    replace(builder, directory=arguments.out).write(second=second)
    return bi_encoder, cross_encoder


if __name__ == "__main__":
    flags = parse_arguments()
    flags.work.mkdir(parents=True, exist_ok=True)
    dataset = data.load_dataset(flags.data, flags.work)
    train(dataset, flags)
    card.write_card(flags.out, flags.data, dataset, f"{flags.encoder}` and `{flags.reranker}")

"""python -m train.joint.teach: write the mean predictions of trained models, as soft labels for a student."""

import argparse
import pickle
import random
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from train.common import loop
from train.common.engine import Words, query
from train.data.examples import Example, Mention
from train.data.recipe import Source
from train.joint.bundle_teacher import BundleTeacher
from train.joint.features import Texts
from train.joint.model import Joint
from train.joint.run import Corpus, add_data_arguments
from train.joint.swaps import swap_mentions

BATCH_DOCUMENTS = 64 if loop.DEVICE.type == "cuda" else 8
SWAP_MULTIPLIER = 3  # of the recipe's swap probabilities
STATEMENTS_PER_COPY = 1000
MAX_WORDS = 800


def collect_documents(corpus: Corpus, copy_count: int, text_limit: int | None, rng: random.Random) -> list[Example]:
    """The labelled documents, copies of them with swapped names, statements, and the unlabelled texts."""
    swaps = {label: (kind, SWAP_MULTIPLIER * probability) for label, (kind, probability) in corpus.recipe.swaps.items()}
    labelled = [example for example in corpus.examples if not example.source.pairs]
    documents = labelled + [swap_mentions(e, swaps, corpus.names, rng) for e in labelled * copy_count]
    documents += corpus.statements.generate(STATEMENTS_PER_COPY * copy_count, rng) if corpus.statements else []
    endings = {tuple(e.words.keys[-40:]) for e in corpus.examples + corpus.held_out + corpus.validation}
    source, limit = Source(style=corpus.schema.styles[0]), "NULL" if text_limit is None else text_limit
    for sql in corpus.recipe.unlabelled:
        for row in query(
            f"SELECT unnest(_words(text)) FROM (FROM ({sql}) AS texts(text) WHERE text <> '' LIMIT {limit})"
        ):
            forms, keys = ([sys.intern(word) for word in row[part]] for part in ("forms", "keys"))
            if 0 < len(keys) <= MAX_WORDS and tuple(keys[-40:]) not in endings:
                documents.append(
                    Example("", source, Words(row["sentences"], [], [], forms, keys, row["shapes"]), [], [])
                )
    return [replace(example, source=source, relations=[], bags={}, annotator="") for example in documents]


def _decode_mentions(tags: np.ndarray, labels: Sequence[str]) -> Iterator[Mention]:
    """Each run of words that are probably in a mention, split where a mention probably begins."""
    by_label = tags[:, 1:].reshape(len(tags), len(labels), 4)
    inside = tags[:, 0] < 0.55
    continues = (
        inside & np.append(False, inside[:-1]) & (by_label[:, :, 1:3].sum((1, 2)) > by_label[:, :, ::3].sum((1, 2)))
    )
    stops = np.flatnonzero(inside & ~np.append(continues[1:], False)) + 1
    for start, stop in zip(np.flatnonzero(inside & ~continues).tolist(), stops.tolist(), strict=True):
        yield Mention(start, stop, labels[int(by_label[start:stop].sum((0, 2)).argmax())])


@torch.no_grad()
def add_soft_labels(teachers: Sequence[Joint], examples: Sequence[Example], bundles: Sequence[Path] = ()) -> None:
    """Give examples the mean probabilities of teachers and bundles, and the mentions that decode from those."""
    examples = sorted(examples, key=lambda example: -len(example.words.keys))
    batches = [examples[i : i + BATCH_DOCUMENTS] for i in range(0, len(examples), BATCH_DOCUMENTS)]
    features, schema, teacher_count = teachers[0].features, teachers[0].schema, len(teachers) + len(bundles)
    bundle_teachers = [BundleTeacher(directory, schema, examples) for directory in bundles]
    bundle_tags, count = [iter(teacher.predict_tags()) for teacher in bundle_teachers], schema.predicate_count

    def build_inputs(batch: list[Example]) -> list[Texts]:
        return [teacher.features.build_texts(batch) for teacher in teachers]

    def compute_probabilities(logits: Tensor) -> Tensor:
        return torch.cat([logits[:, :count].sigmoid() / teacher_count, logits[:, count:].softmax(1) / len(teachers)], 1)

    for batch, inputs in zip(batches, loop.prepare_batches(batches, build_inputs), strict=True):
        with loop.autocast():
            outputs = [teacher.compute_tag_logits(texts) for teacher, texts in zip(teachers, inputs, strict=True)]
        tags = torch.stack([logits.softmax(1) for logits, _ in outputs]).sum(0).cpu().numpy()
        for example, rows in zip(batch, np.split(tags, np.cumsum([len(e.words.keys) for e in batch])), strict=False):
            example.soft_tags = (sum(map(next, bundle_tags), rows) / teacher_count).astype(np.float16)
            example.mentions = [*_decode_mentions(example.soft_tags, schema.labels)]
        candidates = features.build_candidates(batch)
        if len(candidates.pairs):
            logits = [
                t.compute_pair_logits(states, candidates) for t, (_, states) in zip(teachers, outputs, strict=True)
            ]
            pairs = torch.stack([*map(compute_probabilities, logits)]).sum(0).half().cpu().numpy()
            for i, example in enumerate(batch):
                example.soft_pairs = pairs[candidates.documents == i]
    for teacher in bundle_teachers if schema.triples else []:
        for example, probabilities in zip(examples, teacher.predict_relations(), strict=True):
            if example.soft_pairs is not None:
                subjects, targets = features.find_pairs(example).T
                example.soft_pairs[:, :count] += probabilities[subjects, targets] / teacher_count


def read_soft_labels(path: Path, corpus: Corpus) -> list[Example]:
    """What main wrote. It is a pickle, so read only your own."""
    checksums, examples = pickle.loads(path.read_bytes())
    corpus.check_not_trained_on(checksums, path)
    return list(examples)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_arguments(parser)
    parser.add_argument("--teachers", type=Path, nargs="+", required=True, help="--work directories of train.joint")
    parser.add_argument("--bundles", type=Path, nargs="+", default=[], help="further teachers, of any method")
    parser.add_argument("--copies", type=int, default=4, help="of each labelled document, with swapped names")
    parser.add_argument("--texts", type=int, help="the most rows to take from each unlabelled query")
    parser.add_argument("--out", type=Path, required=True, help="a file, for train.joint's --lessons")
    arguments = parser.parse_args(argv)
    corpus = Corpus.read(arguments)
    examples = collect_documents(corpus, arguments.copies, arguments.texts, random.Random(0))
    add_soft_labels(
        [corpus.load_teacher(work).to(loop.DEVICE) for work in arguments.teachers], examples, arguments.bundles
    )
    arguments.out.write_bytes(pickle.dumps((corpus.compute_checksums(), examples)))
    print(f"{len(examples)} documents, with {sum(len(example.mentions) for example in examples)} mentions")


if __name__ == "__main__":
    main()

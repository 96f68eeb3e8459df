"""The inputs and targets of the joint model, as arrays. The inputs are a Python port of the engine's."""

import random
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from train.common.encoder import Encoder, Windows
from train.common.engine import hash_spelling
from train.data.examples import DIRECTIONS, Example, Schema
from train.joint import heads
from train.joint.phrases import PhraseTable

PHRASE_DROPOUT = 0.15
ANNOTATOR_DROPOUT = 0.5
LABEL_SMOOTHING = 0.01


class Texts(NamedTuple):
    """Concatenated documents."""

    windows: Windows
    documents: np.ndarray  # each word's document
    types: np.ndarray  # each word's type: a number that only its repeats in that document share
    phrases: np.ndarray  # each word's features from the phrase table
    hashes: np.ndarray  # each type's spelling hashes
    shapes: np.ndarray


class Candidates(NamedTuple):
    """The inputs of the pair head for concatenated documents, and each pair's document."""

    mentions: np.ndarray
    pairs: np.ndarray
    documents: np.ndarray


class Step(NamedTuple):
    """The inputs and targets of one optimizer step."""

    texts: Texts
    candidates: Candidates
    styles: np.ndarray  # each document's style and annotator
    tags: np.ndarray  # each word's target distribution, times its weight
    unmarked: np.ndarray  # for each document, the tags that its source would have left outside any mention
    bags: np.ndarray  # each pair's bag: the index of the bag's first pair
    pair_targets: np.ndarray
    pair_weights: np.ndarray  # for each output; zero for all but a bag's first pair


class Featurizer:
    """Builds arrays and touches no GPU, so that worker processes can run it."""

    def __init__(self, encoder: Encoder, schema: Schema, phrases: PhraseTable, window: int) -> None:
        self.encoder, self.schema, self.phrases, self.window = encoder, schema, phrases, window
        self.allowed = np.zeros((len(schema.labels), len(schema.labels), schema.predicate_count), bool)
        for subject, predicate, target in schema.triples:
            ends = schema.labels.index(subject), schema.labels.index(target)
            self.allowed[ends][schema.predicates.index(predicate)] = True

    def build_texts(self, batch: Sequence[Example], phrase_dropout: float = 0) -> Texts:
        """The tagger's inputs."""
        types: dict[tuple[int, str], int] = {}
        return Texts(
            self.encoder.batch_windows([w for e in batch for w in self.encoder.build_windows(e.words, self.window)]),
            np.repeat(np.arange(len(batch)), [len(e.words.keys) for e in batch]),
            np.array([types.setdefault((i, key), len(types)) for i, e in enumerate(batch) for key in e.words.keys]),
            np.concatenate([self.phrases.compute_features(e.words.keys, e.doc_id, phrase_dropout) for e in batch]),
            np.array([hash_spelling(key) for _, key in types]),
            np.concatenate([e.words.shapes for e in batch]),
        )

    def find_pairs(self, example: Example) -> np.ndarray:
        """The pairs of mentions that the engine scores: those that are near enough and have an allowed predicate."""
        label, sentence = self._get_labels_and_sentences(example)
        distance = abs(np.arange(len(label))[:, None] - np.arange(len(label)))
        near = (abs(sentence[:, None] - sentence) <= self.schema.max_sentences_apart) & (
            distance <= heads.MAX_MENTIONS_APART
        )
        return np.argwhere(near & (distance > 0) & self.allowed.any(2)[label][:, label])

    def _get_labels_and_sentences(self, example: Example) -> tuple[np.ndarray, np.ndarray]:
        labels = np.array([self.schema.labels.index(m.label) for m in example.mentions], int)
        return labels, np.searchsorted(example.words.sentences, [m.start for m in example.mentions], "right")

    def build_candidates(self, batch: Sequence[Example], pairs: Sequence[np.ndarray] | None = None) -> Candidates:
        """The pair head's inputs, for each document's given pairs or else those of find_pairs."""
        pairs = pairs or [self.find_pairs(example) for example in batch]
        phrases: dict[tuple[int, tuple[str, ...]], int] = {}
        rows: list[list[int]] = []
        shifted, first_words = [], accumulate((len(e.words.keys) for e in batch), initial=0)
        for i, (example, first) in enumerate(zip(batch, first_words, strict=False)):
            shifted.append(len(rows) + pairs[i])
            mentions = example.mentions if len(pairs[i]) else []
            for m, label, sentence in zip(mentions, *self._get_labels_and_sentences(example), strict=False):
                phrase = phrases.setdefault((i, example.get_phrase(m)), len(phrases))
                rows.append([first + m.start, first + m.stop, label, sentence, phrase])
        documents = np.repeat(np.arange(len(batch)), [len(p) for p in pairs])
        return Candidates(np.array(rows, int).reshape(-1, 5), np.concatenate(shifted), documents)

    def build_step(self, batch: Sequence[Example], max_relations: int, dropout: bool = True) -> Step:
        """Documents with their targets. The relations of a document with over max_relations are ignored."""
        pairs = [self._select_training_pairs(example, max_relations) for example in batch]
        targets, weights = zip(*map(self._build_pair_targets, batch, pairs), strict=True)
        first_pairs: dict[tuple[int, object], int] = {}
        keys = [(i, e.bags.get((s, o), (s, o))) for i, e in enumerate(batch) for s, o in pairs[i].tolist()]
        bags = np.array([first_pairs.setdefault(key, index) for index, key in enumerate(keys)], int)
        annotators = [e.annotator if dropout and random.random() >= ANNOTATOR_DROPOUT else "" for e in batch]
        return Step(
            self.build_texts(batch, PHRASE_DROPOUT * dropout),
            self.build_candidates(batch, pairs),
            np.array(
                [
                    [self.schema.styles.index(e.source.style) for e in batch],
                    [*map(self.schema.annotators.index, annotators)],
                ]
            ).T.copy(),
            np.concatenate([self._build_tag_targets(example) for example in batch]),
            np.array([self._find_unmarked_tags(example) for example in batch]),
            bags,
            np.concatenate(targets),
            np.concatenate(weights) * (bags == np.arange(len(bags)))[:, None],
        )

    def _select_training_pairs(self, example: Example, max_relations: int) -> np.ndarray:
        if example.source.pairs:
            labelled = set(example.directions)
            # A direction holds in either order, and the allowed triples decide which order the engine asks for.
            labelled |= {(o, s) for s, o in labelled if example.source.directions_only}
            return np.array(sorted(labelled), int).reshape(-1, 2)
        if example.soft_pairs is not None or (example.source.relations and len(example.relations) <= max_relations):
            return self.find_pairs(example)
        return np.zeros((0, 2), int)

    def _build_pair_targets(self, example: Example, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        count, (labels, _) = self.schema.predicate_count, self._get_labels_and_sentences(example)
        targets, weights = np.zeros((2, len(pairs), self.schema.pair_output_count), np.float32)
        if not example.source.directions_only:
            weights[:, :count] = self.allowed[labels[pairs[:, 0]], labels[pairs[:, 1]]]
        if example.soft_pairs is not None:
            targets[:] = example.soft_pairs
            # A direction matters only where the teachers see a relation.
            weights[:, count:] = (targets * weights).max(1, keepdims=True)
        rows = {(s, o): row for row, (s, o) in enumerate(pairs.tolist())}
        for subject, predicate, target in example.relations:
            if (subject, target) in rows and predicate in self.schema.predicates:
                targets[rows[subject, target], self.schema.predicates.index(predicate)] = 1
        if example.directions and self.schema.learns_direction:
            labelled = {(o, s): direction for (s, o), direction in example.directions.items()} | example.directions
            directions = [labelled[pair] for pair in rows]
            targets[:, count:], weights[:, count:] = np.eye(len(DIRECTIONS))[directions], 1
            if not example.source.directions_only:
                weights[:, count:] *= targets[:, :count].max(1, keepdims=True)
        return targets, weights * example.source.weight

    def _build_tag_targets(self, example: Example) -> np.ndarray:
        weight = 0 if example.source.pairs and not example.source.mentions else example.source.weight
        if example.soft_tags is not None:
            return np.asarray(example.soft_tags * np.float32(weight))
        tags, count = np.zeros(len(example.words.forms), int), self.schema.tag_count
        for start, stop, label in example.mentions:
            tags[start:stop] = self.schema.encode_tags(label, stop - start)
        smoothed = np.eye(count, dtype=np.float32) * (1 - LABEL_SMOOTHING) + LABEL_SMOOTHING / count
        return np.asarray(smoothed[tags] * np.float32(weight))

    def _find_unmarked_tags(self, example: Example) -> list[bool]:
        marked = example.source.labels.values() if example.source.labels else self.schema.labels
        return [True, *(label not in marked for label in self.schema.labels for _ in range(4))]

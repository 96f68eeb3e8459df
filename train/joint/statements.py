"""Synthetic statements around known names. Without them, a model tags an unseen verb as part of a name."""

import random
import re
import tomllib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

from train.common.engine import Words, split_words
from train.data.examples import DIRECTIONS, Example, Mention
from train.data.recipe import Recipe

# A slot's role follows a colon. Each subject is related to each object of its statement, in the given direction.
OBJECT_ROLE = "object"
SUBJECT_ROLES = dict(zip(("related", "positive", "negative"), range(len(DIRECTIONS)), strict=True))


class Slot(NamedTuple):
    """A filled slot: code points of the text, and the index of its statement there."""

    start: int
    stop: int
    label: str
    role: str
    statement: int


class Statements:
    """Fills a recipe's frames with the mentions of examples, and with its names."""

    def __init__(self, recipe: Recipe, examples: Sequence[Example], names: dict[str, list[Words]]) -> None:
        file = tomllib.loads(Path(recipe.statements or "").read_text())
        self.frames, self.neutral, self.lists = file["frames"], file["neutral"], file["lists"]
        self.per_document: float = file.get("per_document", 1)
        self.predicate = file.get("predicate")
        self.source = replace(examples[0].source, relations=None, labels=None)
        self.mentions = defaultdict(list)
        for example in examples:
            phrases = {(m.label, example.words.join_forms(m.start, m.stop)) for m in example.mentions}
            for label, phrase in sorted(phrases):
                # An abbreviation is ambiguous without its definition.
                if re.fullmatch(r"[A-Za-z][a-z. '-]{3,40}", phrase) or label in recipe.exact_labels:
                    self.mentions[label].append(phrase)
        self.names = {
            label: [words.join_forms(0, len(words.forms)) for words in names[kind]]
            for label, (kind, _) in recipe.swaps.items()
        }

    def generate(self, document_count: int, rng: random.Random) -> list[Example]:
        """Texts of one statement or a few, for an epoch of document_count documents."""
        texts: list[tuple[str, list[Slot]]] = []
        for _ in range(round(self.per_document * document_count)):
            text, slots = "", list[Slot]()
            for statement in range(rng.choice([1, 1, 1, 2, 3])):
                if rng.random() < 0.1:
                    text += f"{rng.choice(self.neutral)} " * rng.choice([1, 1, 2, rng.randint(3, 24)])
                start = len(text)
                text = self._fill_frame(rng.choice(self.frames), text, slots, statement, rng)
                text = text[:start] + text[start].upper() + text[start + 1 :] if text.endswith(".") else text
                text += " " if text.endswith(".") else "\n\n"
            texts.append((text, slots))
        split_texts = split_words(text for text, _ in texts)
        return [self._build_example(words, slots) for (_, slots), words in zip(texts, split_texts, strict=True)]

    def _fill_frame(
        self, frame: str, text: str, slots: list[Slot], statement: int, rng: random.Random, role: str = ""
    ) -> str:
        """Append a filled frame to text, and its mentions to slots. The role of a list overrides its slots."""
        for i, part in enumerate(re.split(r"[{}]", frame)):
            name, _, own_role = part.partition(":")
            if i % 2 == 0:
                text += part
            elif name in self.lists:
                text = self._fill_frame(
                    rng.choice(self.lists[name].split("|")), text, slots, statement, rng, role or own_role
                )
            else:
                label = next(label for label in self.mentions if f"{name} ".startswith(f"{label} "))
                suffix = name.removeprefix(label).replace("~", self._sample_name(label, rng).split()[-1].lower())
                phrase = suffix[2:] if suffix.startswith(" =") else self._sample_name(label, rng) + suffix
                slots.append(Slot(len(text), len(text + phrase), label, role or own_role, statement))
                text += phrase
        return text

    def _sample_name(self, label: str, rng: random.Random) -> str:
        return rng.choice(self.names[label] if label in self.names and rng.random() < 0.45 else self.mentions[label])

    def _build_example(self, words: Words, slots: list[Slot]) -> Example:
        covers = [words.find_overlapping(slot.start, slot.stop) for slot in slots]
        mentions = [Mention(cover.start, cover.stop, slot.label) for cover, slot in zip(covers, slots, strict=True)]
        example = Example("", self.source, words, mentions, [])
        for (i, subject), (j, target) in product(enumerate(slots), repeat=2):
            if self.predicate and subject.statement == target.statement and subject.label != target.label:
                example.directions[i, j] = 0
                if subject.role in SUBJECT_ROLES and target.role == OBJECT_ROLE:
                    example.directions[i, j] = SUBJECT_ROLES[subject.role]
                    example.relations.append((i, self.predicate, j))
        return example

"""Any bundle as a teacher. Its rows through SQL become probabilities, in the layout of a model's outputs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from train.common.engine import Words, query, quote
from train.data.examples import Example, Schema


def _format_words(words: Words) -> tuple[str, Words]:
    """A text of the words, and the words with their offsets in it."""
    text, positioned = "", replace(words, starts=[], stops=[])
    for w, form in enumerate(words.forms):
        text += " " * (w > 0 and words.is_spaced(w))
        positioned.starts.append(len(text))
        text += form
        positioned.stops.append(len(text))
    return text, positioned


class BundleTeacher:
    """It must have the schema's labels and predicates. What it does not return has probability zero."""

    def __init__(self, directory: Path, schema: Schema, examples: Sequence[Example]) -> None:
        self.options, self.schema = f"model := {quote(directory.resolve())}, threshold := 0", schema
        self.examples = examples
        self.texts, self.words = zip(*(_format_words(example.words) for example in examples), strict=True)

    def predict_tags(self) -> list[np.ndarray]:
        """For each example, each word's probabilities of the tags."""
        rows = query(f"SELECT ner(text, {self.options}) AS found FROM t", t=({"text": text} for text in self.texts))
        probabilities = [np.zeros((len(words.forms), self.schema.tag_count), np.float16) for words in self.words]
        for tags, words, row in zip(probabilities, self.words, rows, strict=True):
            for found in row["found"]:
                cover = words.find_overlapping(found["start"], found["stop"])
                tags[cover, self.schema.encode_tags(found["label"], len(cover))] = found["score"]
            tags[:, 0] = (1 - tags.sum(1)).clip(0)
        return probabilities

    def predict_relations(self) -> Iterator[np.ndarray]:
        """For each example, as its mentions now are, the probabilities by subject, object and predicate."""
        given = [
            [{"start": words.starts[m.start], "stop": words.stops[m.stop - 1], "label": m.label} for m in e.mentions]
            for e, words in zip(self.examples, self.words, strict=True)
        ]
        rows = query(
            f"""SELECT [{{s: r.subject_start, o: r.object_start, p: r.predicate, score: r.score}}
                FOR r IN relations(text, entities := given, {self.options})] AS found FROM t""",
            t=({"text": text, "given": mentions} for text, mentions in zip(self.texts, given, strict=True)),
        )
        for mentions, row in zip(given, rows, strict=True):
            indexes = {m["start"]: i for i, m in enumerate(mentions)}
            probabilities = np.zeros((len(indexes), len(indexes), len(self.schema.predicates)), np.float16)
            for r in row["found"]:
                probabilities[indexes[r["s"]], indexes[r["o"]], self.schema.predicates.index(r["p"])] = r["score"]
            yield probabilities

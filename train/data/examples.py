"""Annotated documents as words, with mentions of words and relations between mentions."""

import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from train.common.engine import Row, Words, query
from train.data.recipe import CORPUS_MACROS, Recipe, Source

DIRECTIONS = None, "positive", "negative"


class Mention(NamedTuple):
    """A half-open range of words."""

    start: int
    stop: int
    label: str


@dataclass
class Example:
    """A document. Its mentions are in order and do not overlap; relations index them."""

    doc_id: str
    source: Source
    words: Words
    mentions: list[Mention]
    relations: list[tuple[int, str, int]]
    # By (subject, object): the index in DIRECTIONS of each labelled pair, and the bag of those that have one.
    directions: dict[tuple[int, int], int] = field(default_factory=dict)
    bags: dict[tuple[int, int], str] = field(default_factory=dict)
    annotator: str = ""
    # Teachers' probabilities for each word's tags and each candidate pair's outputs. They replace the labels above.
    soft_tags: np.ndarray | None = None
    soft_pairs: np.ndarray | None = None

    def get_phrase(self, mention: Mention) -> tuple[str, ...]:
        """A mention's folded words."""
        return tuple(self.words.keys[mention.start : mention.stop])

    def compute_checksum(self) -> int:
        """A number that identifies the text, whatever its id."""
        return zlib.crc32(" ".join(self.words.keys).encode())


def query_corpus(sql: str) -> list[Row]:
    """Run SQL that may hold a recipe's queries."""
    return query(CORPUS_MACROS.read_text() + sql)


def read_examples(source: Source) -> list[Example]:
    """A source's documents, by id. Of overlapping mentions, a labelled pair's end or else the longest is kept."""
    mentions = _group_by_document(
        f"SELECT COLUMNS('^(doc_id|start|stop|label|is_end)$') FROM ({source.select('mentions')})"
    )
    relations = _group_by_document(source.select("relations")) if source.has_relations else {}
    annotators = (
        {row["doc_id"]: row["annotator"] for row in query_corpus(source.annotators)} if source.annotators else {}
    )
    examples = []
    for row in query_corpus(
        f"SELECT doc_id, _words(text) AS words FROM ({source.select('documents')}) ORDER BY doc_id"
    ):
        doc_id, words = row["doc_id"], Words(**row["words"])
        example = Example(doc_id, source, words, _align_mentions(mentions.get(doc_id, []), words, source), [])
        example.annotator = annotators.get(doc_id, "")
        _add_relations(example, relations.get(doc_id, []))
        if words.forms and (example.directions or not source.pairs):
            examples.append(example)
    return examples


def _align_mentions(rows: list[Row], words: Words, source: Source) -> list[Mention]:
    labels = source.labels or {row["label"]: row["label"] for row in rows}
    covers = {
        (words.find_overlapping(row["start"], row["stop"]), labels[row["label"]], not row.get("is_end"))
        for row in rows
        if row["label"] in labels
    }
    mentions: list[Mention] = []
    for cover, label, _ in sorted(covers, key=lambda c: (c[2], -len(c[0]), c[0].start, c[1])):
        if cover and all(cover.stop <= m.start or m.stop <= cover.start for m in mentions):
            mentions.append(Mention(cover.start, cover.stop, label))
    return sorted(mentions)


def _add_relations(example: Example, rows: list[Row]) -> None:
    indexes = {range(m.start, m.stop): i for i, m in enumerate(example.mentions)}
    relations = set()
    for row in sorted(rows, key=str):
        if row["subject_start"] is None or row["object_start"] is None:
            continue
        ends = (
            example.words.find_overlapping(row[f"{end}_start"], row[f"{end}_stop"]) for end in ("subject", "object")
        )
        subject, target = map(indexes.get, ends)
        if subject is None or target is None or subject == target:
            continue
        if row["predicate"] and not example.source.directions_only:
            relations.add((subject, row["predicate"], target))
        if example.source.pairs:
            example.directions[subject, target] = DIRECTIONS.index(row["direction"])
        if "bag" in row:
            example.bags[subject, target] = row["bag"]
    example.relations = sorted(relations)


def _group_by_document(sql: str) -> dict[str, list[Row]]:
    rows = defaultdict(list)
    for row in query_corpus(sql):
        rows[row["doc_id"]].append(row)
    return rows


def split_held_out(
    examples: list[Example], style: str, fraction: float = 0.1, fold: int = 0
) -> tuple[list[Example], list[Example]]:
    """The training documents, and a held-out fraction of those of one style that is the same in every run."""
    eligible = [e for e in examples if e.source.style == style and e.mentions and not e.source.directions_only]
    if len(eligible) < 2:
        raise SystemExit("training needs at least two annotated documents, since some are held out")
    eligible.sort(key=lambda e: zlib.crc32(e.doc_id.encode()))
    size = max(1, round(len(eligible) * fraction))
    if not (held_out := eligible[fold * size :][:size]):
        raise SystemExit(f"--fold must be below {-(-len(eligible) // size)}")
    held_out_ids = {e.doc_id for e in held_out}
    return [e for e in examples if e.doc_id not in held_out_ids], held_out


@dataclass
class Schema:
    """The classes that a model distinguishes."""

    labels: list[str]
    predicates: list[str]
    triples: list[tuple[str, str, str]]
    styles: list[str]
    annotators: list[str] = field(default_factory=lambda: [""])  # the first stands for an unknown annotator
    learns_direction: bool = False
    max_sentences_apart: int = 4

    @property
    def tag_count(self) -> int:
        """Tag 0 is outside, and each label has begin, inside, end and single."""
        return 1 + 4 * len(self.labels)

    @property
    def predicate_count(self) -> int:
        """The pair head's outputs for predicates. Those for DIRECTIONS follow, if learns_direction."""
        return max(1, len(self.predicates))

    @property
    def pair_output_count(self) -> int:
        """All outputs of the pair head."""
        return self.predicate_count + len(DIRECTIONS) * self.learns_direction

    def encode_tags(self, label: str, word_count: int) -> list[int]:
        """The tags of a mention's words."""
        begin = 1 + 4 * self.labels.index(label)
        return [begin + 3] if word_count == 1 else [begin, *[begin + 1] * (word_count - 2), begin + 2]


def build_schema(recipe: Recipe, examples: list[Example]) -> Schema:
    """The recipe's classes, or else the data's."""
    labels = sorted({m.label for e in examples for m in e.mentions})
    if not labels:
        raise SystemExit("the training data has no mentions; check that its document ids match the documents'")
    if recipe.labels and (unknown := set(labels) - set(recipe.labels)):
        raise SystemExit(f"the data has labels that the recipe lacks: {sorted(unknown)}; add them under [labels]")
    triples = sorted({(e.mentions[s].label, p, e.mentions[o].label) for e in examples for s, p, o in e.relations})
    if recipe.triples:
        triples = [tuple(row.values()) for row in query(recipe.select_triples())]
    return Schema(
        list(recipe.labels) or labels,
        sorted({predicate for _, predicate, _ in triples}),
        triples,
        list(dict.fromkeys(source.style for source in recipe.sources)),
        sorted({"", *(e.annotator for e in examples)}),
        "learned" in recipe.directions.values(),
        recipe.max_sentences_apart,
    )

"""Reads the auxiliary corpora as words with typed spans."""

import gzip
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from train.common.engine import Words, query, quote, split_words
from train.data.abstracts import read_excluded_ids, select_vocabulary

Span = tuple[int, int, str]
PUBTATOR_FILES = {
    "biored": "biored/Train.PubTator.gz",
    "bc5cdr": "bc5cdr/*.gz",
    "ncbi-disease": "ncbi-disease/train.pubtator.gz",
    "nlm-gene": "other-entities/nlm-gene.pubtator.gz",
    "species-800": "other-entities/species-800.pubtator.gz",
}


@dataclass
class TaggedText:
    """A text with word spans, labelled with its corpus's types."""

    corpus: str
    words: Words
    spans: list[Span]


def read_corpora(data: Path) -> list[TaggedText]:
    """Read the labelled abstracts of other tasks, without the excluded documents."""
    other, excluded = data / "other-entities", read_excluded_ids(data)
    texts: list[tuple[str, str, list[Span]]] = []
    for name, pattern in PUBTATOR_FILES.items():
        path = quote(data / pattern)
        for row in query(f"""
            SELECT doc_id, any_value(text) AS text,
                list([start::TEXT, stop::TEXT, label] ORDER BY start, stop, label) AS spans
            FROM read_documents({path}) JOIN read_mentions({path}) USING (doc_id) GROUP BY doc_id ORDER BY doc_id"""):
            if row["doc_id"] not in excluded:
                texts.append((name, row["text"], [(int(a), int(b), label) for a, b, label in row["spans"]]))
    for name in ("dimb-re", "bacteria-biotope"):
        for row in query(f"SELECT id, text, entities FROM read_json({quote(other / f'{name}.jsonl.gz')})"):
            if row["id"].split("-")[-1] not in excluded:
                texts.append((name, row["text"], [(a, b, e["type"]) for e in row["entities"] for a, b in e["spans"]]))
    for name in ("medmentions", "anatem"):
        texts += [(name, text, spans) for text, spans in _read_conll(other / f"{name}.conll.gz", excluded)]
    tagged = []
    for (name, _, spans), words in zip(texts, split_words(text for _, text, _ in texts), strict=True):
        word_ranges = [(words.find_overlapping(start, stop), label) for start, stop, label in spans]
        tagged.append(TaggedText(name, words, [(c.start, c.stop, label) for c, label in word_ranges if c]))
    return tagged


def _read_conll(path: Path, excluded: set[str], min_length: int = 1500) -> Iterator[tuple[str, list[Span]]]:
    """Yield chunks of sentences from tokens whose last column is a BIO tag, without the excluded documents."""
    text, doc_id = "", ""
    spans: list[Span] = []
    with gzip.open(path, "rt") as lines:
        for line in lines:
            token, *columns = line.rstrip("\n").split("\t")
            if token.startswith("-DOCSTART-"):
                doc_id = token.removeprefix("-DOCSTART-").strip(" ()")
            if not columns or doc_id in excluded:
                if len(text) > min_length:
                    yield text, spans
                    text, spans = "", []
                continue
            text += " " + token
            if columns[-1].startswith("I-") and spans:
                spans[-1] = (spans[-1][0], len(text), spans[-1][2])
            elif columns[-1] != "O":
                spans.append((len(text) - len(token), len(text), columns[-1][2:]))
    yield text, spans


def read_names(data: Path) -> list[TaggedText]:
    """Read the vocabulary, with each name as a text that is one span."""
    rows = query(f"""
        SELECT kind, _words(name) AS words FROM (
            SELECT DISTINCT kind, name FROM {select_vocabulary(data)}
            WHERE NOT regexp_matches(name, ', |[(\\[]') AND length(name) BETWEEN 2 AND 50 ORDER BY ALL)""")
    names = [(row["kind"], Words(**row["words"])) for row in rows]
    return [TaggedText("names", words, [(0, len(words.forms), kind)]) for kind, words in names]

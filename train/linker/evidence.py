"""Queries the engine for a mention's candidate terms and their features."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from train.common.engine import query, quote
from train.linker.data import Mention

MAX_CANDIDATES = 30


@dataclass
class Candidate:
    """A term, its surface form nearest to the mention, and whether the cross-encoder scored it."""

    term: str
    wording: list[str]
    features: list[float]
    reranked: bool


def get_feature_names() -> list[str]:
    """Return the names of a candidate's features, in order."""
    return list(query("SELECT _link_features() AS names")[0]["names"])


def find_candidates(
    directory: Path, mentions: Sequence[Mention], hide_exact: bool, k: int = MAX_CANDIDATES
) -> list[list[Candidate]]:
    """Return the top k candidates per mention. With hide_exact, a surface form equal to the mention is ignored."""
    sql = f"SELECT _link_evidence(span::VARCHAR, {quote(directory)}, {hide_exact}, {k}) AS candidates FROM spans"
    rows = query(sql, spans=({"span": mention.format_span()} for mention in mentions))
    return [[Candidate(**candidate) for candidate in row["candidates"]] for row in rows]

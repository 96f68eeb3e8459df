"""What to train on: a recipe file, or one annotated set. docs/training.md describes the keys."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from train.common.engine import quote

CORPUS_MACROS = Path(__file__).with_name("corpora.sql")
DEFAULT_MEASURES = {
    "entities": "match_entities('gold', 'predicted')",
    "relations by triple": "match_relations('gold', 'predicted', level := 'triple')",
    "relations by mention": "match_relations('gold', 'predicted', level := 'mention')",
}
_PATH_KEYS = {"documents", "mentions", "relations", "pairs", "annotators", "triples", "names", "validation"}


@dataclass
class Source:
    """Annotated documents. Each of the first five fields is a file that lamella reads, or a query."""

    documents: str = ""
    mentions: str = ""
    relations: str | None = None
    pairs: str | None = (
        None  # labelled pairs, with their texts; other pairs are unknown, and without mentions, other words
    )
    annotators: str | None = None  # doc_id and annotator
    directions_only: bool = False  # its relations train the direction head, and no predicate
    labels: dict[str, str] | None = None  # its label to the model's; it says nothing of the model's other labels
    weight: float = 1.0
    style: str = "expert"  # the model predicts in the first source's style, and is tuned on a slice of that style
    share: float = 1.0  # the fraction of its documents to sample in each epoch
    phrases: bool = True  # whether its mentions enter the phrase table

    def select(self, table: str) -> str:
        """A query for its documents, mentions or relations, which may call the macros of CORPUS_MACROS."""
        if self.pairs:
            columns = "doc_id, {0}_start AS start, {0}_stop AS stop, {0}_label AS label, true AS is_end"
            ends = [f"SELECT {columns.format(end)} FROM ({self.pairs})" for end in ("subject", "object")]
            return {
                "documents": f"SELECT DISTINCT doc_id, text FROM ({self.pairs})",
                "mentions": " UNION ALL BY NAME ".join([*ends, *([f"({self.mentions})"] if self.mentions else [])]),
                "relations": f"SELECT * EXCLUDE (text) FROM ({self.pairs})",
            }[table]
        location: str = getattr(self, table)
        if _is_query(location):
            return location
        documents = "" if table == "documents" else f", documents := {quote(self.documents)}"
        return f"FROM read_{table}({quote(location)}{documents})"

    @property
    def has_relations(self) -> bool:
        """Whether select("relations") is defined."""
        return bool(self.relations or self.pairs)


@dataclass
class Recipe:
    """Labels, predicates and triples that it omits are taken from the data."""

    sources: list[Source]
    description: str = "Entities and relations, in one pass."
    credit: str = "The user's own annotated data."
    commands: str = ""  # for the card, if the model is built by several commands
    dev: Source | None = None
    validation: str | None = None  # a file of document ids that are scored, and neither trained nor tuned on
    labels: dict[str, str] = field(default_factory=dict)
    predicates: dict[str, str] = field(default_factory=dict)
    directions: dict[str, str] = field(default_factory=dict)  # by predicate: positive, negative or learned
    triples: str | None = None  # a CSV file or a query: subject label, predicate and object label
    # By name, calls that match the tables gold and predicted. They tune the thresholds, and the card reports them.
    measures: dict[str, str] = field(default_factory=lambda: dict(DEFAULT_MEASURES))
    tasks: list[str] | None = None  # the functions that take the bundle, if not all that it can serve
    vocabularies: dict[str, list[str]] = field(default_factory=dict)  # by label: the ontologies that link its mentions
    exclusive_predicates: bool = False  # a pair gets only its most probable predicate
    max_sentences_apart: int = 4
    max_relations: int = 1 << 30  # the relations of a document with more are not trained on
    names: str | None = None  # a table of kind and name
    swaps: dict[str, tuple[str, float]] = field(default_factory=dict)  # by label: a kind of name, and a probability
    statements: str | None = None  # a file of sentence frames, beside the recipe
    unlabelled: list[str] = field(default_factory=list)  # queries of texts, for teachers to label
    exact_labels: list[str] = field(default_factory=list)  # their concepts take no synonyms
    broad_labels: list[str] = field(default_factory=list)  # their concepts take qualifiers: germ-free mice are mice

    def read_validation_ids(self) -> set[str]:
        """The ids in the validation file, if there is one."""
        return set(Path(self.validation).read_text().split()) if self.validation else set()

    def select_triples(self) -> str:
        """A query for the allowed triples, or an empty string if the recipe has none."""
        if not self.triples or _is_query(self.triples):
            return self.triples or ""
        return f"FROM read_csv({quote(self.triples)}, header = true)"


def _is_query(location: str) -> bool:
    return location.startswith(("SELECT ", "FROM "))


def _read_fields(path: Path) -> dict[str, Any]:
    """A recipe's keys, over those of the recipe that its key `like` names."""
    fields = tomllib.loads(path.read_text())
    if "statements" in fields:
        fields["statements"] = str(path.parent / fields["statements"])
    return (_read_fields(path.parent / fields.pop("like")) if "like" in fields else {}) | fields


def read_recipe(path: Path, data: Path) -> Recipe:
    """Read a TOML recipe whose paths are relative to data. In a query, DATA/ stands for data."""

    def resolve(location: str) -> str:
        return location.replace("DATA/", quote(data)[1:-1] + "/") if _is_query(location) else str(data / location)

    fields = _read_fields(path)
    for table in [fields, *fields["sources"], fields.get("dev", {})]:
        table.update({key: resolve(table[key]) for key in table.keys() & _PATH_KEYS})
    fields["unlabelled"] = [sql.replace("DATA/", quote(data)[1:-1] + "/") for sql in fields.get("unlabelled", [])]
    fields["sources"] = [Source(**source) for source in fields["sources"]]
    if "dev" in fields:
        fields["dev"] = Source(**fields["dev"])
    return Recipe(**fields)

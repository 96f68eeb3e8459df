"""Thresholds and scores of an exported bundle, through SQL."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from train.common.engine import Row, query, quote
from train.data.examples import Example
from train.data.recipe import CORPUS_MACROS, Source
from train.packaging import bundle

# A model's scores are lower on new documents than on held-out ones, so a near-tie goes to the lower threshold.
_THRESHOLD_TOLERANCE = 0.003


class _MeasureGroup(NamedTuple):
    function: str
    table: str
    class_key: str  # in the manifest
    sources: Sequence[Source]
    measures: Mapping[str, str]


def build_tables(sources: Sequence[Source], table: str, call: str, condition: str = "true") -> str:
    """Statements that create docs, gold and predicted. table is mentions or relations; condition is on doc_id."""
    documents, gold = (
        " UNION ALL BY NAME ".join(f"({s.select(name)})" for s in sources) for name in ("documents", table)
    )
    return f"""{CORPUS_MACROS.read_text()}
        CREATE TABLE docs AS FROM ({documents}) WHERE {condition};
        CREATE TABLE gold AS FROM ({gold}) SEMI JOIN docs USING (doc_id);
        CREATE TABLE predicted AS SELECT doc_id, unnest({call}, max_depth := 2) FROM docs;"""


def build_doc_id_filter(examples: Sequence[Example]) -> str:
    """A condition on doc_id."""
    return f"doc_id IN ({', '.join(quote(example.doc_id) for example in examples)})"


def _format_call(function: str, directory: Path, threshold: float | None = None) -> str:
    option = "" if threshold is None else f", threshold := {threshold}"
    return f"{function}(text, model := {quote(directory.resolve())}{option})"


def _group_measures(directory: Path, sources: Sequence[Source], measures: Mapping[str, str]) -> Iterator[_MeasureGroup]:
    """The measures of entities, then those of relations, where the bundle and a source have that task."""
    tasks = bundle.read_manifest(directory)["tasks"]
    of_entities = {name: call for name, call in measures.items() if call.startswith("match_entities(")}
    for group in [
        _MeasureGroup("ner", "mentions", "labels", sources, of_entities),
        _MeasureGroup(
            "relations",
            "relations",
            "predicates",
            [source for source in sources if source.has_relations],
            {name: call for name, call in measures.items() if name not in of_entities},
        ),
    ]:
        if group.function in tasks and group.sources and group.measures:
            yield group


def tune_thresholds(directory: Path, sources: Sequence[Source], measures: Mapping[str, str], condition: str) -> None:
    """Give all labels one threshold, then all predicates: the held-out documents are too few to choose one for each."""
    for group in _group_measures(directory, sources, measures):
        call = _format_call(group.function, directory, bundle.THRESHOLDS[0])
        scorers = [
            "(WITH matches AS (FROM " + match.replace("'predicted'", "'{}'") + ") FROM score_matches('matches'))"
            for match in group.measures.values()
        ]
        script = build_tables(group.sources, group.table, call, condition)
        bundle.tune_threshold(directory, group.class_key, script, scorers, _THRESHOLD_TOLERANCE)


def tune_label_thresholds(directory: Path, sources: Sequence[Source], condition: str) -> None:
    """Give each label its own best threshold, or the best for all where it has few mentions."""
    best = query(f"""{build_tables(sources, "mentions", _format_call("ner", directory, 0), condition)}
        CREATE TABLE matches AS FROM match_entities('gold', 'predicted');
        SELECT class, threshold FROM best_thresholds('matches')""")
    thresholds, manifest = {row["class"]: row["threshold"] for row in best}, bundle.read_manifest(directory)
    for label in manifest["labels"]:
        label["threshold"] = thresholds.get(label["name"], thresholds.get("micro", label["threshold"]))
    bundle.write_manifest(directory, manifest)


def score_bundle(
    directory: Path, sources: Sequence[Source], measures: Mapping[str, str], condition: str = "true"
) -> list[Row]:
    """A row for each measure: the micro scores with the 95% bootstrap interval of F1, and the macro F1."""
    rows = []
    for group in _group_measures(directory, sources, measures):
        script = build_tables(group.sources, group.table, _format_call(group.function, directory), condition)
        for i, match in enumerate(group.measures.values()):
            script += f"CREATE TABLE matches_{i} AS FROM {match};"
            script += f"CREATE TABLE scores_{i} AS FROM bootstrap_scores('matches_{i}');"
        selects = [
            f"""SELECT {quote(name)} AS measure, precision, recall, f1,
                printf('%.2f to %.2f', f1_low, f1_high) AS interval,
                (SELECT f1 FROM scores_{i} WHERE class = 'macro') AS "macro f1" FROM scores_{i} WHERE class = 'micro'"""
            for i, name in enumerate(group.measures)
        ]
        rows += query(script + " UNION ALL ".join(selects))
    return rows

"""A model's dev scores for one task, through SQL."""

from pathlib import Path

from train.common.engine import query, quote
from train.data import scores as joint
from train.data.exams import build_span_tables, list_test_sets, score_spans
from train.data.recipe import DEFAULT_MEASURES, read_recipe
from train.papers.job import RECIPES


def select_gold_spans(data: Path) -> str:
    """Return a query for the abnormal findings of the physical-exam dev set."""
    return f"FROM read_mentions({quote(data / 'physical-exam/dev.tsv')}) WHERE status IS DISTINCT FROM 'normal'"


def compute_dev_scores(model: Path, task: str, data: Path) -> dict[str, float]:
    """Return F1 for each of the task's metrics, or top-1 accuracy for hpo_normalize."""
    if task in ("ner", "relations"):
        dev = read_recipe(RECIPES.parent / "gutbrain.toml", data).dev
        assert dev
        if task == "ner":
            (row,) = joint.score_bundle(model, [dev], {"entities": DEFAULT_MEASURES["entities"]})
            return {"micro": row["f1"], "macro": row["macro f1"]}
        levels = "pair", "triple", "mention"
        calls = {
            f"relations by {level}": f"match_relations('gold', 'predicted', level := '{level}')" for level in levels
        }
        return {row["measure"]: row["f1"] for row in joint.score_bundle(model, [dev], calls)}
    if task == "disc_spans":
        rows = score_spans("dev", build_span_tables(model, data / "physical-exam/dev.tsv"))
        return {row["spans"]: row["f1"] for row in rows if row["spans"] != "micro"}
    if task == "hpo_normalize":
        linked = f"hpo_normalize(mention, model := {quote(model.resolve())}, threshold := 0).concept_id"
        return query(
            f'SELECT avg(coalesce({linked} = hpo_resolve(concept_id), false)::INT) AS "top 1" {select_gold_spans(data)}'
        )[0]
    return {dataset.name: dataset.score([model.resolve()])[0]["f1"] for dataset in list_test_sets(data)}

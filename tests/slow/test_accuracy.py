"""The shipped models reproduce their cards' scores, and the README matches the cards."""

import re

import pytest

from bench.harness import REPOSITORY
from train.data import scores
from train.data.exams import build_span_tables, list_test_sets, score_spans
from train.data.recipe import read_recipe
from train.packaging.bundle import SHARED

BUILTIN = SHARED.parent


def read_card_scores(model):
    """Map each table row's labels to its first three scores: precision, recall and F1."""
    lines = (BUILTIN / model / "README.md").read_text().splitlines()
    rows = [line.strip("| ").split(" | ") for line in lines if re.match(r"\|.* 0\.\d{3} \|", line)]
    return {
        tuple(c for c in row if c[:2] != "0."): [float(c) for c in row if re.fullmatch(r"0\.\d+", c)][:3]
        for row in rows
    }


def assert_f1_matches_card(model, labels, row):
    """Compare F1 with a tolerance, since rounding differs between CPUs."""
    assert row["f1"] == pytest.approx(read_card_scores(model)[labels][2], abs=0.01), labels


@pytest.mark.parametrize("model", ["gutbrain", "gutbrain-fast", "pubmed"])
def test_joint_model(data, model):
    recipe = read_recipe(REPOSITORY / "train" / "recipes" / f"{model}.toml", data)
    rows = scores.score_bundle(BUILTIN / model, [recipe.dev], recipe.measures)
    assert len(rows) == len(recipe.measures)
    for row in rows:
        assert_f1_matches_card(model, ("dev", row["measure"]), row)


def test_findings(data):
    rows = score_spans("dev", build_span_tables(BUILTIN / "findings", data / "physical-exam" / "dev.tsv"))
    assert_f1_matches_card("findings", ("dev", "micro"), next(row for row in rows if row["spans"] == "micro"))


def test_phenotypes(data):
    for dataset in list_test_sets(data):
        assert_f1_matches_card("phenotypes", (dataset.name,), dataset.score(["phenotypes"])[0])


def test_readme_matches_cards():
    readme = (REPOSITORY / "README.md").read_text()
    claimed = dict(re.findall(r"(?m)^\| ([^|]+) \| \*\*(\.\d{3})\*\*", readme))
    card_rows = {
        "GutBrainIE dev: entities": ("gutbrain", "dev", "entities"),
        "GutBrainIE dev: mention relations": ("gutbrain", "dev", "relations by mention"),
        "BioRED dev: entities": ("pubmed", "dev", "entities"),
        "physical-exam dev: HPO terms": ("phenotypes", "physical-exam dev, normalisation"),
        "GSC+ test: HPO terms by document": ("phenotypes", "GSC+ test"),
        "case reports, dev (tuned on): the patient's terms": ("phenotypes", "case reports dev (tuned on)"),
    }
    expected = {name: read_card_scores(model)[tuple(labels)][2] for name, (model, *labels) in card_rows.items()}
    assert {name: float(f1) for name, f1 in claimed.items()} == expected

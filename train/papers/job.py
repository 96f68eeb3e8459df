"""One run of a recipe: its values, data and directories."""

import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import torch

from train.common import loop
from train.common.engine import REPOSITORY
from train.data.examples import Example, Schema, build_schema, read_examples, split_held_out
from train.data.recipe import Recipe, Source, read_recipe
from train.packaging import bundle

RECIPES = REPOSITORY / "train" / "recipes" / "papers"
TIERS = ["platinum", "gold", "silver", "bronze"]


def read_values(name: str, small: bool) -> dict[str, Any]:
    """Read a recipe, inheriting from the recipe named by its like key. [small] overrides [paper] and [ours]."""
    file = tomllib.loads((RECIPES / f"{name}.toml").read_text())
    values = read_values(file.pop("like"), small) if "like" in file else {}
    paper, ours, small_overrides = (file.pop(table, {}) for table in ("paper", "ours", "small"))
    return {**values, **file, **paper, **ours, **(small_overrides if small else {})}


@dataclass
class Job:
    """job[key] is a value of the recipe."""

    values: dict[str, Any]
    data: Path
    work: Path
    out: Path
    max_steps: int | None = None

    def __getitem__(self, key: str) -> Any:
        return self.values[key]

    def build_schedule(self, name: str = "checkpoint", **overrides: Any) -> loop.Schedule:
        """Build a schedule from the recipe, without weight averaging, and seed torch."""
        values = {"seed": 0, **self.values, **overrides}
        self.work.mkdir(parents=True, exist_ok=True)
        torch.manual_seed(values["seed"])
        values.setdefault("encoder_rate", values["head_rate"])
        known = {key: values[key] for key in values.keys() & loop.Schedule.__dataclass_fields__.keys()}
        return loop.Schedule(
            self.work / f"{name}.pt",
            max_steps=self.max_steps,
            fingerprint=loop.compute_fingerprint([values, str(self.data.resolve())]),
            averaging_fraction=0,
            **known,
        )

    def write(self, task: str, files: dict[str, bytes], **manifest: Any) -> None:
        """Write the bundle."""
        header = {"tasks": [task], "method": self["method"], "description": self["description"]}
        bundle.write_bundle(self.out, header | manifest, files)

    @cached_property
    def gutbrain(self) -> Recipe:
        """GutBrainIE 2025's files, which the paper used, with its labels and triples."""
        recipe, directory = read_recipe(RECIPES.parent / "gutbrain.toml", self.data), self.data / "gutbrainie"
        recipe.directions = {}
        recipe.sources = [
            Source(
                str(directory / f"articles/articles_train_{tier}.csv"),
                str(directory / f"annotations/train_{tier}_entities.csv"),
                str(directory / f"annotations/train_{tier}_relations.csv"),
                style="expert" if tier in ("platinum", "gold") else tier,
            )
            for tier in TIERS
        ]
        return recipe

    @cached_property
    def _documents(self) -> tuple[list[Example], list[Example]]:
        sources = self.gutbrain.sources
        return split_held_out([example for source in sources for example in read_examples(source)], sources[0].style)

    @property
    def held_out(self) -> list[Example]:
        """The expert-labelled documents used for threshold tuning and early stopping."""
        return self._documents[1]

    def select_tiers(self, *names: str) -> list[Example]:
        """Return the training documents of the named tiers."""
        sources = [self.gutbrain.sources[TIERS.index(name)] for name in names]
        return [example for example in self._documents[0] if example.source in sources]

    @cached_property
    def schema(self) -> Schema:
        """GutBrainIE's classes."""
        return build_schema(self.gutbrain, self._documents[0])

    def write_relations(self, files: dict[str, bytes], threshold: float, **settings: Any) -> None:
        """Write a relations-only bundle that depends on the recipe's entity model."""
        descriptions = {name: self.gutbrain.predicates.get(name, "") for name in self.schema.predicates}
        self.write(
            "relations",
            files,
            labels=bundle.build_classes(self.gutbrain.labels, 0),
            predicates=bundle.build_classes(descriptions, threshold),
            triples=self.schema.triples,
            parts=[{"task": "ner", "model": self["entities"]}],
            settings=settings,
        )

    def get_finding_paths(self) -> list[Path]:
        """Return the paths of the finding data sets, in training order."""
        return [self.data / path for path in self["findings"]]

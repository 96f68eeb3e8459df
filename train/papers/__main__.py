"""python -m train.papers: build one of the papers' systems as a bundle with its card, and install it."""

import argparse
import tomllib
from importlib import import_module
from pathlib import Path

from train.common.engine import run_lamella
from train.packaging import bundle
from train.papers.job import RECIPES, Job, read_values
from train.papers.scores import compute_dev_scores

COMBINATIONS = "ensemble", "vote", "pipeline"
CREDITS = {
    "ner": "GutBrainIE 2025 (Martinelli et al., MIT) and, if the recipe names it, BC5CDR (Li et al., public domain).",
    "phenotypes": "The physical-exam set (Campbell lab, GPL-3.0), HPO and, where named, GSC+ dev (Lobo et al.).",
}


def parse_job(argv: list[str] | None = None) -> Job:
    """Parse the flags into a Job."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipe", choices=sorted(path.stem for path in RECIPES.glob("*.toml")))
    parser.add_argument("--data", type=Path, required=True, help="the directory of public data sets")
    parser.add_argument(
        "--work", type=Path, help="directory for checkpoints, by default runs/RECIPE; the same command resumes"
    )
    parser.add_argument("--out", type=Path, help="the bundle's directory, by default RECIPE inside --work")
    parser.add_argument("--small", action="store_true", help="use the recipe's small models, and their settings")
    parser.add_argument(
        "--set", nargs="+", default=[], metavar="KEY=VALUE", help="recipe overrides in TOML, such as epochs=3"
    )
    parser.add_argument("--max-steps", type=int, help="stop after this many steps, to test the pipeline")
    arguments = parser.parse_args(argv)
    work = arguments.work or Path("runs") / arguments.recipe
    values = read_values(arguments.recipe, arguments.small) | tomllib.loads("\n".join(arguments.set))
    return Job(values, arguments.data, work, arguments.out or work / arguments.recipe, arguments.max_steps)


def build_bundle(job: Job) -> object:
    """Train and write the job's bundle, and return the trained model."""
    module = "combination" if job["method"] in COMBINATIONS else job["method"].replace("-", "_")
    return import_module("train.papers." + module).build_bundle(job)


def main() -> None:
    job = parse_job()
    build_bundle(job)
    (task,) = bundle.read_manifest(job.out)["tasks"]
    rows = [{"measure": name, "score": score} for name, score in compute_dev_scores(job.out, task, job.data).items()]
    base_model = "` and `".join(job[key] for key in ("base_model", "reranker") if key in job.values)
    credit = CREDITS["ner" if task in ("ner", "relations") else "phenotypes"]
    bundle.write_card(
        job.out, job["description"], base_model or "none of its own", credit, rows, "On dev, through SQL."
    )
    print((job.out / "README.md").read_text())
    run_lamella("models", "add", job.out)


if __name__ == "__main__":
    main()

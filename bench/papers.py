"""python -m bench.papers: dev scores and throughput of the installed paper systems and the default models."""

import argparse
from pathlib import Path

from bench.harness import format_number, query, run_lamella
from train.papers.job import RECIPES
from train.papers.scores import compute_dev_scores, select_gold_spans

DEFAULTS = {
    "ner": "gutbrain",
    "relations": "gutbrain",
    "disc_spans": "findings",
    "hpo_normalize": "hpo-linker",
    "phenotypes": "phenotypes",
}


def measure_rate(model: str, task: str, data: Path) -> float:
    """Return distinct dev texts per second, excluding load time."""
    file = "gutbrainie/articles/articles_dev.csv" if task in ("ner", "relations") else "physical-exam/dev.tsv"
    texts = (
        f"SELECT mention AS text {select_gold_spans(data)}"
        if task == "hpo_normalize"
        else f"FROM read_documents('{data / file}')"
    )
    call = f"SELECT count({task}(text, model := '{model}')) FROM"
    loading, total = (run_lamella("query", f"{call} ({source})") for source in (f"{texts} LIMIT 1", texts))
    return (total.get_statistic("documents") - 1) / (total.seconds - loading.seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the directory of public data sets")
    parser.add_argument("--only", nargs="+", choices=DEFAULTS, default=DEFAULTS)
    arguments = parser.parse_args()
    recipes = {path.stem for path in RECIPES.glob("*.toml")}
    installed = query("SELECT name, tasks FROM lamella_models() ORDER BY name")
    for task in arguments.only:
        names = [DEFAULTS[task], *(m["name"] for m in installed if m["name"] in recipes and task in m["tasks"])]
        for name in names:
            directory = Path(run_lamella("models", "show", name).stdout.split("\nfolder: ")[1].splitlines()[0])
            scores = compute_dev_scores(directory, task, arguments.data)
            if name == names[0]:
                print(f"\n| `{task}` | {' | '.join(scores)} | texts/s |\n{'|---' * (len(scores) + 2)}|")
            cells = [f"{score or 0:.3f}".removeprefix("0") for score in scores.values()]
            print(
                f"| `{name}` | {' | '.join(cells)} | {format_number(measure_rate(name, task, arguments.data))} |",
                flush=True,
            )


if __name__ == "__main__":
    main()

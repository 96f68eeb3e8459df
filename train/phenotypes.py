"""python -m train.phenotypes: write the default phenotypes model's manifest and card."""

import argparse
import json
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from train.common.engine import query, quote
from train.data.exams import CaseReportSet, EvaluationSet, is_held_out, list_test_sets
from train.packaging import bundle

SourceWeights = Mapping[str, float]

# With "alone" above the threshold, an exact term name is reported regardless of the span model's score.
SEARCH_GRID = {"model": (0.25, 0.5, 1, 2, 4), "alone": (0.52, 0.58, 0.67), "backed": (0.55, 0.7, 0.85)}
INITIAL_WEIGHTS = {"model": 1, "alone": 0.58, "backed": 0.7}
# The weight of a match in a sentence that the models skip. It maps the threshold of `fast` to this model's.
SKIPPED_WEIGHT = 0.67
SUMMARY = "The span model's linked findings, weighed against the dictionary's, with rules for status and experiencer."
CREDIT = """
This bundle holds seven numbers, and names the bundles `findings`, `hpo-linker` and `fast`, whose cards give their data.
Three were tuned on the training observations of the physical-exam set (Campbell lab, GPL-3.0) that both models hold
back. The three for prose were chosen among a few settings on GSC+ dev (Lobo et al.) and the dev case reports
of RAG-HPO (MIT). `--tune` searches all six again.
"""
METHOD = """Through SQL, on this bundle and those that it names, with `score_phenotypes`. The exam set is scored with
`official := true`. GSC+ is scored with `level := 'document'`, and without the `status` column, since it
marks negated findings too. GSC+ is read with `nested := true`. The case reports are scored on each
document's set of terms that are `present` and the patient's. The sets marked "tuned on" flatter both models."""


def write_bundle(directory: Path, exam: SourceWeights, prose: SourceWeights) -> Path:
    """Write a manifest with source weights for exam-style text and for prose."""
    parts = {"disc_spans": "findings", "hpo_normalize": "hpo-linker", "phenotypes": "fast"}
    manifest = {
        "tasks": ["phenotypes"],
        "method": "merge",
        "description": SUMMARY,
        "labels": [{"name": "finding", "description": "A phenotypic abnormality", "threshold": 0.5}],
        "parts": [{"task": task, "model": model} for task, model in parts.items()],
        "settings": {"normal_label": "NORMF", "skipped": SKIPPED_WEIGHT, "exam": exam, "prose": prose},
    }
    bundle.write_bundle(directory, manifest, {})
    return directory


def tune_weights(datasets: Sequence[EvaluationSet], exam: SourceWeights | None = None) -> SourceWeights:
    """Maximize mean F1 by coordinate search. Ties go to the value nearest to INITIAL_WEIGHTS."""
    best: SourceWeights = INITIAL_WEIGHTS
    for name, values in SEARCH_GRID.items():
        candidates = [
            {**best, name: value} for value in sorted(values, key=lambda value: abs(value - INITIAL_WEIGHTS[name]))
        ]
        with tempfile.TemporaryDirectory() as directory:
            models = [
                write_bundle(Path(directory) / str(i), exam or weights, weights) for i, weights in enumerate(candidates)
            ]
            by_model = zip(*(dataset.score(models) for dataset in datasets), strict=True)
            f1 = [sum(row["f1"] for row in rows) / len(rows) for rows in by_model]
        print(
            datasets[0].name,
            name,
            {weights[name]: round(f, 3) for weights, f in zip(candidates, f1, strict=True)},
            flush=True,
        )
        best = candidates[f1.index(max(f1))]
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the directory of public data sets")
    parser.add_argument("--out", type=Path, required=True, help="the bundle's directory")
    parser.add_argument("--tune", action="store_true", help="search for weights, instead of keeping those in --out")
    arguments = parser.parse_args()
    training, gsc_dev = arguments.data / "physical-exam/train.tsv", arguments.data / "gsc-plus/GSCplus_dev_gold.tsv"
    ids = [row["doc_id"] for row in query(f"SELECT doc_id FROM read_documents({quote(training)})")]
    held_out_filter = f"doc_id IN ({', '.join(quote(doc_id) for doc_id in ids if is_held_out(doc_id))})"

    exam = [
        EvaluationSet(
            "physical-exam held back, normalisation (tuned on)", training, "official := true", condition=held_out_filter
        )
    ]
    prose = [
        EvaluationSet("GSC+ dev (tuned on)", gsc_dev, nested=True),
        CaseReportSet("case reports dev (tuned on)", arguments.data / "case-reports"),
    ]
    if arguments.tune:
        exam_weights = tune_weights(exam)
        write_bundle(arguments.out, exam_weights, tune_weights(prose, exam_weights))
    else:
        settings = json.loads((arguments.out / "manifest.json").read_text())["settings"]
        write_bundle(arguments.out, settings["exam"], settings["prose"])

    rows = []
    for dataset in list_test_sets(arguments.data) + exam + prose:
        merged, fast = dataset.score([arguments.out.resolve(), "fast"])
        rows.append({"set": dataset.name, **merged, "f1 of `fast`": fast["f1"]})
    bundle.write_card(arguments.out, SUMMARY, "none of its own", CREDIT, rows, METHOD)
    print((arguments.out / "README.md").read_text())


if __name__ == "__main__":
    main()

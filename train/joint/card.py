"""A joint bundle's model card."""

from pathlib import Path

from train.data import scores
from train.joint import concepts
from train.joint.run import Corpus
from train.packaging import bundle


def write_card(directory: Path, corpus: Corpus, base_model: str) -> None:
    """Score the bundle on the validation documents and on dev, or else on the held-out documents."""
    recipe, sources = corpus.recipe, corpus.get_reference_sources()
    sets = {}
    if corpus.validation:
        sets["validation"] = sources, scores.build_doc_id_filter(corpus.validation)
    if recipe.dev:
        sets["dev"] = [recipe.dev], "true"
    sets = sets or {"held back": (sources, scores.build_doc_id_filter(corpus.held_out))}
    rows = [
        {"set": name, **row}
        for name, (documents, condition) in sets.items()
        for row in scores.score_bundle(directory, documents, recipe.measures, condition)
    ]
    method = (
        "Strict, end to end, on these files through SQL. Scores are micro-averaged, and the interval is the 95% "
        "bootstrap interval of F1 over documents. "
        f"{len(corpus.held_out)} held-out training documents chose the thresholds and were not trained on."
    )
    if recipe.dev and (directory / "concepts.obo").exists():
        method += concepts.describe_accuracy(directory, recipe.dev)
    bundle.write_card(directory, recipe.description, base_model, recipe.credit, rows, method, recipe.commands)
    print((directory / "README.md").read_text())

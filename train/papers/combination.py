"""Systems that combine other installed bundles."""

from train.data.markup import NORMF
from train.packaging import bundle
from train.papers.job import Job


def build_bundle(job: Job) -> None:
    """Write a manifest. An ensemble's or a vote's members have applied their own thresholds."""
    if job["method"] == "pipeline":
        parts = [{"task": "disc_spans", "model": job["spans"]}, {"task": "hpo_normalize", "model": job["linker"]}]
        labels = bundle.build_classes({"finding": "A phenotypic abnormality"}, 0)
        job.write("phenotypes", {}, labels=labels, parts=parts, settings={"normal_label": NORMF})
    else:
        parts = [{"task": "ner", "model": member} for member in job["members"]]
        labels, settings = bundle.build_classes(job.gutbrain.labels, 0), {"steps": job.values.get("steps", [])}
        job.write("ner", {}, labels=labels, parts=parts, rules=job["rules"], settings=settings)

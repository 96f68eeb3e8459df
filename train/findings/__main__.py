"""python -m train.findings: train the model behind disc_spans, and export it as a bundle with its card."""

import argparse
import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch

from train.common import loop
from train.common.encoder import DEFAULT_ENCODER, Encoder
from train.common.engine import quote, split_words
from train.data.exams import build_span_tables, is_held_out, read_exams, score_spans
from train.data.markup import LABEL_DESCRIPTIONS, AnnotatedText
from train.findings.data import TextSampler, read_names, read_prose
from train.findings.model import BAND, WINDOW, Example, FindingModel
from train.packaging import bundle, export
from train.packaging.quantize import quantize

WORDS_PER_STEP = 400
WORD_DROPOUT = 0.06
SUMMARY = "Clinical findings, abnormal and normal, that may be discontinuous, overlapping or nested."
CREDIT = """
Trained on the training part of the BioCreative VIII Track 3 physical-exam set, which four physicians and a medical
student at the Children's Hospital of Philadelphia labelled (Campbell lab, GPL-3.0). The bundle holds none of its
strings.

It also reads model-labelled prose: sentences of PubMed abstracts that the `fast` dictionary labelled, and frames for
notes, both filled with names and synonyms from the Human Phenotype Ontology (the HPO consortium), and with names of
drugs, genes and anatomy from DrugCentral (CC BY-SA), MeSH and HGNC (CC0) and Uberon (CC BY). A second stage adds
observations with shared words, recombined from the real ones. The base model is Apache-2.0.
"""


def build_examples(texts: Sequence[AnnotatedText]) -> list[Example]:
    """Split texts into words and convert them to examples, dropping empty ones."""
    examples = (
        Example.from_annotated(text, words)
        for text, words in zip(texts, split_words(t.text for t in texts), strict=True)
    )
    return [example for example in examples if example.words.forms]


def build_batches(texts: Sequence[AnnotatedText], rng: random.Random) -> list[list[Example]]:
    """Shuffle texts and group them into batches of about WORDS_PER_STEP words."""
    examples = build_examples(texts)
    rng.shuffle(examples)
    steps = -(-sum(len(example.words.forms) for example in examples) // WORDS_PER_STEP)
    return [examples[i::steps] for i in range(steps)]


def write_bundle(directory: Path, model: FindingModel, calibration_examples: Sequence[Example]) -> None:
    """Quantize model in place, calibrated on the given examples, and write a bundle with a default threshold."""
    encoder = model.encoder
    with torch.no_grad():
        inputs = [model.encode_words([example]) for example in calibration_examples]
    quantize(model.grid, lambda: [model.grid(*example) for example in inputs])
    sequences = [
        encoder.build_sequence(window)
        for e in calibration_examples
        for window in encoder.build_windows(e.words, WINDOW)
    ]
    words, (states, shapes) = {0: "words"}, max(inputs, key=lambda example: len(example[1]))
    files = {
        **bundle.export_vocabulary(encoder),
        "encoder.onnx": bundle.export_encoder(encoder, sequences),
        "grid.onnx": export.export_graph(
            model.grid, {"words": (states, words), "shapes": (shapes, words)}, {"cells": words}
        ),
    }
    settings = {"window": WINDOW, "band": BAND}
    manifest = {
        "tasks": ["disc_spans"],
        "method": "grid",
        "description": SUMMARY,
        "labels": bundle.build_classes(LABEL_DESCRIPTIONS, 0.5),
        "settings": settings,
    }
    bundle.write_bundle(directory, manifest, files)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the directory of public data sets")
    parser.add_argument("--out", type=Path, required=True, help="the bundle's directory")
    parser.add_argument("--encoder", default=DEFAULT_ENCODER, help="a Hugging Face name or directory")
    parser.add_argument(
        "--second-epochs", type=int, default=8, help="epochs of the stage that oversamples discontinuous findings"
    )
    loop.add_arguments(parser, epochs=24, encoder_rate=2e-4, head_rate=1.5e-3)
    arguments = parser.parse_args()
    training, dev = (arguments.data / "physical-exam" / f"{split_name}.tsv" for split_name in ("train", "dev"))

    exams = read_exams(training)
    held_out_ids = [doc_id for doc_id in exams if is_held_out(doc_id)]
    training_texts = [text for doc_id, text in exams.items() if not is_held_out(doc_id)]
    sources = training_texts, read_prose(arguments.data), read_names(arguments.data)
    texts = TextSampler(*sources)
    schedule = loop.build_schedule(arguments, sources)
    model = FindingModel(Encoder(arguments.encoder))
    held_out_examples = build_examples([exams[doc_id] for doc_id in held_out_ids])

    def report_loss(epoch: int) -> None:
        with loop.autocast():
            print(f"epoch {epoch} held-out loss {model.compute_loss(held_out_examples).item():.3f}", flush=True)

    loop.fit(
        model, lambda _, rng: build_batches(texts.sample_epoch(rng), rng), model.compute_loss, schedule, report_loss
    )
    model.word_dropout = WORD_DROPOUT
    schedule = replace(
        loop.build_schedule(arguments, sources, "second"), epochs=arguments.second_epochs, averaging_fraction=0.3
    )
    loop.fit(
        model,
        lambda _, rng: build_batches(texts.sample_second_stage(rng), rng),
        model.compute_loss,
        schedule,
        report_loss,
    )
    write_bundle(
        arguments.out, model, build_examples(random.Random(0).sample(texts.sample_epoch(random.Random(0)), 200))
    )

    condition = f"doc_id IN ({', '.join(map(quote, held_out_ids))})"
    scorer = "score_entities('gold', '{}')"
    bundle.tune_threshold(
        arguments.out, "labels", build_span_tables(arguments.out, training, condition, bundle.THRESHOLDS[0]), [scorer]
    )
    rows = score_spans("dev", build_span_tables(arguments.out, dev)) + score_spans(
        "held back", build_span_tables(arguments.out, training, condition)
    )
    method = (
        "Exact fragments and label on the physical-exam set, on these files through SQL. "
        f"The {len(held_out_ids)} held-back training observations chose the threshold and were not trained on."
    )
    bundle.write_card(arguments.out, SUMMARY, arguments.encoder, CREDIT, rows, method)
    print((arguments.out / "README.md").read_text())


if __name__ == "__main__":
    main()

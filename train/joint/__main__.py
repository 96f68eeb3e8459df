"""python -m train.joint: train a model of entities and relations, and export it as a bundle with its card."""

import argparse
import random
from pathlib import Path

from torch import Tensor

from train.common import loop
from train.data import scores
from train.data.examples import Example
from train.joint import concepts
from train.joint.card import write_card
from train.joint.features import Step
from train.joint.model import Joint
from train.joint.package import write_bundle
from train.joint.run import Corpus, add_data_arguments, add_model_arguments
from train.joint.snapshot import Snapshot
from train.joint.swaps import swap_mentions
from train.joint.teach import read_soft_labels

CALIBRATION_DOCUMENTS = 24


def parse_arguments(argv: list[str] | None = None) -> argparse.Namespace:
    """The command's flags."""
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_arguments(parser)
    add_model_arguments(parser)
    parser.add_argument(
        "--lessons", type=Path, help="a file of soft labels from train.joint.teach, to train on as well"
    )
    parser.add_argument("--batch", type=int, default=3, help="documents in a step")
    parser.add_argument("--out", type=Path, help="the bundle's directory; a teacher needs none")
    loop.add_arguments(parser, epochs=6, encoder_rate=2e-4, head_rate=1.5e-3)
    return parser.parse_args(argv)


def train(arguments: argparse.Namespace, corpus: Corpus) -> tuple[Joint, Snapshot]:
    """Train, or resume. The snapshot is also saved in --work."""
    recipe = corpus.recipe
    start = corpus.read_snapshot(arguments.start, arguments.encoder) if arguments.start else None
    soft_labelled = read_soft_labels(arguments.lessons, corpus) if arguments.lessons else []
    schedule = loop.build_schedule(arguments, [corpus.examples, recipe.swaps, soft_labelled])
    model = corpus.build_model(arguments, start)
    # The other styles reach a student through its teachers.
    labelled = [e for e in corpus.examples if not soft_labelled or e.source.style == corpus.schema.styles[0]]
    # Fills the tokenizer's cache before worker processes are forked.
    model.encoder.tokenizer.encode_words(
        list({form for e in corpus.examples + soft_labelled for form in e.words.forms})
    )

    def sample_batches(_: int, rng: random.Random) -> list[list[Example]]:
        sampled = [e for e in labelled for _ in range(int(e.source.share + rng.random()))]
        documents = [
            swap_mentions(e, recipe.swaps, corpus.names, rng) for e in sampled if not e.source.pairs
        ] + soft_labelled
        # Sentences are spread over the steps, so that a step's size stays even.
        sentences = [e for e in sampled if e.source.pairs]
        if corpus.statements:
            sentences += corpus.statements.generate(len(documents), rng)
        rng.shuffle(documents)
        rng.shuffle(sentences)
        step_count = -(-(len(documents) or len(sentences)) // arguments.batch)
        return [documents[i::step_count] + sentences[i::step_count] for i in range(step_count)]

    evaluation_steps = {
        name: [
            model.features.build_step(examples[i : i + 32], recipe.max_relations, dropout=False)
            for i in range(0, len(examples), 32)
        ]
        for name, examples in [("held-out", corpus.held_out), ("validation", corpus.validation)]
        if examples
    }

    def report_losses(epoch: int) -> None:
        for name, steps in evaluation_steps.items():
            with loop.autocast():
                losses = [[loss.item() / len(steps) for loss in model.compute_losses(step)] for step in steps]
            tag_loss, pair_loss = map(sum, zip(*losses, strict=True))
            print(f"epoch {epoch} {name} loss: tags {tag_loss:.4f}, relations {pair_loss:.4f}", flush=True)

    def compute_loss(step: Step) -> Tensor:
        tag_loss, pair_loss = model.compute_losses(step)
        return tag_loss + pair_loss

    loop.fit(
        model,
        sample_batches,
        compute_loss,
        schedule,
        report_losses,
        lambda batch: model.features.build_step(batch, recipe.max_relations),
    )
    snapshot = Snapshot.capture(model, corpus.compute_checksums() + (start.checksums if start else []))
    snapshot.save(arguments.work)
    return model, snapshot


def main() -> None:
    arguments = parse_arguments()
    corpus = Corpus.read(arguments)
    model, snapshot = train(arguments, corpus)
    if arguments.out:
        sample = random.Random(0).choices(corpus.examples, k=CALIBRATION_DOCUMENTS)
        write_bundle(arguments.out, model, snapshot, corpus.recipe, sample)
        concepts.add_table(arguments.out, corpus)
        scores.tune_thresholds(
            arguments.out,
            corpus.get_reference_sources(),
            corpus.recipe.measures,
            scores.build_doc_id_filter(corpus.held_out),
        )
        write_card(arguments.out, corpus, arguments.start or arguments.encoder)


if __name__ == "__main__":
    main()

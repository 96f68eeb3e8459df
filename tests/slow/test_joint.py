"""Trains a tiny joint model on custom labels, and compares the engine's output with PyTorch's."""

import copy
import math
import random
import shutil
import sys

import pytest
import torch

from train.common.engine import query, quote, split_words
from train.data.examples import Example, Mention
from train.joint import __main__ as joint
from train.joint import teach
from train.joint.package import write_bundle
from train.joint.run import Corpus
from train.packaging import bundle

PLANTS, PESTS = ["Rose", "Sweet pea", "Kale", "Wild garlic"], ["aphids", "vine weevils", "slugs"]


def write_brat(directory, count):
    rng = random.Random(0)
    directory.mkdir()
    for i in range(count):
        plant, pest = rng.choice(PLANTS), rng.choice(PESTS)
        verb = rng.choice(["was eaten by", "grew far from"])
        text = f"{plant} {verb} {pest} in plot {i}."
        at = text.index(pest)
        lines = [f"T1\tPlant 0 {len(plant)}\t{plant}", f"T2\tPest {at} {at + len(pest)}\t{pest}"]
        lines += ["R1\tharms Arg1:T2 Arg2:T1"] * ("eaten" in verb)
        (directory / f"{i}.txt").write_text(text)
        (directory / f"{i}.ann").write_text("\n".join(lines) + "\n")


@pytest.fixture(scope="module")
def flags(tmp_path_factory, tiny_encoder):
    directory = tmp_path_factory.mktemp("joint")
    write_brat(directory / "brat", 60)
    return f"--train {directory}/brat --encoder {tiny_encoder} --epochs 5 --out {directory}/bundle".split()


def train(flags, work, *more):
    arguments = joint.parse_arguments([*flags, "--work", str(work), *map(str, more)])
    corpus = Corpus.read(arguments)
    return corpus, *joint.train(arguments, corpus)


def compute_logits(model, batch):
    with torch.no_grad():
        tags, states = model.compute_tag_logits(model.features.build_texts(batch))
        return tags, model.compute_pair_logits(states, model.features.build_candidates(batch))


FROZEN = "--encoder-rate", "0", "--head-rate", "0", "--seed", "1", "--max-steps", "1"


def test_one_command_learns_a_users_labels(flags, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["joint", *flags, "--work", str(tmp_path)])
    joint.main()
    model = f"model := {quote(flags[-1])}"
    rows = query(f"SELECT subject, predicate, object FROM relations('Kale was eaten by slugs in plot 99.', {model})")
    assert rows == [{"subject": "slugs", "predicate": "harms", "object": "Kale"}]
    assert not query(f"FROM relations('Kale grew far from slugs in plot 99.', {model})")
    assert "| held back | entities | 1.000 |" in (joint.Path(flags[-1]) / "README.md").read_text()


def test_a_resumed_run_ends_with_the_weights_of_an_uninterrupted_one(flags, tmp_path):
    train(flags, tmp_path / "resumed", "--max-steps", "7")
    resumed, whole = (train(flags, tmp_path / work, "--max-steps", "22")[1] for work in ("resumed", "whole"))
    torch.testing.assert_close(resumed.state_dict(), whole.state_dict(), rtol=0, atol=0)


def test_a_checkpoint_is_not_resumed_with_another_fold_or_other_data(flags, tmp_path):
    shutil.copytree(flags[1], tmp_path / "brat")
    flags = [*flags, "--train", str(tmp_path / "brat"), "--max-steps", "1"]
    train(flags, tmp_path / "run")
    with pytest.raises(SystemExit, match="other flags or data"):
        train(flags, tmp_path / "run", "--fold", "1")
    for path in (tmp_path / "brat").glob("*.txt"):
        path.write_text(path.read_text().replace("plot", "plan"))
    with pytest.raises(SystemExit, match="other flags or data"):
        train(flags, tmp_path / "run")


def test_documents_in_one_step_are_independent(flags, tmp_path):
    corpus, model, _ = train(flags, tmp_path, "--max-steps", "5")
    alone = [torch.cat(parts) for parts in zip(*(compute_logits(model, [e]) for e in corpus.held_out), strict=True)]
    torch.testing.assert_close(list(compute_logits(model, corpus.held_out)), alone, atol=1e-4, rtol=0)


def test_a_student_learns_from_soft_labels(flags, tmp_path):
    train(flags, tmp_path / "teacher")
    path = tmp_path / "soft-labels"
    teach.main([*flags[:2], "--teachers", str(tmp_path / "teacher"), "--copies", "1", "--out", str(path)])
    corpus, student, _ = train(flags, tmp_path / "student", "--lessons", path, "--epochs", "3", "--batch", "6")
    soft_labelled = teach.read_soft_labels(path, corpus)
    for predicted, example in zip(soft_labelled, corpus.examples, strict=False):
        assert predicted.mentions == example.mentions
        assert (predicted.soft_pairs[0, 0] > 0.5) == bool(example.relations)
    assert sum(student.compute_losses(student.features.build_step(soft_labelled, 9, dropout=False))) < 0.4
    with pytest.raises(SystemExit, match="documents that are held out here"):
        train(flags, tmp_path / "leak", "--lessons", path, "--fold", "1")


def test_a_bundle_gives_the_soft_labels_of_its_run(flags, tmp_path):
    corpus, model, snapshot = train(flags, tmp_path / "run")
    untrained = corpus.build_model(joint.parse_arguments([*flags, "--work", "unused"]), None).eval()
    by_run, by_bundle = (copy.deepcopy(corpus.held_out) for _ in range(2))
    teach.add_soft_labels([untrained, model, model], by_run)
    write_bundle(tmp_path / "bundle", model, snapshot, corpus.recipe, corpus.held_out)
    teach.add_soft_labels([untrained], by_bundle, [tmp_path / "bundle"] * 2)
    for gold, run, bundled in zip(corpus.held_out, by_run, by_bundle, strict=True):
        assert run.mentions == bundled.mentions == gold.mentions
        assert bundled.soft_tags == pytest.approx(run.soft_tags, abs=0.08)
        assert bundled.soft_pairs == pytest.approx(run.soft_pairs, abs=0.08)


def test_training_starts_from_a_run_or_from_its_bundle(flags, tmp_path):
    corpus, first, snapshot = train(flags, tmp_path / "first", "--max-steps", "30", "--attention-heads", "3")
    expected = compute_logits(first, corpus.held_out)
    from_run = train(flags, tmp_path / "second", "--start", tmp_path / "first", *FROZEN)[1]
    torch.testing.assert_close(from_run.state_dict(), first.state_dict())
    write_bundle(tmp_path / "bundle", first, snapshot, corpus.recipe, corpus.held_out)
    from_bundle = train(flags, tmp_path / "third", "--start", tmp_path / "bundle", *FROZEN)[1]
    torch.testing.assert_close(compute_logits(from_bundle, corpus.held_out), expected, atol=0.3, rtol=0)
    with pytest.raises(SystemExit, match="documents that are held out here"):
        train(flags, tmp_path / "leak", "--start", tmp_path / "bundle", "--fold", "1")


def test_the_built_in_model_keeps_its_labels_beside_new_ones(tmp_path):
    write_brat(tmp_path / "brat", 12)
    (tmp_path / "brat" / "gut.txt").write_text("Prevotella causes colitis.")
    (tmp_path / "brat" / "gut.ann").write_text("T1\tbacteria 0 10\tPrevotella\nT2\tDDF 18 25\tcolitis\n")
    _, model, _ = train(["--train", str(tmp_path / "brat")], tmp_path / "run", "--start", "gutbrain", *FROZEN)
    assert model.schema.labels == ["DDF", "Pest", "Plant", "bacteria"]
    (words,) = split_words(["Roseburia is depleted in depression."])
    tags, _ = model.compute_tag_logits(model.features.build_texts([Example("", None, words, [], [])]))
    assert tags.argmax(1)[[0, 4]].tolist() == [
        *model.schema.encode_tags("bacteria", 1),
        *model.schema.encode_tags("DDF", 1),
    ]


def test_engine_matches_pytorch(flags, tmp_path):
    corpus, model, snapshot = train(flags, tmp_path, "--max-steps", "25", "--feed-forward", "192", "--head-width", "96")
    write_bundle(tmp_path / "bundle", model, snapshot, corpus.recipe, corpus.held_out)
    text = "Sweet pea was eaten by <i>aphids</i>. " + "It rained on plot β-2 and " * 30 + "KALE. Slugs ate the rose."
    (words,) = split_words([text])
    phrases = [("Sweet pea", "Plant"), ("aphids", "Pest"), ("KALE", "Plant"), ("Slugs", "Pest"), ("rose", "Plant")]
    given = [{"start": text.index(p), "stop": text.index(p) + len(p), "label": label} for p, label in phrases]
    mentions = [Mention((r := words.find_overlapping(g["start"], g["stop"])).start, r.stop, g["label"]) for g in given]
    example = Example("", None, words, mentions, [])
    probabilities = compute_logits(model, [example])[1].sigmoid()[:, 0]
    expected = {
        (given[subject]["start"], given[target]["start"]): probability
        for (subject, target), probability in zip(
            model.features.find_pairs(example), probabilities.tolist(), strict=True
        )
    }
    call = f"relations({quote(text)}, model := {quote(tmp_path / 'bundle')}, threshold := 0, entities := {given})"
    actual = {(row["subject_start"], row["object_start"]): row["score"] for row in query(f"FROM {call}")}
    assert len(actual) >= 3 and actual.keys() <= expected.keys()
    for pair, probability in expected.items():
        assert math.isclose(actual[pair], probability, abs_tol=0.01) if pair in actual else probability < 0.06
    assert bundle.read_manifest(tmp_path / "bundle")["triples"] == [["Pest", "harms", "Plant"]]

"""Trains a tiny model with each paper's method, and compares the engine's output with PyTorch's."""

import random
import re

import pytest
import torch
from gliner import GLiNER
from transformers import AutoModelForSequenceClassification, AutoTokenizer, T5Config, T5ForConditionalGeneration

from train.common.engine import query, quote, run_lamella, split_words
from train.data.examples import Example, Mention
from train.data.recipe import Recipe, Source
from train.papers import bi_cross, cnn
from train.papers.__main__ import build_bundle
from train.papers.job import Job, read_values

LABELS = {"bacteria": "", "DDF": "", "drug": ""}
NAMES = {"bacteria": ["Blautia", "Prevotella copri"], "DDF": ["colitis", "low-grade fever"], "drug": ["aspirin"]}
TEXT = "Blautia eased low-grade fever, as did aspirin treatment. It rained. Then colitis followed Prevotella copri."
EXAMS = [
    ("EYES: ptosis.", "HP:0000508", "6-12", "NA"),
    ("HANDS: short fingers and toes.", "HP:0001831", "7-12,25-29", "NA"),
    ("MOUTH: normal lips.", "HP:0000159", "7-18", "X"),
]


def find_entities(text):
    found = [(m.start(), m.end(), label) for label in NAMES for m in re.finditer("|".join(NAMES[label]), text)]
    return [dict(zip(("start", "stop", "label"), mention, strict=True)) for mention in sorted(found)]


@pytest.fixture(scope="module")
def toy_data(tmp_path_factory):
    directory, rng = tmp_path_factory.mktemp("data"), random.Random(0)
    for i in range(40):
        bacterium, disease = rng.choice(NAMES["bacteria"]), rng.choice(NAMES["DDF"])
        text = f"{bacterium} {(verb := rng.choice(['eased', 'ignored']))} {disease}. We gave aspirin in week {i}."
        found = find_entities(text)
        lines = [
            f"T{n}\t{e['label']} {e['start']} {e['stop']}\t{text[e['start'] : e['stop']]}" for n, e in enumerate(found)
        ]
        (directory / f"tier{i % 4}").mkdir(exist_ok=True)
        (directory / f"tier{i % 4}" / f"{i}.txt").write_text(text)
        (directory / f"tier{i % 4}" / f"{i}.ann").write_text(
            "\n".join(lines + ["R1\teases Arg1:T0 Arg2:T1"] * (verb == "eased")) + "\n"
        )
    rows = [
        "\t".join([f"o{i}", "1", text, term, negated, query_spans])
        for i, (text, term, query_spans, negated) in enumerate(EXAMS)
    ]
    (directory / "exam.tsv").write_text(
        "\n".join(["StringID\tParticipantCount\tText\tTerm\tNegated\tSpans", *rows]) + "\n"
    )
    return directory


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LAMELLA_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="module")
def encoder(tiny_encoder, tmp_path_factory):
    """The tiny encoder with a padding token and a reranker head."""
    directory = tmp_path_factory.mktemp("padding")
    AutoModelForSequenceClassification.from_pretrained(tiny_encoder, num_labels=1).save_pretrained(directory)
    AutoTokenizer.from_pretrained(tiny_encoder, pad_token="[PAD]", unk_token="[UNK]").save_pretrained(directory)
    return str(directory)


@pytest.fixture(scope="module")
def trained(toy_data, encoder, tmp_path_factory):
    """Return a function that builds and installs a recipe's bundle once, and returns the trained model."""
    models = {}

    def train(recipe, **overrides):
        if recipe not in models:
            work = tmp_path_factory.mktemp(recipe)
            job = Job(
                read_values(recipe, small=True) | {"base_model": encoder} | overrides, toy_data, work, work / recipe
            )
            job.gutbrain = Recipe([Source(*[str(toy_data / f"tier{i}")] * 3) for i in range(4)], labels=LABELS)
            models[recipe] = build_bundle(job)
            run_lamella("models", "add", job.out)
        return models[recipe]

    return train


def train_gliner(trained, recipe):
    stage = {"steps": 40, "encoder_rate": 1e-3, "head_rate": 3e-3, "gamma": 2, "alpha": 0.75}
    stages = [stage | {"data": "tier0", "steps": 2}, stage] if recipe == "gliner-2" else [stage]
    return trained(
        recipe,
        stages=stages,
        from_encoder={"hidden_size": 32, "max_width": 4, "dropout": 0, "embed_ent_token": False},
        rules={},
    )


def query_spans(call):
    return {(row["start"], row["stop"], row["label"]): row["score"] for row in query(f"FROM {call}")}


def predict_library_spans(model, labels, threshold):
    found = model.predict_entities(TEXT, labels, threshold=threshold)
    return pytest.approx({(e["start"], e["end"], e["label"]): e["score"] for e in found}, abs=0.001)


@pytest.mark.parametrize("recipe", ["gliner-1", "gliner-2"])
def test_gliner_matches_library(trained, recipe):
    model, call = train_gliner(trained, recipe), f"ner({quote(TEXT)}, model := '{recipe}', threshold := 0.05"
    assert (0, 7, "bacteria") in query_spans(call + ")")
    assert query_spans(call + ")") == predict_library_spans(model, list(LABELS), 0.05)
    for labels in ["bacteria", "strange illness"], ["strange illness", "bacteria"]:
        assert query_spans(f"{call}, labels := {labels})") == predict_library_spans(model, sorted(labels), 0.05)
    assert query(
        f"SELECT max(stop) > 20000 AS is_complete FROM ner(repeat('Blautia eased colitis. ', 900), model := '{recipe}')"
    )[0]["is_complete"]


@pytest.mark.parametrize("mode", ["markerV0", "token_level"])
def test_gliner_library_export_runs_unmodified(encoder, mode, tmp_path):
    torch.manual_seed(0)
    model = GLiNER.from_config({"model_name": encoder, "hidden_size": 32, "span_mode": mode})
    model.export_to_onnx(tmp_path / mode)
    run_lamella("models", "add", tmp_path / mode)
    actual = query_spans(f"ner({quote(TEXT)}, model := '{mode}', labels := ['phage', 'archaeon'], threshold := 0.3)")
    assert actual and actual == predict_library_spans(model, ["archaeon", "phage"], 0.3)
    for labels, cause in (
        ("NULL", "has no labels of its own"),
        ("[repeat('long ', 300)]", "fewer or shorter"),
        ("['']", "empty"),
    ):
        with pytest.raises(SystemExit, match=cause):
            query(f"FROM ner('Hello.', model := '{mode}', labels := {labels})")


def test_an_ensemble_and_a_vote_combine_their_members(trained):
    for recipe in "gliner-1", "gliner-2":
        train_gliner(trained, recipe)
    members = ["gliner-1", "gliner-2", "gutbrain"]
    member_spans = [
        {s for s in query_spans(f"ner({quote(TEXT)}, model := '{name}')") if s[2] in LABELS} for name in members
    ]
    trained("gliner-vote", members=members, rules={})
    majority = {
        span
        for span in set.union(*member_spans)
        if sum(span in spans_of_member for spans_of_member in member_spans) > 1
    }
    assert majority and query_spans(f"ner({quote(TEXT)}, model := 'gliner-vote')").keys() == majority

    trained("gliner-ensemble", members=["gutbrain", "gliner-2"], steps=[{"model": "gliner-2", "replace": ["DDF"]}])
    actual = query_spans(f"ner({quote(TEXT)}, model := 'gliner-ensemble')")
    assert {span for span in actual if span[2] == "DDF"} == {span for span in member_spans[1] if span[2] == "DDF"}
    assert (0, 7, "bacteria") in actual
    assert (0, 20, "bacteria") in query_spans("ner('Blautia intervention helped.', model := 'gliner-ensemble')")


def query_relations(model):
    rows = query(f"FROM relations({quote(TEXT)}, model := '{model}', entities := {find_entities(TEXT)})")
    return {(row["subject_start"], row["object_start"]): row["score"] for row in rows}


@pytest.mark.parametrize("recipe", ["cnn", "cnn-pruned-silver"])
def test_cnn_matches_pytorch(trained, recipe):
    model = trained(recipe, epochs=6, patience=0, batch_size=4, encoder_rate=1e-3, window=24)
    (words,), entities = split_words([TEXT]), find_entities(TEXT)
    mentions = [
        Mention((r := words.find_overlapping(e["start"], e["stop"])).start, r.stop, e["label"]) for e in entities
    ]
    schema = cnn.Schema(list(LABELS), ["eases"], [("bacteria", "eases", "DDF")], [])
    with torch.no_grad():
        probabilities = model.compute_logits(
            list(cnn.build_samples(Example("", None, words, mentions, []), model.encoder, schema, 24))
        ).softmax(1)
    pairs = [
        (s["start"], o["start"]) for s in entities for o in entities if (s["label"], o["label"]) == ("bacteria", "DDF")
    ]
    expected = {
        pair: probability
        for pair, probability in zip(pairs, probabilities[:, 1].tolist(), strict=True)
        if probability > 0.5
    }
    assert expected and query_relations(recipe) == pytest.approx(expected, abs=0.01)
    assert query(f"FROM relations('Blautia eased colitis.', model := '{recipe}')")


def test_the_hypergraph_relates_the_nearest_mentions(trained):
    model = trained("hypergraph", steps=40)
    with torch.no_grad():
        probability = model(1 - torch.eye(3))[0, 1, 1].item()
    assert query_relations("hypergraph") == pytest.approx({(0, 14): probability}, abs=0.001)


def train_seq2seq(trained, recipe, tmp_path):
    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained("google-t5/t5-small")
    sizes = {"d_model": 64, "d_kv": 16, "d_ff": 128, "num_layers": 2, "num_heads": 4, "dropout_rate": 0}
    config = T5Config(**sizes, decoder_start_token_id=0, feed_forward_proj="gated-gelu" if "lora" in recipe else "relu")
    T5ForConditionalGeneration(config).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    return trained(recipe, base_model=str(tmp_path), findings=["exam.tsv"], epochs=150, head_rate=5e-3, lora_alpha=32)


@pytest.mark.parametrize("recipe", ["t5", "flan-t5-lora"])
def test_seq2seq_matches_transformers(trained, recipe, tmp_path):
    model, tokenizer = train_seq2seq(trained, recipe, tmp_path)
    texts = [text for text, *_ in EXAMS] + ["EYES: cataract."]
    rows = query(
        f"SELECT disc_spans(text, model := '{recipe}') AS found FROM texts", texts=[{"text": t} for t in texts]
    )
    assert [[(s["label"], s["mention"]) for s in row["found"]] for row in rows] == [
        [("KEYF", "ptosis")],
        [("KEYF", "short toes")],
        [("NORMF", "normal lips")],
        [],  # the model only generates words that this text lacks
    ]
    for words, row in zip(split_words(texts[:3]), rows, strict=False):
        ids = torch.tensor([tokenizer.encode_words(words.forms) + tokenizer.suffix_ids])
        steps = model.generate(ids, max_new_tokens=30, output_logits=True, return_dict_in_generate=True).logits[:-1]
        assert row["found"][0]["score"] == pytest.approx(
            torch.cat(steps).log_softmax(1).amax(1).mean().exp().item(), abs=0.001
        )


def test_normalizer_matches_pytorch(trained, encoder, tmp_path):
    options = {"findings": ["exam.tsv"], "epochs": 2}
    model, _, dictionary = trained("sbert-augmented", **options)
    query_form = bi_cross.SurfaceForm(("short", "toes"), "")
    rows = query("FROM hpo_normalize('short toes', model := 'sbert-augmented', k := 30)")
    with torch.no_grad():
        for row in rows:
            cosines = (
                model.compute_vectors([w for w in dictionary if w.term == row["concept_id"]])
                @ model.compute_vectors([query_form])[0]
            )
            assert row["score"] == pytest.approx(cosines.max().item(), abs=0.01)
    assert len(rows) == 30 and rows[0]["concept_id"] == "HP:0001831"

    _, reranker, _ = trained("sbert-reranked", reranker=encoder, **options)
    reranked = query("FROM hpo_normalize('short toes', model := 'sbert-reranked', k := 30)")
    assert {row["concept_id"] for row in reranked} == {row["concept_id"] for row in rows}
    for row in reranked:
        pair = AutoTokenizer.from_pretrained(encoder)(
            "short toes", row["concept_name"], return_tensors="pt", return_token_type_ids=True
        )
        assert row["score"] == pytest.approx(reranker.model(**pair).logits.sigmoid().item(), abs=0.001)

    train_seq2seq(trained, "t5", tmp_path)
    trained("dischpo", spans="t5", linker="sbert-augmented")
    found = query("SELECT mention, concept_id FROM phenotypes('HANDS: short fingers and toes.', model := 'dischpo')")
    assert found == [{"mention": "short toes", "concept_id": "HP:0001831"}]

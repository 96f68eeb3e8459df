"""Compares pretrained ONNX models, added or pulled, with the output of transformers."""

import hashlib
import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import torch
from transformers import AutoModel, AutoModelForTokenClassification, AutoTokenizer, pipeline

from bench.harness import LAMELLA
from bench.pretrained import export_model
from train.common.engine import query, quote

TAGS = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC"]


def run_lamella(*arguments):
    return subprocess.run([LAMELLA, *arguments], capture_output=True, text=True)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LAMELLA_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="module")
def tokenizer(tiny_encoder):
    return AutoTokenizer.from_pretrained(tiny_encoder, pad_token="[PAD]", unk_token="[UNK]")


@pytest.fixture(scope="module")
def classifier(tiny_encoder, tokenizer, tmp_path_factory):
    directory = tmp_path_factory.mktemp("classifier")
    torch.manual_seed(0)
    options = {"id2label": dict(enumerate(TAGS)), "attn_implementation": "eager"}
    model = AutoModelForTokenClassification.from_pretrained(tiny_encoder, **options)
    export_model(model, tokenizer, directory)
    return model.eval(), directory


def test_token_classifier_matches_pipeline(classifier, tokenizer):
    model, directory = classifier
    assert run_lamella("models", "add", directory, "--name", "people").returncode == 0
    text = "Åsa Lindqvist-Okonkwo flew from İzmir to Llanfairpwllgwyngyll, with 12 hamsters. They're well."
    expected = pipeline("token-classification", model, tokenizer=tokenizer, aggregation_strategy="first")(text)
    rows = query(f"FROM ner({quote(text)}, model := 'people')")
    assert len(rows) > 3
    assert [(r["start"], r["stop"], r["label"]) for r in rows] == [
        (f["start"], f["end"], f["entity_group"]) for f in expected
    ]
    assert [r["score"] for r in rows] == pytest.approx([f["score"] for f in expected], abs=0.001)
    (row,) = query("SELECT max(stop) > 9000 AS is_complete FROM ner(repeat('Ann met Bo. ', 800), model := 'people')")
    assert row["is_complete"]

    assert "labels: PER, LOC" in run_lamella("models", "show", "people").stdout
    assert "exists" in run_lamella("models", "add", directory, "--name", "people").stderr
    assert run_lamella("models", "remove", "people").returncode == 0
    assert "people" not in run_lamella("models", "list").stdout
    assert run_lamella("models", "remove", "gutbrain").returncode == 1


def test_embedder_ranks_terms_by_cosine(tiny_encoder, tokenizer, tmp_path):
    model = AutoModel.from_pretrained(tiny_encoder, attn_implementation="eager").eval()
    export_model(model, tokenizer, tmp_path / "embedder")
    assert run_lamella("models", "add", tmp_path / "embedder").returncode == 0
    names = ["renal cyst", "crooked tail", "high fever at night", "short stature"]
    (tmp_path / "small.obo").write_text("".join(f"[Term]\nid: X:{i}\nname: {n}\n\n" for i, n in enumerate(names)))
    assert run_lamella("ontology", "add", "small", tmp_path / "small.obo").returncode == 0
    with torch.no_grad():
        query_vector, *terms = (
            model(**tokenizer(n, return_tensors="pt"))[0][0].mean(0) for n in ["fever at home", *names]
        )
    probabilities = torch.cat(
        [20 * torch.cosine_similarity(torch.stack(terms), query_vector) - 12, torch.zeros(1)]
    ).softmax(0)
    rows = query(
        "FROM hpo_normalize('fever at home', model := 'embedder', ontology := 'small', k := 4, threshold := 0)"
    )
    assert {r["concept_name"]: r["score"] for r in rows} == pytest.approx(
        dict(zip(names, probabilities.tolist(), strict=False)), abs=0.01
    )

    vectors = tmp_path / "cache" / "vectors"
    assert list(vectors.iterdir())
    assert run_lamella("models", "remove", "embedder").returncode == 0
    assert not list(vectors.iterdir())


def test_pull_resumes_and_verifies_checksums(classifier, monkeypatch):
    files = {path.name: path.read_bytes() for path in classifier[1].iterdir()}
    listing = [
        {"path": name, "size": len(data), "oid": hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()}
        | ({"lfs": {"oid": hashlib.sha256(data).hexdigest()}} if name == "model.onnx" else {})
        for name, data in files.items()
    ]
    failure_modes, range_starts = ["corrupt", "truncate"], []

    class HubHandler(BaseHTTPRequestHandler):
        def do_GET(self):
            name = self.path.rpartition("/")[2]
            start = int(self.headers.get("Range", "bytes=0-")[6:-1])
            body = files[name][start:] if name in files else json.dumps(listing).encode()
            self.send_response(206 if start else 200 if "/some/people/" in self.path else 404)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            if name == "model.onnx":
                range_starts.append(start)
                body = {"corrupt": body[::-1], "truncate": body[:5000], None: body}[
                    failure_modes.pop(0) if failure_modes else None
                ]
            self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), HubHandler) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}/")
        assert "404" in run_lamella("models", "pull", "some/other").stderr
        assert "differs from its checksum" in run_lamella("models", "pull", "some/people").stderr
        assert "again to go on" in run_lamella("models", "pull", "some/people").stderr
        assert "people" not in run_lamella("models", "list").stdout
        assert run_lamella("models", "pull", "some/people").returncode == 0
        hub.shutdown()
    assert range_starts == [0, 0, 5000]
    assert query("FROM ner('Ann met Bo in Oslo today.', model := 'people')")

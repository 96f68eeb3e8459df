"""Trains a tiny linker on HPO alone, and compares the engine's output with PyTorch's."""

import sys

import pytest
import torch

from train.common.engine import query, quote
from train.linker import __main__ as linker
from train.linker import data, evidence
from train.linker.data import Mention
from train.packaging import bundle


def build_mention(words, term, heading="", source="exam"):
    return Mention(tuple(words.split()), term, tuple(heading.split()), source)


@pytest.fixture(scope="module")
def trained(tmp_path_factory, tiny_encoder):
    directory = tmp_path_factory.mktemp("linker")
    base, out = tiny_encoder, directory / "bundle"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LAMELLA_CACHE", str(directory / "cache"))
        terms, synonyms = data.read_terms()
        examples = data.Dataset(
            terms,
            exam=[build_mention("set low", "HP:0000369", "ears"), build_mention("lids droop", "HP:0000508", "eyes")],
            lay_synonyms=[build_mention("fits", "HP:0001250", source="written")],
            negatives=[build_mention(f"room {n}", None) for n in range(40)],
            held_out=[*synonyms[:200], *(build_mention(f"bed {n}", None) for n in range(40))],
        )
        flags = f"--encoder {base} --reranker {base} --reranker-layers 1 --questions 200 --max-steps 3"
        patch.setattr(sys, "argv", f"linker --data {directory} --work {directory} --out {out} {flags}".split())
        yield out, *linker.train(examples, linker.parse_arguments())


def test_the_bundle_links_through_sql(trained):
    sql = f"FROM hpo_normalize('palate is cleft', k := 5, threshold := 0, model := {quote(trained[0])})"
    assert "Cleft palate" in [row["concept_name"] for row in query(sql)]


def test_engine_matches_pytorch(trained):
    directory, bi_encoder, cross_encoder = trained
    manifest = bundle.read_manifest(directory)
    manifest["settings"] |= {"sure": 2, "rival": 0}
    bundle.write_manifest(directory, manifest)
    mentions = [
        build_mention("very long and thin", None, "hands feet"),
        build_mention("small head 2 %", None),
        build_mention("cyst", None, "neck"),
    ]
    names = evidence.get_feature_names()
    for mention, candidates in zip(
        mentions, evidence.find_candidates(directory, mentions, hide_exact=False), strict=True
    ):
        assert len(candidates) > 5 and all(candidate.reranked for candidate in candidates)
        with torch.no_grad():
            vector, phenotype = bi_encoder.embed([mention])
            expected = {
                "best_cosine": bi_encoder.compute_vectors([Mention(tuple(o.wording), None) for o in candidates])
                @ vector[0],
                "phenotype_logit": phenotype.expand(len(candidates)),
                "reranker_logit": cross_encoder.score_pairs([(mention, tuple(o.wording)) for o in candidates]),
            }
        for name, values in expected.items():
            actual = [candidate.features[names.index(name)] for candidate in candidates]
            assert actual == pytest.approx(values.tolist(), abs=0.01), name

"""Third-party parsers accept the output of lamella export. Requires the phenopackets and bioc packages."""

import subprocess

import pytest
from bioc import biocjson, biocxml, brat, pubtator
from google.protobuf.json_format import Parse
from phenopackets import Phenopacket

from bench.harness import LAMELLA, REPOSITORY

SAMPLES = REPOSITORY / "docs" / "samples"
NOTES = SAMPLES / "clinic.csv"


def run_lamella(*arguments):
    subprocess.run([LAMELLA, *arguments], check=True)


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    path = tmp_path_factory.mktemp("findings") / "findings.parquet"
    run_lamella("extract", "phenotypes", NOTES, "--model", "fast", "--keep", "patient_id", "-o", path)
    return path


def test_phenopackets_parse_and_have_the_required_fields(findings, tmp_path):
    run_lamella("export", "phenopackets", findings, "--documents", NOTES, "-o", tmp_path / "packets")
    packets = {path.stem: Parse(path.read_text(), Phenopacket()) for path in (tmp_path / "packets").iterdir()}
    assert sorted(packets) == [f"P0{number}" for number in range(1, 7)]
    for patient, packet in packets.items():
        assert packet.id == packet.subject.id == patient
        meta = packet.meta_data
        assert meta.created.seconds > 0 and meta.created_by and meta.phenopacket_schema_version == "2.0"
        hpo = meta.resources[0]
        assert hpo.version[:2] == "20" and all(r.id and r.name and r.url and r.iri_prefix for r in meta.resources)
        prefixes = {
            e.evidence_code.id.split(":")[0] for feature in packet.phenotypic_features for e in feature.evidence
        }
        assert prefixes == {resource.namespace_prefix for resource in meta.resources[1:]}
        for feature in packet.phenotypic_features:
            assert feature.type.id.startswith(hpo.namespace_prefix + ":") and feature.type.label
    excluded = {feature.type.label: feature.excluded for feature in packets["P05"].phenotypic_features}
    assert excluded["Seizure"] and not excluded["Ptosis"]


@pytest.mark.parametrize(("name", "parser"), [("out.xml", biocxml), ("out.json", biocjson)])
def test_bioc_offsets_match_annotation_text(name, parser, tmp_path):
    run_lamella("export", "bioc", SAMPLES / "gold.pubtator", "-o", tmp_path / name)
    with (tmp_path / name).open() as file:
        (document,) = parser.load(file).documents
    actual = [
        (passage.text[location.offset - passage.offset :][: location.length], annotation.text)
        for passage in document.passages
        for annotation in passage.annotations
        for location in annotation.locations
    ]
    assert actual == [(word, word) for word in ("Inulin", "colitis", "inulin")]
    assert document.relations[0].infons["type"] == "treats"


def test_pubtator_parses(tmp_path):
    run_lamella("export", "pubtator", SAMPLES / "gold.pubtator", "-o", tmp_path / "out.txt")
    (document,) = pubtator.loads((tmp_path / "out.txt").read_text())
    assert [document.text[a.start : a.end] for a in document.annotations] == ["Inulin", "colitis", "inulin"]
    assert document.relations[0].type == "treats"


def test_brat_parses(findings, tmp_path):
    run_lamella("export", "brat", findings, "--documents", NOTES, "-o", tmp_path / "brat")
    text = (tmp_path / "brat" / "v6.txt").read_text()
    document = brat.loads_ann((tmp_path / "brat" / "v6.ann").read_text())
    assert document.entities and all(text[slice(*e.total_span)] == e.text for e in document.entities)

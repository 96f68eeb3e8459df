"""The physical-exam set and the other phenotype data sets: reading, the held-out split, and scoring."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from train.common.engine import Row, query, quote
from train.data.markup import AnnotatedText, Finding


def is_held_out(key: str, one_in: int = 10) -> bool:
    """Select one key in one_in, deterministically. The default is the split that all phenotype models share."""
    return zlib.crc32(key.encode()) % one_in == 0


def parse_annotated_row(row: Row, complete: bool) -> AnnotatedText:
    findings = [Finding(tuple((f["start"], f["stop"]) for f in m["fragments"]), m["label"]) for m in row["found"] or []]
    return AnnotatedText(row["text"], tuple(findings), complete)


def read_exams(path: Path) -> dict[str, AnnotatedText]:
    """Read annotated texts, keyed by doc_id."""
    rows = query(f"""
        SELECT doc_id, text, found FROM read_documents({quote(path)}) LEFT JOIN (
            SELECT doc_id, list({{fragments: fragments, label: label}} ORDER BY fragments, label) AS found
            FROM read_mentions({quote(path)}) GROUP BY doc_id) USING (doc_id) ORDER BY doc_id""")
    return {row["doc_id"]: parse_annotated_row(row, complete=True) for row in rows}


def build_span_tables(directory: Path, path: Path, condition: str = "true", threshold: float | str = "NULL") -> str:
    """Return SQL that creates the tables gold and predicted for the documents in path that match condition."""
    return f"""
        CREATE TABLE docs AS FROM read_documents({quote(path)}) WHERE {condition};
        CREATE TABLE gold AS FROM read_mentions({quote(path)}) SEMI JOIN docs USING (doc_id);
        CREATE TABLE predicted AS SELECT doc_id,
            unnest(disc_spans(text, model := {quote(directory.resolve())}, threshold := {threshold}), max_depth := 2)
        FROM docs;"""


def score_spans(name: str, script: str) -> list[Row]:
    """Run script and return exact-match span scores, as rows for the model card."""
    return query(f"""{script}
        CREATE VIEW discontinuous_gold AS FROM gold WHERE len(fragments) > 1;
        CREATE VIEW discontinuous AS FROM predicted WHERE len(fragments) > 1;
        SELECT {quote(name)} AS "set", class AS spans, precision, recall, f1
        FROM score_entities('gold', 'predicted') WHERE class <> 'macro' UNION ALL
        SELECT {quote(name)}, 'discontinuous', precision, recall, f1
        FROM score_entities('discontinuous_gold', 'discontinuous') WHERE class = 'micro'""")


@dataclass(frozen=True)
class EvaluationSet:
    """A labelled data set, with its reading and scoring options."""

    name: str
    path: Path
    scoring: str = "level := 'document'"
    nested: bool = False
    condition: str = "true"

    def score(self, models: Sequence[Path | str]) -> list[Row]:
        """Return the micro precision, recall and F1 of each model."""
        columns = "*" if "official" in self.scoring else "* EXCLUDE (status)"
        script = f"""CREATE TABLE docs AS FROM read_documents({quote(self.path)}) WHERE {self.condition};
            CREATE TABLE gold AS FROM read_mentions({quote(self.path)}) SEMI JOIN docs USING (doc_id);
            CREATE TABLE scores (precision DOUBLE, recall DOUBLE, f1 DOUBLE);"""
        for model in models:
            call = f"phenotypes(text, model := {quote(model)}, nested := {self.nested})"
            script += f"""CREATE OR REPLACE TABLE predicted AS
                SELECT {columns} FROM (SELECT doc_id, unnest({call}, max_depth := 2) FROM docs);
                INSERT INTO scores SELECT precision, recall, f1
                FROM score_phenotypes('gold', 'predicted', {self.scoring}) WHERE class = 'micro';"""
        return query(script + "FROM scores")


class CaseReportSet(EvaluationSet):
    """The dev case reports in the directory path, whose labels are each document's set of the patient's terms."""

    def score(self, models: Sequence[Path | str]) -> list[Row]:
        """Return the micro precision, recall and F1 of each model."""
        script = f"""CREATE TABLE docs AS FROM read_json({quote(self.path / "dev_documents.jsonl")});
            CREATE TABLE gold AS SELECT doc_id, concept_id FROM read_json({quote(self.path / "dev_gold.jsonl")});
            CREATE TABLE scores (precision DOUBLE, recall DOUBLE, f1 DOUBLE);"""
        for model in models:
            script += f"""CREATE OR REPLACE TABLE predicted AS SELECT doc_id, concept_id
                FROM (SELECT doc_id, unnest(phenotypes(text, model := {quote(model)}), max_depth := 2) FROM docs)
                WHERE status = 'present' AND experiencer = 'patient';
                INSERT INTO scores SELECT precision, recall, f1
                FROM score_phenotypes('gold', 'predicted', {self.scoring}) WHERE class = 'micro';"""
        return query(script + "FROM scores")


def list_test_sets(data: Path) -> list[EvaluationSet]:
    """Return the data sets that are used for neither training nor tuning."""
    dev = data / "physical-exam/dev.tsv"
    return [
        EvaluationSet("physical-exam dev, normalisation", dev, "official := true"),
        EvaluationSet("physical-exam dev, exact", dev, "level := 'exact', official := true"),
        EvaluationSet("GSC+ test", data / "gsc-plus/GSCplus_test_gold.tsv", nested=True),
    ]

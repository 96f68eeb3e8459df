"""The bundle's card, with scores measured through SQL."""

from pathlib import Path

from train.common.engine import Row, query, quote
from train.linker.data import Dataset
from train.packaging import bundle

SUMMARY = """The default of `hpo_normalize`. A bi-encoder finds up to 30 terms, a learned mix of its cosines and lexical
scores ranks them, and a cross-encoder reads the rivals where that is unsure."""
CREDIT = """
| Data | Use | Licence |
| --- | --- | --- |
| Human Phenotype Ontology, by the HPO consortium | names, synonyms and definitions | HPO's own |
| BioCreative VIII Track 3 training set, labelled at the Children's Hospital of Philadelphia | mentions; the bundle holds vectors and ids, and none of their words | GPL-3.0 |
| MeSH, HGNC, Disease Ontology, Uberon, FoodOn, GTDB and DrugCentral | other names of diseases, and names that are no phenotype | CC0, CC BY and CC BY-SA |
| BC5CDR (Li et al.) | disease mentions | public domain |
| MedMentions (Mohan and Li), and the rare-disease abstracts of epi4GARD | text that is no phenotype | CC0; PubMed's terms |
| GSC+ dev (Lobo et al.), and PhenoBERT's OMIM descriptions | fitting the mixes only | their authors' |
| `train/linker/wordings.txt`, and rules that vary a wording | everyday wordings, model-written | this project's |

Both base models are under Apache-2.0.
"""  # noqa: E501
METHOD = """`hpo_normalize` on each phrase, with this bundle's files. *First* and *in first 5* are the shares whose term
has that rank with `threshold := 0`. *Answered* is the share that is not NULL by default, and *precision* is the share
of those that is right. An examination's mention follows its heading and a colon. The last two rows were held back from
the networks, but helped to fit the mixes."""


def score_phrases(directory: Path, name: str, phrases: str, **tables: list[Row]) -> Row:
    """Score the bundle in directory on a query with the columns span and term."""
    model = f"model := {quote(directory)}"
    (row,) = query(
        f"""WITH linked AS (
            SELECT term, hpo_normalize(span, {model}).concept_id AS answer, (
                SELECT list(concept_id ORDER BY score DESC, concept_id)
                FROM hpo_normalize(span, k := 5, threshold := 0, {model})) AS ranked
            FROM ({phrases}))
        SELECT count(*) AS "Phrases",
            count_if(ranked[1] = term) / nullif(count(term), 0) AS "First",
            count_if(term IN ranked) / nullif(count(term), 0) AS "In first 5",
            count(answer) / count(*) AS "Answered",
            avg((answer = term)::INTEGER) AS "Precision"
        FROM linked""",
        **tables,
    )
    return {"Set": name} | {column: "" if value is None else value for column, value in row.items()}


def write_card(directory: Path, data_directory: Path, data: Dataset, base_model: str) -> None:
    """Write the model card, with scores on the test sets and on two held-out sets."""

    def select_gold(path: str, span: str) -> str:
        file = quote(data_directory / path)
        return f"""SELECT {span} AS span, hpo_resolve(concept_id) AS term
            FROM read_mentions({file}) JOIN read_documents({file}) USING (doc_id)
            WHERE status IS DISTINCT FROM 'normal' AND term IN (SELECT id FROM hpo_terms() WHERE finding)"""

    exam, held_out = "physical-exam/dev.tsv", "SELECT span::VARCHAR AS span, term::VARCHAR AS term FROM held_out"
    written = [{"span": m.format_span(), "term": m.term} for m in data.held_out if m.source == "written"]
    negatives = [{"span": m.format_span(), "term": None} for m in data.held_out if not m.term]
    rows = [
        score_phrases(
            directory,
            "Physical-exam dev, abnormal findings",
            select_gold(exam, "regexp_extract(text, '^[A-Z ]+: ') || mention"),
        ),
        score_phrases(directory, "The same, without headings", select_gold(exam, "mention")),
        score_phrases(directory, "GSC+ test", select_gold("gsc-plus/GSCplus_test_gold.tsv", "mention")),
        score_phrases(directory, "Everyday wordings, model-written", held_out, held_out=written),
        score_phrases(directory, "Text that is no phenotype, model-labelled", held_out, held_out=negatives),
    ]
    bundle.write_card(directory, SUMMARY, base_model, CREDIT, rows, METHOD)

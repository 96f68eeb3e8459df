"""The unlabelled abstracts, as queries of one column named abstract, and the ids that no training may read."""

from pathlib import Path

from train.common.engine import query, quote

GSC_TEST_PMID = "8042673"  # the one GSC+ test abstract that is also in an unlabelled file
EXCLUSION_LISTS = "gutbrainie-2026/validation_pmids.txt", "biored/excluded_pmids.txt"


def read_excluded_ids(data: Path) -> set[str]:
    """The ids of the validation, dev and test documents that also occur in training files."""
    held_out = query(f"""
        SELECT doc_id FROM read_documents({quote(data / "ncbi-disease/dev.pubtator.gz")}) UNION
        SELECT doc_key::VARCHAR FROM read_json([{quote(data / "microbe-disease/dimb-re-dev.jsonl.gz")},
            {quote(data / "microbe-disease/dimb-re-test.jsonl.gz")}])""")
    listed = {doc_id for name in EXCLUSION_LISTS for doc_id in (data / name).read_text().split()}
    return {GSC_TEST_PMID, *listed, *(row["doc_id"] for row in held_out)}


def build_exclusion_filter(data: Path, column: str) -> str:
    """A SQL condition that is false where column is an excluded id."""
    return f"{column}::VARCHAR NOT IN ({', '.join(map(quote, sorted(read_excluded_ids(data))))})"


def _select_abstracts(data: Path, file_name: str, column: str = "abstract") -> str:
    condition = f"{column} > '' AND {build_exclusion_filter(data, 'pmid')}"
    return f"SELECT {column} AS abstract FROM {quote(data / 'abstracts' / file_name)} WHERE {condition}"


def rare_disease(data: Path) -> str:
    """The abstracts on rare diseases."""
    return _select_abstracts(data, "rare-disease.csv.gz")


def neuroscience(data: Path) -> str:
    """The abstracts on the nervous system."""
    return _select_abstracts(data, "neuroscience.jsonl.gz")


def disease_mechanisms(data: Path) -> str:
    """The abstracts that DisMech cites."""
    return _select_abstracts(data, "dismech.jsonl.gz", "text")


def select_vocabulary(data: Path) -> str:
    """Return a SQL table expression for the vocabulary of typed names."""
    return f"read_csv({quote(data / 'vocabulary/names.tsv.gz')}, delim = '\t', quote = '', all_varchar = true)"

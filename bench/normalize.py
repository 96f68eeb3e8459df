"""hpo_normalize against DiscHPO's method in sentence-transformers: exact search, then a cross-encoder on the top 30."""

import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import torch
from sentence_transformers import CrossEncoder, SentenceTransformer, util

from bench.harness import CACHE, CORE_COUNT, Row, query, run_lamella, time_call

# The same sizes as the built-in linker. Timing the baseline needs no fine-tuning.
BI_ENCODER, CROSS_ENCODER, CROSS_LAYERS = (
    "sentence-transformers/all-MiniLM-L6-v2",
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    3,
)
CANDIDATE_COUNT, BATCH_SIZE = 30, 128
BASELINE_PHRASE_COUNT = 400
SURFACE_FORMS_SQL = "SELECT DISTINCT lower(unnest([name] || synonyms)) AS phrase FROM hpo_terms() WHERE finding"


def query_phrases(sql: str) -> list[str]:
    """Return the phrase column of sql."""
    return [row["phrase"] for row in query(sql)]


class BaselineLinker:
    """The paper's two-stage linker, with the ontology already encoded."""

    def __init__(self, forms: Sequence[str], dtype: torch.dtype) -> None:
        self.forms = forms
        self.bi_encoder = SentenceTransformer(BI_ENCODER, device="cpu", model_kwargs={"dtype": dtype})
        self.cross_encoder = CrossEncoder(
            CROSS_ENCODER,
            device="cpu",
            model_kwargs={"dtype": dtype},
            config_kwargs={"num_hidden_layers": CROSS_LAYERS},
        )
        cache_path = CACHE / f"hpo-vectors-{len(forms)}.pt"
        if not cache_path.exists():
            CACHE.mkdir(parents=True, exist_ok=True)
            torch.save(self.encode(forms), cache_path)
        self.vectors = torch.load(cache_path)

    def encode(self, phrases: Sequence[str]) -> torch.Tensor:
        """Return unit vectors."""
        vectors = self.bi_encoder.encode(
            list(phrases), batch_size=BATCH_SIZE, convert_to_tensor=True, normalize_embeddings=True
        )
        return torch.as_tensor(vectors).float()

    def link(self, phrases: Sequence[str]) -> list[str]:
        """Return the best surface form for each phrase."""
        hits = util.semantic_search(
            self.encode(phrases), self.vectors, top_k=CANDIDATE_COUNT, score_function=util.dot_score
        )
        pairs = [
            (p, self.forms[int(hit["corpus_id"])])
            for p, phrase_hits in zip(phrases, hits, strict=True)
            for hit in phrase_hits
        ]
        # Sort by length to minimize padding.
        order = torch.tensor([len(a) + len(b) for a, b in pairs]).argsort()
        scores = self.cross_encoder.predict(
            [pairs[i] for i in order.tolist()], batch_size=BATCH_SIZE, convert_to_tensor=True
        )
        best = torch.as_tensor(scores)[order.argsort()].view(-1, CANDIDATE_COUNT).argmax(1)
        return [pairs[CANDIDATE_COUNT * i + j][1] for i, j in enumerate(best.tolist())]


def measure_baseline_rate(phrases: Sequence[str]) -> float:
    """Return phrases per second on all cores, with the fastest dtype that the CPU supports."""
    torch.set_num_threads(CORE_COUNT)
    forms, rates = query_phrases(SURFACE_FORMS_SQL + " ORDER BY phrase"), []
    for dtype in [torch.bfloat16] * torch.cpu._is_avx512_bf16_supported() + [torch.float32]:
        baseline = BaselineLinker(forms, dtype)
        baseline.link(phrases[:16])
        rates.append(len(phrases) / time_call(partial(baseline.link, phrases)))
    return max(rates)


def run_benchmark(data: Path) -> Iterator[Row]:
    """Measure on distinct mentions from exams and abstracts, excluding exact HPO forms, which need no model."""
    files = [str(data / name) for name in ("physical-exam/dev.tsv", "gsc-plus/GSCplus_test_gold.tsv", "bc5cdr/*.gz")]
    with tempfile.TemporaryDirectory() as directory:
        table = Path(directory) / "phrases.parquet"
        phrases = query_phrases(f"""COPY (FROM (
            SELECT lower(mention) AS phrase FROM read_mentions({files}) WHERE label IS DISTINCT FROM 'Chemical'
            EXCEPT {SURFACE_FORMS_SQL}) ORDER BY md5(phrase)) TO '{table}'; FROM '{table}'""")
        first = run_lamella("query", "SELECT hpo_normalize('ears are set low')")
        total = run_lamella("query", f"SELECT count(hpo_normalize(phrase)) FROM '{table}'")
    lamella_rate = len(phrases) / (total.seconds - first.seconds)
    yield Row(
        "hpo_normalize",
        lamella_rate,
        "phrases/s",
        "sentence-transformers",
        measure_baseline_rate(phrases[:BASELINE_PHRASE_COUNT]),
    )
    yield Row("hpo_normalize: first answer", first.seconds, "s")
    yield Row("hpo_normalize: peak memory", total.peak_megabytes, "MB")

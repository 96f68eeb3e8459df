"""Time and memory as one text grows tenfold, and the time to reject input over the limits."""

import gzip
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench.harness import Row, run_lamella, scale_count

# Each template is repeated with a counter. The dense ones are a single sentence of only entities or findings.
TEXTS = {
    "relations": {
        "prose": "Inulin eased colitis in group {} of the mice. ",
        "dense": "Blautia, colitis, mice, IL-{}, ",
    },
    "phenotypes": {"prose": "She had ataxia on day {} of her stay. ", "dense": "ptosis and no tremor, short toes {}, "},
}


def measure_scaling(function: str, kind: str, template: str) -> Iterator[Row]:
    """Compare two text lengths, excluding load time."""
    texts = (
        f"SELECT string_agg(format('{template}', range), '') FROM range({n})"
        for n in (1, scale_count(2500), 10 * scale_count(2500))
    )
    loading, small, large = (
        run_lamella("query", f"SELECT len({function}(t)) FROM ({text}) AS one(t)") for text in texts
    )
    name = f"{function}, {kind} text, ten times as long"
    yield Row(f"{name}: time", large.seconds - loading.seconds, "s", "the shorter", small.seconds - loading.seconds)
    yield Row(f"{name}: peak memory", large.peak_megabytes, "MB", "the shorter", small.peak_megabytes)


def measure_rejections(directory: Path) -> Iterator[Row]:
    """Measure the rejection of oversized input. Each file decompresses to 3 GB or more."""
    starts = {
        "a record of XML": ("big.xml.gz", b"<PubmedArticleSet><PubmedArticle><AbstractText>", b"word "),
        "a record of XML tags": ("tags.xml.gz", b"<PubmedArticleSet><PubmedArticle>", b"<br/>"),
        "nested XML": ("deep.xml.gz", b"<PubmedArticleSet><PubmedArticle>", b"<div>"),
        "a line of RIS": ("big.ris.gz", b"TY  - JOUR\nAB  - ", b"word "),
        "a record of RIS": ("long.ris.gz", b"TY  - JOUR\n", b"AU  - A\n"),
        "a record of BioC JSON": ("big.json.gz", b'{"source": "", "documents": [{"passages": [{"text": "', b"word "),
        "a row of CSV": ("big.csv.gz", b"id,text\n1,", b"word "),
        "a row of JSON": ("big.jsonl.gz", b'{"text": "Mice."}\n{"text": "', b"word "),
    }
    commands = {"a text of 100 MB": ["query", "FROM ner(repeat('word ', 20000000))"]}
    for name, (file, start, filler) in starts.items():
        (directory / file).write_bytes(gzip.compress(start) + gzip.compress(filler * 2_000_000) * 300)
        commands[name] = ["extract", "ner", str(directory / file)]
    for name, command in commands.items():
        run = run_lamella(*command, expected_status=1)
        yield Row(f"refusing {name}", run.seconds, "s")
        yield Row(f"refusing {name}: peak memory", run.peak_megabytes, "MB")


def run_benchmark(_: Path) -> Iterator[Row]:
    """Measure scaling, then rejection."""
    for function, templates in TEXTS.items():
        for kind, template in templates.items():
            yield from measure_scaling(function, kind, template)
    with tempfile.TemporaryDirectory() as directory:
        yield from measure_rejections(Path(directory))

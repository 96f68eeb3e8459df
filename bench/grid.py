"""python -m bench.grid: every feature through every interface, on inputs of four sizes."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from bench.harness import (
    LAMELLA,
    format_number,
    install_wheel,
    query,
    run_lamella,
    scale_count,
    select_abstracts,
    select_articles,
)

# Each feature's SQL function, and the arguments after the first.
FUNCTIONS = {
    "ner": ("ner", ""),
    "relations": ("relations", ""),
    "disc_spans": ("disc_spans", ""),
    "phenotypes": ("phenotypes", ""),
    "fast": ("phenotypes", ", model := 'fast'"),
    "hpo_normalize": ("hpo_normalize", ""),
}
OUTPUT_FILE = "out.parquet"
# The other features, as SQL and as commands. Every long word of the texts serves as a mention.
JOBS = {
    "reading": ("FROM read_documents('texts.ris')", None),
    "scoring": (
        "WITH gold AS (FROM 'gold.parquet'), found AS (FROM 'found.parquet') FROM score_entities('gold', 'found')",
        ["eval", "--gold", "gold.parquet", "--predicted", "found.parquet"],
    ),
    "exporting": (
        "WITH d AS (FROM 'texts.parquet'), m AS (FROM 'gold.parquet') FROM export_annotations('bioc_xml', 'd', 'm')",
        ["export", "bioc", "gold.parquet", "--documents", "texts.parquet", "-o", "out.xml"],
    ),
}
Command = Sequence[str | Path]


def build_input_queries(data: Path) -> dict[str, str]:
    """Return a query of distinct texts for each input size. A paper is 25 concatenated abstracts."""
    sentences = f"""SELECT md5(text) AS doc_id, text FROM (
        SELECT DISTINCT unnest(string_split(text, '. ')) AS text FROM {select_articles(data)})
        WHERE length(text) > 30 ORDER BY doc_id LIMIT"""
    papers = f"""SELECT (n % {scale_count(50)})::VARCHAR AS doc_id, string_agg(text, chr(10) ORDER BY n) AS text FROM (
        SELECT row_number() OVER (ORDER BY md5(text)) AS n, text FROM {select_articles(data)})
        WHERE n <= {25 * scale_count(50)} GROUP BY 1"""
    return {
        "sentence": f"{sentences} 1",
        "sentences": f"{sentences} {scale_count(10_000)}",
        "abstracts": select_abstracts(data, 1000),
        "papers": papers,
    }


def write_input(directory: Path, texts: str) -> int:
    """Write the files that the features read, and return the number of texts."""
    directory.mkdir()
    run_lamella(
        "query",
        f"""CREATE TABLE texts AS {texts};
        CREATE TABLE gold AS SELECT doc_id, start, stop, text[start + 1 : stop] AS mention, 'word' AS label FROM (
            SELECT doc_id, text, unnest(w.starts) AS start, unnest(w.stops) AS stop
            FROM (SELECT *, _words(text) AS w FROM texts)) WHERE stop - start > 8 OR start = 0;
        COPY texts TO '{directory}/texts.parquet'; COPY gold TO '{directory}/gold.parquet';
        COPY (FROM gold WHERE start % 5 <> 1) TO '{directory}/found.parquet'""",
    )
    rows = query(f"FROM '{directory}/texts.parquet'")
    records = (f"TY  - JOUR\nID  - {row['doc_id']}\nAB  - {' '.join(row['text'].split())}\nER  - \n" for row in rows)
    (directory / "texts.ris").write_text("\n".join(records))
    return len(rows)


def build_host_commands(sql: str) -> dict[str, Command]:
    """Return the commands that run sql in the two hosts of the extension."""
    copy = f"COPY ({sql}) TO '{OUTPUT_FILE}' (COMPRESSION zstd)"
    duckdb = Path(sys.executable).with_name("duckdb")
    return {
        "extension": [duckdb, "-unsigned", "-c", f"LOAD '{LAMELLA}.duckdb_extension'; {copy}"],
        "Python": [sys.executable, "-c", f"import lamella; lamella.connect().sql({copy!r})"],
    }


def build_commands(feature: str) -> dict[str, Command]:
    """Return the command that runs feature through each interface."""
    if feature in JOBS:
        sql, arguments = JOBS[feature]
        native_commands: dict[str, Command] = {"SQL": [LAMELLA, "query", sql, "-o", OUTPUT_FILE]}
        if arguments:
            native_commands["CLI"] = [LAMELLA, *arguments]
        return native_commands | build_host_commands(sql)
    function, options = FUNCTIONS[feature]
    # hpo_normalize takes the first 30 characters as its span.
    call = f"{function}({'text[:30]' if function == 'hpo_normalize' else 'text'}{options})"
    forms = {
        "scalar": f"SELECT doc_id, {call} AS found FROM 'texts.parquet'",
        "lateral": f"SELECT doc_id, found.* FROM 'texts.parquet', {call} AS found",
        "unnest": f"SELECT doc_id, unnest({call}, max_depth := 2) FROM 'texts.parquet'",
    }
    commands: dict[str, Command] = {form: [LAMELLA, "query", sql, "-o", OUTPUT_FILE] for form, sql in forms.items()}
    if function != "hpo_normalize":
        commands["CLI"] = [
            LAMELLA,
            "extract",
            function,
            "texts.parquet",
            "-o",
            OUTPUT_FILE,
            *["--model", "fast"] * bool(options),
        ]
    return commands | build_host_commands(forms["unnest"])


def measure_command(command: Command, directory: Path, environment: dict[str, str]) -> tuple[float, float]:
    """Run command and return its duration in seconds and its peak memory in MB."""
    for output in directory.glob("out.*"):
        output.unlink()
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=directory, env=environment, stdout=log, stderr=log)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if process.returncode:
            log.seek(0)
            raise RuntimeError(log.read().decode())
    return seconds, usage.ru_maxrss / (1e3 if sys.platform == "linux" else 1e6)


def generate_rows(data: Path, features: Sequence[str], directory: Path) -> Iterator[list[str]]:
    """Yield the table's rows. The first input measures start-up latency, which the other rates include."""
    environment = install_wheel(directory / "site")
    counts = {name: write_input(directory / name, sql) for name, sql in build_input_queries(data).items()}
    first, *others = counts
    yield [
        "Feature",
        "Interface",
        "One sentence, s",
        *(f"{counts[name]:,} {name}, a second" for name in others),
        "Peak MB",
    ]
    yield ["---"] * (len(counts) + 3)
    for feature in features:
        for interface, command in build_commands(feature).items():
            runs = {name: measure_command(command, directory / name, environment) for name in counts}
            rates = (format_number(counts[name] / runs[name][0]) for name in others)
            yield [
                feature,
                interface,
                f"{runs[first][0]:.2f}",
                *rates,
                format_number(max(peak for _, peak in runs.values())),
            ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the directory of public data sets")
    parser.add_argument("--only", nargs="+", choices=[*FUNCTIONS, *JOBS], default=[*FUNCTIONS, *JOBS])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        for cells in generate_rows(arguments.data.resolve(), arguments.only, Path(directory)):
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()

"""python -m bench: time Lamella and the baselines sequentially on this machine, and print a table."""

import argparse
from importlib import import_module
from pathlib import Path

from bench.harness import CORE_COUNT, Row, format_number

BENCHMARKS = [
    "literature",
    "extractors",
    "limit",
    "classifier",
    "dictionary",
    "normalize",
    "diagnosis",
    "reading",
    "runs",
    "memory",
    "growth",
]


def format_row(row: Row) -> str:
    """Format row as a Markdown table row."""
    baseline = (
        [row.baseline, format_number(row.baseline_value), f"{row.value / row.baseline_value:.2f}x"]
        if row.baseline
        else ["", "", ""]
    )
    return "| " + " | ".join([row.name, f"{format_number(row.value)} {row.unit}", *baseline]) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the directory of public data sets")
    parser.add_argument("--only", nargs="+", choices=[*BENCHMARKS, "gpu"], default=BENCHMARKS)
    arguments = parser.parse_args()
    if not arguments.data.is_dir():
        parser.error(f"{arguments.data} is not a directory; docs/training.md lists the data sets")
    print(f"On {CORE_COUNT} cores.\n\n| Measure | Lamella | Against | Its figure | Ratio |\n|---|---|---|---|---|")
    for benchmark in arguments.only:
        for row in import_module(f"bench.{benchmark}").run_benchmark(arguments.data.resolve()):
            print(format_row(row), flush=True)


if __name__ == "__main__":
    main()

"""Extraction over a Ray cluster. Every node needs the wheel; Ray does the scheduling and the retries."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa
import ray.data

import lamella

FUNCTIONS = ("ner", "relations", "disc_spans", "phenotypes")
READ_ROWS = 2048


def read_documents(paths: str | Sequence[str]) -> ray.data.Dataset:
    """SQL's read_documents, streamed by one task, so that a later PubMed file revises an earlier one.

    The files must be at these paths on every node.
    """
    files = [os.path.abspath(os.path.expanduser(path)) for path in ([paths] if isinstance(paths, str) else paths)]

    def read(_: object) -> Iterator[pa.Table]:
        result = lamella.connect().sql("FROM read_documents(?)", params=[files])
        reader: pa.RecordBatchReader = result.to_arrow_reader(READ_ROWS)
        for batch in reader:
            yield pa.Table.from_batches([batch])

    return ray.data.range(1).map_batches(read)


def extract(
    documents: ray.data.Dataset,
    function: str,
    *,
    text_column: str = "text",
    keep: Sequence[str] = ("doc_id",),
    workers: int | None = None,
    cpus: int = 1,
    gpus: int = 0,
    batch_size: int = 512,
    **options: Any,
) -> ray.data.Dataset:
    """The kept columns and the function's, as lamella extract gives them, in no set order.

    Each worker is an actor with cpus cores and gpus GPUs. Without a number of workers, Ray adds them while it has
    room. Options are the function's named arguments.
    """
    if function not in FUNCTIONS:
        raise ValueError(f"unknown function; choose from {', '.join(FUNCTIONS)}")
    call = ", ".join([_name(text_column), *(f"{_name(option)} := ?" for option in options)])
    columns = [*map(_name, [keep] if isinstance(keep, str) else keep), f"unnest({function}({call}), max_depth := 2)"]
    return documents.repartition(target_num_rows_per_block=batch_size).map_batches(
        _Worker,
        fn_constructor_args=(f"SELECT {', '.join(columns)} FROM batch", list(options.values()), cpus, gpus),
        compute=ray.data.ActorPoolStrategy(size=workers),
        batch_size=batch_size,
        batch_format="pyarrow",
        num_cpus=cpus,
        num_gpus=gpus,
    )


def _name(column: str) -> str:
    return '"' + column.replace('"', '""') + '"'


class _Worker:
    def __init__(self, query: str, values: list[Any], cpus: int, gpus: int) -> None:
        os.environ |= {"LAMELLA_THREADS": str(cpus), "LAMELLA_DEVICE": "cuda" if gpus else "cpu"}
        self.connection, self.query, self.values = lamella.connect(config={"threads": cpus}), query, values

    def __call__(self, batch: pa.Table) -> pa.Table:
        return self.connection.register("batch", batch).sql(self.query, params=self.values).to_arrow_table()

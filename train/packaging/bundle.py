"""Reads and writes a bundle's files, manifest and model card."""

import hashlib
import json
import shlex
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import nn

from train.common.encoder import Encoder
from train.common.engine import REPOSITORY, Row, query
from train.packaging import export
from train.packaging.quantize import quantize

FORMAT = 2
THRESHOLDS = [round(0.05 * step, 2) for step in range(2, 15)]
SHARED = REPOSITORY / "models" / "builtin" / "shared"


def build_classes(descriptions: Mapping[str, str], threshold: float) -> list[Row]:
    """Return a manifest's label or predicate entries."""
    return [
        {"name": name, "description": description, "threshold": threshold} for name, description in descriptions.items()
    ]


def export_vocabulary(encoder: Encoder) -> dict[str, bytes]:
    """Serialize the tokenizer and the embeddings."""
    return {
        "tokenizer.json": encoder.tokenizer.serialize(),
        "embeddings.bin": export.serialize_table(encoder.embeddings),
    }


def export_encoder(
    encoder: Encoder,
    sequences: Sequence[Sequence[int]],
    module: nn.Module | None = None,
    segment_starts: Sequence[int] | None = None,
    quantized: bool = True,
) -> bytes:
    """Quantize encoder in place, calibrated on sequences, and export it as the engine's Encoder.

    module may wrap encoder to return one vector per sequence. If segment_starts gives the offset of each sequence's
    second text, the graph also takes token types.
    """
    wrapper = module or encoder

    def build_inputs(i: int) -> dict[str, torch.Tensor]:
        length = len(sequences[i])
        tokens, mask = (tensor[:, :length] for tensor in encoder.pad([sequences[i]]))
        types = {"types": (torch.arange(length)[None] >= segment_starts[i]).long()} if segment_starts else {}
        return {"tokens": tokens, "mask": mask, **types}

    if quantized:
        quantize(wrapper, lambda: [wrapper(*build_inputs(i).values()) for i in range(len(sequences))])
    inputs = {name: (value.repeat_interleave(2, 0), export.SEQUENCES) for name, value in build_inputs(0).items()}
    return export.export_graph(
        wrapper, inputs, {"states": export.SEQUENCES if wrapper(*build_inputs(0).values()).dim() == 3 else {0: "batch"}}
    )


def build_shared_path(name: str, sha256: str) -> Path:
    """Return the path of a file that several built-in bundles list."""
    return SHARED / f"{sha256[:12]}-{Path(name).name}"


def write_bundle(directory: Path, manifest: Mapping[str, Any], files: Mapping[str, bytes]) -> None:
    """Write files and a manifest that lists them. A built-in bundle omits files identical to those in SHARED."""
    directory.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        shared = build_shared_path(name, hashlib.sha256(data).hexdigest())
        if directory.resolve().parent == SHARED.parent and shared.exists():
            (directory / name).unlink(missing_ok=True)
        else:
            (directory / name).parent.mkdir(exist_ok=True)
            (directory / name).write_bytes(data)
    hashes = {name: hashlib.sha256(data).hexdigest() for name, data in sorted(files.items())}
    write_manifest(directory, {"format": FORMAT, **manifest, "files": hashes})


def add_file(directory: Path, name: str, data: bytes) -> None:
    """Add a file to an existing bundle."""
    (directory / name).write_bytes(data)
    manifest = read_manifest(directory)
    manifest["files"][name] = hashlib.sha256(data).hexdigest()
    write_manifest(directory, manifest)


def find_directory(model: str | Path) -> Path:
    """Resolve model, a bundle's directory or a built-in bundle's name, to a directory."""
    for directory in Path(model), SHARED.parent / model:
        if (directory / "manifest.json").exists():
            return directory
    raise SystemExit(f"{model} is not a bundle's directory, a built-in bundle's name or a finished run's --work")


def find_file(directory: Path, name: str) -> Path:
    """Return the path of a bundle's file, falling back to SHARED."""
    path = directory / name
    return path if path.exists() else build_shared_path(name, read_manifest(directory)["files"][name])


def read_file(directory: Path, name: str) -> bytes:
    return find_file(directory, name).read_bytes()


def read_manifest(directory: Path) -> dict[str, Any]:
    """Read a bundle's manifest."""
    return dict(json.loads((directory / "manifest.json").read_text()))


def write_manifest(directory: Path, manifest: Mapping[str, Any]) -> None:
    """Write a bundle's manifest."""
    (directory / "manifest.json").write_text(json.dumps(manifest, indent=1, ensure_ascii=False) + "\n")


def tune_threshold(directory: Path, class_key: str, script: str, scorers: Sequence[str], slack: float = 0) -> None:
    """Set the threshold of every entry in manifest[class_key] to the one that maximizes the scorers' mean micro F1.

    script creates the table predicted at the lowest threshold. Each scorer is a SQL call with {} for a table name.
    The lowest threshold whose F1 is within slack of the best is chosen.
    """
    selects = []
    for i, threshold in enumerate(THRESHOLDS):
        script += f"CREATE TABLE above_{i} AS FROM predicted WHERE score >= {threshold};"
        calls = (scorer.replace("{}", f"above_{i}") for scorer in scorers)
        selects += [f"SELECT {i} AS i, f1 FROM {call} WHERE class = 'micro'" for call in calls]
    rows = query(f"{script} SELECT avg(f1) AS f1 FROM ({' UNION ALL '.join(selects)}) GROUP BY i ORDER BY i")
    f1 = [row["f1"] or 0 for row in rows]
    print(f"held-out F1 by threshold of {class_key}:", {t: round(f, 3) for t, f in zip(THRESHOLDS, f1, strict=True)})
    # The curve is noisy, so smooth it over adjacent thresholds.
    padded = [f1[0], *f1, f1[-1]]
    smoothed = [(sum(padded[i : i + 3]) + f1[i]) / 4 for i in range(len(f1))]
    best = next(i for i, value in enumerate(smoothed) if value >= max(smoothed) - slack)
    manifest = read_manifest(directory)
    for entry in manifest[class_key]:
        entry["threshold"] = THRESHOLDS[best]
    write_manifest(directory, manifest)


def write_card(
    directory: Path, summary: str, base_model: str, credit: str, scores: Sequence[Row], method: str, commands: str = ""
) -> None:
    """Write README.md. scores are rows of a table, and method says how they were measured.

    commands, for a model of several stages, replaces the current command line.
    """
    module = getattr(sys.modules["__main__"].__spec__, "name", "train").removesuffix(".__main__")
    command = commands.strip() or shlex.join(["python", "-m", module, *sys.argv[1:]])
    table = [list(scores[0]), ["---"] * len(scores[0]), *(row.values() for row in scores)]
    lines = "\n".join(
        "| " + " | ".join(f"{c:.3f}" if isinstance(c, float) else str(c) for c in row) + " |" for row in table
    )
    (directory / "README.md").write_text(
        f"# {directory.resolve().name}\n\n{summary}\n\nBase model: `{base_model}`.\n\n"
        f"## Data and licences\n\n{credit.strip()}\n\n"
        f"## Command\n\n```sh\n{command}\n```\n\n## Scores\n\n{method}\n\n{lines}\n"
    )

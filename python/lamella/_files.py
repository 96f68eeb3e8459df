"""Where the native parts are."""

import os
from importlib.util import find_spec
from pathlib import Path

PROGRAM = Path(__file__).parent / "bin" / "lamella"
EXTENSION = PROGRAM.with_suffix(".duckdb_extension")


def locate_onnxruntime() -> None:
    """Point the native parts at the library in the onnxruntime wheel, unless the user has named another."""
    package = find_spec("onnxruntime")
    if not package or not package.origin:
        raise ImportError("lamella needs onnxruntime; run pip install onnxruntime")
    library = max(Path(package.origin).parent.glob("capi/libonnxruntime.*"))
    os.environ.setdefault("LAMELLA_ONNXRUNTIME", str(library))

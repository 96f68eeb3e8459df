"""Highlighted documents, for a notebook."""

import html
import json
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from lamella._files import PROGRAM, locate_onnxruntime


@dataclass(frozen=True)
class Page:
    """The page that lamella view writes. A notebook shows it inline, and then holds the documents' text."""

    html: str = field(repr=False)
    height: int = 600

    def _repr_html_(self) -> str:
        style = f"width: 100%; height: {self.height:d}px; border: 0"
        # Saving corrections is a download, and a link to a public page opens a new tab.
        sandbox = "allow-scripts allow-downloads allow-modals allow-popups allow-popups-to-escape-sandbox"
        return f'<iframe sandbox="{sandbox}" style="{style}" srcdoc="{html.escape(self.html)}"></iframe>'


def view(documents: Any, function: str, *, height: int = 600, **options: str) -> Page:
    """Show what ner, relations, disc_spans or phenotypes finds.

    documents is a text, a list of texts, a mapping of ids to texts, a pandas DataFrame or a DuckDB relation.
    Options are the command's flags, such as model, title, text_column and id_column.
    """
    locate_onnxruntime()
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    lines = "".join(json.dumps(row, default=str) + "\n" for row in _rows(documents))
    command = [str(PROGRAM), "view", f"--extract={function}", *flags, "-"]
    done = subprocess.run(command, input=lines.encode(), capture_output=True)
    if done.returncode:
        raise ValueError(done.stderr.decode().strip())
    return Page(done.stdout.decode(), height)


def _rows(documents: Any) -> Iterable[Mapping[str, Any]]:
    if hasattr(type(documents), "fetchall"):
        return (dict(zip(documents.columns, row, strict=True)) for row in documents.fetchall())
    if hasattr(type(documents), "to_json"):
        return list(json.loads(documents.to_json(orient="records", date_format="iso")))
    if not isinstance(documents, Mapping):
        documents = dict(enumerate([documents] if isinstance(documents, str) else documents, 1))
    return ({"doc_id": str(doc_id), "text": text} for doc_id, text in documents.items())

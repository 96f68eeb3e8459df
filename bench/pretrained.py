"""Exports a BERT-style model as a directory for lamella models add."""

from pathlib import Path
from typing import Any

import torch

INPUTS = ["input_ids", "attention_mask", "token_type_ids"]


class _Graph(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, ids: torch.Tensor, mask: torch.Tensor, types: torch.Tensor) -> Any:
        return self.model(input_ids=ids, attention_mask=mask, token_type_ids=types)[0]


def export_model(model: Any, tokenizer: Any, directory: Path) -> None:
    """Write model and tokenizer in optimum's layout."""
    sample = tokenizer(["a b", "c d e"], padding=True, return_tensors="pt")
    output = "logits" if hasattr(model, "classifier") else "last_hidden_state"
    model.config.architectures = [type(model).__name__]
    model.config.save_pretrained(directory)
    tokenizer.save_pretrained(directory)
    torch.onnx.export(
        _Graph(model).eval(),
        (sample["input_ids"], sample["attention_mask"], torch.zeros_like(sample["input_ids"])),
        directory / "model.onnx",
        input_names=INPUTS,
        output_names=[output],
        dynamic_axes={name: {0: "batch", 1: "length"} for name in [*INPUTS, output]},
        dynamo=False,
    )

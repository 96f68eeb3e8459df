"""Exports modules as ONNX graphs and matrices as the engine's lookup tables."""

import io
import struct
import warnings
from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface, AttentionMaskInterface, PreTrainedModel

from train.packaging.fusion import optimize_graph
from train.packaging.quantize import quantize_rows

Axes = Mapping[int, str]
SEQUENCES: Axes = {0: "batch", 1: "length"}
# Other families add a bias for relative positions, which the fused attention has no input for.
PLAIN_ATTENTION = {"bert", "distilbert", "electra", "roberta", "xlm-roberta"}


class _Attention(torch.autograd.Function):
    """onnxruntime's fused attention, on [batch, length, width]."""

    @staticmethod
    def forward(_: Any, query: Tensor, key: Tensor, value: Tensor, mask: Tensor, heads: int, scale: float) -> Tensor:
        q, k, v = (x.unflatten(2, (heads, -1)).transpose(1, 2) for x in (query, key, value))
        attended = nn.functional.scaled_dot_product_attention(q, k, v, mask.bool()[:, None, None], scale=scale)
        return attended.transpose(1, 2).flatten(2)

    @staticmethod
    def symbolic(graph: Any, query: Any, key: Any, value: Any, mask: Any, heads: int, scale: float) -> Any:
        no_bias = graph.op("prim::Constant")
        no_bias.setType(torch._C.OptionalType.ofTensor())
        inputs = query, key, value, no_bias, mask
        return graph.op("com.microsoft::MultiHeadAttention", *inputs, num_heads_i=heads, scale_f=scale).setType(
            query.type()
        )


def _fused_attention(
    _: nn.Module, query: Tensor, key: Tensor, value: Tensor, attention_mask: Tensor, scaling: float, **__: Any
) -> tuple[Tensor, None]:
    flat = (x.transpose(1, 2).flatten(2) for x in (query, key, value))
    return _Attention.apply(*flat, attention_mask.int(), int(query.shape[1]), scaling), None


AttentionInterface.register("fused", _fused_attention)
AttentionMaskInterface.register("fused", lambda attention_mask, **_: attention_mask)


def export_graph(module: nn.Module, inputs: Mapping[str, tuple[Tensor, Axes]], outputs: Mapping[str, Axes]) -> bytes:
    """Export module. Each input has an example and its variable axes, in the order of forward's arguments."""
    transformers: list[Any] = [
        m for m in module.modules() if isinstance(m, PreTrainedModel) and m.config.model_type in PLAIN_ATTENTION
    ]
    for transformer in transformers:
        transformer.set_attn_implementation("fused")
    file = io.BytesIO()
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            module.eval(),
            tuple(example for example, _ in inputs.values()),
            file,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes={**{name: axes for name, (_, axes) in inputs.items()}, **outputs},
            opset_version=17,
            custom_opsets={"com.microsoft": 1} if transformers else {},
            dynamo=False,
        )
    return optimize_graph(file.getvalue())


def serialize_table(matrix: Tensor) -> bytes:
    """Serialize matrix: row and column counts, a float32 scale per row, then the rows as int8."""
    values, scales = quantize_rows(matrix.detach().float())
    return struct.pack("<ii", *matrix.shape) + scales.numpy().astype("<f4").tobytes() + values.numpy().tobytes()

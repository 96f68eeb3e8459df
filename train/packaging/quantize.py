"""8-bit layers with static scales, so that a row's output does not depend on its batch.

They export as QuantizeLinear and DequantizeLinear around a float MatMul. onnxruntime turns that into an integer
MatMul on a CPU, and into float weights on a GPU, so one graph serves both.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

CALIBRATION_ROWS = 4096
# Without VNNI, x86's fast integer product adds two products in 16 bits, which saturates with 8-bit weights.
WEIGHT_BITS = 7


def quantize_rows(matrix: Tensor, bits: int = 8) -> tuple[Tensor, Tensor]:
    """Quantize each row to signed integers of the given bit width. Return the values and per-row scales."""
    scales = matrix.abs().amax(1).clamp(min=1e-8) / ((1 << bits - 1) - 1)
    return (matrix / scales[:, None]).round().to(torch.int8), scales


class _QuantizedMatMul(torch.autograd.Function):
    @staticmethod
    def forward(_: Any, x: Tensor, scale: Tensor, zero: Tensor, weight: Tensor, scales: Tensor) -> Tensor:
        rounded = ((x / scale).round() + zero).clamp(0, 255) - zero
        return (rounded * scale) @ (weight * scales)

    @staticmethod
    def symbolic(graph: Any, x: Any, scale: Any, zero: Any, weight: Any, scales: Any) -> Any:
        rounded = graph.op("DequantizeLinear", graph.op("QuantizeLinear", x, scale, zero), scale, zero)
        return graph.op("MatMul", rounded, graph.op("DequantizeLinear", weight, scales, axis_i=1))


class QuantizedLinear(nn.Module):
    """A linear layer whose input is clipped to the range that minimizes the quantization error on sample."""

    def __init__(self, layer: nn.Linear, sample: Tensor) -> None:
        super().__init__()
        self.scale, self.zero = _calibrate_input(sample, layer.weight.data)
        rounded = ((sample / self.scale).round() + self.zero).clamp(0, 255).sub(self.zero) * self.scale
        weight, self.scales = quantize_rows(layer.weight.data, WEIGHT_BITS)
        self.weight = weight.T.contiguous()
        # Correct the bias for the mean quantization error.
        self.bias = layer(sample.mean(0)).detach() - rounded.mean(0) @ (self.weight * self.scales)

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = _QuantizedMatMul.apply(x, self.scale, self.zero, self.weight, self.scales) + self.bias
        return y


def _calibrate_input(sample: Tensor, weight: Tensor) -> tuple[Tensor, Tensor]:
    candidates = []
    for fraction in (1, 0.8, 0.6, 0.45, 0.3, 0.2):
        low, high = sample.min().clamp(max=0), sample.max().clamp(min=1e-6)
        clip_limit = fraction * torch.maximum(-low, high)
        low, high = torch.maximum(low, -clip_limit), torch.minimum(high, clip_limit)
        scale = (high - low) / 255
        zero = (-low / scale).round()
        error = (((sample / scale).round() + zero).clamp(0, 255) - zero) * scale - sample
        candidates.append((float(error.square().mean(0).sum()), scale, zero.to(torch.uint8)))
    return min(candidates, key=lambda candidate: candidate[0])[1:]


def quantize(model: nn.Module, calibrate: Callable[[], object], min_weights: int = 1 << 15) -> None:
    """Replace model's large linear layers, in place. calibrate must run it on typical input, without padding."""
    samples: dict[nn.Module, list[Tensor]] = {}
    layers = {n: m for n, m in model.named_modules() if isinstance(m, nn.Linear) and m.weight.numel() >= min_weights}

    def record_input(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        samples.setdefault(layer, []).append(inputs[0].detach().flatten(0, -2))

    hooks = [layer.register_forward_pre_hook(record_input) for layer in layers.values()]
    with torch.no_grad():
        calibrate()
        for hook in hooks:
            hook.remove()
        for name, layer in layers.items():
            if layer in samples:
                rows = torch.cat(samples.pop(layer))
                model.set_submodule(name, QuantizedLinear(layer, rows[:: -(-len(rows) // CALIBRATION_ROWS)]))


class _CompressedMatMul(torch.autograd.Function):
    @staticmethod
    def forward(_: Any, x: Tensor, weight: Tensor, scales: Tensor) -> Tensor:
        return x @ (weight * scales)

    @staticmethod
    def symbolic(graph: Any, x: Any, weight: Any, scales: Any) -> Any:
        return graph.op("MatMul", x, graph.op("Mul", graph.op("Cast", weight, to_i=1), scales))


class _CompressedLinear(nn.Module):
    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        weight, self.scales = quantize_rows(layer.weight.data)
        self.bytes, self.bias = weight.T.contiguous(), layer.bias
        self.weight = self.scales  # T5 reads weight.dtype

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = _CompressedMatMul.apply(x, self.bytes, self.scales)
        return y if self.bias is None else y + self.bias


def compress_weights(model: nn.Module) -> None:
    """Store model's linear weights as int8, in place, to fit ONNX's 2 GB limit. They are dequantized on load."""
    for name, layer in list(model.named_modules()):
        if isinstance(layer, nn.Linear):
            model.set_submodule(name, _CompressedLinear(layer))

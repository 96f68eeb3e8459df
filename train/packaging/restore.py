"""The inverse of export: float weights from a bundle's graphs and tables."""

import re
import struct

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor

from train.packaging.fusion import FUSED_PROJECTIONS


def read_table(data: bytes) -> Tensor:
    """Deserialize the output of export.serialize_table."""
    row_count, width = struct.unpack_from("<ii", data)
    scales = np.frombuffer(data, "<f4", row_count, 8)
    return torch.from_numpy(np.frombuffer(data, np.int8, offset=8 + 4 * row_count).reshape(-1, width) * scales[:, None])


def read_weights(graph_file: bytes) -> dict[str, Tensor]:
    """A state dict, with quantized layers converted to floats. The exporter names a node by its module's path."""
    graph = onnx.load_from_string(graph_file).graph
    constants = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    for node in graph.node:
        if node.op_type == "Constant":
            constants[node.output[0]] = numpy_helper.to_array(node.attribute[0].t)
        elif node.op_type == "Identity" and node.input[0] in constants:
            constants[node.output[0]] = constants[node.input[0]]
        elif node.op_type == "DequantizeLinear" and node.input[0] in constants:
            constants[node.output[0]] = constants[node.input[0]] * constants[node.input[1]]
    weights = {name: value for name, value in constants.items() if not name.startswith("/")}
    addends = {
        name: constants[other]
        for node in graph.node
        if node.op_type == "Add"
        for name, other in (node.input, node.input[::-1])
        if other in constants
    }
    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1] in constants:
            path = re.sub(r"/MatMul\w*$", "", node.name).strip("/").replace("/", ".")
            parent, _, name = path.rpartition(".")
            paths = (
                [f"{parent}.{part}" for part in FUSED_PROJECTIONS] if name == "_".join(FUSED_PROJECTIONS) else [path]
            )
            for parameter, value in [("weight", constants[node.input[1]].T), ("bias", addends.get(node.output[0]))]:
                if value is not None:
                    weights |= zip((f"{p}.{parameter}" for p in paths), np.split(value, len(paths)), strict=True)
    return {name: torch.tensor(value) for name, value in weights.items()}

"""Rewrites of an exported encoder graph that onnxruntime does not make by itself."""

import numpy as np
import onnx
from onnx import GraphProto, NodeProto, helper, numpy_helper

FUSED_PROJECTIONS = "query", "key", "value"


def optimize_graph(exported: bytes) -> bytes:
    """Apply the rewrites, and drop the nodes and weights that they leave unused."""
    model = onnx.load_from_string(exported)
    _bypass_head_reshapes(model.graph)
    _fuse_projections(model.graph)
    _remove_unused_nodes(model.graph)
    return bytes(model.SerializeToString())


def _index_producers(graph: GraphProto) -> dict[str, NodeProto]:
    return {name: node for node in graph.node for name in node.output}


def _bypass_head_reshapes(graph: GraphProto) -> None:
    """Skip the split into heads and back around fused attention, which does that itself."""
    producers = _index_producers(graph)
    attention_outputs = {node.output[0] for node in graph.node if node.op_type == "MultiHeadAttention"}

    def skip_reshapes(name: str) -> str:
        return (
            skip_reshapes(producers[name].input[0])
            if name in producers and producers[name].op_type == "Reshape"
            else name
        )

    for node in graph.node:
        for i, name in enumerate(node.input):
            if (node.op_type == "MultiHeadAttention" and i < 3) or skip_reshapes(name) in attention_outputs:
                node.input[i] = skip_reshapes(name)


def _fuse_projections(graph: GraphProto) -> None:
    """Replace the quantized products for query, key and value, which share an input, with one product and a split."""
    producers, initializers = _index_producers(graph), {tensor.name: tensor for tensor in graph.initializer}

    def get_constant(name: str) -> np.ndarray:
        if name in initializers:
            return numpy_helper.to_array(initializers[name])
        node = producers[name]
        return get_constant(node.input[0]) if node.op_type == "Identity" else numpy_helper.to_array(node.attribute[0].t)

    for index in reversed([i for i, node in enumerate(graph.node) if node.op_type == "MultiHeadAttention"]):
        attention = graph.node[index]
        additions = [producers[name] for name in attention.input[:3]]
        products = [producers.get(addition.input[0]) for addition in additions]
        if not all(product and product.op_type == "MatMul" for product in products):
            continue  # float layers
        weights = [producers[producers[addition.input[0]].input[1]] for addition in additions]
        path = f"{attention.name.rpartition('/')[0]}/{'_'.join(FUSED_PROJECTIONS)}"
        for part, nodes, position in [("weight", weights, 0), ("scales", weights, 1), ("bias", additions, 1)]:
            joined = np.concatenate([get_constant(node.input[position]) for node in nodes], -1)
            graph.initializer.append(numpy_helper.from_array(joined, f"{path}/{part}"))
        parts = [f"{path}/{part}" for part in FUSED_PROJECTIONS]
        shared_input = producers[additions[0].input[0]].input[0]
        attention.input[:3] = parts
        for node in reversed(
            [
                helper.make_node("DequantizeLinear", [f"{path}/weight", f"{path}/scales"], [f"{path}/floats"], axis=1),
                helper.make_node("MatMul", [shared_input, f"{path}/floats"], [f"{path}/product"], f"{path}/MatMul"),
                helper.make_node("Add", [f"{path}/product", f"{path}/bias"], [f"{path}/sum"]),
                helper.make_node("Split", [f"{path}/sum"], parts, axis=2),
            ]
        ):
            graph.node.insert(index, node)


def _remove_unused_nodes(graph: GraphProto) -> None:
    used = {output.name for output in graph.output}
    for i in reversed(range(len(graph.node))):
        if used.isdisjoint(graph.node[i].output):
            del graph.node[i]
        else:
            used.update(graph.node[i].input)
    for i in reversed(range(len(graph.initializer))):
        if graph.initializer[i].name not in used:
            del graph.initializer[i]

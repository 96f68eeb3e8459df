"""The shipped graphs use only operators that onnxruntime's CUDA provider supports."""

import onnxruntime
import pytest
from onnx import load

from train.packaging.bundle import SHARED

# Operators with a CUDA kernel, in onnxruntime-gpu 1.32.
CUDA_OPERATORS = set(
    """Add Cast Clip Concat ConstantOfShape CumSum DequantizeLinear Div Equal Expand Gather GatherElements
    Gemm Greater Identity LSTM LayerNormalization Log MatMul Max Min Mul MultiHeadAttention Pow
    QuantizeLinear Range ReduceMax ReduceSum Relu Reshape ScatterElements Shape Sigmoid Slice Softmax Split
    Squeeze Sub Transpose Unsqueeze Where""".split()  # noqa: SIM905
)


@pytest.mark.parametrize("path", sorted(SHARED.parent.glob("*/*.onnx")), ids=lambda p: f"{p.parent.name}/{p.name}")
def test_all_operators_have_cuda_kernels(path, tmp_path):
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.disable_quant_qdq", "1")
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(tmp_path / "graph.onnx")
    onnxruntime.InferenceSession(path, options)
    assert {node.op_type for node in load(tmp_path / "graph.onnx").graph.node} <= CUDA_OPERATORS

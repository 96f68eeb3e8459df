"""From a trained model to a bundle, and back: quantization, ONNX graphs, manifests and cards."""

"""Training and ONNX export. Nothing here runs at query time."""

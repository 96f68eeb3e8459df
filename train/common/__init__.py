"""Code shared by the training commands: the engine client, the encoder and the training loop."""

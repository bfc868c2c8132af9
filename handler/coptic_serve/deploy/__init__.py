"""Convert a checkpoint, build the archive, and start and stop TorchServe."""

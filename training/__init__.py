"""The recipe for the bundled model."""

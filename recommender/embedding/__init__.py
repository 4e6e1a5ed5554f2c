"""Turns texts into vectors: the encoder, its engines and the download of a model."""

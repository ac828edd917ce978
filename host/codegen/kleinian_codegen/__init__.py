"""Writes the generated C sources of the library. It needs only kleinian_model."""

"""Writes the generated C sources of the library. It needs no third-party package."""

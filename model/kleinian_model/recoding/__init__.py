"""Rewrites scalars as sums of Kleinian terms. docs/design/converter.md has the methods."""

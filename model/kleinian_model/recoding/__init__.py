"""Rewrites scalars as sums of Kleinian terms. docs/converter.md has the methods and proofs."""

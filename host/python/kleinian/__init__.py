"""Scalar multiplication, ECDH and ECDSA on binary elliptic curves."""

"""The mathematics in plain Python: curve table, affine reference and recoders."""

"""The microcode compiler, and the generators of each build's constants."""

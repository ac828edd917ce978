"""Keeps the released command `python -m kleinian_microcode.model_cache` working."""

from kleinian_builder.model_cache import main

if __name__ == "__main__":
    main()

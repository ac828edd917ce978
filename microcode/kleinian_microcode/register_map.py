"""Keeps the released command `python -m kleinian_microcode.register_map` working."""

from kleinian_builder.register_map import main

if __name__ == "__main__":
    main()

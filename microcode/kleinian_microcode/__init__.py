"""The instruction set, the programs, their compiler and its simulator."""

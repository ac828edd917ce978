"""A RISC-V system with the core, in simulation."""

"""The generated SystemVerilog: one module here for each package of constants."""

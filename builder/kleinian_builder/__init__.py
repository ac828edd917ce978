"""Turns a build into SystemVerilog packages, exports and simulation models; installs the tools."""

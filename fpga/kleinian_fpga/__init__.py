"""From a build to a bitstream, with Yosys and nextpnr."""

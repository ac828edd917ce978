"""The core in a LiteX SoC: firmware in LiteX's simulator, and a route for a ULX3S."""

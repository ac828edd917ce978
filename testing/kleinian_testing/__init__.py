"""What the tests, proofs and measurements of several folders share. It is not installed by pip."""

"""The compiler's back end for the `stream` profile, with its programs and its simulator."""

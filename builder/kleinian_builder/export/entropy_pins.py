"""Fits the entropy pins of a top level to the build that is exported.

In the hand-written RTL they have default values, so that an instance may leave them out. Some tools
refuse such a value. So an export has plain pins if the build takes entropy, and none if not.
"""

import re

from kleinian_model.profiles import Build

_PINS = re.compile(r",(?P<comment> +//.*)?\n\n +//.*\n.* entropy_valid_i =.*\n.* entropy_i =.*\n")
_DEFAULT = re.compile(r"( entropy_(?:valid_)?i) = [\w']+")
_CONNECTION = re.compile(r"\.entropy_(?:valid_)?i\b")


def fitted(source: str, build: Build) -> str:
    if build.takes_entropy:
        return _DEFAULT.sub(r"\1", source)
    source, found = _PINS.subn(r"\g<comment>\n", source)
    return _CONNECTION.sub(r"\g<0>('0)", source) if found else source

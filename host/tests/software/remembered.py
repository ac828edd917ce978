"""Runs pytest, and keeps the results of the model's arithmetic in a file for the next run.

    remembered.py FILE PYTEST-ARGUMENTS...

Under an emulator, Python would spend ten minutes on the expected values. A native run before it
computes them in one."""

import pickle
import sys
from functools import wraps
from pathlib import Path

import pytest
from kleinian_model.curve import Curve
from kleinian_model.field import Field
from kleinian_model.k4 import QuadraticField

path = Path(sys.argv[1])
known = pickle.loads(path.read_bytes()) if path.exists() else {}
depth = 0


def remember(method):
    """Only outermost calls are kept, since the next run will make no others."""

    @wraps(method)
    def remembering(*arguments, **options):
        global depth
        if depth:
            return method(*arguments, **options)
        key = method.__qualname__, arguments, *options.items()
        if key not in known:
            depth += 1
            try:
                known[key] = method(*arguments, **options)
            finally:
                depth -= 1
        return known[key]

    return remembering


for owner in Curve, Field, QuadraticField:
    for name in {"add", "multiply", "lift", "mul", "square", "inverse", "half_trace"} & {
        *vars(owner)
    }:
        setattr(owner, name, remember(getattr(owner, name)))

status = pytest.main(sys.argv[2:])
path.write_bytes(pickle.dumps(known))
sys.exit(status)

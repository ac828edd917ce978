import pytest

from .c_library import BUILD, Engine, load
from .programs import PRESENT


@pytest.fixture(scope="session")
def library():
    """With the toy curves built in."""
    return load(BUILD / "toy/libkleinian.so")


@pytest.fixture(params=PRESENT)
def engine(request, library, curve):
    return Engine(library, request.param, curve)


@pytest.fixture
def portable(library, curve):
    return Engine(library, "portable", curve)

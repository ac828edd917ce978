import pytest

from .command import PROGRAMS, OpenSsl


@pytest.fixture(params=PROGRAMS)
def plain(request, tmp_path):
    """Each `openssl` program, without the provider."""
    (tmp_path / "message").write_text("a message\n")
    return OpenSsl(PROGRAMS[request.param](), tmp_path)


@pytest.fixture
def ours(plain):
    """The same program and folder, with the provider preferred."""
    return plain.with_provider()

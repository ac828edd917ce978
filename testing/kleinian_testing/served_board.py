"""`kleinian serve` in a process of its own."""

import os
import subprocess
import sys
from contextlib import contextmanager


@contextmanager
def served_board(directory, **variables):
    """The address of a K-163 board with four key slots."""
    port = directory / "core.port"
    command = [sys.executable, "-m", "kleinian", "serve", port, "--curve", "K-163"]
    with subprocess.Popen(
        [*command, "--set", "keys=4"], env=os.environ | variables, stdout=subprocess.PIPE
    ) as server:
        try:
            assert os.fsencode(port) in server.stdout.readline()
            yield f"serial:{port}"
        finally:
            server.terminate()
    assert server.returncode == 0 and not port.is_symlink()

"""A device that computes the wrong point gets no signature released."""

import kleinian
import pytest
from cryptography.hazmat.primitives import hashes
from kleinian import ec
from kleinian_testing.spoiled_model import spoiled_core


@pytest.mark.parametrize("deterministic", [True, False])
def test_sign_raises(tmp_path, deterministic):
    with kleinian.open_device(spoiled_core(tmp_path)) as core:
        key = ec.generate_private_key("K-163").on(core)
        with pytest.raises(kleinian.DeviceError, match="failed its own check"):
            key.sign(b"message", ec.ECDSA(hashes.SHA256(), deterministic))


def test_the_command_fails_and_writes_nothing(cli, folder, monkeypatch):
    address = spoiled_core(folder)
    monkeypatch.setattr("kleinian.cli.engines.simulator", lambda *_: kleinian.open_device(address))
    cli("keygen --curve K-163 -o key.pem")
    run = cli("sign --key key.pem --device sim -o signature -", stdin=b"message", status=3)
    assert "failed its own check" in run.error
    assert not run.data and not (folder / "signature").exists()

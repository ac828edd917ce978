"""The provider on simulated cores, sound and faulty."""

import os

import pytest
from kleinian_builder.model_cache import model_path
from kleinian_model.profiles import make_build
from kleinian_testing.bus_host import Host
from kleinian_testing.serial_line import Bridge, Line

from .command import simulated, threads_program, unreliable
from .scenarios import EVERYDAY_WORK, everyday_commands, handshake


def test_everyday_commands_run_on_the_core(plain):
    ours = plain.with_provider(device := simulated("K-163"))
    everyday_commands(ours, plain, "sect163k1")
    assert ours.work(device) == [f"{operation} sect163k1" for operation in EVERYDAY_WORK]


def test_a_server_on_the_core_completes_a_k283_handshake(plain):
    server = plain.with_provider(device := simulated("K-283"))
    transcript = handshake(server, plain, "sect283k1", "sect283k1")
    assert "TLSv1.2" in transcript and "ECDHE-ECDSA" in transcript and "sect283k1" in transcript
    assert set(server.work(device)) >= {f"{step} sect283k1" for step in ("keygen", "sign", "ecdh")}


def test_the_environment_wins_over_the_configuration(plain):
    ours = plain.with_provider("sim:absent", KLEINIAN_DEVICE=(device := simulated("K-163")))
    ours.keygen("a", "K-163")
    assert ours.work(device) == ["keygen sect163k1"]


def assert_every_operation_fails(ours, plain, curve, reason):
    plain.keygen("a", curve)
    plain("dgst -sha256 -sign a.key -out sig message")
    for line in [
        f"genpkey -algorithm EC -pkeyopt group:{curve}",
        "pkeyutl -derive -inkey a.key -peerkey a.pub",
        "dgst -sha256 -sign a.key message",
        "dgst -sha256 -verify a.pub -signature sig message",
    ]:
        assert reason in ours.fails(line)


def test_a_curve_that_the_core_lacks_goes_to_software_only_when_allowed(plain):
    device = simulated("K-163")
    assert_every_operation_fails(plain.with_provider(device), plain, "B-163", "another curve")
    ours = plain.with_provider(device, KLEINIAN_OTHER_CURVES="soft")
    ours.keygen("a", "B-163")
    assert ours.work("soft") == ["keygen sect163r2"]
    ours.keygen("a", "K-163")
    assert ours.work(device) == ["keygen sect163k1"]


@pytest.mark.parametrize("device", ["sim:./absent", "serial:./absent", "uio:./absent", "absent"])
def test_a_missing_device_fails_our_curves_and_no_others(plain, device):
    ours = plain.with_provider(device)
    assert_every_operation_fails(ours, plain, "K-163", "absent")
    ours.keygen("a", "P-256")


def test_a_serial_port_that_never_answers_is_an_error(plain):
    terminal, port = os.openpty()
    try:
        ours = plain.with_provider(f"serial:{os.ttyname(port)}")
        assert "answer" in ours.fails("genpkey -algorithm EC -pkeyopt group:K-163")
    finally:
        os.close(terminal)
        os.close(port)


def test_a_core_that_is_reset_while_it_works_fails_the_operation(plain, tmp_path):
    ours = plain.with_provider(unreliable(tmp_path, "K-163", period=1))
    assert_every_operation_fails(ours, plain, "K-163", "aborted")


def test_threads_share_one_core(tmp_path):
    program = threads_program(tmp_path).with_provider(device := simulated("K-163"))
    assert program("K-163") == "80 0\n"
    assert len(program.work(device)) == 80


def test_a_child_that_is_forked_while_a_thread_signs_gets_a_core_of_its_own(tmp_path):
    assert threads_program(tmp_path).with_provider(simulated("K-163"))("K-163 fork") == "6 0\n"


def test_such_a_child_gets_an_error_while_the_parent_holds_the_port(tmp_path):
    build = make_build("K-163", "fast")
    with Host(build, model_path(build)) as host, Line(Bridge(host)) as line:
        program = threads_program(tmp_path).with_provider(f"serial:{line.port}")
        assert program("K-163 fork") == "0 6\n"


def test_threads_get_errors_from_an_unreliable_core_and_never_a_wrong_result(tmp_path):
    program = threads_program(tmp_path).with_provider(unreliable(tmp_path, "K-163", period=7))
    successes, failures = map(int, program("K-163").split())
    assert successes > 40 and failures > 5

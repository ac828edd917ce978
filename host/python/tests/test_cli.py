"""The command line's contract: outputs, exit statuses and the care of files."""

import os
import pty
import random
import subprocess
import sys
import tracemalloc
from pathlib import Path

import kleinian
import pytest
from kleinian.cli import console
from kleinian_model.curves import CURVES, curve_by_name
from kleinian_model.k4 import K4_149

K163 = curve_by_name("K-163")
COMMAND = [sys.executable, "-m", "kleinian"]


def coordinates(k):
    x, y = K163.multiply(k, K163.generator)
    return {"x": f"{x:042x}", "y": f"{y:042x}"}


def encoded(k):
    return "04{x}{y}".format(**coordinates(k))


@pytest.mark.parametrize(
    "name",
    ["sect163k1", "SECT163K1", "K-163", "k163", "NISTK163", "ansit163k1", "1.3.132.0.1", "wtls3"],
)
def test_a_curve_goes_by_each_of_its_names(cli, name):
    assert cli(f"mul --curve {name} --json 1234").json == [coordinates(0x1234)]


@pytest.mark.parametrize("typed", ["abc", "0xABC", "0a:bc", "0a bc", " 000abc\r", "0" * 50 + "abc"])
def test_a_scalar_may_be_typed_in_any_form(cli, typed):
    assert cli("mul --curve K-163", typed).text == encoded(0xABC)


def test_a_scalar_of_the_fields_size_acts_modulo_n(cli):
    assert cli("mul --curve K-163", "ff" * 21).text == encoded(2**168 - 1)
    assert cli(f"mul --curve K-163 --json {K163.order:x}").json == [{"infinity": True}]
    assert cli("mul --curve K-163 0").text == "infinity"
    assert "longer than 21 bytes" in cli("mul --curve K-163", f"{2**168:x}", status=1).error


def test_a_scalar_may_be_given_in_z_tau(cli):
    g = K163.generator
    x, y = K163.add(K163.multiply(-0xAB, g), K163.multiply(0xCD, K163.frobenius(g)))
    assert cli("mul --curve K-163 --tau=-ab,0xcd").text == f"04{x:042x}{y:042x}"
    assert "Koblitz" in cli("mul --curve B-163 --tau 1,2", status=2).error


def test_the_curve_over_f4_is_served_too(cli):
    x, y = K4_149.multiply(0x1234, K4_149.generator)
    assert cli("mul --curve k4-149 --json 1234").json == [{"x": f"{x:076x}", "y": f"{y:076x}"}]
    assert "k4-149" in cli("mul --curve k4-149 --device sim 1", status=2).error
    assert "k4-149 has no keys" in cli("keygen --curve k4-149", status=2).error


def test_every_method_and_back_end_can_be_chosen(cli):
    for backend in kleinian.backends():
        (info,) = cli(f"info --json --curve K-163 --backend {backend}").json
        assert info["backend"] == backend
        methods = info["methods"]["sect163k1"]
        names = [m["name"] for m in methods if m["variable_point"] or m["fixed_point"]]
        assert "ladder" in names
        for name in ["secret", "public", *names]:
            assert cli(f"mul --curve K-163 --backend {backend} --method {name} 9f").text == encoded(
                0x9F
            )


def test_a_batch_goes_on_after_a_refusal_and_keeps_its_order(cli):
    batch = f"# first\n2\nxyz\n3,{encoded(5)}\n\n4 04{'00' * 42}\n0\n".encode()
    run = cli(f"mul --curve K-163 --json --point {encoded(7)} --batch -", stdin=batch, status=1)
    assert run.json == [
        coordinates(14),
        {"error": "the scalar is not hex", "line": 3},
        coordinates(15),
        {"error": "the point is not on the curve", "line": 6},
        {"infinity": True},
    ]
    plain = cli("mul --curve K-163 --batch -", stdin=batch, status=1)
    assert plain.text.split() == [encoded(2), "error", encoded(15), "error", "infinity"]
    assert "line 3: the scalar is not hex" in plain.error


@pytest.mark.parametrize("name", ["K-163", "K-233"])
@pytest.mark.parametrize(
    "recoder", ["tnaf", "greedy", "block --width 6", "window --width 4", "three-base"]
)
def test_the_terms_of_an_expansion_add_up_to_the_product(cli, name, recoder):
    curve, k = curve_by_name(name), 3**100
    (answer,) = cli(f"expand --curve {name} --json --recoder {recoder} {k:x}").json

    def times_tau_minus_mu(point):
        return curve.add(curve.frobenius(point), curve.multiply(-curve.mu, point))

    total = None
    for sign, a, b, *c in answer["terms"]:
        point = curve.multiply(sign, curve.frobenius(curve.generator, a))
        for _ in range(b):
            point = times_tau_minus_mu(point)
        for _ in range(sum(c)):
            point = curve.add(curve.frobenius(times_tau_minus_mu(point)), curve.negate(point))
        total = curve.add(total, point)
    assert total == curve.multiply(k, curve.generator)


def test_an_expansion_prints_as_a_sum(cli):
    assert cli("expand --curve K-163 --recoder tnaf 2").text == "-t^1 -t^3"  # 2 = -t - t^3
    run = cli("expand --curve K-163 --json --batch -", stdin=b"0\nx\n1\n", status=1)
    assert run.json == [
        {"terms": []},
        {"error": "the scalar is not hex", "line": 2},
        {"terms": [[1, 0, 0]]},
    ]
    assert len(cli("expand --curve K-163 --grid 1234").text.splitlines()) > 2


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        ("", 2, "COMMAND"),
        ("mul 1", 2, "--curve"),
        ("mul --curve K-163", 2, "SCALAR or --batch"),
        ("mul --curve K-163 1 --batch -", 2, "SCALAR or --batch"),
        ("mul --curve K-163 1 --jsno", 2, "unknown option --jsno"),
        ("mul --curve P-256 1", 2, "sect571r1"),
        ("mul --curve K-163 --method rows 1", 2, "ladder"),
        ("mul --curve K-163 --backend z80 1", 2, "portable"),
        ("mul --curve K-163 --device fpga 1", 2, "serial:PORT"),
        ("mul --curve K-163 --profile small 1", 2, "--device sim"),
        ("mul --curve K-163 --device sim --set digits=3 1", 2, "unknown parameter"),
        ("mul --curve B-163 --device sim --profile paper 1", 2, "Koblitz"),
        ("mul --curve K-163 --device serial:absent 1", 3, "absent"),
        ("mul --curve K-163 --device uio:absent 1", 3, "absent"),
        ("mul --curve K-163 --batch absent", 1, "absent: No such file"),
        ("mul --curve K-163 --batch .", 1, "directory"),
        ("mul --curve K-163 -5", 1, "negative"),
        ("mul --curve K-163 --device sim --threads 2 1", 2, "--device soft"),
        ("expand --curve B-163 1", 2, "Koblitz"),
        ("expand --curve K-163 --width 99 1", 2, "99"),
        ("keygen --curve K-163 -o absent/key", 1, "absent/key: No such file"),
        ("keygen --curve K-163 --little-endian", 2, "raw or hex"),
        ("keygen --curve K-163 --format hex --pad 20", 1, "from 21"),
        ("sign --key - --hash md5 message", 2, "sha256"),
        ("sign --key - -", 2, "standard input"),
        ("pubkey --key - --key-format raw", 2, "--curve"),
    ],
)
def test_a_failure_is_one_line_with_its_cause_and_status(cli, command, status, cause):
    run = cli(command, status=status)
    (line,) = run.error.splitlines()
    assert cause in line and not run.data


def test_a_bug_gives_one_line_and_no_detail(cli, monkeypatch):
    monkeypatch.delenv("KLEINIAN_DEBUG")
    monkeypatch.setattr(kleinian.Engine, "mul_many", lambda *_, **__: {}["secret"])
    (line,) = cli("mul --curve K-163 1", status=70).error.splitlines()
    assert "KeyError" in line and "secret" not in line


def test_a_secret_in_the_wrong_place_is_not_echoed(cli):
    secret = "3a41434aa99c2ef40c8495b2ed9739cb2155a1e0d"
    pem = cli("keygen --curve K-163").text
    runs = [
        cli("mul --curve K-163 1", secret, status=2),
        cli("mul --curve K-163", f"-{secret}", status=2),
        cli("mul --curve K-163 --json", f"{secret}z", status=1),
        cli("mul 1 --curve", secret, status=2),
        cli("pubkey --key", secret, status=1),
        cli("pubkey", f"--key={pem}", status=1),
        cli(secret, status=2),
    ]
    for run in runs:
        assert secret[4:12] not in run.error + run.text and pem[70:80] not in run.error


def test_a_malformed_signature_is_wrong(cli):
    cli("keygen --curve K-163 -o key")
    good = cli("sign --key key key").data
    long_form = b"\x30\x81" + good[1:]
    zero = bytes.fromhex("3006020100020100")
    for bad in (b"", good[:-1], good + b"\0", long_form, zero):
        cli("verify --key key --signature - key", stdin=bad, status=1)
    cli("verify --key key --signature - key", stdin=good)


def test_a_message_is_streamed(cli, openssl):
    cli("keygen --curve K-163 -o key")
    with open("large", "wb") as file:
        file.truncate(1 << 25)
    cli("sign --key key -o signature key")  # so that imports do not count
    tracemalloc.start()
    cli("sign --key key -o signature large")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1 << 21
    Path("digest").write_bytes(openssl("dgst -sha256 -binary large"))
    cli("verify --key key --signature signature --prehashed digest")


@pytest.mark.parametrize("options", ["", "--threads=2", "--device=sim --queue=1"])
def test_each_answer_comes_before_the_next_request_and_a_closed_pipe_is_quiet(options):
    if "sim" in options:
        kleinian.simulator("K-163").close()  # so that the child has no build to announce
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [*COMMAND, "mul", "--curve=K-163", "--batch=-", *options.split()]
    with subprocess.Popen(command, text=True, bufsize=1, **pipes) as child:
        for k in (2, 3):
            child.stdin.write(f"{k}\n")
            assert child.stdout.readline().strip() == encoded(k)
        child.stdout.close()
        child.stdin.write("4\n")
        assert child.stderr.read() == ""
    assert child.returncode == 141


@pytest.mark.parametrize("threads", [1, 2])
def test_a_long_batch_is_computed_together_and_keeps_its_order(cli, monkeypatch, threads):
    lines = {f"{k:x}": encoded(k) for k in range(1, 8)}
    lines |= {f"3 {encoded(5)}": encoded(15), "0": "infinity", "0x": "error"}
    batch = random.Random(1).choices(list(lines), k=9000)
    single, mul = [], kleinian.Engine.mul
    monkeypatch.setattr(kleinian.Engine, "mul", lambda *a: single.append(a) or mul(*a))
    command = f"mul --curve K-163 --threads {threads} --batch -"
    run = cli(command, stdin="\n".join(batch).encode(), status=1)
    assert run.text.split() == [lines[line] for line in batch] and not single


def test_what_was_read_is_answered_before_a_batch_stops(cli):
    batch = b'scalar,note\n2,first\n3,"open\n4,third\n'
    run = cli("mul --curve K-163 --batch -", stdin=batch, status=1)
    assert run.text == encoded(2) and "line 3: a quote is not closed" in run.error


def test_a_long_batch_shows_progress_on_a_terminal(monkeypatch):
    terminal, side = pty.openpty()
    clock = iter(range(100))
    with open(side, "w") as stderr, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", stderr)
        patch.setattr(console.time, "monotonic", lambda: next(clock))
        with console.Progress("requests") as progress:
            progress.advance()
        assert b"1 requests, 1 a second" in os.read(terminal, 1000)
    os.close(terminal)


def test_the_self_test_passes_on_every_curve_and_notices_a_wrong_product(cli, monkeypatch):
    results = cli("selftest --json").json
    assert [result["curve"] for result in results] == [curve.name for curve in CURVES]
    assert all(result["checks"] > 10 and not result["failed"] for result in results)
    monkeypatch.setattr(kleinian.Engine, "add", lambda *_: None)
    assert "P + Q" in cli("selftest --curve K-163", status=3).error

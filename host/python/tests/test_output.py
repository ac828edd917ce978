"""Nothing of the user's is lost, and a run that fails or is killed leaves nothing behind."""

import errno
import os
import shlex
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

KLEINIAN = shlex.join([sys.executable, "-m", "kleinian"])
HEX_KEY = "--curve K-163 --key-format hex --key"
EXPORT = "export --curve K-163 --profile small core"


def shell(command):
    """For real descriptors."""
    line = command.replace("kleinian", KLEINIAN)
    return subprocess.run(["sh", "-c", line], capture_output=True, text=True, timeout=120)


def killed(command, at, signal_number=signal.SIGKILL, when="True"):
    """Runs a command that gets a signal as it calls the function `at`."""
    program = f"""
import os, pathlib, sys
from kleinian.cli import main
real = {at}
def stop(*arguments, **options):
    if {when}:
        os.kill(os.getpid(), {signal_number:d})
    return real(*arguments, **options)
{at} = stop
main(sys.argv[1:])
"""
    done = subprocess.run([sys.executable, "-c", program, *command.split()], capture_output=True)
    assert done.returncode in (-signal_number, 0), done.stderr
    return done.returncode


def contents(folder):
    return {
        path.relative_to(folder): path.is_file() and path.read_bytes()
        for path in Path(folder).rglob("*")
    }


@pytest.mark.parametrize("links", [True, False])
def test_a_private_key_is_private_and_replaces_nothing_unasked(cli, folder, monkeypatch, links):
    def no_links(*_, **__):
        raise OSError(errno.EPERM, "as on FAT")

    if not links:
        monkeypatch.setattr(os, "link", no_links)
    key = Path("key.pem")
    cli("keygen --curve K-163 -o key.pem")
    first = key.read_bytes()
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    assert "--force" in cli("keygen --curve K-163 -o key.pem", status=1).error
    assert key.read_bytes() == first
    key.chmod(0o644)
    cli("keygen --curve K-163 -o key.pem --force")
    assert key.read_bytes() != first and stat.S_IMODE(key.stat().st_mode) == 0o600
    assert os.listdir(folder) == ["key.pem"]


def test_a_failed_write_leaves_the_old_key(cli, folder, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    cli("keygen --curve K-163 -o key.pem")
    first = Path("key.pem").read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    assert "key.pem: No space" in cli("keygen --curve K-163 -o key.pem --force", status=1).error
    assert Path("key.pem").read_bytes() == first and os.listdir(folder) == ["key.pem"]


def test_public_output_replaces_neither_a_private_key_nor_an_input(cli):
    cli("keygen --curve K-163 -o key")
    cli("keygen --curve K-163 --format der -o other")
    Path("message").write_text("text")
    before = {name: Path(name).read_bytes() for name in ("key", "other", "message")}
    for name in before:
        cli(f"sign --key key -o {name} message", status=1)
    assert before == {name: Path(name).read_bytes() for name in before}
    for _ in range(2):
        cli("sign --key key -o signature message")


@pytest.mark.parametrize(
    "command",
    [
        f"pubkey {HEX_KEY} - -o key < key",
        f"pubkey {HEX_KEY} /dev/stdin -o key < key",
        f"sign {HEX_KEY} key -o message - < message",
        f"sign {HEX_KEY} key -o link - < message",
        f"sign {HEX_KEY} key --passphrase-file - -o message key < message",
        f"sign {HEX_KEY} key -o /dev/stdin - < message",
        "mul --curve K-163 --batch key >> key",
    ],
)
def test_no_input_is_replaced_however_it_is_named(folder, command):
    Path("key").write_text("c0ffee\n")
    Path("message").write_text("text")
    Path("link").symlink_to("message")
    before = contents(folder)
    done = shell(f"kleinian {command}")
    assert done.returncode == 1 and len(done.stderr.splitlines()) == 1
    assert contents(folder) == before


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/3", "/proc/self/fd/1", "link"])
def test_an_open_descriptor_is_written_to_where_it_stands(cli, name):
    Path("key").write_text("c0ffee")
    Path("link").symlink_to("/dev/stdout")
    Path("log").write_text("old\n")
    public, private = (cli(f"{command} {HEX_KEY} key").text for command in ("pubkey", "convert"))
    shell(f"kleinian pubkey {HEX_KEY} key -o {name} >> log 3>&1")
    assert Path("log").read_text() == f"old\n{public}\n"
    shell(f"(echo first; kleinian convert {HEX_KEY} key -o {name}; echo last) > log 3>&1")
    assert Path("log").read_text() == f"first\n{private}\nlast\n"


def test_a_named_pipe_is_written_to(cli):
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    cli("keygen --curve K-163 -o pipe --force")
    assert b"PRIVATE KEY" in os.read(reader, 1000) and Path("pipe").is_fifo()
    os.close(reader)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("mul --curve K-163 1 >&-", "standard output is closed"),
        ("mul --curve K-163 --batch key >&-", "standard output is closed"),
        ("keygen --curve K-163 --format raw >&-", "standard output is closed"),
        ("--help >&-", "standard output is closed"),
        (f"sign {HEX_KEY} key -o /dev/stdout key >&-", "/dev/stdout"),
        ("mul --curve K-163 --batch - <&-", "standard input is closed"),
        (f"sign {HEX_KEY} key /dev/stdin <&-", "/dev/stdin"),
        ("mul --curve K-163 1 > /dev/full", "No space"),
    ],
)
def test_a_closed_descriptor_is_named(folder, command, cause):
    Path("key").write_text("c0ffee\n")
    done = shell(f"kleinian {command}")
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and cause in line and not done.stdout


def test_a_command_does_without_the_descriptors_that_it_does_not_need(cli):
    assert shell("kleinian keygen --curve K-163 -o key <&- >&- 2>&-").returncode == 0
    cli("pubkey --key key")
    Path("batch").write_text("x\n0\n")
    for errors in ("2>&-", "2> /dev/full"):
        done = shell(f"kleinian mul --curve K-163 --batch batch {errors}")
        assert (done.returncode, done.stdout) == (1, "error\ninfinity\n")


def test_a_killed_keygen_leaves_no_hidden_key(cli, folder):
    keygen = "keygen --curve K-163 -o key --force"
    try:
        os.close(os.open(folder, os.O_WRONLY | os.O_TMPFILE))
    except OSError:
        pytest.skip("this file system has no unnamed files")
    assert killed(keygen.removesuffix("--force"), "os.fsync") and os.listdir() == []
    assert killed(keygen, "os.replace", signal.SIGTERM) and os.listdir() == ["key"]
    before = contents(folder)
    assert killed(keygen, "os.fsync") and contents(folder) == before


def test_the_next_run_removes_a_key_that_was_about_to_replace_another(cli):
    keygen = "keygen --curve K-163 -o key --force"
    assert killed(keygen, "os.replace")
    cli(keygen)
    assert os.listdir() == ["key"]


def test_a_killed_export_is_run_again_without_force(cli):
    write = "pathlib.Path.write_text"
    in_the_middle = "arguments[0].parts[:2] == ('core', 'rom')"
    assert not killed(EXPORT, write, signal.SIGINT, in_the_middle) and os.listdir() == []
    assert killed(f"{EXPORT} --prefix old", write, when=in_the_middle)
    Path("core/rtl/mine.sv").write_text("mine")
    assert "--force" in cli(EXPORT, status=1).error
    Path("core/rtl/mine.sv").unlink()
    cli(EXPORT)
    cli(EXPORT.replace("core", "clean"))
    assert contents("core") == contents("clean")


@pytest.mark.parametrize(
    "command",
    [
        f"kleinian pubkey {HEX_KEY} key -o key/",
        f"kleinian pubkey {HEX_KEY} key -o gone/../key",
        f"kleinian pubkey {HEX_KEY} key -o /dev/fd/3 3<>key",
        f"cat key | kleinian pubkey {HEX_KEY} - -o key",
        "cat raw | kleinian pubkey --curve K-163 --key-format raw --key - -o raw",
        "kleinian keygen --curve K-163 -o key/ --force",
        "kleinian keygen --curve K-163 -o folder/",
    ],
)
def test_no_other_way_to_name_a_key_replaces_it(folder, command):
    Path("key").write_text("1234\n")
    Path("raw").write_bytes(bytes(range(21)))
    before = contents(folder)
    done = shell(command)
    assert done.returncode == 1 and done.stderr.startswith("kleinian: ")
    assert contents(folder) == before


@pytest.mark.parametrize("format", ["hex", "raw"])
def test_a_bare_public_key_or_signature_is_not_taken_for_a_private_key(cli, format):
    cli(f"keygen --curve K-163 --format {format} -o key")
    Path("out").write_text("old\n")
    key = f"--curve K-163 --key-format {format} --key key -o out"
    pubkey = f"pubkey {key} --format {format} --compressed"
    for command in (pubkey, f"sign {key} --signature-format {format} -", pubkey):
        cli(command)

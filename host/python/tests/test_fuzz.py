"""Seeded runs of fuzz_inputs.py."""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from kleinian import Curve

pytestmark = [
    pytest.mark.skipif(not find_spec("atheris"), reason="atheris has no build for this Python"),
    pytest.mark.parametrize("runs", [15_000, pytest.param(150_000, marks=pytest.mark.slow)]),
]


def fuzz(target, seeds, runs):
    Path("corpus").mkdir()
    for index, seed in enumerate(seeds):
        Path(f"corpus/{index}").write_bytes(seed)
    script = Path(__file__).with_name("fuzz_inputs.py")
    options = ["-seed=1", f"-runs={runs}", "-max_len=1000", "corpus"]
    done = subprocess.run([sys.executable, script, target, *options], capture_output=True)
    assert done.returncode == 0, (done.stdout + done.stderr[-3000:]).decode(errors="replace")
    assert len(list(Path("corpus").iterdir())) > len(seeds)  # the coverage did guide it


def test_no_key_file_breaks_the_reader(cli, openssl, runs):
    key = "--key - --curve K-163 --key-format hex"
    cli(f"convert {key} -o key", stdin=b"c0ffee")
    writers = [
        "pkey",
        "ec -outform DER",
        "ec -param_enc explicit -outform DER",
        "ec -pubout -conv_form compressed -outform DER",
        "ec -aes128 -passout pass:sesame",
        "pkcs8 -topk8 -nocrypt -outform DER",
        "pkcs8 -topk8 -iter 1 -passout pass:sesame -outform DER",
        "pkcs8 -topk8 -scrypt -scrypt_N 2 -passout pass:sesame -outform DER",
    ]
    seeds = [openssl(f"{writer} -in key") for writer in writers]
    seeds.append(openssl("req -x509 -key key -subj /CN=x -outform DER"))
    fuzz("key", [*seeds, cli("sign --key key key").data], runs)


def test_no_batch_breaks_the_reader(folder, runs):
    curve = Curve("K-163")
    point = curve.encode_point(curve.generator, compressed=True)
    seeds = [
        f'sep=;\nid;point;scalar\n1;"{point.hex()}";0xAB\n'.encode(),
        f"# note\r\n01 02 {point.hex(' ')}\r\n".encode("utf-16"),
        b'name,k,other\n"a,\n""b",12,c # d\n#2,34\n',
        f"k,P\n01:02:\n  03\t{point.hex(':')}\n1.5E+9\n".encode(),
    ]
    fuzz("batch", seeds, runs)

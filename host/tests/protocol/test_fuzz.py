"""A seeded libFuzzer run on the decoders. KLEINIAN_FUZZ_RUNS makes it longer."""

import os
import re

import pytest
from asn1crypto.algos import DSASignature
from kleinian_model.curves import CURVES
from kleinian_testing.zigbee_cases import case

from . import reference
from .c_api import Api
from .programs import CLANG, FLAGS, HERE, PROTOCOL_SOURCES, ROOT, build, output, run

OPENSSL = ROOT / ".tools/hdl"
SANITIZERS = "-O1", "-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all"


def seeds(api):
    """Pairs of a decoder's number and its data."""
    curve = api.model
    for x, y in curve.generator, curve.lift(0), reference.outside_subgroup(curve):
        yield from ((0, bytes([form]) + api.key(x)) for form in (2, 3))
        yield from ((0, bytes([form]) + api.key(x) + api.key(y)) for form in (4, 6, 7))
        yield 1, api.key(x) + api.key(y)
    yield 0, b"\0"
    yield 1, api.key(api.n - 1)
    yield 2, api.signature(api.n - 1, 1)
    yield 3, DSASignature({"r": api.n - 1, "s": 128}).dump()


@pytest.fixture(scope="module")
def instrumented(tmp_path_factory):
    """The objects that handle a peer's bytes, with coverage and sanitizers."""
    directory = tmp_path_factory.mktemp("instrumented")
    sources = [*PROTOCOL_SOURCES, *(ROOT / "host/src/core").glob("*.c")]
    sources += [ROOT / f"host/src/software/{name}.c" for name in ("sec1", "point", "field")]
    objects = [directory / f"{source.parent.name}-{source.stem}.o" for source in sources]
    for source, compiled in zip(sources, objects, strict=True):
        output(CLANG, *FLAGS, *SANITIZERS, "-c", source, "-o", compiled)
    return objects


def fuzz(directory, inputs, corpus, runs):
    libcrypto = f"-isystem{OPENSSL}/include", OPENSSL / "lib/libcrypto.so"
    options = *SANITIZERS, *inputs, *libcrypto, "-Xlinker", f"-rpath={OPENSSL}/lib"
    fuzzer = build(CLANG, directory / "fuzzer", *options)
    (directory / "corpus").mkdir()
    for number, data in enumerate(corpus):
        (directory / "corpus" / str(number)).write_bytes(data)
    runs = os.environ.get("KLEINIAN_FUZZ_RUNS", runs)
    arguments = "-seed=1", f"-runs={runs}", "-max_len=160", "corpus"
    result = run(fuzzer, *arguments, cwd=directory, timeout=None)
    assert result.returncode == 0, result.stderr[-4000:]
    assert re.search(rf"Done {runs} runs", result.stderr)


def test_no_input_crashes_a_decoder_or_disagrees_with_openssl(tmp_path, instrumented):
    corpus = (
        bytes([decoder, index]) + data
        for index, curve in enumerate(CURVES)
        for decoder, data in seeds(Api(curve.name))
    )
    sources = HERE / "fuzz_decoding.c", ROOT / "host/provider/signature_der.c"
    fuzz(tmp_path, [*sources, *instrumented], corpus, runs=30000)


def test_a_zigbee_certificate_is_taken_exactly_when_the_rules_allow(tmp_path, instrumented):
    corpus = (
        bytes([ours, len(peer.certificate)]) + peer.certificate + peer.ephemeral_public
        for peer in (case(suite).peer for suite in (1, 2))
        for ours in (0, 1)
    )
    fuzz(tmp_path, [HERE / "fuzz_zigbee.c", *instrumented], corpus, runs=30000)

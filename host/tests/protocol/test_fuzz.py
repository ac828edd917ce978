"""A seeded libFuzzer run on the decoders. KLEINIAN_FUZZ_RUNS makes it longer."""

import os
import re

from asn1crypto.algos import DSASignature
from kleinian_model.curves import CURVES

from . import reference
from .c_api import Api
from .programs import CLANG, HERE, PROTOCOL_SOURCES, ROOT, build, run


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


def test_no_input_crashes_a_decoder_or_disagrees_with_openssl(tmp_path):
    openssl = ROOT / ".tools/hdl"
    fuzzer = build(
        CLANG,
        tmp_path / "fuzzer",
        *("-O1", "-fsanitize=fuzzer,address,undefined", "-fno-sanitize-recover=all"),
        *(HERE / "fuzz_decoding.c", ROOT / "host/provider/signature_der.c"),
        *(*PROTOCOL_SOURCES, *(ROOT / "host/src/core").glob("*.c")),
        *(ROOT / f"host/src/software/{name}.c" for name in ("sec1", "point", "field")),
        *(f"-isystem{openssl}/include", openssl / "lib/libcrypto.so", f"-Wl,-rpath,{openssl}/lib"),
    )
    corpus = tmp_path / "corpus"
    corpus.mkdir()
    for index, curve in enumerate(CURVES):
        for number, (decoder, data) in enumerate(seeds(Api(curve.name))):
            (corpus / f"{index}-{number}").write_bytes(bytes([decoder, index]) + data)
    runs = os.environ.get("KLEINIAN_FUZZ_RUNS", "30000")
    result = run(
        fuzzer, "-seed=1", f"-runs={runs}", "-max_len=160", corpus, cwd=tmp_path, timeout=None
    )
    assert result.returncode == 0, result.stderr[-4000:]
    assert re.search(rf"Done {runs} runs", result.stderr)

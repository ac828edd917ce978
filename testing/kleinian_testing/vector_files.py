"""Readers of the public vector files. Each gives one curve's cases, as dictionaries of text."""

import os
import re
from functools import cache
from pathlib import Path

import pytest
from kleinian_builder.toolchain import ROOT


@cache
def read(name):
    path = Path(os.environ.get("KLEINIAN_VECTORS", ROOT / "../shared/vectors")) / name
    if not path.exists():
        pytest.skip(f"{name} is not under KLEINIAN_VECTORS")
    return path.read_text()


def fields(paragraph):
    return dict(re.findall(r"^(\w+) ?= ?(.*?)\s*$", paragraph, re.M))


def cavp(name, curve):
    sections = re.split(r"^\[([PKB]-\d+)(?:,SHA-(\d+))?\]", read(f"nist-cavp/{name}"), flags=re.M)
    return [
        case | {"hash": f"sha{size}"}
        for section, size, text in zip(*(sections[i::3] for i in (1, 2, 3)), strict=True)
        if section == curve
        for paragraph in re.split(r"\n\s*\n", text)
        if len(case := fields(paragraph)) > 1
    ]


def rfc6979(curve):
    """The private and public key in PEM, and the cases."""
    text = read("rfc6979/evppkey_ecdsa_rfc6979.txt").split(f"Title = RFC 6979 {curve} ")[1]
    text = text.split("Title =")[0]
    private, public = re.findall(r"-----BEGIN.*?END \w+ KEY-----", text, re.S)
    cases = [fields(paragraph) for paragraph in text.split("\n\n") if "Output" in paragraph]
    return private.encode(), public.encode(), cases


def key_agreement_example(scheme, curve):
    """The first value of each name. Page breaks fall anywhere, even within a number."""
    text = read("nist-examples/KS_ECC_Characteristic2.txt").split(f"{scheme}({curve})")[1]
    text = re.sub(r"^-+\s*$", "", text.split("OtherInfo")[0], flags=re.M)
    values = re.findall(r"^(\w+) is\s((?:[0-9A-F ]*\n)+)", text, re.M)
    return {name: "".join(digits.split()) for name, digits in values}

"""Key files as people save them, and files that must be refused."""

from pathlib import Path

import pytest
from asn1crypto import keys, pem
from kleinian.keyfile import MAX_KEY_FILE

FORMS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without a mark": lambda text: text.encode("utf-16-le"),
    "text around": lambda text: f"0 cl\xe9\nBag Attributes\n\n{text}\nbye".encode("latin-1"),
    "blank and comment lines": lambda text: text.replace("\n", "\n\n# note\n").encode(),
    "indented": lambda text: text.replace("\n", " \n    ").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "on one line": lambda text: text.replace("\n", " ").encode(),
    "in a JSON string": lambda text: '{{"key": "{}"}}'.format(text.replace("\n", "\\n")).encode(),
    "twice": lambda text: (text + text).encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_pem_file_reads_as_the_clean_one(cli, key_pair, form):
    key_pair()
    for name in ("key.pem", "key.pub"):
        saved = FORMS[form](Path(name).read_text())
        assert cli("pubkey --key -", stdin=saved).data == Path("key.pub").read_bytes()


def test_parameters_text_and_certificates_may_stand_beside_a_key(cli, openssl, key_pair):
    with_parameters = openssl("ecparam -name sect233k1 -genkey")
    assert b"EC PARAMETERS" in with_parameters
    Path("key.pem").write_bytes(with_parameters)
    key_pair("issuer")
    own, issuer = (openssl(f"req -x509 -key {name}.pem -subj /CN=x") for name in ("key", "issuer"))
    for saved in (with_parameters, openssl("ec -in key.pem -text"), own + issuer):
        assert cli("pubkey --key -", stdin=saved).data == openssl("pkey -in key.pem -pubout")
    assert cli("convert --key -", stdin=own + with_parameters).data == openssl("pkey -in key.pem")


def test_hex_keys_read_as_openssl_prints_them(cli, openssl, key_pair):
    key_pair()
    text = openssl("ec -in key.pem -text -noout").decode()
    private, public = text.split("priv:")[1].split("ASN1")[0].split("pub:")
    number = int("".join(private.split()).replace(":", ""), 16)
    command = "pubkey --curve K-163 --key-format hex --key -"
    for typed in (private, private.replace(":", " "), f"0X{number:X}", f"# d\r\n{number:x}\r\n"):
        for encoding in ("utf-8", "utf-16"):
            assert cli(command, stdin=typed.encode(encoding)).data == Path("key.pub").read_bytes()
    secret = cli("ecdh --key key.pem --peer - --peer-format hex", stdin=public.encode())
    assert secret.text == openssl("pkeyutl -derive -inkey key.pem -peerkey key.pub").hex()


def test_a_bad_file_is_refused_by_cause_and_is_not_echoed(cli, openssl, key_pair):
    key_pair()
    key_pair("other")
    text, der = Path("key.pem").read_bytes(), openssl("ec -in key.pem -outform DER")
    other = openssl("ec -in other.pem -outform DER")
    private = der[7:28]
    causes = {
        b"": "empty",
        private.hex().encode(): "neither PEM nor DER",
        text[:-30]: "line 1: the PEM block has no END line",
        text.replace(b"M", b"!", 1): "not valid base64",
        text + Path("other.pem").read_bytes(): "lines 1 and 6",
        text + b"\n" * MAX_KEY_FILE: "256 KiB",
        der[:-9]: "not valid DER",
        der + b"more": "followed by other data",
        der[:28] + other[28:]: "does not belong",
        der[:7] + bytes(21) + der[28:]: "out of range",
        der[:7] + b"\xff" * 21 + der[28:]: "out of range",
        Path("key.pub").read_bytes(): "a private key is needed",
        openssl("ecparam -name sect163k1"): "only EC PARAMETERS",
        openssl("ecparam -name prime256v1 -genkey -noout"): "secp256r1",
        openssl("ecparam -name prime256v1 -genkey -param_enc explicit"): "explicit parameters",
        openssl("genpkey -algorithm ed25519"): "another kind",
    }
    for data, cause in causes.items():
        (line,) = cli("convert --key -", stdin=data, status=1).error.splitlines()
        assert cause in line
        assert private.hex()[8:16] not in line and text.split()[3][40:50].decode() not in line


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (["order"], 2**163 - 1),
        (["order"], 1 << 24_000),
        (["cofactor"], 4),
        (["curve", "a"], bytes(21)),
        (["curve", "b"], bytes(20) + b"\2"),
        (["base"], b"\2" + bytes(21)),
        (["field_id", "parameters", "m"], 2**31 - 1),
        (["field_id", "parameters", "parameters"], keys.Pentanomial({"k1": 0, "k2": 6, "k3": 7})),
    ],
    ids=["order", "huge order", "cofactor", "a", "b", "base", "huge m", "polynomial"],
)
def test_explicit_parameters_must_equal_a_known_curve(cli, openssl, key_pair, path, value):
    key_pair()
    info = keys.PublicKeyInfo.load(
        openssl("ec -in key.pem -pubout -param_enc explicit -outform DER")
    )
    cli("pubkey --key -", stdin=info.dump(force=True))
    node = info["algorithm"]["parameters"].chosen
    for name in path[:-1]:
        node = node[name]
    node[path[-1]] = value
    changed = pem.armor("PUBLIC KEY", info.dump(force=True))
    assert "explicit parameters" in cli("pubkey --key -", stdin=changed, status=1).error


def test_keys_on_two_curves_are_refused_by_name(cli, key_pair):
    key_pair("key", "sect163k1")
    key_pair("peer", "sect163r2")
    error = cli("ecdh --key key.pem --peer peer.pub", status=1).error
    assert "peer.pub" in error and "sect163k1" in error and "sect163r2" in error

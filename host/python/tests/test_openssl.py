"""Keys, secrets and signatures go both ways with the openssl command."""

from pathlib import Path

import pytest
from kleinian_model.curves import CURVES

every_curve = pytest.mark.parametrize("curve", [curve.name for curve in CURVES])


@every_curve
def test_our_keys_are_what_openssl_writes(cli, openssl, curve):
    cli(f"keygen --curve {curve} -o key.pem")
    assert b"Key is valid" in openssl("pkey -in key.pem -check -noout")
    assert Path("key.pem").read_bytes() == openssl("pkey -in key.pem")
    ours_and_theirs = {
        "pubkey": "pkey -pubout",
        "pubkey --format der": "pkey -pubout -outform DER",
        "pubkey --compressed": "ec -pubout -conv_form compressed",
        "convert --sec1": "ec",
        "convert --sec1 --format der": "ec -outform DER",
        "convert --format der": "pkcs8 -topk8 -nocrypt -outform DER",
    }
    for ours, theirs in ours_and_theirs.items():
        assert cli(f"{ours} --key key.pem").data == openssl(f"{theirs} -in key.pem"), ours


@every_curve
def test_we_read_every_file_that_openssl_writes(cli, openssl, key_pair, curve):
    key_pair("key", curve)
    for writer in (
        "pkey",
        "ec",
        "ec -outform DER",
        "ec -no_public",
        "ec -conv_form compressed",
        "ec -conv_form hybrid",
        "ec -param_enc explicit",
        "ec -param_enc explicit -conv_form compressed -outform DER",
        "pkcs8 -topk8 -nocrypt -outform DER",
        "pkey -pubout -outform DER",
        "ec -pubout -conv_form compressed",
        "ec -pubout -param_enc explicit",
    ):
        openssl(f"{writer} -in key.pem -out written")
        assert cli("pubkey --key written").data == Path("key.pub").read_bytes(), writer
    for form in ("PEM", "DER"):
        openssl(f"req -new -x509 -key key.pem -subj /CN=test -outform {form} -out certificate")
        assert cli("pubkey --key certificate").data == Path("key.pub").read_bytes()


@every_curve
@pytest.mark.parametrize("cofactor", [0, 1])
def test_both_sides_derive_one_secret(cli, openssl, key_pair, curve, cofactor):
    key_pair("theirs", curve)
    cli(f"keygen --curve {curve} -o ours.pem")
    cli("pubkey --key ours.pem -o ours.pub")
    secret = cli("ecdh --key ours.pem --peer theirs.pub", *["--cofactor"] * cofactor)
    derive = "pkeyutl -derive -inkey theirs.pem -peerkey ours.pub"
    assert secret.text == openssl(f"{derive} -pkeyopt ecdh_cofactor_mode:{cofactor}").hex()


@every_curve
@pytest.mark.parametrize("digest", ["sha1", "sha256", "sha512", "sha3-384"])
def test_signatures_go_both_ways(cli, openssl, key_pair, curve, digest):
    key_pair("key", curve)
    Path("message").write_bytes(b"a message\r\n\0")
    for randomized in ([], ["--randomized"]):
        cli(f"sign --key key.pem --hash {digest} -o ours message", *randomized)
        openssl(f"dgst -{digest} -verify key.pub -signature ours message")
    openssl(f"dgst -{digest} -sign key.pem -out theirs message")
    cli(f"verify --key key.pub --hash {digest} --signature theirs message")
    cli(f"verify --key key.pub --hash {digest} --signature theirs -", stdin=b"other", status=1)

    by_rfc_6979 = openssl(f"dgst -{digest} -sign key.pem -sigopt nonce-type:1 message")
    assert cli(f"sign --key key.pem --hash {digest} message").data == by_rfc_6979


@pytest.mark.parametrize(
    "writer",
    [
        "pkcs8 -topk8",
        "pkcs8 -topk8 -outform DER",
        "pkcs8 -topk8 -v2 aes-128-cbc -v2prf hmacWithSHA1",
        "pkcs8 -topk8 -v2 des3 -v2prf hmacWithSHA512",
        "pkcs8 -topk8 -scrypt",
        "ec -aes256",
        "ec -aes128",
        "ec -des3",
    ],
)
def test_an_encrypted_key_opens_with_its_passphrase_alone(cli, openssl, key_pair, writer):
    key_pair()
    openssl(f"{writer} -in key.pem -passout pass:sesame -out locked")
    command = "pubkey --key locked --passphrase-file -"
    assert cli(command, stdin=b"sesame\r\n").data == Path("key.pub").read_bytes()
    assert "passphrase is wrong" in cli(command, stdin=b"other\n", status=1).error
    assert "openssl pkey" in cli("pubkey --key locked", status=1).error


def test_an_unsupported_encryption_says_how_to_convert(cli, openssl, key_pair):
    key_pair()
    openssl("pkcs8 -topk8 -v1 PBE-SHA1-3DES -in key.pem -passout pass:sesame -out locked")
    refusal = cli("pubkey --key locked --passphrase-file -", stdin=b"sesame", status=1)
    assert "openssl pkcs8 -topk8" in refusal.error


def test_openssl_opens_a_key_that_we_encrypted(cli, openssl, key_pair):
    key_pair()
    cli("convert --key key.pem --new-passphrase-file - -o locked", stdin=b"sesame\n")
    assert b"ENCRYPTED" in Path("locked").read_bytes()
    assert openssl("pkey -in locked -passin pass:sesame") == Path("key.pem").read_bytes()

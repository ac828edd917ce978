"""Keys under a passphrase: PKCS#8 with PBES2, and OpenSSL's older PEM encryption."""

import hashlib
import os

from asn1crypto import algos, core, keys
from cryptography.hazmat.decrepit.ciphers.algorithms import TripleDES
from cryptography.hazmat.primitives import padding
from cryptography.hazmat.primitives.ciphers import BlockCipherAlgorithm, Cipher, modes
from cryptography.hazmat.primitives.ciphers.algorithms import AES

from .asn1 import Algorithm
from .errors import InputError

MAX_ITERATIONS = 10_000_000
MAX_SCRYPT_WORK = 1 << 21  # N r p: the mixing, whose table takes up to 256 MiB
MAX_SCRYPT_BLOCKS = 1 << 14  # r p: the blocks of 128 bytes that PBKDF2 makes first
MAX_SALT = 1024  # bytes, which scrypt hashes again for every 32 that PBKDF2 makes
_ITERATIONS_WRITTEN = 600_000

_PBES2, _PBKDF2, _SCRYPT = (
    "1.2.840.113549.1.5.13",
    "1.2.840.113549.1.5.12",
    "1.3.6.1.4.1.11591.4.11",
)
_KEY_BYTES = {"AES-128-CBC": 16, "AES-192-CBC": 24, "AES-256-CBC": 32, "DES-EDE3-CBC": 24}
_CIPHERS = {
    "2.16.840.1.101.3.4.1.2": "AES-128-CBC",
    "2.16.840.1.101.3.4.1.22": "AES-192-CBC",
    "2.16.840.1.101.3.4.1.42": "AES-256-CBC",
    "1.2.840.113549.3.7": "DES-EDE3-CBC",
}
_HASHES = ("sha1", "sha224", "sha256", "sha384", "sha512")

WRONG_PASSPHRASE = "the passphrase is wrong, or the key is damaged"


class _EncryptedKey(core.Sequence):
    _fields = [("algorithm", Algorithm), ("data", core.OctetString)]


class _Pbes2(core.Sequence):
    _fields = [("derivation", Algorithm), ("cipher", Algorithm)]


class _Scrypt(core.Sequence):
    _fields = [
        ("salt", core.OctetString),
        ("n", core.Integer),
        ("r", core.Integer),
        ("p", core.Integer),
        ("length", core.Integer, {"optional": True}),
    ]


def decrypt_pkcs8(der: bytes, passphrase: bytes) -> bytes:
    key = _EncryptedKey.load(der)
    if key["algorithm"]["oid"].dotted != _PBES2:
        raise _unsupported("encryption scheme")
    scheme = _Pbes2.load(key["algorithm"]["parameters"].dump())
    cipher = _CIPHERS.get(scheme["cipher"]["oid"].dotted)
    if cipher is None:
        raise _unsupported("cipher")
    secret = _derive(scheme["derivation"], passphrase, _KEY_BYTES[cipher])
    iv = core.OctetString.load(scheme["cipher"]["parameters"].dump()).native
    return _decrypt(cipher, secret, iv, key["data"].native)


def decrypt_pem(dek_info: str, data: bytes, passphrase: bytes) -> bytes:
    cipher, _, iv_digits = dek_info.partition(",")
    if cipher not in _KEY_BYTES:
        raise _unsupported("cipher")
    iv = bytes.fromhex(iv_digits)
    return _decrypt(cipher, _pem_secret(passphrase, iv, _KEY_BYTES[cipher]), iv, data)


def encrypt_pem(der: bytes, passphrase: bytes) -> tuple[dict[str, str], bytes]:
    """The headers and the content of a PEM block."""
    iv = os.urandom(16)
    headers = {"Proc-Type": "4,ENCRYPTED", "DEK-Info": f"AES-256-CBC,{iv.hex().upper()}"}
    return headers, _encrypt(_pem_secret(passphrase, iv, 32), iv, der)


def encrypt_pkcs8(der: bytes, passphrase: bytes) -> bytes:
    salt, iv = os.urandom(16), os.urandom(16)
    data = _encrypt(hashlib.pbkdf2_hmac("sha256", passphrase, salt, _ITERATIONS_WRITTEN), iv, der)
    derivation = {
        "salt": algos.Pbkdf2Salt(name="specified", value=salt),
        "iteration_count": _ITERATIONS_WRITTEN,
        "prf": {"algorithm": "sha256", "parameters": core.Null()},
    }
    scheme = {
        "key_derivation_func": {"algorithm": "pbkdf2", "parameters": derivation},
        "encryption_scheme": {"algorithm": "aes256_cbc", "parameters": iv},
    }
    algorithm = {"algorithm": "pbes2", "parameters": scheme}
    key = keys.EncryptedPrivateKeyInfo({"encryption_algorithm": algorithm, "encrypted_data": data})
    return bytes(key.dump())


def _derive(derivation: Algorithm, passphrase: bytes, length: int) -> bytes:
    oid, parameters = derivation["oid"].dotted, derivation["parameters"].dump()
    if oid == _PBKDF2:
        pbkdf2 = algos.Pbkdf2Params.load(parameters).native
        if pbkdf2["prf"]["algorithm"] not in _HASHES:
            raise _unsupported("hash")
        if pbkdf2["iteration_count"] > MAX_ITERATIONS:
            raise _unsupported(f"iteration count, above {MAX_ITERATIONS:,},")
        name, count = pbkdf2["prf"]["algorithm"], pbkdf2["iteration_count"]
        return hashlib.pbkdf2_hmac(name, passphrase, pbkdf2["salt"], count, length)
    if oid == _SCRYPT:
        salt, n, r, p, _ = _Scrypt.load(parameters).native.values()
        if n * r * p > MAX_SCRYPT_WORK:
            raise _unsupported(f"scrypt cost, above N r p = {MAX_SCRYPT_WORK:,},")
        if r * p > MAX_SCRYPT_BLOCKS:
            raise _unsupported(f"scrypt cost, above r p = {MAX_SCRYPT_BLOCKS:,},")
        if len(salt) > MAX_SALT:
            raise _unsupported(f"scrypt salt, above {MAX_SALT:,} bytes,")
        return hashlib.scrypt(passphrase, salt=salt, n=n, r=r, p=p, maxmem=1 << 30, dklen=length)
    raise _unsupported("key derivation")


def _pem_secret(passphrase: bytes, iv: bytes, length: int) -> bytes:
    """OpenSSL's EVP_BytesToKey."""
    secret = b""
    while len(secret) < length:
        secret += hashlib.md5(secret[-16:] + passphrase + iv[:8]).digest()
    return secret[:length]


def _encrypt(secret: bytes, iv: bytes, data: bytes) -> bytes:
    padder = padding.PKCS7(AES.block_size).padder()
    encryptor = Cipher(AES(secret), modes.CBC(iv)).encryptor()
    return encryptor.update(padder.update(data) + padder.finalize()) + encryptor.finalize()


def _decrypt(cipher: str, secret: bytes, iv: bytes, data: bytes) -> bytes:
    algorithm: BlockCipherAlgorithm = AES(secret) if "AES" in cipher else TripleDES(secret)
    decryptor = Cipher(algorithm, modes.CBC(iv)).decryptor()
    padded = decryptor.update(data) + decryptor.finalize()
    unpadder = padding.PKCS7(algorithm.block_size).unpadder()
    try:
        return unpadder.update(padded) + unpadder.finalize()
    except ValueError:
        raise InputError(WRONG_PASSPHRASE) from None


def _unsupported(what: str) -> InputError:
    return InputError(
        f"the key's {what} is not supported; "
        "convert it with `openssl pkcs8 -topk8 -v2 aes-256-cbc -in OLD -out NEW`"
    )

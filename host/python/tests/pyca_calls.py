"""Runs the same calls on pyca/cryptography's `ec` or on ours: pyca_calls.py {pyca,ours,mixed}

Prints each outcome as JSON: a value, or the classes of an exception. `mixed` gives pyca's curve
objects to our functions. The version of pyca is the first on the module path.
"""

import copy
import json
import sys
import warnings
from itertools import product

import cryptography
from cryptography import exceptions, x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives import serialization as options
from cryptography.hazmat.primitives.asymmetric import ec as pyca
from cryptography.hazmat.primitives.asymmetric import utils
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat, PublicFormat

warnings.simplefilter("ignore")
if sys.argv[1] == "pyca":
    ec, serialization = pyca, options
else:
    from kleinian import ec, serialization

CURVES = [f"SECT{m}{kind}" for m in (233, 283, 409, 571) for kind in ("K1", "R1")]
CURVES += ["SECT163K1", "SECT163R2"]
CAUGHT = [ValueError, TypeError, LookupError, AttributeError]
CAUGHT += [exceptions.UnsupportedAlgorithm, exceptions.InvalidSignature]

ON_EVERY_CURVE = """
Named.name, Named.key_size, Named.group_order, Named.__name__
curve.name, curve.key_size, curve.group_order
issubclass(Named, ec.EllipticCurve), isinstance(curve, ec.EllipticCurve)
isinstance(curve, Named), isinstance(curve, ec.SECT163K1)
oid.dotted_string, isinstance(oid, x509.ObjectIdentifier), ec.get_curve_for_oid(oid) is Named
ec.generate_private_key(curve).curve.name, ec.generate_private_key(curve=curve, backend=0).key_size
key.key_size, public.key_size, key.curve.key_size, public.curve.name
type(key.curve) is Named, type(load_public(spki).curve) is Named
key.private_numbers().private_value, numbers.x, numbers.y, numbers.curve.name, repr(numbers)
ec.derive_private_key(n - 1, curve, None).public_key().public_numbers().y
ec.derive_private_key(n, curve)
key.exchange(ec.ECDH(), peer), key.exchange(algorithm=ec.ECDH(), peer_public_key=peer)
signature, public.verify(signature, b"data", ecdsa)
public.verify(key.sign(b"", ecdsa), b"", ecdsa), key.sign(b"", ecdsa) == key.sign(b"", ecdsa)
peer.verify(signature, b"data", ecdsa)
spki, whole, compressed, from_point(curve, whole) == from_point(curve, compressed) == public
key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, plain)
key.private_bytes(Encoding.DER, PrivateFormat.TraditionalOpenSSL, plain)
from_point(curve, bytes([2]) + bytes(len(compressed) - 1))
"""

ON_ONE_CURVE = """
ec.EllipticCurve is pyca.EllipticCurve, ec.UnsupportedAlgorithm is exceptions.UnsupportedAlgorithm
isinstance(ecdsa, ec.EllipticCurveSignatureAlgorithm), ecdsa.algorithm.name
isinstance(key, ec.EllipticCurvePrivateKeyWithSerialization)
isinstance(public, ec.EllipticCurvePublicKeyWithSerialization)
isinstance(key, pyca.EllipticCurvePrivateKey), isinstance(public, pyca.EllipticCurvePublicKey)
isinstance(key, ec.EllipticCurvePublicKey), isinstance(public, ec.EllipticCurvePrivateKey)
ec.get_curve_for_oid(ec.ObjectIdentifier("1.2.3"))
ec.get_curve_for_oid(None)
ec.generate_private_key(Named)
ec.generate_private_key(None)
ec.generate_private_key(custom("sect1k1"))
ec.derive_private_key(5, custom(curve.name)).public_key().public_numbers().x
ec.derive_private_key(5, custom("sect1k1"))
ec.derive_private_key(0, curve)
ec.derive_private_key(-1, curve)
ec.derive_private_key(n + 1, curve)
ec.derive_private_key(1 << 999, curve)
ec.derive_private_key("5", curve)
ec.derive_private_key(5.0, curve)
ec.derive_private_key(None, curve)
copy.copy(key) == key, copy.copy(public) == public, public == peer, public == 5, key == public
numbers == Public(x=numbers.x, y=numbers.y, curve=Named()), numbers == peer.public_numbers()
len({numbers, Public(numbers.x, numbers.y, curve), Public(numbers.x, numbers.y, ec.SECT233R1())})
len({key.private_numbers(), Private(private_value=d, public_numbers=numbers), Private(1, numbers)})
Public(numbers.x, numbers.y, curve).public_key(backend=None) == public
Private(d, numbers).private_key(backend=None).public_key() == public
setattr(numbers, "x", 1)
setattr(key.private_numbers(), "private_value", 1)
Public(1.0, 2, curve)
Public(1, None, curve)
Public(1, 2, None)
Public(-1, 2, curve).public_key()
Public(1, 0, curve).public_key()
Public(numbers.x, numbers.y ^ 1, curve).public_key()
Public(numbers.x ^ (1 << 233 | 1 << 74 | 1), numbers.y, curve).public_key()
Private("1", numbers)
Private(1, None)
Private(d + 1, numbers).private_key()
Private(0, numbers).private_key()
from_point(curve, b"")
from_point(curve, bytes(1))
from_point(curve, whole[:-1])
from_point(curve, bytes([5]) + whole[1:])
from_point(curve, whole.hex())
from_point(None, whole)
from_point(custom("sect1k1"), whole)
key.exchange(None, peer)
key.exchange(ec.ECDH, peer)
key.exchange(ec.ECDH(), key)
key.exchange(ec.ECDH(), None)
key.exchange(ec.ECDH(), ec.derive_private_key(5, ec.SECT233R1()).public_key())
key.exchange(ec.ECDH(), pyca.generate_private_key(pyca.SECP256R1()).public_key())
key.sign(data=bytearray(b"data"), signature_algorithm=rfc_6979(hashes.SHA256()))
key.sign("data", ecdsa)
key.sign(b"", None)
key.sign(b"", ec.ECDSA(None))
key.sign(b"", ec.ECDSA(hashes.SHA256))
key.sign(bytes(32), rfc_6979(utils.Prehashed(hashes.SHA256())))
key.sign(bytes(16), rfc_6979(utils.Prehashed(hashes.MD5())))
key.sign(bytes(16), ec.ECDSA(utils.Prehashed(hashes.SHA256())))
key.sign("a" * 32, ec.ECDSA(utils.Prehashed(hashes.SHA256())))
[key.sign(b"data", rfc_6979(getattr(hashes, name)())) for name in HMAC_HASHES]
[public.verify(key.sign(b"", ec.ECDSA(h)), b"", ec.ECDSA(h)) for h in OTHER_HASHES]
public.verify(signature=memoryview(signature), data=memoryview(b"data"), signature_algorithm=ecdsa)
public.verify(signature, b"other", ecdsa)
public.verify(signature, b"data", None)
public.verify(signature, "data", ecdsa)
public.verify(signature, bytes(16), ec.ECDSA(utils.Prehashed(hashes.SHA256())))
public.verify(b"", b"data", ecdsa)
public.verify(signature + bytes(1), b"data", ecdsa)
public.verify(utils.encode_dss_signature(n, 1), b"data", ecdsa)
public.verify(signature.hex(), b"data", ecdsa)
public.verify(5, b"data", ecdsa)
public.public_bytes("PEM", PublicFormat.SubjectPublicKeyInfo)
public.public_bytes(Encoding.PEM, PrivateFormat.PKCS8)
key.private_bytes("PEM", PrivateFormat.PKCS8, plain)
key.private_bytes(Encoding.PEM, PublicFormat.PKCS1, plain)
key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, None)
key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, options.KeySerializationEncryption())
key.private_bytes(Encoding.DER, PrivateFormat.TraditionalOpenSSL, sesame)
request.sign(key, hashes.SHA256()).tbs_certrequest_bytes
locked.splitlines()[:2], locked.splitlines()[2][:22], len(locked)
load_private(locked, b"sesame").private_numbers() == key.private_numbers()
load_private(locked, None)
load_private(locked, b"other")
load_private(locked, "sesame")
load_private(locked.decode(), b"sesame")
load_private(spki, None)
load_public(b"junk")
"""
ENCODINGS = ("PEM", "DER", "OpenSSH", "Raw", "X962", "SMIME")
PUBLIC = ("SubjectPublicKeyInfo", "PKCS1", "OpenSSH", "Raw", "CompressedPoint", "UncompressedPoint")
PRIVATE = ("PKCS8", "TraditionalOpenSSL", "Raw", "OpenSSH", "PKCS12")
for encoding, format in product(ENCODINGS, PUBLIC):
    ON_ONE_CURVE += f"public.public_bytes(Encoding.{encoding}, PublicFormat.{format})\n"
for encoding, format in product(ENCODINGS, PRIVATE):
    ON_ONE_CURVE += f"key.private_bytes(Encoding.{encoding}, PrivateFormat.{format}, plain)\n"

# What pyca refuses, and released programs may rely on.
REFUSED_BY_PYCA_ALONE = """
ec.derive_private_key(bytes([5]), curve.name).key_size
from_point(curve, bytearray(whole)) == public
from_point(curve, bytes([compressed[0] + 4]) + whole[1:]) == public
load_private(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, plain), b"unused").key_size
load_public(public.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)) == public
len({public, copy.deepcopy(public)})
"""

HMAC_HASHES = [
    "MD5",
    "SM3",
    "SHA1",
    "SHA224",
    "SHA384",
    "SHA512",
    "SHA512_224",
    "SHA512_256",
    "SHA3_224",
    "SHA3_512",
]
OTHER_HASHES = [hashes.BLAKE2b(64), hashes.BLAKE2s(32), hashes.SHAKE128(20)]


def rfc_6979(algorithm):
    return ec.ECDSA(algorithm, deterministic_signing=True)


def custom(name):
    """A curve as a program defines one that pyca has no class for."""
    return type("Custom", (ec.EllipticCurve,), {"name": name, "key_size": 1, "group_order": 1})()


def objects(name):
    """What the calls refer to."""
    curve = getattr(pyca if sys.argv[1] == "mixed" else ec, name)()
    key = ec.derive_private_key(3**100, curve)
    public, sesame = key.public_key(), options.BestAvailableEncryption(b"sesame")
    peer = (pyca if sys.argv[1] == "mixed" else ec).derive_private_key(7, curve).public_key()
    return globals() | {
        "copy": copy,
        "utils": utils,
        "x509": x509,
        "Named": getattr(ec, name),
        "Public": ec.EllipticCurvePublicNumbers,
        "Private": ec.EllipticCurvePrivateNumbers,
        "from_point": ec.EllipticCurvePublicKey.from_encoded_point,
        "load_private": serialization.load_pem_private_key,
        "load_public": serialization.load_pem_public_key,
        "oid": getattr(ec.EllipticCurveOID, name),
        "curve": curve,
        "n": curve.group_order,
        "d": 3**100,
        "key": key,
        "public": public,
        "numbers": public.public_numbers(),
        "peer": peer,
        "ecdsa": ec.ECDSA(hashes.SHA256()),
        "signature": key.sign(b"data", rfc_6979(hashes.SHA256())),
        "request": x509.CertificateSigningRequestBuilder(x509.Name([])),
        "plain": options.NoEncryption(),
        "sesame": sesame,
        "spki": public.public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo),
        "whole": public.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint),
        "compressed": public.public_bytes(Encoding.X962, PublicFormat.CompressedPoint),
        "locked": key.private_bytes(Encoding.PEM, PrivateFormat.TraditionalOpenSSL, sesame),
    }


def outcomes(calls, name):
    scope = objects(name)
    for call in calls.strip().splitlines():
        try:
            outcome = repr(eval(call, scope))
        except tuple(CAUGHT) as error:
            outcome = [kind.__name__ for kind in CAUGHT if isinstance(error, kind)]
        yield f"{name}: {call}", outcome


def public_names():
    module = getattr(ec, "_module", ec)  # pyca wraps a module that has deprecated names
    classes = ("EllipticCurveOID", "EllipticCurvePrivateKey", "EllipticCurvePublicKey")
    classes += ("EllipticCurvePrivateNumbers", "EllipticCurvePublicNumbers")
    instances = objects("SECT163K1")
    examples = [ec.EllipticCurveOID, instances["key"], instances["public"]]
    examples += [instances["key"].private_numbers(), instances["numbers"]]
    names = [name for name in dir(module) if callable(getattr(ec, name))]
    names += [f"{c}.{name}" for c, one in zip(classes, examples, strict=True) for name in dir(one)]
    return [name for name in names if not name.rpartition(".")[2].startswith("_")]


same = dict(outcomes(ON_ONE_CURVE, "SECT233K1"))
for name in CURVES:
    same.update(outcomes(ON_EVERY_CURVE, name))
lenient = dict(outcomes(REFUSED_BY_PYCA_ALONE, "SECT233K1"))
report = {"version": cryptography.__version__, "same": same, "lenient": lenient}
print(json.dumps(report | {"names": public_names()}))

"""ECDH and verification for many requests at once. They read their input as `mul_many` does."""

import ctypes
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from cryptography.hazmat.primitives.asymmetric.ec import ECDH, ECDSA

from . import _native
from ._batches import in_batches
from ._hashing import digest_for
from ._native import lib, statuses
from .errors import InputError
from .keys import EllipticCurvePrivateKey, EllipticCurvePublicKey
from .signatures import signature_to_raw
from .slot_key import SlotKey

Peer: TypeAlias = EllipticCurvePublicKey | bytes  # a key, or its SEC 1 encoding
Signed: TypeAlias = tuple[EllipticCurvePublicKey, bytes, bytes]  # key, DER signature and data

_VERDICTS = {_native.OK: True, _native.ERR_SIGNATURE: False}


def exchange_many(
    key: EllipticCurvePrivateKey,
    peers: Iterable[Peer],
    *,
    cofactor: bool = False,
    whole_point: bool = False,
    queue: int | None = None,
    threads: int = 1,
) -> Iterator[bytes | InputError]:
    """What `key.exchange` gives for each peer, in order. A refused peer gives its error."""
    curve, engine = key.curve, key.engine
    flags = _native.ECDH_COFACTOR * cofactor | _native.ECDH_WHOLE_POINT * whole_point
    size = curve.field_bytes * (1 + whole_point)

    def alone(peer: Peer) -> bytes | InputError:
        try:
            if isinstance(peer, bytes | bytearray | memoryview):
                peer = EllipticCurvePublicKey(curve, peer, engine)
            return key.exchange(ECDH(), peer, cofactor=cofactor, whole_point=whole_point)
        except InputError as error:
            return error

    def together(batch: Sequence[Peer]) -> list[bytes | None]:
        if isinstance(key, SlotKey):
            return [None] * len(batch)
        points = {}
        for place, peer in enumerate(batch):
            try:
                if isinstance(peer, bytes):
                    points[place] = engine._pack(curve, peer)
                else:
                    points[place] = bytes(peer._c_point(curve))
            except Exception:  # `alone` meets it again
                continue
        out, each = (ctypes.c_char * (size * len(points)))(), statuses(len(points))
        inputs = (*key._d, b"".join(points.values()), len(points), flags | _native.ECDH_ONE_KEY)
        engine._invoke(lib.ecdh_batch, curve, out, ctypes.c_size_t(len(out)), each, *inputs)
        joined, out.raw = out.raw, bytes(len(out))
        secrets: list[bytes | None] = [None] * len(batch)
        for index, (place, status) in enumerate(zip(points, each[:], strict=True)):
            if not status:
                secrets[place] = joined[index * size : (index + 1) * size]
        return secrets

    return in_batches(together, alone, peers, queue, threads)


def verify_many(
    requests: Iterable[Signed],
    signature_algorithm: ECDSA,
    *,
    queue: int | None = None,
    threads: int = 1,
) -> Iterator[bool]:
    """For each (public key, DER signature, data), in order: whether the signature is right.

    The result is an iterator, and so is always true itself. Test what it gives, as with `all`.
    """

    def alone(request: Signed) -> bool:
        key, signature, data = request
        try:
            key.verify(signature, data, signature_algorithm)
        except InputError:  # InvalidSignature, or a digest of the wrong length
            return False
        return True

    def together(batch: Sequence[Signed]) -> list[bool | None]:
        # One call of C serves one curve on one engine.
        groups: dict[tuple[int, int], list[tuple[int, bytes, bytes, bytes]]] = defaultdict(list)
        for place, request in enumerate(batch):
            try:
                key, signature, data = request
                digest, _ = digest_for(data, signature_algorithm)
                row = place, signature_to_raw(key.curve, signature), bytes(key._c_point()), digest
            except Exception:  # `alone` meets it again
                continue
            groups[key.engine._handle, key.curve._handle].append(row)

        verdicts: list[bool | None] = [None] * len(batch)
        for rows in groups.values():
            places, signatures, points, digests = zip(*rows, strict=True)
            key, each = batch[places[0]][0], statuses(len(rows))
            inputs = (b"".join(signatures), len(signatures[0]), b"".join(points))
            rest = (b"".join(digests), len(digests[0]), len(rows))
            key.engine._invoke(lib.ecdsa_verify_batch, key.curve, each, *inputs, *rest)
            for place, status in zip(places, each[:], strict=True):
                verdicts[place] = _VERDICTS.get(status)
        return verdicts

    return in_batches(together, alone, requests, queue, threads)

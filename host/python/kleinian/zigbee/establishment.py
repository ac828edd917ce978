"""Certificate-based key establishment."""

import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref
from typing import Any, Literal, NamedTuple, Self, TypeAlias

from .._native import Output, lib
from ..ec import EllipticCurvePrivateKey, SlotKey
from ..errors import InputError
from ._binding import (
    Block,
    CExchange,
    CIdentity,
    CKeys,
    CParty,
    aes,
    check,
    exactly,
    run,
    sized,
    wipe,
)
from .certificate import Authority, Certificate, naming_point

Role: TypeAlias = Literal["initiator", "responder"]

ROLES = ("initiator", "responder")  # in the order of kln_zigbee_role


class KeyEstablishment:
    """One side of one exchange: send `ephemeral_data`, `receive`, send `mac`, `confirm`.

    The peer's certificate must be from `ca`, and name the same issuer as this side's, or `issuer`.
    A failure ends the exchange, as `confirm` and `close` do, and its secrets are wiped.
    `ephemeral_key` is for repeating a known exchange. `private_key` may be in a slot of a core,
    where `receive` then borrows an empty slot for the ephemeral key.
    """

    def __init__(
        self,
        role: Role,
        ca: Authority,
        certificate: bytes | Certificate,
        private_key: EllipticCurvePrivateKey,
        ephemeral_key: EllipticCurvePrivateKey | None = None,
        *,
        issuer: bytes | None = None,
    ) -> None:
        if role not in ROLES:
            raise InputError('the role must be "initiator" or "responder"')
        own = Certificate(certificate)
        own._require_suite(private_key.curve, "private key")
        issuer = own.issuer if issuer is None else exactly(issuer, "issuer")
        self._engine, self._curve = private_key.engine, own.curve
        self._mac: bytes | None = None
        self._lock = threading.Lock()
        self._identity = CIdentity(aes(), *sized(own.data), *sized(own._authority(ca)), issuer)
        if isinstance(private_key, SlotKey):
            self._slot_key = private_key._handle  # the identity points to it
            check(lib.zigbee_use_slot(byref(self._identity), self._slot_key))
        else:
            self._identity.private_key, self._identity.private_key_len = private_key._d
        self._exchange = CExchange()
        weakref.finalize(self, wipe, self._exchange)

        start = lib.zigbee_start
        source: tuple[object, ...] = (lib.system_random(),)
        if ephemeral_key is not None:
            own._require_suite(ephemeral_key.curve, "ephemeral key")
            start, source = lib.zigbee_start_with_key, ephemeral_key._d
        data = Output()
        with self._step():
            self._run(start, *data.arguments, ROLES.index(role), byref(self._identity), *source)
            if issuer == own.issuer:  # else `ca` says nothing about this side's certificate
                own.check_key(ca, private_key)
        self.ephemeral_data = data.take()

    def receive(
        self,
        peer_certificate: bytes | Certificate,
        peer_ephemeral_data: bytes,
        *,
        sender: bytes | None = None,
    ) -> None:
        """`sender` is the address that they came from, which must be the certificate's subject."""
        with self._step():
            peer, mac = Certificate(peer_certificate), Block()
            ephemeral = sized(peer_ephemeral_data)
            sender = sender if sender is None else exactly(sender, "sender")
            with (
                naming_point(self._curve, "the certificate's point", peer.reconstruction),
                naming_point(self._curve, "the ephemeral data", ephemeral[0]),
            ):
                self._run(lib.zigbee_receive, mac, *sized(peer.data), *ephemeral, sender)
            self._mac = bytes(mac)

    @property
    def mac(self) -> bytes:
        if self._mac is None:
            raise InputError("there is no MAC until receive() has succeeded")
        return self._mac

    def confirm(self, peer_mac: bytes) -> bytes:
        """The link key. Raises WrongMac unless the peer's MAC is right."""
        with self._step():
            key = Block()
            check(lib.zigbee_confirm(byref(self._exchange), key, *sized(peer_mac)))
        link_key = bytes(key)
        wipe(key)
        return link_key

    def close(self) -> None:
        """Gives up the exchange."""
        with self._lock:
            wipe(self._exchange)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _step(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except BaseException:
                wipe(self._exchange)
                raise

    def _run(self, function: Any, *arguments: object) -> None:
        run(self._engine, function, self._curve, byref(self._exchange), *arguments)


class Keys(NamedTuple):
    """The standard's MacKey, KeyData, MACU and MACV."""

    mac_key: bytes
    link_key: bytes
    initiator_mac: bytes
    responder_mac: bytes

    def __repr__(self) -> str:
        return "<Keys of a key establishment>"


def derive_keys(
    secret: bytes, initiator: tuple[Certificate, bytes], responder: tuple[Certificate, bytes]
) -> Keys:
    """The last step of an exchange on its own, to trace one: from the secret that `exchange_mqv`
    gives, and each side's certificate and ephemeral data."""
    curve, keys, parties = initiator[0].curve, CKeys(), []
    for certificate, data in initiator, responder:
        certificate._require_suite(curve, "other certificate")
        data = exactly(data, "ephemeral data", 1 + curve.field_bytes)
        parties.append(byref(CParty(tuple(certificate.subject), tuple(data))))
    secret = exactly(secret, "secret", curve.field_bytes)
    check(lib.zigbee_derive(curve._handle, byref(keys), secret, *parties, aes()))
    derived = Keys(bytes(keys.mac_key), bytes(keys.link_key), *map(bytes, keys.mac))
    wipe(keys)
    return derived

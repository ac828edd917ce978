"""The calls of kleinian/zigbee.h through ctypes."""

from ctypes import (
    CFUNCTYPE,
    Structure,
    byref,
    c_bool,
    c_char_p,
    c_int,
    c_size_t,
    c_uint8,
    c_uint32,
    c_uint64,
    c_void_p,
    create_string_buffer,
    memmove,
    string_at,
)

from kleinian_testing import zigbee_reference as reference

from .c_api import UNTOUCHED, Buffer, Point, Refused, call, coordinates, library, pointer

EXCHANGE_BYTES, MMO_BYTES = 360, 48  # no less than the structs
KEY_AGREEMENT, DIGITAL_SIGNATURE = 0x08, 0x80

ENCRYPT = CFUNCTYPE(c_bool, *[c_void_p] * 4)
MQV = CFUNCTYPE(c_int, *[c_void_p] * 5, c_size_t, *[c_void_p] * 3)


class Aes(Structure):
    _fields_ = [("encrypt", ENCRYPT), ("context", c_void_p)]


class Identity(Structure):
    _fields_ = [
        ("aes", c_void_p),
        ("certificate", c_char_p),
        ("certificate_len", c_size_t),
        ("ca", c_char_p),
        ("ca_len", c_size_t),
        ("issuer", c_char_p),
        ("private_key", c_char_p),
        ("private_key_len", c_size_t),
        ("mqv", MQV),
        ("mqv_context", c_void_p),
    ]


class Fields(Structure):
    _fields_ = [
        ("valid_from", c_uint64),
        ("valid_for", c_uint32),
        *((name, c_uint8 * 8) for name in ("subject", "issuer", "serial")),
        ("attributes", c_uint8 * 10),
        ("key_usage", c_uint8),
        ("suite", c_uint8),
        ("reconstruction", c_uint8 * 37),
    ]


def aes_from(works=lambda: True):
    def encrypt(_, out, key, block):
        memmove(out, reference.aes(string_at(key, 16), string_at(block, 16)), 16)
        return works()

    return Aes(ENCRYPT(encrypt))


def bare(data):
    """Bytes that go without their length."""
    return c_char_p(data)


def written(length, attempt):
    """What `attempt` writes to an output of a fixed length. If it fails, that is nothing."""
    out = create_string_buffer(blank := UNTOUCHED * (length + 1), length + 1)
    try:
        attempt(out)
    except Refused:
        assert out.raw == blank
        raise
    assert out.raw[length:] == UNTOUCHED
    return out.raw[:length]


def mmo(*pieces, claimed=None):
    state = create_string_buffer(MMO_BYTES)
    library().kln_mmo_start(state, pointer("system_aes"))
    for piece in pieces:
        library().kln_mmo_update(state, piece, c_size_t(claimed or len(piece)))
    try:
        return written(16, lambda out: call("mmo_finish", state, out))
    finally:
        assert not any(state.raw)


def parse(certificate):
    call("zigbee_parse", byref(fields := Fields()), certificate)
    return fields


def public_key(api, certificate, ca, usage=0):
    aes = pointer("system_aes")
    call("zigbee_public_key", api.engine, api.curve, out := Point(), certificate, ca, usage, aes)
    return coordinates(out)


def issue(api, fields, request, ca_key):
    outputs = Buffer(), Buffer()
    inputs = byref(fields), request, ca_key, pointer("system_aes"), pointer("system_random")
    call("zigbee_issue", api.engine, api.curve, *outputs, *inputs)
    return [out.value() for out in outputs]


def party(side):
    return side.subject + side.ephemeral_public.ljust(37, b"\0")


def derive(api, secret, initiator, responder):
    """MacKey, KeyData, MACU and MACV."""
    inputs = *map(bare, (secret, party(initiator), party(responder))), pointer("system_aes")
    keys = written(64, lambda out: call("zigbee_derive", api.curve, out, *inputs))
    return [keys[at : at + 16] for at in range(0, 64, 16)]


def identity(ca, certificate, private_key, **members):
    members.setdefault("aes", pointer("system_aes"))
    return Identity(
        **members,
        certificate=certificate,
        certificate_len=len(certificate),
        ca=ca,
        ca_len=len(ca),
        private_key=private_key,
        private_key_len=len(private_key or b""),
    )


class Side:
    """One side of an exchange, started."""

    def __init__(self, api, role, identity, ephemeral_key=None):
        self.on, self.identity = (api.engine, api.curve), identity
        self.state = create_string_buffer(EXCHANGE_BYTES)
        out = Buffer()
        start = *self.on, self.state, out, reference.ROLES.index(role), byref(identity)
        if ephemeral_key is None:
            call("zigbee_start", *start, pointer("system_random"))
        else:
            call("zigbee_start_with_key", *start, ephemeral_key)
        self.ephemeral_data = out.value()

    def receive(self, certificate, data, sender=None):
        inputs = certificate, data, bare(sender)
        return written(16, lambda out: call("zigbee_receive", *self.on, self.state, out, *inputs))

    def confirm(self, mac):
        return written(16, lambda out: call("zigbee_confirm", self.state, out, mac))

"""The header's rule that an output may lie over an input, for every exported call.

Each call runs once with its arguments apart, and then with each output over each input, at many
offsets. The headers say which calls have both, so a new one fails here until it has a row."""

import re
import struct
from ctypes import addressof, byref, c_size_t, c_void_p, create_string_buffer, sizeof, string_at
from itertools import product
from random import Random
from typing import NamedTuple

import pytest
from kleinian_testing.zigbee_cases import case

from . import zigbee_api as zigbee
from .c_api import (
    BIG_ENDIAN,
    LITTLE_ENDIAN,
    STATUS,
    WHOLE_POINT,
    Api,
    Hash,
    Point,
    call,
    library,
    pointer,
    random_from,
    system_hash,
)
from .programs import ROOT, output
from .slot_api import LONG_TERM, SlotKey, Slots


class In(NamedTuple):
    data: bytes


class Out(NamedTuple):
    size: int
    alignment: int = 1


class Apart(NamedTuple):
    """A pointer that cannot lie over another argument: a length or a state that the call both
    reads and writes. Each run gets a new copy."""

    data: bytes


class Kept:
    """An input that the header says must outlive the call, so that no output may replace it."""

    def __init__(self, address):
        self._as_parameter_ = address


NO_STATUS = ("mmo_start", "mmo_update")
HANDLES = ("kln_engine", "kln_curve", "kln_device")
POINT, DIGEST = Out(sizeof(Point), 4), bytes(range(32))


def sized(data):
    return In(data), c_size_t(len(data))


def room(size):
    return Out(size), Apart(bytes(c_size_t(size)))


def point(coordinates):
    return In(b"".join(value.to_bytes(72, "little") for value in coordinates) + bytes(8))


def copy_of(address, size):
    return In(string_at(address, size))


class Rows:
    """The arguments of each call on K-163, where a number has 21 bytes."""

    def __init__(self, api, core):
        rng, plain = Random(1), Api("K-163")
        self.api, self.on, self.core = api, (api.engine, api.curve), core.engine
        self.d, self.e, self.f = (api.key(rng.randrange(api.n)) for _ in range(3))
        self.p, self.q, self.r = (point(plain.public_key(k)) for k in (self.d, self.e, self.f))
        self.sec1 = plain.encode(plain.public_key(self.d), False)
        self.hash = copy_of(system_hash("sha256"), sizeof(Hash))
        self.transport = copy_of(pointer("device_transport", core.engine), 5 * sizeof(c_void_p))
        self.source = random_from(lambda length: (b"\x15\x26" * 40)[:length])
        self.random = In(bytes(self.source._obj))

    def all(self):
        on, curve, d, e, p, q = self.on, self.api.curve, self.d, self.e, self.p, self.q
        x, y, number = In(self.sec1[1:22]), In(self.sec1[22:]), Out(21)
        secret, public, width = In(b"secret\0"), In(b"public\0"), c_size_t(21)
        both = *sized(d), p, *sized(e), q
        sign = *on, *room(42), *sized(d), *sized(DIGEST), self.hash
        three, statuses = c_size_t(3), Out(12, 4)
        scalars, points = In(d + e + self.f), In(p.data + q.data + self.r.data)
        signed = (self.api.sign(k, k, system_hash("sha256")) for k in (d, e, self.f))
        signatures = In(b"".join(signed)), c_size_t(42)
        products = Out(3 * POINT.size, 4)
        terms = Out(4 * 192, 2), Apart(bytes(c_size_t(192)))
        on_core, part = (self.core, curve, products, statuses), In(struct.pack("NNP", 2, 3, 0))
        return (
            self.zigbee()
            | self.packets()
            | {
                "point_decode": (curve, POINT, *sized(self.sec1)),
                "point_decode_on": (*on, POINT, *sized(b"\3" + x.data)),
                "point_decode_on hybrid": (*on, POINT, *sized(self.hybrid())),
                "point_decompress": (*on, POINT, x, True),
                "point_encode": (curve, *room(43), p, False),
                "point_encode compressed": (curve, *room(22), p, True),
                "point_encode_on": (*on, *room(22), p, True),
                "point_set": (curve, POINT, x, y),
                "point_get": (curve, number, number, p),
                "mul": (*on, POINT, *sized(d), q),
                "mul_vartime": (*on, POINT, *sized(d), q),
                "mul_method": (*on, POINT, *sized(d), q, secret),
                "mul_base": (*on, POINT, *sized(d)),
                "mul_base_method": (*on, POINT, *sized(d), public),
                "mul_tau": (*on, POINT, In(d[:9]), In(e[:9]), c_size_t(9), p, secret),
                "mul_batch": (*on, products, statuses, scalars, width, points, three, secret),
                "double_mul_vartime": (*on, POINT, *both),
                "double_mul_method": (*on, POINT, *both, public),
                "add": (*on, POINT, p, q),
                "expand": (curve, *terms, *sized(d)),
                "field_mul": (*on, number, x, y),
                "field_square": (*on, number, x, 3),
                "field_invert": (*on, number, x),
                "field_trace": (*on, number, x),
                "field_half_trace": (*on, number, x),
                "keygen": (*on, *room(21), POINT, self.random),
                "public_key": (*on, POINT, *sized(d)),
                "private_key_from_raw": (curve, *room(21), *sized(d[::-1]), LITTLE_ENDIAN),
                "private_key_to_raw": (curve, Out(24), c_size_t(24), *sized(d), LITTLE_ENDIAN),
                "public_key_from_raw": (curve, POINT, In(self.sec1[1:]), width, BIG_ENDIAN),
                "public_key_to_raw": (curve, Out(48), c_size_t(24), p, LITTLE_ENDIAN),
                "ecdh": (*on, *room(42), *sized(d), q, WHOLE_POINT),
                "ecdh_batch": (*on, *room(63), statuses, scalars, width, points, three, 0),
                "ecdsa_verify_batch": (*on, statuses, *signatures, points, scalars, width, three),
                "ecmqv": (*on, *room(21), *sized(d), *sized(e), q, self.r, p, 0),
                "ecdsa_sign": sign,
                "ecdsa_sign_randomized": (*sign, self.random),
                "ecqv_public_key": (*on, POINT, p, q, *sized(DIGEST)),
                "ecqv_private_key": (curve, *room(21), *sized(d), *sized(e), *sized(DIGEST)),
                "device_init": (
                    Out(96, 8),
                    self.transport,
                ),  # `reserved` follows, and numbers set-ups
                "device_mul_batch": (*on_core, scalars, width, points, three, secret, part),
                "device_double_mul_batch": (*on_core, scalars, scalars, width, points, three, part),
                "device_open": (Out(8, 8), In(b"sim:absent\0"), Out(200), c_size_t(200)),
            }
        )

    def packets(self):
        curve, first, second = self.api.curve, (*sized(self.d), self.p), (*sized(self.e), self.q)
        result = In(self.p.data[:24] + self.p.data[72:96] + bytes(range(12)) + b"\0\0R\7")
        self.listed = create_string_buffer(self.p.data)
        run = In(struct.pack("IIPN", 1, 2, addressof(self.listed), 1))
        return {
            "packet_pack_mul": (curve, Out(100, 4), *first, self.random, 7, True),
            "packet_pack_double_mul": (curve, Out(148, 4), *first, *second, 7, True),
            "packet_unpack": (curve, POINT, Out(12, 4), result, 7),
            "stream_device_init": (Out(96, 8), self.transport, In(b"\1" * 40)),
            "bench_replay": (*self.on, Apart(bytes(16)), run, 2),
        }

    def zigbee(self):
        on, known, aes = self.on, case(1), pointer("system_aes")
        own, peer, block, curve = known.own, known.peer, Out(16), self.api.curve
        self.identity = zigbee.identity(known.ca_public, own.certificate, own.private)
        side = zigbee.Side(Api("K-163"), "initiator", self.identity, own.ephemeral_private)
        waiting = Apart(side.state.raw)
        side.receive(peer.certificate, peer.ephemeral_public)
        cipher = copy_of(aes, sizeof(zigbee.Aes))
        start = *on, Out(zigbee.EXCHANGE_BYTES, 8), *room(22), 0, Kept(byref(self.identity))
        certificate, ca = sized(peer.certificate), sized(known.ca_public)
        message = *certificate, *sized(peer.ephemeral_public), In(peer.subject)
        request = In(bytes(zigbee.parse(peer.certificate))), self.p, *sized(self.d)
        parties = (In(zigbee.party(party)) for party in (own, peer))
        library().kln_mmo_start(mmo := create_string_buffer(zigbee.MMO_BYTES), aes)
        return {
            "mmo_start": (Out(zigbee.MMO_BYTES, 8), Kept(aes)),
            "mmo_update": (Apart(mmo.raw), *sized(DIGEST)),
            "zigbee_parse": (Out(sizeof(zigbee.Fields), 8), *certificate),
            "zigbee_public_key": (*on, POINT, *certificate, *ca, 0, cipher),
            "zigbee_issue": (*on, *room(48), *room(21), *request, cipher, self.random),
            "zigbee_start": (*start, self.random),
            "zigbee_start_with_key": (*start, *sized(self.e)),
            "zigbee_receive": (*on, waiting, block, *message),
            "zigbee_confirm": (Apart(side.state.raw), block, *sized(peer.mac)),
            "zigbee_derive": (curve, Out(64), In(known.Z), *parties, cipher),
        }

    def slots(self):
        """For a core with the key d in slot 0."""
        on, p, q, digest = self.on, self.p, self.q, sized(DIGEST)
        key, made = In(bytes(4) + p.data), Out(sizeof(SlotKey), 4)
        signature = Api("K-163").sign(self.d, DIGEST, system_hash("sha256"))
        return {
            "slot_load": (*on, made, 1, LONG_TERM, *sized(self.e)),
            "slot_generate": (*on, made, 1, LONG_TERM, self.random),
            "slot_sign": (*on, *room(42), key, *digest),
            "slot_sign_randomized": (*on, *room(42), key, *digest, self.random),
            "slot_ecdh": (*on, *room(42), key, q, WHOLE_POINT),
            "slot_ecmqv": (*on, *room(21), key, key, q, self.r, 0),
            "slot_ecmqv_with_key": (*on, *room(21), key, *sized(self.e), q, self.r, 0),
            "zigbee_use_slot": (Out(sizeof(zigbee.Identity), 8), Kept(c_void_p(8))),
            "ecdsa_verify_collect": (*on, Out(12, 4), *sized(signature)),
        }

    def hybrid(self):
        plain = Api("K-163")
        return bytes([4 + plain.encode(plain.decode(self.sec1), True)[0]]) + self.sec1[1:]


def prototypes():
    """The pointers among each call's parameters, as "in" and "out". A handle is neither."""
    text = "".join(path.read_text() for path in (ROOT / "host/include/kleinian").glob("*.h"))
    found = re.findall(r"^KLN_API [^;(]*?kln_(\w+)\(([^;]*)\);", text, re.M)

    def role(parameter):
        if "*" not in parameter or re.search(rf"({'|'.join(HANDLES)}) \*\w", parameter):
            return None
        return "in" if parameter.strip().startswith("const") else "out"

    roles = {name: [role(part) for part in parameters.split(",")] for name, parameters in found}
    roles["device_init"][0] = "out"  # the one call that makes a handle in the caller's memory
    roles["hardened_transport"][:2] = None, None  # handles, which it sets up and keeps
    return roles


def run(name, arguments, over=None):
    """The status and the outputs. `over` is an output's place, an input's place, and the offset."""
    arena = create_string_buffer(b"\xa5" * 4096 * len(arguments))
    offsets = [4096 * place + 2048 for place in range(len(arguments))]
    if over:
        offsets[over[0]] = offsets[over[1]] + over[2]
    passed = []
    for offset, argument in zip(offsets, arguments, strict=True):
        if isinstance(argument, In | Apart):
            arena[offset : offset + len(argument.data)] = argument.data
        passed.append(byref(arena, offset) if isinstance(argument, In | Out | Apart) else argument)
    before = arena.raw
    status = getattr(library(), f"kln_{name}")(*passed) * (name not in NO_STATUS)
    places = [
        (offset, a.size) for offset, a in zip(offsets, arguments, strict=True) if isinstance(a, Out)
    ]
    return status, [
        [memory[at : at + size] for memory in (before, arena.raw)] for at, size in places
    ]


def same_outputs(apart, together):
    """Each byte is as the call wrote it with its arguments apart, or in both runs left alone."""
    return all(
        new == wanted or (wanted == filler and new == old)
        for first, second in zip(apart, together, strict=True)
        for filler, wanted, old, new in zip(*first, *second, strict=True)
    )


def is_refusal(status, outputs):
    """The exception that the header makes for a batch."""
    return STATUS.get(status) == "ARGUMENT" and all(old == new for old, new in outputs)


def offsets_of(out, source, most):
    step = out.alignment
    every = range(-((out.size - 1) // step) * step, len(source.data), step)
    return {0, step, -step, *every[:: len(every) // most + 1]}


def spoiled_by_overlap(rows, most):
    spoiled = set()
    for title, arguments in rows.items():
        name = title.split()[0]
        status, apart = run(name, arguments)
        assert STATUS.get(status) in (None, "UNSUPPORTED") or name == "device_open", title
        for (i, out), (j, source) in product(enumerate(arguments), repeat=2):
            if isinstance(out, Out) and isinstance(source, In):
                for offset in offsets_of(out, source, most):
                    again, together = run(name, arguments, (i, j, offset))
                    right = again == status and same_outputs(apart, together)
                    if not right and not (name.endswith("_batch") and is_refusal(again, together)):
                        spoiled.add(f"{title}: argument {i} over argument {j}")
    return sorted(spoiled)


@pytest.mark.parametrize(("target", "most"), [("K-163", 24), ("K-163 fast", 2)])
def test_an_output_may_lie_over_any_input(api, open_api, most):
    assert not spoiled_by_overlap(Rows(api, open_api("K-163 fast")).all(), most)


def test_the_same_holds_for_key_slots(open_api, monkeypatch):
    monkeypatch.setenv("KLEINIAN_ENTROPY", "none")  # so that each run draws the same
    core = open_api("K-163 fast keys=4")
    rows = Rows(core, core)
    Slots(core).load(0, rows.d)
    calls = rows.slots()
    signature = calls.pop("ecdsa_verify_collect")[3].data  # its counters differ from run to run
    assert not spoiled_by_overlap(calls, 1)
    Slots(core).submit(signature, Api("K-163").decode(rows.sec1), DIGEST)
    both = create_string_buffer(signature)
    call("ecdsa_verify_collect", core.engine, core.curve, both, both, c_size_t(len(signature)))
    assert both.raw[:12] != signature[:12]


def test_every_exported_call_with_an_output_and_an_input_has_a_row(open_api):
    exported = output("nm", "-D", "--defined-only", ROOT / "build/host/libkleinian.so")
    declared = prototypes()
    assert set(re.findall(r" T kln_(\w+)", exported)) == set(declared)
    core = open_api("K-163 fast")
    every = Rows(core, core)
    rows = {title.split()[0]: row for title, row in (every.all() | every.slots()).items()}
    assert set(rows) == {name for name, roles in declared.items() if {"in", "out"} <= set(roles)}
    for name, row in rows.items():
        for role, argument in zip(declared[name], row, strict=True):
            kinds = {"in": In | Apart | Kept, "out": Out | Apart, None: int | c_size_t | c_void_p}
            assert isinstance(argument, kinds[role]), name

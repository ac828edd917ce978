"""The structs of kln_engine_pkg, for a bench: Verilator shows each as one vector."""

from types import SimpleNamespace

from kleinian_model.datapath import bits_for

KIND_INFINITY = 2


class EnginePort:
    """The queue's side of kln_engine's interface."""

    def __init__(self, dut, build):
        m, tag = build.curve.m, bits_for(build.parameters.queue // build.parameters.cores)
        self.dut = dut
        self.inputs = {
            "cancel": 1,
            "scalar": {"valid": 1, "mode": 2, "word": 32},
            "request": {"valid": 1, "tag": tag, "command": 4},
            "operand": {"too_wide": 1, "value": m},
        }
        self.outputs = {
            "idle": 1,
            "rom_empty": 1,
            "scalar_ready": 1,
            "request_ready": 1,
            "fetch": {"valid": 1, "tag": tag, "index": 3},
            "element": {"valid": 1, "tag": tag, "index": 1, "value": m},
            "result": {"valid": 1, "tag": tag, "error": 4, "kind": 2, "cycles": 32},
        }
        assert (_width(self.inputs), _width(self.outputs)) == (len(dut.queue_i), len(dut.queue_o))
        self.driven = {}
        self.drive()

    def drive(self, **members):
        """Replaces these members. A struct is a dict, in which what is not named is zero."""
        self.driven |= members
        self.dut.queue_i.value = _pack(self.inputs, self.driven)

    def sample(self):
        return _unpack(self.outputs, int(self.dut.queue_o.value))


def _width(layout):
    return layout if isinstance(layout, int) else sum(map(_width, layout.values()))


def _pack(layout, value):
    if isinstance(layout, int) or not value:
        return int(value or 0)
    bits = 0
    for name, member in layout.items():
        bits = bits << _width(member) | _pack(member, value.get(name))
    return bits


def _unpack(layout, bits):
    if isinstance(layout, int):
        return bits % 2**layout
    members = {}
    for name, member in reversed(layout.items()):
        members[name] = _unpack(member, bits)
        bits >>= _width(member)
    return SimpleNamespace(**members)

"""A build is a curve and a profile. A profile is a set of parameters, each open to override."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from .base_windows import MAX_WINDOW, Window, deal_windows, usual_window
from .commands import Builds, Command, Operand, ScalarMode
from .curve import Curve
from .curves import CURVES, curve_by_name
from .key_commands import MOST_KEYS

# A profile's code in the register map is its place here, so a new one goes at the end.
PROFILES = ("fast", "paper", "small", "dual", "stream")
# Those whose engine is the field-arithmetic processor, which runs one request at a time.
FAP_PROFILES = ("fast", "paper", "small", "dual")

STREAM_PLACES = 32  # requests that each engine of `stream` holds

_CHOICES = {
    "datapath": ("parallel", "serial", "stream"),
    "multiplier": ("karatsuba", "digit_serial", "massey_omura"),
    "recoder": ("window", "fixed", "block", "odd", "none"),
}
_FIXED_WIDTHS = range(3, 6)
_STREAM_COMMANDS = (
    Command.REGULAR,
    Command.ADD,
    Command.DOUBLE_MUL,
    Command.DECOMPRESS,
    Command.CHECK,
)


@dataclass(frozen=True)
class Parameters:
    datapath: str
    multiplier: str  # massey_omura works in normal basis, the others in polynomial basis
    digit: int  # bits of one operand that the multiplier takes in a cycle
    recoder: str
    width: int  # w, of the window or the block
    max_b: int
    depth: int = 4  # cycles through the Karatsuba pipeline
    queue: int = 2  # requests that the core holds at once
    cores: int = 1  # engines behind that queue
    keys: int = 0  # key slots; with any, the core signs and agrees on keys by itself
    multipliers: int = 1  # in each engine, all at work on its one request
    base_window: int = 0  # the most bits of k that an entry of the table for G covers; 0 for none
    hardened: int = 0  # 1 hides secrets from the power trace, and checks for flipped bits


@dataclass(frozen=True)
class Build:
    curve: Curve
    profile: str
    parameters: Parameters

    @property
    def name(self) -> str:
        """Such as sect163k1-fast, or sect163k1-paper-max_b=2 with an override."""
        default = _defaults(self.curve, self.profile)
        default = replace(
            default,
            recoder=_usual_recoder(self.curve, self.profile, self.parameters),
            base_window=_usual_base_window(self.curve, self.profile, self.parameters),
        )
        changed = [
            f"{field.name}={getattr(self.parameters, field.name)}"
            for field in fields(Parameters)
            if getattr(self.parameters, field.name) != getattr(default, field.name)
        ]
        return "-".join([self.curve.name, self.profile, *changed])

    @property
    def normal_basis(self) -> bool:
        return self.parameters.multiplier == "massey_omura"

    @property
    def streams(self) -> bool:
        """Its engines are those of rtl/stream, in which several requests take turns."""
        return self.parameters.datapath == "stream"

    @property
    def hardened(self) -> bool:
        return bool(self.parameters.hardened)

    @property
    def takes_entropy(self) -> bool:
        return self.hardened or self.parameters.keys > 0

    @property
    def has_converter(self) -> bool:
        return self.parameters.recoder not in ("odd", "none")

    @property
    def has_digits(self) -> bool:
        """kP comes from doublings, and from signed odd digits that are read straight off k."""
        return self.parameters.recoder == "odd"

    @property
    def digit_bits(self) -> int:
        """Of k, in each such digit. They then have the range of a window's: below 2^(width - 1)."""
        return self.parameters.width - 1

    @property
    def table_first(self) -> bool:
        """kP comes from a table of points and Horner's rule, and not from buckets."""
        return self.parameters.recoder == "fixed"

    @property
    def scalar_bits(self) -> int:
        return 8 * self.curve.field.byte_length

    @property
    def words(self) -> int:
        """32-bit words in a coordinate, and in a scalar."""
        return (self.curve.m + 31) // 32

    @property
    def operand_latency(self) -> int:
        """Cycles from the engine's read of an operand to its arrival, and between two accesses."""
        return 1 if self.parameters.datapath == "parallel" else self.words + 2

    @property
    def base_windows(self) -> list[list[Window]]:
        """Each multiplier's windows in the table for G; none without that table."""
        p = self.parameters
        return deal_windows(self.scalar_bits, p.base_window, p.multipliers) if p.base_window else []

    @property
    def commands(self) -> dict[Command, tuple[ScalarMode, ...]]:
        """The commands of this build, each with the scalars that it takes."""
        if self.streams:
            return {c: (ScalarMode.REGULAR,) * len(c.row.scalars) for c in _STREAM_COMMANDS}
        has = {
            Builds.ALL: True,
            Builds.CONVERTER: self.has_converter,
            Builds.NORMAL_BASIS: self.has_converter and self.normal_basis,
            Builds.WINDOW: self.parameters.recoder in ("window", "fixed", "odd"),
            Builds.TABLE: bool(self.base_windows),
        }
        return {
            command: tuple(
                mode if self.has_converter else ScalarMode.BITS
                # A hardened core takes a secret as the difference of two shares.
                for mode in command.row.scalars * (2 if self.hardened and command.row.secret else 1)
            )
            for command in Command
            if has[command.row.builds]
        }

    def operands(self, command: Command) -> set[Operand]:
        """A hardened core finds a request's seal in BLIND, and a seed for its masks in QX."""
        listed = set(command.row.operands)
        if self.hardened:
            listed |= {Operand.BLIND, Operand.QX} if command.row.secret else {Operand.BLIND}
        return listed


def _defaults(curve: Curve, profile: str) -> Parameters:
    m = curve.m
    width = 5 if m > 32 else 3
    max_b = 2 ** (width - 2) - 1
    if profile == "fast":
        digits = 1 if m <= 283 else 3 if m <= 409 else 4
        recoder = "window" if curve.is_koblitz else "none"
        return Parameters("parallel", "karatsuba", -(-m // digits), recoder, width, max_b)
    if profile == "dual":
        return replace(_defaults(curve, "fast"), digit=m, multipliers=2)
    if profile == "paper":
        digit = min(24, -(-m // 7))
        return Parameters("serial", "massey_omura", digit, "block", 10 if m > 32 else 4, 3)
    if profile == "small":
        return Parameters(
            "serial", "digit_serial", 3 if m <= 163 else 12, "none", width, max_b, queue=1
        )
    if profile == "stream":
        # As many engines as route on an ECP5-85F. A toy curve has two, so that tests meet several.
        cores = 2 if m <= 32 else 5 if m <= 163 else 3 if m <= 239 else 2 if m <= 283 else 1
        return Parameters(
            "stream", "karatsuba", m, "window", width, max_b, 7, STREAM_PLACES * cores, cores
        )
    raise ValueError(f"unknown profile {profile!r}; the profiles are {', '.join(PROFILES)}")


def make_build(
    curve: Curve | str, profile: str, overrides: Mapping[str, str | int] | None = None
) -> Build:
    """Raises ValueError, naming the parameter, for a build that cannot exist."""
    if isinstance(curve, str):
        curve = curve_by_name(curve)
    overrides = overrides or {}
    changes = {name: _parse(name, value) for name, value in overrides.items()}
    parameters = _defaults(curve, profile)
    if profile == "stream":
        _check_stream_overrides(curve, parameters, changes)
        parameters = replace(parameters, queue=STREAM_PLACES)
    elif changes.get("datapath") == "stream":
        raise ValueError(f"datapath = stream needs the profile stream, not {profile}")
    if changes.get("recoder", "none") not in ("none", parameters.recoder):
        # Another recoder comes with its own width and largest b.
        usual = _defaults(curve, "paper" if changes["recoder"] == "block" else "fast")
        parameters = replace(parameters, width=usual.width, max_b=usual.max_b)
    parameters = replace(parameters, **changes)
    if "recoder" not in overrides:
        parameters = replace(parameters, recoder=_usual_recoder(curve, profile, parameters))
    if (
        parameters.recoder in ("window", "fixed")
        and "max_b" not in overrides
        and 2 <= parameters.width <= 6
    ):
        parameters = replace(parameters, max_b=2 ** (parameters.width - 2) - 1)
    if "queue" not in overrides:
        parameters = replace(parameters, queue=parameters.queue * parameters.cores)
    _check(curve, parameters)
    if "base_window" not in overrides:
        parameters = replace(parameters, base_window=_usual_base_window(curve, profile, parameters))
    return Build(curve, profile, parameters)


def _usual_recoder(curve: Curve, profile: str, p: Parameters) -> str:
    """On `fast` and `dual`, the method of least latency, where the other parameters allow it.

    Several engines are there for their rate, so they take the method that has the least area.
    """
    leanest = _defaults(curve, profile).recoder
    if p.hardened:
        has_table = curve.is_koblitz and _multiplies_each_cycle(curve, p)
        return "fixed" if has_table and p.width in _FIXED_WIDTHS else "none"
    if profile not in ("fast", "dual") or not _multiplies_each_cycle(curve, p):
        return leanest
    if p.multipliers == 1 and (p.cores > 1 or p.width not in _FIXED_WIDTHS):
        return leanest
    return "fixed" if curve.is_koblitz else "odd" if curve.cofactor == 2 else leanest


def _usual_base_window(curve: Curve, profile: str, p: Parameters) -> int:
    for_latency = profile in ("fast", "dual") and p.cores == 1 and not p.hardened
    return usual_window(curve, p.multipliers) if for_latency else 0


def _multiplies_each_cycle(curve: Curve, p: Parameters) -> bool:
    return (p.datapath, p.multiplier, p.digit) == ("parallel", "karatsuba", curve.m)


def standard_builds() -> list[Build]:
    """Every curve on every profile that it allows, with no override. `stream` is not among them."""
    return [
        make_build(curve, profile)
        for profile in FAP_PROFILES
        for curve in CURVES
        if (profile != "paper" or curve.is_koblitz) and (profile != "dual" or curve.m <= 283)
    ]


def _parse(name: str, value: str | int) -> Any:
    names = [field.name for field in fields(Parameters)]
    if name not in names:
        raise ValueError(f"unknown parameter {name!r}; the parameters are {', '.join(names)}")
    if name in _CHOICES:
        if value not in _CHOICES[name]:
            raise ValueError(f"{name} must be one of {', '.join(_CHOICES[name])}, not {value!r}")
        return value
    try:
        return int(value)
    except ValueError:
        raise ValueError(f"{name} must be a whole number, not {value!r}") from None


def _check_stream_overrides(curve: Curve, usual: Parameters, changes: Mapping[str, Any]) -> None:
    if not curve.is_koblitz:
        raise ValueError(f"profile = stream needs a Koblitz curve, and {curve.name} is not one")
    for name, value in changes.items():
        fixed = name not in ("width", "max_b", "depth", "queue", "cores")
        if fixed and value != getattr(usual, name):
            raise ValueError(f"{name} must be {getattr(usual, name)} on stream, not {value}")


def _check_hardened(p: Parameters) -> None:
    allowed: dict[str, tuple[str | int, ...]] = {
        "multiplier": ("karatsuba", "digit_serial"),
        "recoder": ("fixed", "none"),
        **dict.fromkeys(("multipliers", "cores"), (1,)),
        "base_window": (0,),
    }
    for name, values in allowed.items():
        if getattr(p, name) not in values:
            needed = " or ".join(map(str, values))
            raise ValueError(f"hardened = 1 needs {name} = {needed}, not {getattr(p, name)}")


def _check(curve: Curve, p: Parameters) -> None:
    def within(name: str, low: int, high: int) -> None:
        if not low <= getattr(p, name) <= high:
            raise ValueError(f"{name} = {getattr(p, name)} is outside {low} to {high}")

    if curve.m % 2 == 0 or (curve.cofactor, curve.field.trace(curve.a)) not in ((2, 1), (4, 0)):
        raise ValueError(f"the point checks need an odd m and a cofactor of 2 or 4: {curve.name}")
    within("digit", 1, curve.m)
    within("depth", 4, 7)
    within("keys", 0, MOST_KEYS)
    if p.keys and p.cores > 1:
        raise ValueError(f"keys = {p.keys} needs cores = 1: one key unit serves one engine")
    if p.keys and p.multiplier == "massey_omura":
        raise ValueError(f"keys = {p.keys} needs a polynomial basis, as on fast, dual and small")
    within("multipliers", 1, 2)
    within("hardened", 0, 1)
    if p.hardened:
        _check_hardened(p)
    if p.base_window:
        within("base_window", 2, min(MAX_WINDOW, curve.m // 2))
    if p.datapath == "stream":
        within("cores", 1, 7)  # the register map has eight bits for the depth of the queue
        within("queue", 1, STREAM_PLACES * p.cores)
    else:
        within("cores", 1, 4)
        within("queue", p.cores, 8)
        if p.queue % p.cores:
            raise ValueError(f"queue = {p.queue} must be a multiple of cores = {p.cores}")
    if p.recoder not in ("odd", "none") and not curve.is_koblitz:
        raise ValueError(
            f"recoder = {p.recoder} needs a Koblitz curve, and {curve.name} is not one"
        )
    if p.recoder in ("window", "fixed"):
        within("width", 2, 6 if p.recoder == "window" else 5)
        if p.max_b != 2 ** (p.width - 2) - 1:
            raise ValueError(f"max_b must be {2 ** (p.width - 2) - 1} for a window of {p.width}")
    if p.recoder == "odd":
        within("width", 3, 5)
        if curve.is_koblitz or curve.cofactor != 2:
            raise ValueError(f"recoder = odd needs a random curve of cofactor 2, not {curve.name}")
    swift = p.recoder in ("fixed", "odd")
    for name, asked in ("multipliers", p.multipliers > 1), ("recoder", swift):
        if asked and not _multiplies_each_cycle(curve, p):
            raise ValueError(
                f"{name} = {getattr(p, name)} needs a product in each cycle: "
                f"datapath = parallel, multiplier = karatsuba and digit = {curve.m}"
            )
    if p.multipliers > 1 and p.recoder in ("window", "block"):
        raise ValueError(f"multipliers = 2 needs recoder = fixed, odd or none, not {p.recoder}")
    if p.recoder == "block":
        within("width", 2, 12)
        within("max_b", 0, 7)

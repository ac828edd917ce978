"""One entry point to every recoder."""

from collections.abc import Callable

from .. import converter
from ..curve import Curve
from ..profiles import make_build
from ..tau import Kleinian
from . import software
from .block import block
from .reduction import reduction
from .term import Term, for_curve
from .window import WIDTHS

RECODERS = ("tnaf", "greedy", "block", "window", "three-base")

GREEDY_MAX_B = 6
THREE_BASE_WIDTH = 32
_WINDOW: dict[str, str | int] = {"recoder": "window"}
_LIMIT = 1024  # on width and max_b, where the method itself has none


def expand(
    curve: Curve,
    k: int,
    recoder: str = "window",
    width: int | None = None,
    max_b: int | None = None,
) -> list[Term]:
    """Terms ±tau^a (tau - mu)^b in rising a, whose sum acts as k on the subgroup.

    `window` and `block` give the terms of a core with that recoder, by default those of `fast`
    and of `paper`. A multiple of the order has no terms.
    """
    reduce = reduction(curve)
    recode = _method(curve, recoder, width, max_b)
    if k < 0:
        raise ValueError("the scalar must not be negative")
    if k >> reduce.scalar_bits:
        k %= curve.order
    return for_curve(curve, (term for term in recode(reduce(k)) if not term.empty))


def _method(
    curve: Curve, recoder: str, width: int | None, max_b: int | None
) -> Callable[[Kleinian], list[Term]]:
    if recoder == "tnaf":
        if width not in (None, 2) or max_b not in (None, 0):
            raise ValueError("tnaf always has width = 2 and max_b = 0; try the window recoder")
        return software.tnaf
    if recoder == "greedy":
        if width is not None:
            raise ValueError("the greedy recoder has no width")
        limit = _within("max_b", max_b, 0, GREEDY_MAX_B)
        return lambda value: software.greedy(value, limit)
    if recoder == "three-base":
        digits = _within("width", width, 2, THREE_BASE_WIDTH)
        limit = _within("max_b", max_b, 0, _LIMIT)
        return lambda value: software.three_base(value, digits, limit)
    if recoder == "block":
        default = make_build(curve, "paper").parameters
        return block(
            default.width if width is None else width, default.max_b if max_b is None else max_b
        ).recode
    if recoder == "window":
        if width is None and max_b is not None:
            width = _window_width(max_b)
        overrides = {n: v for n, v in (("width", width), ("max_b", max_b)) if v is not None}
        return converter.window_recoder(make_build(curve, "fast", _WINDOW | overrides)).recode
    raise ValueError(f"unknown recoder {recoder!r}; the recoders are {', '.join(RECODERS)}")


def _within(name: str, value: int | None, low: int, default: int) -> int:
    if value is not None and not low <= value <= _LIMIT:
        raise ValueError(f"{name} = {value} is outside {low} to {_LIMIT}")
    return default if value is None else value


def _window_width(max_b: int) -> int:
    widths = {(1 << width - 2) - 1: width for width in WIDTHS}
    if max_b not in widths:
        raise ValueError(f"max_b of a window is one of {', '.join(map(str, widths))}, not {max_b}")
    return widths[max_b]

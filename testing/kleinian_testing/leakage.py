"""The two tests of docs/results/security.md: Welch's t on many traces, and templates on one."""

import random
import warnings
from dataclasses import dataclass
from fnmatch import fnmatchcase

import numpy
from numpy.typing import NDArray
from scipy import stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from threadpoolctl import threadpool_limits

from .power_traces import Recorder, Samples, Traces
from .state import Register

THRESHOLD = 4.5

# A hardened engine masks the first of these, so there the second says what was really chosen.
_WINDOW, _UNMASKED_WINDOW = "control_q.lookup.window", "u_tally.gen_windows.window_q"

# The registers that hold a secret choice, by the ends of their names.
DATAPATH_CHOICES = {
    "whether a term is empty": "u_issue.stages_o.valid",
    "a term's sign": "u_issue.stages_o.negative",
    "a term's bucket": "u_issue.stages_o.b",
    "the gap to the next term": "u_issue.stages_o.gap",
    "whether a window is empty": f"{_WINDOW}.valid",
    "a window's sign": f"{_WINDOW}.negative",
    "a window's entry": f"{_WINDOW}.entry",
    "the ladder's bit, or the product of all signs": "u_issue.last_bit_o",
}
CONVERTER_CHOICES = {
    "a digit's sign, in the converter": "u_recoder.digit_q.negative",
    "a window's sign, in the converter": "u_recoder.transition_q.negative",
}

# A choice shows while it is made and while the pipelines work on it.
_CYCLES_BEFORE, _CYCLES_AFTER = 2, 30
_LEAST_TRACES_OF_A_VALUE = 8


@dataclass(frozen=True)
class Guesses:
    """The shares of a choice that were guessed right, with and without a look at the trace."""

    right: float
    blind: float

    @property
    def advantage(self) -> float:
        return self.right - self.blind


@dataclass(frozen=True)
class Assessment:
    t: list[NDArray[numpy.float64]]  # for each set, fixed against random
    control: NDArray[numpy.float64]  # random against random
    fixed: Samples  # of the first set
    varied: Samples
    guesses: dict[str, Guesses]

    @property
    def leaking_cycles(self) -> list[int]:
        """Chance passes the threshold now and then, but hardly in one cycle of both sets."""
        return numpy.flatnonzero((numpy.abs(self.t) > THRESHOLD).all(axis=0)).tolist()


def assess(recorder: Recorder, traces: int, rng: random.Random) -> Assessment:
    """Records two sets of that many traces. About half of each set have one fixed secret."""
    order = recorder.core.build.curve.order
    choices = _choice_registers(list(recorder.core.bits))
    fixed_secret = rng.randrange(1, order)
    sets = []
    for _ in range(2):
        is_fixed = numpy.array([rng.random() < 0.5 for _ in range(traces)])
        secrets = [fixed_secret if fixed else rng.randrange(1, order) for fixed in is_fixed]
        sets.append((recorder.traces(secrets, list(choices.values())), is_fixed))

    fixed = [recorded.toggles[is_fixed] for recorded, is_fixed in sets]
    varied = [_rows(recorded, ~is_fixed) for recorded, is_fixed in sets]
    with threadpool_limits(1):  # the matrices are tiny, and threads only wait for each other
        guesses = {name: guess(*varied, register) for name, register in choices.items()}
    # The core's cycle counter drifts from set to set, so the control mixes the two.
    mixed = numpy.concatenate([traces.toggles for traces in varied])
    is_first = numpy.array([rng.random() < 0.5 for _ in mixed])
    return Assessment(
        t=[welch(one, other.toggles) for one, other in zip(fixed, varied, strict=True)],
        control=welch(mixed[is_first], mixed[~is_first]),
        fixed=fixed[0],
        varied=varied[0].toggles,
        guesses={name: found for name, found in guesses.items() if found},
    )


def welch(one: Samples, other: Samples) -> NDArray[numpy.float64]:
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        t = stats.ttest_ind(one, other, equal_var=False).statistic
    return numpy.nan_to_num(t, nan=0)  # a cycle that is the same in every trace has no t


def guess(known: Traces, unknown: Traces, register: Register) -> Guesses | None:
    """Learns Gaussian templates from `known`, one for each cycle in which the register is loaded.

    Toggles may tell the new value, or only how it differs from the old one. Both are tried, and
    the one that tells more counts. None if the register never holds a secret.
    """
    values = [traces.watched[register] for traces in (known, unknown)]
    changes = [value ^ numpy.roll(value, 1, axis=1) for value in values]
    loads = [cycle for cycle in range(1, values[0].shape[1]) if changes[0][:, cycle].any()]
    found = []
    for learned, tested in (values, changes):
        scores = [
            score
            for cycle in loads
            if (score := _score(known, learned[:, cycle], unknown, tested[:, cycle], cycle))
        ]
        if scores:
            found.append(Guesses(*numpy.mean(scores, axis=0).tolist()))
    return max(found, key=lambda guesses: guesses.advantage, default=None)


def _score(
    known: Traces, labels: Samples, unknown: Traces, truth: Samples, cycle: int
) -> tuple[float, float] | None:
    values, counts = numpy.unique(labels, return_counts=True)
    common = values[counts >= _LEAST_TRACES_OF_A_VALUE]
    if len(common) < 2:
        return None
    near = slice(max(0, cycle - _CYCLES_BEFORE), cycle + _CYCLES_AFTER)
    usable = numpy.isin(labels, common)
    templates = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=1e-6)
    templates.fit(known.toggles[usable, near], labels[usable])
    blind = numpy.mean(truth == values[counts.argmax()])
    return templates.score(unknown.toggles[:, near], truth), float(blind)


def _rows(traces: Traces, wanted: NDArray[numpy.bool_]) -> Traces:
    watched = {register: values[wanted] for register, values in traces.watched.items()}
    return Traces(traces.toggles[wanted], watched)


def _choice_registers(state: list[Register]) -> dict[str, Register]:
    """Of several that match, such as the stages of a pipeline, the first."""
    masked = any(_UNMASKED_WINDOW in register.name for register in state)
    names = {
        choice: name.replace(_WINDOW, _UNMASKED_WINDOW) if masked else name
        for choice, name in (DATAPATH_CHOICES | CONVERTER_CHOICES).items()
    }
    return {
        choice: matches[0]
        for choice, name in names.items()
        if (matches := [register for register in state if fnmatchcase(register.name, f"*{name}")])
    }

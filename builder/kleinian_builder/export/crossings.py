"""Every path between the core's clock and the converter's, for the exported constraints."""

from typing import NamedTuple

from kleinian_model.profiles import Build


def converter_path(build: Build) -> str:
    """The end of each converter's path, by instances."""
    return f"u_engine/u_scalars/{'' if build.streams else 'gen_converter.'}u_converter"


class Crossing(NamedTuple):
    what: str
    clock: str  # of the source: "core" or "conv"
    source: str  # a register or memory below the converter
    targets: tuple[str, ...]
    optional: bool = False  # synthesis may leave no such path


CROSSINGS = (
    Crossing("The request to erase.", "core", "u_flush/request_q", ("u_flush/u_request/first_q",)),
    Crossing("Its acknowledgement.", "conv", "u_flush/acknowledge_q", ("u_flush/u_clean/first_q",)),
    Crossing(
        "The end of a reset, which sets and clears these asynchronously.",
        "core",
        "u_flush/kick_q",
        ("u_flush/emptying_q", "u_flush/acknowledge_q"),
    ),
    Crossing("A word has been sent.", "core", "u_words/sent_q", ("u_words/u_sent/first_q",)),
    Crossing("It has been taken.", "conv", "u_words/taken_q", ("u_words/u_taken/first_q",)),
    Crossing(
        "The word itself, which rests until then.",
        "core",
        "u_words/held_q",
        ("u_expander/u_reducer/word_q",),
    ),
    Crossing(
        "Its mode, which only some recoders use.",
        "core",
        "u_words/held_q",
        ("u_expander/u_reducer/word_regular_q",),
        optional=True,
    ),
    Crossing(
        "The Gray count of terms written.",
        "conv",
        "u_buffer/u_written/gray_q",
        ("u_buffer/u_written/u_gray/first_q",),
    ),
    Crossing(
        "The Gray count of terms read.",
        "core",
        "u_buffer/u_read/gray_q",
        ("u_buffer/u_read/u_gray/first_q",),
    ),
    Crossing(
        "The terms. A block RAM has no such path.",
        "conv",
        "u_buffer/u_ram/words",
        ("u_buffer/u_ram/fetched_q",),
        optional=True,
    ),
)

"""`kleinian serve`: a simulated board that outlives the programs which use it."""

import signal
from argparse import Namespace
from contextlib import closing, suppress
from pathlib import Path

from kleinian_builder.board import Board, Terminal

from ..curve import Curve
from ..device import core_build, simulation_model
from ..errors import InputError


def serve(args: Namespace) -> None:
    port = Path(args.port)
    if port.is_symlink() or port.exists():
        raise InputError(f"{port} exists; remove it if no other `kleinian serve` is using it")
    build = core_build(Curve(args.curve).name, args.profile, dict(args.set))
    model = simulation_model(build, board=True)
    for ending in signal.SIGTERM, signal.SIGHUP:
        if signal.getsignal(ending) is not signal.SIG_IGN:  # as under nohup
            signal.signal(ending, signal.default_int_handler)
    with (
        suppress(KeyboardInterrupt),
        Board(model) as board,
        closing(Terminal()) as terminal,
        terminal.linked_as(port),
    ):
        print(f"{build.name} is at serial:{port}", flush=True)
        terminal.serve(board)

"""kln_format_pkg: the packets of a `stream` build, and the addresses of its bench registers."""

from pathlib import Path

from kleinian_model import packets
from kleinian_model.profiles import Build

from .. import register_map
from . import systemverilog as sv

_STEP_BITS = 4  # a row, below a bit that says that there is one


def write(build: Build, directory: Path) -> list[Path]:
    offsets = register_map.offsets()
    row_bytes = offsets["py"] - offsets["px"]
    plans = {
        command: [
            (offsets[name] - offsets["px"]) // row_bytes for name in packets.numbers_of(command)
        ]
        for command in build.commands
    }
    steps = max(map(len, plans.values()))
    table = sum(
        (1 << _STEP_BITS - 1 | row) << _STEP_BITS * (steps * command + step)
        for command, rows in plans.items()
        for step, row in enumerate(rows)
    )
    bits = _STEP_BITS * steps
    declarations = [
        sv.integer("Depth", build.parameters.queue),
        sv.integer("ResultWords", packets.result_words(build.words)),
        sv.vector("RequestMark", packets.HEADER["mark"].width, packets.REQUEST_MARK),
        sv.vector("ResultMark", packets.TRAILER["mark"].width, packets.RESULT_MARK),
        _struct("header_t", packets.HEADER),
        _struct("trailer_t", packets.TRAILER),
        *(sv.vector(sv.camel_case(f"error_{e.name}"), 6, e) for e in packets.PacketError),
        sv.integer("PlanSteps", steps),
        f"localparam logic [15:0][{bits - 1}:0] Plans = {16 * bits}'h{table:x};",
        *(
            sv.vector(sv.camel_case(f"at_{name}"), 10, offset // 4)
            for name, offset in offsets.items()
            if name.startswith("bench_")
        ),
        sv.integer("BenchCountBits", register_map.fields()["bench_count"]["requests"][1]),
        sv.integer("BenchListWords", packets.BENCH_LIST_WORDS),
        sv.vector("BenchPolynomial", 32, packets.BENCH_POLYNOMIAL),
    ]
    return [sv.write_package(directory, "kln_format_pkg", declarations)]


def _struct(name: str, fields: dict[str, packets.Field]) -> str:
    members, top = [], 32
    for member, (low, width) in reversed(fields.items()):
        if low + width < top:
            members.append(f"logic [{top - low - width - 1}:0] zero;")
        members.append(f"logic [{width - 1}:0] {member};")
        top = low
    return f"typedef struct packed {{ {' '.join(members)} }} {name};"

"""A pytest plugin for the mutation run: a lint warning does not count as noticing a fault."""

from typing import Any

from kleinian_testing import bench

_run = bench.run


def _run_leniently(*arguments: Any, flags: Any = (), **options: Any) -> None:
    _run(*arguments, flags=[*flags, "-Wno-fatal"], **options)


bench.run = _run_leniently

"""Writes the files of an export so that a run which is stopped leaves nothing in the way."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

# Stands in a folder while it is filled, and lists the files that may be incomplete.
UNFINISHED = "UNFINISHED-EXPORT.txt"


def is_vacant(directory: Path) -> bool:
    """Whether it is new, empty, or holds only what a killed export left."""
    if not directory.exists():
        return True
    ours = _unfinished(directory)
    return all(path in ours for path in directory.iterdir()) and all(
        path in ours for path in directory.rglob("*")
    )


def write_folder(directory: Path, files: Mapping[str, str]) -> None:
    vacant, new = is_vacant(directory), not directory.exists()
    directory.mkdir(parents=True, exist_ok=True)
    try:
        if vacant:
            _clear(directory)
            (directory / UNFINISHED).write_text("".join(f"{name}\n" for name in files), "utf-8")
        for name, text in files.items():
            path = directory / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
    except BaseException:
        with suppress(OSError):
            if vacant:
                _clear(directory)
            if new:
                directory.rmdir()
        raise
    (directory / UNFINISHED).unlink(missing_ok=True)


def _unfinished(directory: Path) -> set[Path]:
    """The list, and the files and folders that it names."""
    marker = directory / UNFINISHED
    names = marker.read_text("utf-8", "replace").splitlines() if marker.is_file() else []
    files = {directory / name for name in names}
    return {marker, *files, *(folder for file in files for folder in file.parents)}


def _clear(directory: Path) -> None:
    """The list goes last, so that this too may be killed."""
    marker = directory / UNFINISHED
    for path in sorted(_unfinished(directory) & set(directory.rglob("*")) - {marker}, reverse=True):
        if path.is_dir():
            path.rmdir()
        else:
            path.unlink()
    marker.unlink(missing_ok=True)

"""Adds the C library, and the sources of the core, to a wheel. The rest is in pyproject.toml."""

import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py

# What `--device sim`, `export` and `setup` read. toolchain.ROOT finds them.
SHARED = ["LICENSE", "rtl", "host/include", "host/src", "tools/pins/conda-hdl.txt"]
BINARIES = ["libkleinian.so.1", "kleinian-bench"]


class BuildWithLibrary(build_py):
    def run(self) -> None:
        if self.editable_mode:
            return  # a checkout uses its own build/host and rtl/
        super().run()
        self.add_binaries(Path(self.build_lib, "kleinian"))
        self.add_sources(Path(self.build_lib, "kleinian_builder/share"))

    def add_binaries(self, package: Path) -> None:
        if not shutil.which("make"):
            sys.exit("building kleinian needs make and a C compiler")
        work = Path(self.get_finalized_command("build").build_temp)
        makefiles = ["-f", "mk/host.mk", "-f", "mk/registers.mk"]
        settings = [f"HOST_BUILD={work}", f"PYTHON={sys.executable}"]
        subprocess.run(["make", *makefiles, *settings, "library", "bench-program"], check=True)
        for name in BINARIES:
            shutil.copy(work / name, package)
        shutil.copytree("host/include", package / "include", dirs_exist_ok=True)  # for _native.py

    def add_sources(self, share: Path) -> None:
        shutil.rmtree(share, ignore_errors=True)  # an earlier build's files may be gone by now
        for source in map(Path, SHARED):
            (share / source).parent.mkdir(parents=True, exist_ok=True)
            if source.is_dir():
                shutil.copytree(source, share / source)
            else:
                shutil.copy(source, share / source)


class PlatformDistribution(Distribution):
    def has_ext_modules(self) -> bool:
        return True


class WheelForAnyPython(bdist_wheel):
    """ctypes ties the wheel to a platform, but to no release of Python."""

    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


setup(
    distclass=PlatformDistribution,
    cmdclass={"build_py": BuildWithLibrary, "bdist_wheel": WheelForAnyPython},
)

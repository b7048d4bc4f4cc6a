"""Compiles the C part. The build hook runs this file alone, so it imports nothing of ours."""

import os
import platform
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

SOURCES = Path(__file__).parent
_FLAGS = ("-std=gnu11", "-O2", "-Wall", "-Wextra")
_AS_LIBRARY = ("-shared", "-fPIC", "-fvisibility=hidden", "-pthread")
# Before glibc 2.34, some of the functions that the library stands in front of are in these.
_OLD_LIBRARIES = ("-Wl,--no-as-needed", "-l:libdl.so.2", "-l:librt.so.1")


def compile_into(folder: Path, flags: Sequence[str] = ()) -> list[str]:
    """Gives what went wrong, for each file that could not be built."""
    if sys.platform != "linux":
        return ["it works only on Linux"]
    compiler = [*shlex.split(os.environ.get("CC") or "cc"), *_FLAGS, *flags]
    library = [*_AS_LIBRARY, *sorted(map(str, SOURCES.glob("preload/*.c")))]
    recipes = {
        "launcher": [str(SOURCES / "launcher.c")],
        "libfakeslurm.so": [*library, *(_OLD_LIBRARIES if _glibc() < (2, 34) else ())],
    }
    problems = {}
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as drafts:
        for name, arguments in recipes.items():
            try:
                command = [*compiler, "-o", f"{drafts}/{name}", *arguments]
                subprocess.run(command, check=True, capture_output=True, text=True, errors="replace")
                os.replace(f"{drafts}/{name}", folder / name)
                continue
            except subprocess.CalledProcessError as error:
                problems[name] = f"{compiler[0]} could not compile {name}: {error.stderr.strip()}"
            except OSError as error:
                problems[name] = f"the compiler {compiler[0]} cannot be run: {error.strerror}"
            (folder / name).unlink(missing_ok=True)  # it is of older sources
    return list(dict.fromkeys(problems.values()))


def _glibc() -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", platform.libc_ver()[1])))


if __name__ == "__main__":
    try:
        sys.exit("\n".join(compile_into(SOURCES / "built", sys.argv[1:])) or None)
    except OSError as error:
        sys.exit(str(error))

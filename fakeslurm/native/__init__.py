"""The part in C: a launcher that starts quickly, and a library that is preloaded into clients and jobs.

Both are optional. They are built when the package is installed, on Linux, if there is a compiler.
"""

import os
import shlex
import sys

LAUNCHER, LIBRARY = "launcher", "libfakeslurm.so"
BUILT = os.path.join(os.path.dirname(__file__), "built")
SWITCH = "FAKESLURM_NATIVE"


def find(name: str) -> str | None:
    """The path of the launcher or the library, unless it is missing or switched off."""
    path = os.path.join(BUILT, name)
    return path if os.environ.get(SWITCH) != "0" and os.access(path, os.X_OK) else None


def why_missing() -> str:
    if os.environ.get(SWITCH) == "0":
        return f"{SWITCH}=0 has switched fakeslurm's C part off"
    return (
        "fakeslurm was installed without its C part; install a C compiler (apt install gcc libc6-dev, or"
        f" dnf install gcc), and then run: {shlex.quote(sys.executable)} -m fakeslurm.native.compile"
    )

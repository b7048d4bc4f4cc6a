"""Builds or updates the checkout's .venv for venv.sh. Calls that race take turns."""

import fcntl
import hashlib
import os
import secrets
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VENV = ROOT / ".venv"
PYTHON = VENV / "bin/python"
PROJECT = ROOT / "pyproject.toml"
NATIVE = ROOT / "fakeslurm/native"
COMPILED = VENV / "fakeslurm-compiled"
FIRST_LINE = os.fsencode(ROOT) + b"\n"


def provide(extra: str) -> None:
    if not os.access(VENV if VENV.exists() else ROOT, os.W_OK):
        raise PermissionError("you may not write there; `pip install` this checkout in a venv of your own")
    project = tomllib.loads(PROJECT.read_text(encoding="utf-8"))["project"]
    wanted = FIRST_LINE + hashlib.sha256(repr(project).encode()).hexdigest().encode()
    base, stamp = VENV / "fakeslurm-base", VENV / f"fakeslurm-{extra}"
    if is_installing := not PYTHON.exists() or read(stamp) != wanted:
        print(f"fakeslurm: installing its dependencies in {VENV}", flush=True)
        moved = base.exists() and not read(base).startswith(FIRST_LINE)
        if moved or not PYTHON.exists():
            run(sys.executable, "-Im", "venv", "--clear", VENV)
        elif not (VENV / "bin/pip3").exists():  # made with uv, or cut short
            run(PYTHON, "-Im", "ensurepip")
        target = "." if extra == "base" else f".[{extra}]"
        # Compiling would take half the time, and most of what Faker and Matplotlib have is never imported.
        options = "-qq", "--disable-pip-version-check", "--no-compile"
        run(PYTHON, "-Im", "pip", "install", *options, "--editable", target)
    newest = max(path.stat().st_mtime_ns for path in NATIVE.glob("**/*.[ch]"))
    if not is_installing and not (COMPILED.exists() and COMPILED.stat().st_mtime_ns >= newest):
        subprocess.run([sys.executable, "-I", NATIVE / "compile.py"], check=False)  # it is optional
    COMPILED.touch()
    os.utime(COMPILED, ns=(newest, newest))
    # The name of the checkout's own cluster. It is random so that no other user can take it first.
    if not (name := VENV / "fakeslurm-name").exists():
        name.write_text(secrets.token_hex(6))
    for path in stamp, base:
        draft = VENV / "fakeslurm-draft"
        draft.write_bytes(wanted)
        os.utime(draft, ns=(PROJECT.stat().st_mtime_ns,) * 2)
        draft.replace(path)


def read(path: Path) -> bytes:
    return path.read_bytes() if path.exists() else b""


def run(*argv: str | Path) -> None:
    subprocess.run(argv, cwd=ROOT, check=True)


if __name__ == "__main__":
    try:
        fcntl.flock(os.open(ROOT, os.O_RDONLY), fcntl.LOCK_EX)
        provide(sys.argv[1])
    except (OSError, subprocess.CalledProcessError, tomllib.TOMLDecodeError) as error:
        sys.exit(f"fakeslurm: could not build {VENV}: {error}")
    except KeyboardInterrupt:
        sys.exit(130)

"""Finding the batch script, and refusing what cannot be one."""

from contextlib import suppress
from typing import NamedTuple, NoReturn

from fakeslurm.commands.call import Call, Exit, ReadFile, Run


class Script(NamedTuple):
    text: str
    path: str | None = None


def wrapped(command: str) -> Script:
    return Script(f"#!/bin/sh\n# This script was created by sbatch --wrap.\n\n{command}\n")


def read_script(call: Call, name: str | None) -> Run[Script]:
    script = Script((yield ReadFile(None))) if name is None else (yield from _search(call, name))
    text = script.text
    if not text:
        _refuse(call, "Batch script is empty!")
    if not text.strip(" \t\n\v\f\r"):
        _refuse(call, "Batch script contains only whitespace!")
    if not text.startswith("#!"):
        _refuse(
            call,
            "This does not look like a batch script.  The first",
            "line must start with #! followed by the path to an interpreter.",
            "For instance: #!/bin/sh",
        )
    if "\0" in text:
        _refuse(call, "The Slurm controller does not allow scripts that", r"contain a NULL character '\0'.")
    if "\r\n" in text:
        _refuse(
            call,
            r"Batch script contains DOS line breaks (\r\n)",
            r"instead of expected UNIX line breaks (\n).",
        )
    return script


def _search(call: Call, name: str) -> Run[Script]:
    """In the working folder, and then along PATH."""
    folders = [call.caller.cwd]
    if not name.startswith("."):
        folders += filter(None, call.env.get("PATH", "").split(":"))
    for path in [name] if name.startswith("/") else [*(f"{folder}/{name}" for folder in folders), name]:
        with suppress(OSError):
            return Script((yield ReadFile(path)), path)
    _refuse(call, f"Unable to open file {name}")


def _refuse(call: Call, *lines: str) -> NoReturn:
    for line in lines:
        call.error(line)
    raise Exit(1)

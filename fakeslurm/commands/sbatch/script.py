"""Finding the batch script, and refusing what cannot be one."""

from typing import NamedTuple

from fakeslurm.commands.invocation import ReadFile, read_stdin
from fakeslurm.commands.submission import Options
from fakeslurm.commands.submission.request import work_dir
from fakeslurm.rpc.waiting import Run


class Script(NamedTuple):
    text: str
    path: str | None = None


def wrapped(command: str) -> Script:
    return Script(f"#!/bin/sh\n# This script was created by sbatch --wrap.\n\n{command}\n")


def read_script(options: Options, name: str | None) -> Run[Script]:
    script = (
        Script((yield from read_stdin(options.call.site.max_script_size + 1)))
        if name is None
        else (yield from _search(options, name))
    )
    text = script.text
    if not text:
        options.refuse("Batch script is empty!")
    if not text.strip(" \t\n\v\f\r"):
        options.refuse("Batch script contains only whitespace!")
    if not text.startswith("#!"):
        options.refuse(
            "This does not look like a batch script.  The first",
            "line must start with #! followed by the path to an interpreter.",
            "For instance: #!/bin/sh",
        )
    if "\0" in text:
        options.refuse("The Slurm controller does not allow scripts that", r"contain a NULL character '\0'.")
    if "\r\n" in text:
        options.refuse(
            r"Batch script contains DOS line breaks (\r\n)",
            r"instead of expected UNIX line breaks (\n).",
        )
    return script


def _search(options: Options, name: str) -> Run[Script]:
    """In the job's folder, then along PATH, and then as it was typed."""
    folders = []
    if not name.startswith((".", "/")):
        folders = [work_dir(options), *filter(None, options.call.env.get("PATH", "").split(":"))]
    for path in [*(f"{folder}/{name}" for folder in folders), name]:
        try:
            return Script((yield ReadFile(path, options.call.site.max_script_size + 1)), path)
        except IsADirectoryError:
            return Script("", path)
        except OSError:
            continue
    options.refuse(f"Unable to open file {name}")

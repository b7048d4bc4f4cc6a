"""What `start` and `stop` tell the calling shell, and the later steps of a GitHub Actions job."""

import contextlib
import os
import shlex
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import click

from fakeslurm.cli.common import BadInput
from fakeslurm.live.isolation import environment
from fakeslurm.live.isolation.folder import GUARD

_GITHUB_FILES = ("GITHUB_PATH", "GITHUB_ENV")
# Without checkhash, Bash would look for a command only where it last found it, also after `stop`.
_BASH_ONLY = (
    "shopt -s checkhash;"
    f' test -n "${{PROMPT_COMMAND-}}" || export PROMPT_COMMAND={shlex.quote(environment.PROMPT_HOOK)}'
)


def select(folder: Path) -> None:
    variables = environment.selecting(folder, os.environ) | environment.rest_address(folder)
    unwanted = [
        name for name in environment.unwanted(os.environ) if name.isidentifier() and name not in variables
    ]
    _tell_github(folder / "bin", variables, unwanted)
    # These come first and end in a semicolon, so that `eval $(fakeslurm start)` works without its quotes.
    # The first is an export line too, since programs read these lines as well as shells.
    opening = next(_exports({environment.OUR_PATH: variables[environment.OUR_PATH]}))
    lines = [f"{opening} ; ! command -v shopt >/dev/null || eval {shlex.quote(_BASH_ONLY)} ;"]
    lines += (f"unset {name} ;" for name in unwanted)
    click.echo(os.fsencode("\n".join([*lines, *_exports(variables)])))


def refuse(reason: str, status: int) -> None:
    """Make `eval` fail, and every Slurm command after it. To `eval`, no lines at all would be a success."""
    variables = environment.refusing(reason, os.environ)
    with contextlib.suppress(OSError, BadInput):
        _tell_github(GUARD, variables)
    if not sys.stdout.isatty():
        lines = [*(f"{line} ;" for line in _exports(variables)), f"(exit {status})"]
        with contextlib.suppress(OSError):
            click.echo(os.fsencode("\n".join(lines)))


def guard_later_steps() -> None:
    with contextlib.suppress(BadInput):
        _append("GITHUB_PATH", f"{GUARD}\n")


def check_github_files() -> None:
    for variable in _GITHUB_FILES:
        _append(variable, "")


def _exports(variables: Mapping[str, str]) -> Iterator[str]:
    return (f"export {name}={shlex.quote(value)}" for name, value in variables.items())


def _tell_github(first_on_path: Path, variables: dict[str, str], unwanted: Sequence[str] = ()) -> None:
    settings = {name: value for name, value in variables.items() if name != "PATH"}
    if unwanted:
        settings |= dict.fromkeys(unwanted, "")
        emptied = dict.fromkeys([*os.environ.get(environment.EMPTIED, "").split(), *unwanted])
        settings[environment.EMPTIED] = " ".join(emptied)
    _append("GITHUB_PATH", f"{first_on_path}\n")
    _append("GITHUB_ENV", "".join(_github_setting(name, value) for name, value in settings.items()))


def _github_setting(name: str, value: str) -> str:
    if "\n" not in value:
        return f"{name}={value}\n"
    end = os.urandom(16).hex()
    return f"{name}<<{end}\n{value}\n{end}\n"


def _append(variable: str, text: str) -> None:
    if path := os.environ.get(variable):
        try:
            with open(path, "ab") as file:
                file.write(os.fsencode(text))
        except OSError as error:
            raise BadInput(f"cannot write ${variable}, {path}: {error.strerror}") from None

"""The variables that lead a process to one cluster, and keep it away from a real Slurm.

PATH starts with the cluster's commands. Behind them comes the guard, whose commands only refuse: a search
gets that far once the cluster has gone, or for a user who may not enter its folder. A login shell rebuilds
PATH, so Bash is given a start-up file that puts both back.
"""

import os
import shlex
from collections.abc import Mapping
from pathlib import Path

from fakeslurm.live.isolation.folder import GUARD, REST_URL_FILE, SLURM_CONF, is_open_to_all, public_guard
from fakeslurm.live.isolation.preload import NODE_VARIABLE, preloading
from fakeslurm.live.launcher.python_launcher import CLUSTER_VARIABLE

OUR_PATH = "FAKESLURM_PATH"  # the entries that we put in front of PATH; the guard is the last
USERS_BASH_ENV = "FAKESLURM_BASH_ENV"
START_ERROR = "FAKESLURM_START_ERROR"
EMPTIED = "FAKESLURM_EMPTIED"  # the names of variables that count as unset while they are empty
REST_URL = "SLURMRESTD_URL"

RESTORE_PATH = "PATH=${FAKESLURM_PATH:+$FAKESLURM_PATH:}$PATH"
# An interactive Bash reads no BASH_ENV, but it runs PROMPT_COMMAND before its first prompt.
PROMPT_HOOK = f'[ "${{fakeslurm_restored-}}" ] || {RESTORE_PATH} fakeslurm_restored=1'

# Bash expands this. As a plain path, it would let `echo ... >>$BASH_ENV` write into the installed package.
_BASH_ENV = "${FAKESLURM_PATH##*:}/bash_env"
# What a real job that we run inside has left in the environment.
_INHERITED = ("SLURM_", "SLURMD_")
_OF_ANOTHER_CLUSTER = (REST_URL, "SLURM_JWT")
_NOT_OF_THE_JOB = ("SLURM_TIME_FORMAT", "SLURM_BITSTR_LEN", "SLURM_CONF")


def selecting(folder: Path, base: Mapping[str, str]) -> dict[str, str]:
    """The variables to set in `base`, so that it uses this cluster and no other.

    The library is not among them, as a shell that outlived it would hear from the loader in every command.
    """
    copy = public_guard(folder)
    ours = ":".join(map(str, filter(None, [folder / "bin", copy, GUARD])))
    variables = _leading_to(ours, path_without_cluster(base), base) | {CLUSTER_VARIABLE: str(folder)}
    if copy and not is_open_to_all(GUARD / "refuse"):
        readable = f'[ -r "{_BASH_ENV}" ] && echo "{_BASH_ENV}" || echo {shlex.quote(f"{copy}/bash_env")}'
        variables["BASH_ENV"] = f"$({readable})"
    return variables


def rest_address(folder: Path) -> dict[str, str]:
    """A client gets this, but a job only if it inherits it."""
    file = folder / REST_URL_FILE
    return {REST_URL: file.read_text()} if file.exists() else {}


def refusing(reason: str, base: Mapping[str, str]) -> dict[str, str]:
    """The variables to set in `base` when its cluster did not start. An earlier one can still be stopped."""
    rest = (base.get("PATH") or os.defpath).removeprefix(f"{GUARD}:")
    return _leading_to(str(GUARD), rest, base) | {START_ERROR: " ".join(reason.split())}


def _leading_to(ours: str, rest_of_path: str, base: Mapping[str, str]) -> dict[str, str]:
    variables = {"PATH": f"{ours}:{rest_of_path}", OUR_PATH: ours, "SLURM_CONF": str(SLURM_CONF)}
    if (users := _users_bash_env(base)) or USERS_BASH_ENV in base:
        variables[USERS_BASH_ENV] = users
    return variables | {"BASH_ENV": _BASH_ENV}


def _users_bash_env(base: Mapping[str, str]) -> str:
    named = base.get("BASH_ENV", "")
    return base.get(USERS_BASH_ENV, "") if _BASH_ENV in named else named


def path_without_cluster(base: Mapping[str, str]) -> str:
    ours = {str(GUARD), f"{base.get(CLUSTER_VARIABLE)}/bin", *filter(None, base.get(OUR_PATH, "").split(":"))}
    return ":".join(entry for entry in base.get("PATH", "").split(":") if entry not in ours) or os.defpath


def unwanted(base: Mapping[str, str]) -> list[str]:
    """Those that lead to another cluster, or say that we run inside a job or that `start` has failed."""
    inside_job = "SLURM_JOB_ID" in base or "SLURM_JOBID" in base
    prefixes = _INHERITED if inside_job else "SLURM_JOB_"
    return [
        name
        for name in base
        if name in (START_ERROR, NODE_VARIABLE, *_OF_ANOTHER_CLUSTER)
        or (name.startswith(prefixes) and name not in _NOT_OF_THE_JOB)
    ]


def without_emptied(base: dict[str, str]) -> dict[str, str]:
    if not (emptied := base.get(EMPTIED, "").split()):
        return base
    return {name: value for name, value in base.items() if value or name not in emptied}


def client_environment(folder: Path, base: Mapping[str, str]) -> dict[str, str]:
    dropped = unwanted(base)
    kept = {name: value for name, value in base.items() if name not in dropped}
    return (
        kept | selecting(folder, base) | rest_address(folder) | preloading(folder, base) | _prompt_hook(base)
    )


def task_environment(folder: Path, exported: dict[str, str], *, interactive: bool) -> dict[str, str]:
    """Whatever --export said, a job's Slurm commands are this cluster's."""
    ours = selecting(folder, exported)
    if library := preloading(folder, exported):
        ours |= library | {NODE_VARIABLE: exported.get("SLURMD_NODENAME", "")}
    if _BASH_ENV in exported.get("BASH_ENV", "") and OUR_PATH not in exported:  # as by --export=BASH_ENV
        ours[USERS_BASH_ENV] = _users_bash_env(os.environ)
    if f":{ours[OUR_PATH]}:" in f":{exported.get('PATH')}:":
        del ours["PATH"]  # the user may have put wrappers of their own in front
    return exported | ours | (_prompt_hook(exported) if interactive else {})


def _prompt_hook(base: Mapping[str, str]) -> dict[str, str]:
    users = base.get("PROMPT_COMMAND", "")
    return {} if PROMPT_HOOK in users else {"PROMPT_COMMAND": f"{users}\n{PROMPT_HOOK}".lstrip()}

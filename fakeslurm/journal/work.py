"""What a submission asks to have done, as digests that let the audit tell a retry from other work.

A retry often differs from its first try in things that mean nothing: a timestamp, a fresh id, the name
of a temporary file, the number of the attempt. Those are blanked before the digests are made.
"""

import os.path
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from msgspec.structs import replace

from fakeslurm.journal.records import Digester
from fakeslurm.vocabulary.job_request import JobRequest

_ATTEMPT = r"(?<![a-z])(?:attempts?|retry|retries|try|tries)(?![a-z])"
_DAY = r"(?:19|20)\d\d[01]\d[0-3]\d(?![0-9a-f])"  # the same for a retry, and often what a sweep goes over
_FRESH = re.compile(
    rf"""
      [\W_]?{_ATTEMPT}[\W_]{{0,3}}\d+
    | \d{{4}}-?\d\d-?\d\d[T _-]\d\d[:.-]?\d\d[:.-]?\d\d(?:[.,]\d+)?Z?(?![0-9a-f-])  # a date and time
    | \d\d:\d\d:\d\d(?:[.,]\d+)?
    | (?<![a-z0-9]) (?:
        [0-9a-f]{{8}}(?:-[0-9a-f]{{4}}){{3}}-[0-9a-f]{{12}}            # a UUID
      | tmp\.?\w{{6,}}                                                 # mktemp, or Python's tempfile
      | (?!{_DAY}) [0-9a-f]{{8,}}(?:\.\d+)?                            # a random id, or a Unix time
    ) (?![a-z0-9])
    | \d{{10,}}
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LONG_NUMBER = re.compile(r"\d{3,}")  # in a name, most likely $RANDOM or a process id
_COMMENT_LINE = re.compile(r"^[ \t]*#(?!!).*\n?", re.MULTILINE)
# The shell's own variables, and Slurm's, which repeat the options.
_MEANINGLESS_VARIABLE = re.compile(
    rf"^(?:_|OLDPWD|PWD|SHLVL|SECONDS|LINENO|COLUMNS|LINES|(?:SLURM|SBATCH|SRUN)_.*)$|{_ATTEMPT}",
    re.IGNORECASE,
)


def describe_work(
    request: JobRequest, arguments: Sequence[str], environment: Mapping[str, str], digest: Digester
) -> dict[str, str]:
    """A digest for each part of the work, and "verbatim" for what it runs with nothing blanked."""
    script = _COMMENT_LINE.sub("", request.script or "")
    script_name = os.path.basename(request.command or "")
    name = "" if request.name == script_name else request.name
    label = _blanked(name, request.comment or "", request.stdout or "", request.stderr or "")
    program = (script, request.stdin or "", *arguments, name if "SLURM_JOB_NAME" in script else "")
    variables = [f"{key}={value}" for key, value in sorted(environment.items()) if _is_meaningful(key)]
    parts = {
        "program": digest(_blanked(*program)),
        "folder": digest(_blanked(request.work_dir)),
        "environment": digest(*map(_blanked_variable, variables)),
        "label": digest(_LONG_NUMBER.sub("", label)),
        "resources": digest(_resources(request)),
        "verbatim": digest(*program, request.work_dir, *variables, label, _blanked(script_name)),
    }
    return parts | ({"dependency": digest(request.dependency)} if request.dependency else {})


@lru_cache(64)
def _blanked(*texts: str) -> str:
    return _FRESH.sub("", "\0\0\0\0".join(texts))


@lru_cache(4096)
def _is_meaningful(variable: str) -> bool:
    return not _MEANINGLESS_VARIABLE.search(variable)


@lru_cache(4096)
def _blanked_variable(assignment: str) -> str:
    """A seed is meant to be fresh."""
    return assignment if "SEED" in assignment.partition("=")[0].upper() else _blanked(assignment)


def _resources(request: JobRequest) -> str:
    """All that the other parts leave, but for when the job may start and which of an array's tasks run."""
    rest = replace(
        request,
        **dict.fromkeys(("name", "work_dir", "submit_line"), ""),
        **dict.fromkeys(("script", "command", "comment", "stdin", "stdout", "stderr", "dependency")),
        **dict.fromkeys(("array", "begin", "deadline", "hold", "submit_session", "environment")),
        arguments=(),
    )
    return _blanked_resources(rest)


@lru_cache(256)
def _blanked_resources(rest: JobRequest) -> str:
    """The text is long, and most of a client's submissions share it."""
    return _blanked(repr(replace(rest, environment={})))

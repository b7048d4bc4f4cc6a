"""From the pattern of an output file, such as slurm-%j.out, to its name.

Releases differ in the letters that they know, and the node that ran the job need not have the login
node's release. So a pattern gives a few candidates, which for the usual patterns are all the same.
"""

import os.path
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

NO_TASK = 0xFFFFFFFE  # what %a is outside an array
_MAX_WIDTH = 10
_FIELD = re.compile(r"%%|%(\d*)([^%]?)")
_NEWER_LETTERS = ("", "S", "rS", "brS")  # what ever older releases leave as it is

Values = Mapping[str, str | int]


@dataclass(frozen=True, slots=True)
class OutputNames:
    """What Slurm holds about a job's output files. None is what it did not say."""

    work_dir: str
    stdout: str | None  # None for the default
    stderr: str | None  # None if it goes to stdout
    job_name: str
    user: str | None = None
    node: str | None = None
    restarts: int | None = None
    sluid: str | None = None

    def pattern(self, stderr: bool) -> str | None:
        return (self.stderr if stderr else None) or self.stdout

    def uses(self, letter: str) -> bool:
        patterns = f"{self.work_dir}/{self.stdout}/{self.stderr}"
        return any(found == letter for _, found in _FIELD.findall(patterns))

    def lacks(self, letters: str) -> bool:
        """A pattern has one of these letters, and its value is not known."""
        return any(self.uses(letter) and self.told[letter] is None for letter in letters)

    @property
    def told(self) -> dict[str, str | int | None]:
        """The values of the letters that only Slurm can supply."""
        return {"u": self.user, "N": self.node, "r": self.restarts, "S": self.sluid}


def candidates(
    names: OutputNames, job: str, index: int | None, raw_id: str, stderr: bool, hosts: Sequence[str] = ()
) -> list[str]:
    """The paths that the file may have, the newest release's first. `hosts` are other names of its node."""
    task = NO_TASK if index is None else index
    values = {letter: value for letter, value in names.told.items() if value is not None}
    values |= {"A": int(job), "a": task, "b": task % 10, "j": int(raw_id), "J": int(raw_id)}
    values |= {"n": 0, "t": 0, "s": "batch", "x": names.job_name}

    default = "slurm-%j.out" if index is None else "slurm-%A_%a.out"
    pattern = names.pattern(stderr) or default
    paths: list[str] = []
    # squeue shows the default as if it had been asked for, and that of 22.05 takes a task for a plain job.
    if pattern.removeprefix(f"{names.work_dir}/") in (default, f"slurm-{raw_id}.out", f"slurm-{job}.out"):
        paths.append(os.path.join(names.work_dir, _expand(default, values, old=False)))
    pattern = "/dev/null" if pattern.lower() == "none" else os.path.join(names.work_dir, pattern)
    variants: list[Values] = [values, *(values | {"N": host} for host in hosts)]
    if names.job_name == "sbatch":  # 22.05 has no name for a script that came on stdin
        variants += [{**each, "x": "(null)"} for each in variants]
    for each in variants:
        paths += _expansions(pattern, each)
    return list(dict.fromkeys(paths))


def _expansions(pattern: str, values: Values) -> Iterator[str]:
    for unknown in _NEWER_LETTERS:
        fewer = {letter: value for letter, value in values.items() if letter not in unknown}
        yield _expand(pattern, fewer, old=False)
        yield _expand(pattern, fewer, old=True)


def _expand(pattern: str, values: Values, old: bool) -> str:
    """`old` is how 24.11 and earlier treat a backslash, and a % that starts no field."""
    if "\\" in pattern:  # it turns the fields off
        return re.sub(r"\\(.?)", r"\1", pattern) if old else pattern.replace("\\", "")

    def replace(match: re.Match[str]) -> str:
        width, letter = match.groups("")
        if match[0] == "%%":
            return "%"
        if letter in values:
            value = values[letter]
            return value if isinstance(value, str) else str(value).zfill(min(int(width or 0), _MAX_WIDTH))
        if old:
            return width[-1] + letter if width else match[0]
        return "" if match[0] == "%" and match.end() == len(pattern) else match[0]

    return _FIELD.sub(replace, pattern)

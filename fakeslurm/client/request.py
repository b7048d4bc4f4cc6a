"""One job as the caller asked for it, and the few of its options that the client has to know."""

import os.path
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from .effects import Login
from .rows import array_indexes

# sbatch takes any unambiguous abbreviation: name -> the shortest one.
_WITH_VALUE = {
    "array": "ar",
    "chdir": "ch",
    "clusters": "cluster",
    "comment": "com",
    "error": "er",
    "job-name": "j",
    "output": "ou",
    "wrap": "wr",
}
_FLAGS = {"hold": "ho", "test-only": "te", "wait": "wait"}
_LETTERS = {
    "a": "array",
    "D": "chdir",
    "e": "error",
    "H": "hold",
    "J": "job-name",
    "M": "clusters",
    "o": "output",
    "W": "wait",
}
_OTHER_FLAG_LETTERS = "OQsv"
_VARIABLES = {
    "SBATCH_ARRAY_INX": "array",
    "SBATCH_CLUSTERS": "clusters",
    "SBATCH_ERROR": "error",
    "SBATCH_JOB_NAME": "job-name",
    "SBATCH_OUTPUT": "output",
    "SBATCH_WAIT": "wait",
}
_REFUSED = {
    "clusters": "--clusters is not supported: set SLURM_CLUSTERS, which every command follows",
    "hetjob": "heterogeneous jobs are not supported",
    "test-only": "--test-only submits nothing, so there would be no job to follow",
    "wait": "--wait is not supported: call wait() on the job",
    "wrap": "--wrap is not supported: pass the script's text, starting with #!/bin/sh",
}
_FILE_PATTERN = re.compile(r"%(\d*)(.)")


@dataclass(frozen=True)
class JobSpec:
    script: str  # a path, or the script's text
    args: tuple[str, ...]
    options: tuple[str, ...]
    cwd: str
    known: Mapping[str, str]  # the options above that apply, wherever they were given

    @property
    def indexes(self) -> tuple[int, ...] | None:
        return array_indexes(self.known["array"]) if "array" in self.known else None

    @property
    def stdin(self) -> str:
        return self.script if is_script_text(self.script) else ""

    def argv(self, tag: str, hold: bool) -> tuple[str, ...]:
        """The tag goes in the comment, which squeue shows, and so in sacct's SubmitLine too."""
        comment = f"{self.known['comment']} {tag}" if self.known.get("comment") else tag
        ours = (f"--comment={comment}", "--parsable", *(["--hold"] if hold else []))
        if self.stdin:
            # sbatch takes arguments only after a path.
            return ("sbatch", *self.options, *ours, *(("/dev/stdin", *self.args) if self.args else ()))
        path = "./" + self.script if self.script.startswith("-") else self.script
        return ("sbatch", *self.options, *ours, path, *self.args)

    def for_task(self, index: int | None) -> "JobSpec":
        """The same request, for one task of the array."""
        if index is None:
            return self
        return replace(
            self, options=(*self.options, f"--array={index}"), known={**self.known, "array": str(index)}
        )

    def output_path(
        self, caller: Login, job: str, index: int | None, raw_id: str, stderr: bool
    ) -> str | None:
        """Where the job writes; None if the name depends on the node that ran it."""
        default = "slurm-%j.out" if index is None else "slurm-%A_%a.out"
        pattern = (self.known.get("error") if stderr else None) or self.known.get("output", default)
        script_name = ("stdin" if self.args else "sbatch") if self.stdin else os.path.basename(self.script)
        numbers = {"A": job, "a": str(0xFFFFFFFE if index is None else index), "j": raw_id, "J": raw_id}
        numbers |= {"n": "0", "t": "0"}
        words = {"%": "%", "s": "batch", "u": caller.user, "x": self.known.get("job-name", script_name)}

        def expand(match: re.Match[str]) -> str:
            if match[2] in numbers:
                return numbers[match[2]].zfill(min(int(match[1] or 0), 10))
            return words.get(match[2], match[0])

        if "\\" in pattern:  # a backslash turns the patterns off
            name = pattern.replace("\\", "")
        elif any(letter == "N" for _, letter in _FILE_PATTERN.findall(pattern)):
            return None
        else:
            name = _FILE_PATTERN.sub(expand, pattern)
        return os.path.join(self.cwd, self.known.get("chdir", ""), name)


def is_script_text(script: str) -> bool:
    return script.startswith("#!")


def make_spec(
    script: str, text: str, args: Sequence[str], options: Sequence[str], cwd: str, env: Mapping[str, str]
) -> JobSpec:
    """The command line beats the environment, which beats the script's directives."""
    known = dict(_scan(_directives(text)))
    known |= {name: env[variable] for variable, name in _VARIABLES.items() if variable in env}
    known |= dict(_scan(options))
    for name, why in _REFUSED.items():
        if name in known:
            raise ValueError(why)
    return JobSpec(script, tuple(args), tuple(options), cwd, known)


def _directives(text: str) -> list[str]:
    words: list[str] = []
    for line in text.split("\n"):
        if line.startswith("#SBATCH"):
            try:
                words += shlex.split(line.removeprefix("#SBATCH"), comments=True)
            except ValueError:
                continue  # an open quote, which sbatch will report
        elif line.strip() and not line.lstrip().startswith("#"):
            break
    return words


def _scan(options: Sequence[str]) -> Iterator[tuple[str, str]]:
    words = iter(options)
    for word in words:
        if word in ("hetjob", "packjob", ":"):
            yield "hetjob", ""
        elif word.startswith("--"):
            given, equals, value = word[2:].partition("=")
            for name, shortest in (_WITH_VALUE | _FLAGS).items():
                if name.startswith(given) and given.startswith(shortest):
                    yield name, value if equals or name in _FLAGS else next(words, "")
        elif word.startswith("-"):
            for position, letter in enumerate(word[1:], start=2):
                name = _LETTERS.get(letter, "")
                if name in _FLAGS:
                    yield name, ""
                elif letter not in _OTHER_FLAG_LETTERS:
                    if name:
                        yield name, word[position:] or next(words, "")
                    break

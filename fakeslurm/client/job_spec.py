"""One job as the caller asked for it, and the few of its options that the client has to know."""

import os.path
import re
import shlex
import signal
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from .filenames import OutputNames
from .rows import array_indexes

# sbatch takes any unambiguous abbreviation: name -> the shortest one.
_WITH_VALUE = {
    "account": "acco",
    "array": "ar",
    "chdir": "ch",
    "clusters": "cluster",
    "comment": "com",
    "error": "er",
    "job-name": "j",
    "output": "ou",
    "partition": "part",
    "qos": "qo",
    "signal": "sig",
    "wrap": "wr",
}
_FLAGS = {"hold": "ho", "ignore-pbs": "ig", "requeue": "req", "test-only": "te", "wait": "wait"}
_LETTERS = {
    "A": "account",
    "a": "array",
    "D": "chdir",
    "e": "error",
    "H": "hold",
    "J": "job-name",
    "M": "clusters",
    "o": "output",
    "p": "partition",
    "q": "qos",
    "W": "wait",
}
_OTHER_FLAG_LETTERS = "OQsv"
_VARIABLES = {
    "SBATCH_ACCOUNT": "account",
    "SBATCH_ARRAY_INX": "array",
    "SBATCH_CLUSTERS": "clusters",
    "SBATCH_ERROR": "error",
    "SBATCH_IGNORE_PBS": "ignore-pbs",
    "SBATCH_JOB_NAME": "job-name",
    "SBATCH_OUTPUT": "output",
    "SBATCH_PARTITION": "partition",
    "SBATCH_QOS": "qos",
    "SBATCH_REQUEUE": "requeue",
    "SBATCH_SIGNAL": "signal",
    "SBATCH_WAIT": "wait",
}
_SETS_A_FLAG = re.compile(r"|yes|[-+]?0*[1-9]\d*", re.IGNORECASE)
# sbatch also reads other schedulers' directives, after its own: their flags, and their letters that matter.
_FOREIGN = {
    "#BSUB": ("x", {"c": "chdir", "e": "error", "J": "job-name", "o": "output", "q": "partition"}),
    "#PBS": (
        "hIVz",
        {"A": "account", "e": "error", "h": "hold", "J": "array", "N": "job-name", "o": "output"}
        | {"q": "partition", "t": "array"},
    ),
}
_COMMANDS_BEFORE_FOREIGN = 100
_REFUSED = {
    "clusters": "--clusters is not supported: name the cluster in SLURM_CLUSTERS instead",
    "hetjob": "heterogeneous jobs are not supported",
    "test-only": "--test-only submits nothing, so there would be no job to follow",
    "wait": "--wait is not supported: call wait() on the job",
    "wrap": "--wrap is not supported: pass the script's text, starting with #!/bin/sh",
}


@dataclass(frozen=True)
class JobSpec:
    script: str  # a path, or the script's text
    text: str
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

    @property
    def output_names(self) -> OutputNames:
        """As far as the options tell."""
        known = self.known
        script_name = ("stdin" if self.args else "sbatch") if self.stdin else os.path.basename(self.script)
        folder = os.path.join(self.cwd, known["chdir"]) if "chdir" in known else self.cwd
        return OutputNames(
            folder, known.get("output"), known.get("error"), known.get("job-name", script_name)
        )

    @property
    def warning_signal(self) -> int | None:
        """What --signal=[B:]NAME[@SECONDS] sends."""
        name = self.known.get("signal", "").partition("@")[0].rpartition(":")[2].upper().removeprefix("SIG")
        return int(name) if name.isdigit() else signal.Signals.__members__.get(f"SIG{name}")


def is_script_text(script: str) -> bool:
    return script.startswith("#!")


def make_spec(
    script: str, text: str, args: Sequence[str], options: Sequence[str], cwd: str, env: Mapping[str, str]
) -> JobSpec:
    """The command line beats the environment, which beats the script's directives."""
    given = {
        name: env[variable]
        for variable, name in _VARIABLES.items()
        if variable in env
        and (name not in _FLAGS or name == "requeue" or _SETS_A_FLAG.fullmatch(env[variable]))
    }
    known = _known_options(text, tuple(options), tuple(given.items()))
    return JobSpec(script, text, tuple(args), tuple(options), cwd, known)


@lru_cache(16)  # most of a client's jobs share these
def _known_options(
    text: str, options: tuple[str, ...], from_environment: tuple[tuple[str, str], ...]
) -> Mapping[str, str]:
    given = dict(from_environment) | dict(_scan(options))
    known = dict(_scan(_directives(text, "#SBATCH", commands=0)))
    if "ignore-pbs" not in known | given:
        for marker, (flags, letters) in _FOREIGN.items():
            known |= dict(_scan_foreign(_directives(text, marker, _COMMANDS_BEFORE_FOREIGN), flags, letters))
    known |= given
    for name, why in _REFUSED.items():
        if name in known:
            raise ValueError(why)
    return known


def _directives(text: str, marker: str, commands: int) -> list[str]:
    """The words after each marker, until more than this many commands have gone by."""
    words: list[str] = []
    for line in text.split("\n"):
        if line.startswith(marker):
            try:
                words += shlex.split(line.removeprefix(marker), comments=True)
            except ValueError:
                continue  # an open quote, which sbatch will report
        elif line.strip() and not line.lstrip().startswith("#") and (commands := commands - 1) < 0:
            break
    return words


def _scan_foreign(
    options: Sequence[str], flags: str, letters: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    words = iter(options)
    for word in words:
        for position, letter in enumerate(word[1:] if word.startswith("-") else "", start=2):
            value = "" if letter in flags else word[position:] or next(words, "")
            if letter in letters:
                yield letters[letter], value
            if letter not in flags:
                break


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

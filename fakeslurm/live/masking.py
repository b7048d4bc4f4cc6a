"""Keeping secrets out of the part of a client's output that is saved for CI to show."""

import os
import re
from collections.abc import Iterable

from fakeslurm.commands import COMMANDS

MASK = "***"

_SHORTEST = 6  # a shorter stretch is found in any text by chance
_WORD = re.compile(r"[\w./+-]+")


class Masker:
    """Learns the environment, and every script and command line that is handed to sbatch or srun."""

    def __init__(self) -> None:
        self._texts = set(os.environ.values())

    def learn(self, texts: Iterable[str]) -> None:
        self._texts.update(texts)

    def mask(self, lines: list[str], job_names: Iterable[str]) -> list[str]:
        """Hide each stretch that is also in a secret, whatever stands around it and however it was cut."""
        secrets, names = "\0".join(self._texts), set(job_names)
        return [_masked(line, secrets, names) for line in lines]


def _masked(line: str, secrets: str, job_names: set[str]) -> str:
    hidden: set[int] = set()
    for start in range(len(line) - _SHORTEST + 1):
        if (stretch := line[start : start + _SHORTEST]).strip() and stretch in secrets:
            hidden.update(range(start, start + _SHORTEST))
    for public in _public_parts(line, job_names):
        hidden.difference_update(range(*public.span()))
    marked = "".join(
        "\0" if place in hidden and letter != " " else letter for place, letter in enumerate(line)
    )
    return re.sub("\0+", MASK, marked)


def _public_parts(line: str, job_names: set[str]) -> Iterable[re.Match[str]]:
    """Names of files, jobs and Slurm's commands, as an error makes little sense without them."""
    for word in _WORD.finditer(line):
        if word[0] in COMMANDS or (len(word[0]) >= _SHORTEST and os.path.exists(word[0])):
            yield word
    for name in job_names:
        if name in line:
            yield from re.finditer(rf"(?<!\w){re.escape(name)}(?!\w)", line)

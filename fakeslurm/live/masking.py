"""Keeping secrets out of the part of a client's output that is saved for CI to show."""

import os
import re

from fakeslurm.commands import COMMANDS
from fakeslurm.model.jobs import Job, Step
from fakeslurm.model.seams import Seams

MASK = "***"
_WORD = re.compile(r"[\w./+-]{6,}")


class Masker(Seams):
    """Learns the words of the environment, and of every script and command line that is submitted."""

    def __init__(self) -> None:
        self._texts = set(os.environ.values())
        self._names: set[str] = set()

    def job_submitted(self, job: Job) -> None:
        request = job.request
        self._names.add(request.name)
        self._texts.update(request.environment.values(), (request.script or "", request.submit_line))

    def step_started(self, job: Job, step: Step) -> None:
        self._texts.add(step.submit_line)

    def mask(self, lines: list[str]) -> list[str]:
        return [_WORD.sub(lambda word: MASK if self._is_secret(word[0]) else word[0], line) for line in lines]

    def _is_secret(self, word: str) -> bool:
        """Names of files, jobs and Slurm's commands are not, as an error makes little sense without them."""
        core = word.strip("./+-")  # it may end a sentence, or a column that was too narrow
        if core in COMMANDS or os.path.exists(word) or any(core in name for name in self._names):
            return False
        return bool(core) and any(core in text for text in self._texts)

"""What both kinds of `explore` share: the budget of seeds and time, and the file for a failure."""

import contextlib
import itertools
import os
import time
from dataclasses import dataclass, field
from pathlib import Path

from fakeslurm.cli.output_files import writing


@dataclass(frozen=True)
class Budget:
    seeds: range
    seconds: float  # of wall time; infinite if only the seeds count
    began: float = field(default_factory=time.monotonic)

    @property
    def is_out_of_time(self) -> bool:
        return time.monotonic() - self.began >= self.seconds

    def share_spent(self, seeds: int) -> float:
        return min(max(seeds / len(self.seeds), (time.monotonic() - self.began) / self.seconds), 1)

    def no_failure(self, seeds: int, tried: object) -> str:
        return f"No failure in seeds {self.seeds.start} to {self.seeds.start + seeds - 1}: {tried}"


def save_scenario(text: str, stem: str) -> Path:
    """A file of that name may have been edited since, so only one with this very text is reused."""
    paths = itertools.chain([Path(f"{stem}.toml")], (Path(f"{stem}-{n}.toml") for n in itertools.count(2)))
    data = text.encode()
    while True:
        with writing(path := next(paths)), contextlib.suppress(FileExistsError):
            if not (path.is_file() and os.access(path, os.R_OK) and path.read_bytes() == data):
                with path.open("xb") as file:
                    file.write(data)
            return path

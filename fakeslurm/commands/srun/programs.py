"""What each task runs: one command, or with --multi-prog the one that a file gives for its rank."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from fakeslurm.commands.invocation import ReadFile, read_whole
from fakeslurm.commands.submission import Options
from fakeslurm.releases import changes
from fakeslurm.rpc.waiting import Run
from fakeslurm.syntax.columns import byte_length

_LARGEST_FILE = 60000
_RANGE = re.compile("([0-9]{1,9})(?:-([0-9]{1,9}))?")
_WORD = re.compile(r"(?:'[^']*'?|\\.?|[^\s'\\])+")
_PART = re.compile(r"'([^']*)'?|\\(.?)|%([to])")


class _Line(NamedTuple):
    ranges: list[range] | None  # None stands for every rank that no earlier line has
    words: list[str]


class Programs:
    def __init__(self, command: list[str]) -> None:
        self.command = command
        self._lines: list[_Line] = []

    def read_file(self, options: Options) -> Run[None]:
        """Without --ntasks, the highest rank in the file decides their number."""
        name = self.command[0]
        is_limited = not options.has(changes.LARGE_MULTI_PROG_FILES)
        try:
            text = (yield ReadFile(name, _LARGEST_FILE + 1)) if is_limited else (yield from read_whole(name))
        except OSError:
            options.refuse(f"Could not open multi_prog config file {name}")
        if is_limited and byte_length(text) > _LARGEST_FILE:
            options.refuse(f"Multi_prog config file {name} is too large")
        for number, line in _numbered_lines(text):
            try:
                self._lines.append(self._parse(line, options.get("ntasks")))
            except ValueError as error:
                for complaint in error.args:
                    options.call.error(complaint)
                options.refuse(f"Line {number} of configuration file {name} invalid")
        ends = [each.stop for line in self._lines for each in line.ranges or ()]
        if "ntasks" not in options and max(ends, default=1) > 1:
            options["ntasks"] = max(ends)
        if all(line.ranges for line in self._lines):
            # A gap, if there is one, begins at 0 or where a range ends.
            for rank in sorted({0, *ends}):
                if rank < options.get("ntasks", 1) and not self._find(rank):
                    options.refuse(f"Configuration file {name} invalid, no record for task id {rank}")

    def _parse(self, line: str, ntasks: int | None) -> _Line:
        ranks, *words = _WORD.findall(line)
        if not words:
            raise ValueError
        if ranks == "*":
            return _Line(None, words)
        taken = [each for earlier in self._lines for each in earlier.ranges or ()]
        ranges: list[range] = []
        for item in ranks.split(","):
            if not (match := _RANGE.fullmatch(item)):
                raise ValueError(f"Invalid task range specification ({item})")
            low, high = int(match[1]), int(match[2] or match[1])
            if low > high:
                raise ValueError(f"Invalid task range, {low}-{high}")
            if ntasks and high >= ntasks:
                raise ValueError(f"Invalid task id, {high} >= ntasks")
            if shared := [
                max(low, each.start) for each in taken + ranges if each.start <= high and low < each.stop
            ]:
                raise ValueError(f"Duplicate record for task {min(shared)}")
            ranges.append(range(low, high + 1))
        return _Line(ranges, words)

    def _find(self, rank: int) -> tuple[list[str], int] | None:
        """The words for a rank, and its offset within their line."""
        for line in self._lines:
            offset = 0
            for each in line.ranges or [range(rank + 1)]:
                if rank in each:
                    return line.words, offset + rank - each.start
                offset += len(each)
        return None

    def argv(self, rank: int) -> tuple[str, ...] | None:
        if not self._lines:
            return tuple(self.command)
        if not (found := self._find(rank)):
            return None
        words, offset = found

        def replace(part: re.Match[str]) -> str:
            return {"t": str(rank), "o": str(offset)}.get(part[3]) or part[1] or part[2] or ""

        return (*(_PART.sub(replace, word) for word in words), *self.command[1:])


def _numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.replace("\\\n", "").split("\n"), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            yield number, line

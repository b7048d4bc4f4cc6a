"""From the text of slurm.conf or gres.conf to lines of settings: comments, continued lines and Include."""

import glob
import io
import os
import re
from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from fakeslurm.scenario.errors import ScenarioError, shown
from fakeslurm.scenario.files import read_start

MAX_BYTES = 8 << 20  # of all the files together
MAX_LINES = 200_000  # likewise
MAX_FILES = 1000
MAX_DEPTH = 20

_COMMENT = re.compile(r"(?<!\\)#.*")
_INCLUDE = re.compile(r'\s*include\s+(?![\s=])"?([^"]*?)"?', re.IGNORECASE)
# Blanks may follow the sign, except that `Nodes= ` is Slurm's way to write a partition without nodes.
_SETTING = re.compile(
    r'\s*+(\w++)\s*+=(?:(?<=\s[Nn][Oo][Dd][Ee][Ss]=)(?=\s++\w++=)|\s*+(?:"([^"]*+)"(?!\S)|(?!")(\S*+)))'
)


class Setting(NamedTuple):
    key: str  # as it was written
    value: str
    place: str  # the file and the line

    def mistake(self, problem: str) -> ScenarioError:
        return ScenarioError(f"{self.place}: {self.key}: {problem}")


Line = dict[str, Setting]  # by the key in lower case. The first one says what kind of line it is.


class Files:
    """Reads one site's files, and holds them to the limits together."""

    def __init__(self, main: Path) -> None:
        self.paths: list[Path] = []
        self._folder = main.parent
        self._bytes_left = MAX_BYTES
        self._lines_left = MAX_LINES
        self._cluster_name = ""

    def lines(
        self, path: Path, including: tuple[Path, ...] = (), data: bytes | None = None
    ) -> Iterator[Line]:
        """Give `data` if it has been read already."""
        if data is None:
            data = read_start(path, self._bytes_left + 1, str(path))
        for text, first, starts in _joined(self._text(path, data)):
            if included := _INCLUDE.fullmatch(text):
                yield from self._include(
                    Setting("Include", included[1], _place(path, first)), path, including
                )
            elif line := _settings(text, path, first, starts):
                if "clustername" in line:
                    self._cluster_name = line["clustername"].value.lower()
                yield line

    def _text(self, path: Path, data: bytes) -> str:
        self.paths.append(path)
        self._bytes_left -= len(data)
        if self._bytes_left < 0:
            raise ScenarioError(f"{path}: a site's files can have at most {MAX_BYTES >> 20} MB together")
        if b"\0" in data:
            raise ScenarioError(f"{path}: this is not plain text; save the file as UTF-8")
        # Slurm does not mind what a comment is written in.
        text = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig", errors="replace").read()
        self._lines_left -= text.count("\n")
        if self._lines_left < 0:
            raise ScenarioError(f"{path}: a site's files can have at most {MAX_LINES} lines together")
        return text

    def _include(self, include: Setting, path: Path, including: tuple[Path, ...]) -> Iterator[Line]:
        including = (*including, path.resolve())
        for found in self._find(include, path):
            if found.resolve() in including:
                chain = [*including[including.index(found.resolve()) :], found.resolve()]
                raise include.mistake(f"this is a loop: {' includes '.join(each.name for each in chain)}")
            if len(self.paths) >= MAX_FILES or len(including) > MAX_DEPTH:
                raise include.mistake(f"a site can have at most {MAX_FILES} files, nested {MAX_DEPTH} deep")
            yield from self.lines(found, including)

    def _find(self, include: Setting, path: Path) -> list[Path]:
        """A site that was copied off its cluster still says /etc/slurm/..., so its folder is tried too."""
        written = Path(include.value.replace("%c", self._cluster_name))
        tails = range(1, min(len(written.parts), MAX_DEPTH)) if written.is_absolute() else [0]
        for choice in path.parent / written, *(self._folder.joinpath(*written.parts[n:]) for n in tails):
            pattern = glob.escape(str(choice.parent)) + "/" + glob.escape(choice.name).replace("[*]", "*")
            if found := [Path(name) for name in sorted(glob.glob(pattern)) if os.path.isfile(name)]:
                return found
        if "*" in written.name:
            return []
        raise include.mistake(f"there is no file {shown(include.value)}; put a copy beside slurm.conf")


def _joined(text: str) -> Iterator[tuple[str, int, list[int]]]:
    """Each line with its continuations, its number, and the offsets at which those start."""
    pieces: list[str] = []
    starts = [0]
    for number, written in enumerate([*text.split("\n"), ""], 1):
        piece = (_COMMENT.sub("", written).replace("\\#", "#") if "#" in written else written).rstrip()
        if piece.endswith("\\"):
            pieces.append(piece[:-1])
            starts.append(starts[-1] + len(piece) - 1)
        elif piece or pieces:
            yield "".join([*pieces, piece]).rstrip(), number - len(pieces), starts[1:]
            pieces, starts = [], [0]


def _settings(text: str, path: Path, first: int, starts: list[int]) -> Line:
    line: Line = {}
    position, place = 0, _place(path, first)
    while position < len(text):
        if not (match := _SETTING.match(text, position)):
            rest = text[position:].lstrip()
            place = _place(path, first + bisect_right(starts, len(text) - len(rest)))
            word = rest.split(maxsplit=1)[0]
            if '="' in word:
                raise ScenarioError(f"{place}: {shown(word.partition('=')[0])} has quotes that do not match")
            advice = "; a value with blanks needs straight quotes" if line else ""
            raise ScenarioError(f"{place}: expected KEY=VALUE, not {shown(word)}{advice}")
        if starts:
            place = _place(path, first + bisect_right(starts, match.start(1)))
        line[match[1].lower()] = Setting(match[1], match[2] or match[3] or "", place)
        position = match.end()
    return line


def _place(path: Path, number: int) -> str:
    return f"{path}: line {number}"

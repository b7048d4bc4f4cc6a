"""The kinds of file that fakeslurm writes, and how one is known again, whichever release wrote it."""

import re
from pathlib import Path

from msgspec import Struct

PLOT_MAKER = "fakeslurm bench"  # in a plot's metadata

_HEAD_BYTES = 4 << 20


class Kind(Struct, frozen=True):
    name: str
    beginning: bytes  # a regular expression

    def describes(self, path: Path) -> bool:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
        return bool(re.match(rb"(?:\xef\xbb\xbf)?\s*+(?:%b)" % self.beginning, head, re.DOTALL))


_HEADER = rb'\{ ?"format": ?[0-9]+, ?"time": ?[0-9.e+-]+, ?"scenario": ?"'
_PNG = rb"\x89PNG\r\n\x1a\n.{4}IHDR"
_SVG = rb"<\?xml[^>]*>\s*<!DOCTYPE svg"
_PLOTS = (
    rb"(?:%b|%b).{0,1000}?%b" % (_PNG, _SVG, PLOT_MAKER.encode()),
    # Plots that do not name their maker: a PNG has our 990 by 605 pixels, and an SVG one of our titles.
    _PNG + rb"\0\0\x03\xde\0\0\x02\x5d.{0,100}?Software\0Matplotlib",
    _SVG + rb".*?(?:what it buys \(simulated time\)|jobs with their owners \(modelled time\))",
)

JOURNAL = Kind("a journal", _HEADER)
JOURNAL_OF_CHECK = Kind("a journal of check", _HEADER + rb'[^\n]*?"rerun": ?\["fakeslurm", ?"check"')
REPORT = Kind("a report", rb"<!doctype html>.{0,1000}?<title>fakeslurm report</title>")
JUNIT = Kind("a JUnit file", rb'<\?xml[^>]*>\s*<testsuites name="fakeslurm check"')
PLOT = Kind("a plot", b"|".join(_PLOTS))

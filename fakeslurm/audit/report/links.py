"""Addresses within the report, and the jobs and calls in a finding's text as links to them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from urllib.parse import urlencode

from fakeslurm.audit.history import History
from fakeslurm.audit.job_lists import as_ranges
from fakeslurm.audit.kinds import Finding

_ID = r"\d+(?:_\d+)?\b"
# A command line in backquotes is the user's text, whatever it holds.
_MENTION = re.compile(
    rf"`[^`]*`|\bcall (?P<call>\d+)|\b[Jj]ob {_ID}|\b[Jj]obs {_ID}(?:, {_ID})*(?: and (?:[\d,]+ more|{_ID}))?"
)


@dataclass(frozen=True)
class Links:
    key: str
    history: History

    def address(self, **view: str) -> str:
        return "#" + urlencode({"scenario": self.key, **view}, errors="backslashreplace")

    def within(self, text: str, finding: Finding) -> Iterator[tuple[str, str | None]]:
        """The text in pieces, each with its address if it is a link."""
        done = 0
        for mention in _MENTION.finditer(text):
            if address := self._address_of(mention, finding):
                yield text[done : mention.start()], None
                yield mention[0], address
                done = mention.end()
        yield text[done:], None

    def _address_of(self, mention: re.Match[str], finding: Finding) -> str | None:
        if mention["call"]:
            return self.address(call=mention["call"])
        if mention[0].startswith("`"):
            return None
        labels: Iterable[str] = finding.jobs if mention[0].endswith("more") else re.findall(_ID, mention[0])
        known = [label for label in labels if self.history.find(label)]
        return self.address(jobs=as_ranges(known)) if known else None
